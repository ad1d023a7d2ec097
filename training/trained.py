"""The three stages, as training left them."""

from pathlib import Path

import torch

from networks import Gate, Skimmer
from transformer import Encoder


def trained_stages(work: Path) -> tuple[Gate, Skimmer, Encoder]:
    vectors = torch.load(work / "vectors.pt")
    gate, skimmer, encoder = Gate(vectors).eval(), Skimmer(vectors).eval(), Encoder(work)
    gate.load_state_dict(torch.load(work / "gate.pt")["weights"])
    skimmer.load_state_dict(torch.load(work / "skimmer.pt"))
    encoder.load_state_dict(torch.load(work / "encoder.pt"))
    return gate, skimmer, encoder
