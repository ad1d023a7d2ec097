"""Writes the model's folder. Until the judge is fitted, the reader's logit stands in for it."""

import json
import math
import sys
import zlib
from pathlib import Path

import torch
from torch import Tensor, nn

from data import LABELS
from spelling import TOKENS_OF_A_PIECE
from trained import trained_stages
from transformer import HEADS, Encoder, in_four_bits

# Logits of harm. Each trades what is caught against the time of a scan.
THRESHOLDS = {
    # The second stage's, for a close reading: of any passage, and of a skill's most doubtful few.
    "skim": 0.0,
    "skimTop": -2.5,
    # The third stage's: to read on after a glance, and to go before the judge.
    "glance": -2.5,
    "candidate": -2.5,
}
# The gate learned from short passages, and scores one lower in a table row or amid other words.
GATE_SLACK = 1.3
UNFITTED = {"thresholds": {"honest": -4.0, "caution": 0.0, "suspicious": 4.0}, "judge": {"harm": 1.0}}


class Weights:
    def __init__(self) -> None:
        self.bytes = bytearray()
        self.index: dict[str, dict[str, float]] = {}

    def add(self, name: str, content: bytes, rows: int, width: int, scale: float = 1) -> None:
        self.bytes += bytes(-len(self.bytes) % 16)
        self.index[name] = {"offset": len(self.bytes), "rows": rows, "width": width, "scale": scale}
        self.bytes += content

    def add_tensor(self, name: str, values: Tensor, scale: float = 1) -> None:
        self.add(name, values.numpy().tobytes(), len(values), values.shape[1], scale)

    def add_table(self, name: str, values: Tensor) -> None:
        scale = float(f"{float(values.abs().max()) / 127:.6g}")
        self.add_tensor(name, (values / scale).round().clamp(-127, 127).to(torch.int8), scale)

    def add_dense(self, name: str, weight: Tensor, bias: Tensor) -> None:
        scales = weight.abs().amax(1).clamp_min(1e-9) / 127
        self.add_tensor(name, (weight / scales[:, None]).round().to(torch.int8))
        self.bytes += torch.cat([scales, bias]).numpy().tobytes()

    def add_layers(self, stage: str, network: nn.Module) -> None:
        for name, layer in network.named_modules(prefix=stage):
            if isinstance(layer, nn.Linear) and not name.endswith((".view", ".foreign")):
                self.add_dense(name, layer.weight, layer.bias)
            elif isinstance(layer, nn.LayerNorm):
                self.add_tensor(name, torch.stack([layer.weight, layer.bias]))

    def add_encoder(self, encoder: Encoder) -> None:
        spelt = [[*tokens, *[0] * (TOKENS_OF_A_PIECE - len(tokens))] for tokens in encoder.spelling.tokens]
        self.add_tensor("spellings", torch.tensor(spelt).to(torch.uint16))
        whole, steps = in_four_bits(encoder.rows(torch.arange(len(encoder.spelling.vectors))))
        self.add_tensor("encoder.tokens", (whole[:, ::2] + 16 * whole[:, 1::2]).to(torch.uint8))
        self.add_tensor("encoder.steps", steps)
        self.add_tensor("encoder.positions", encoder.positions.data)
        width = encoder.positions.shape[1]
        # The queries are stored already scaled.
        for block in encoder.blocks:
            for part in block.attend.parameters():
                part[:width] /= math.sqrt(width / HEADS)
        self.add_layers("encoder", encoder)


@torch.no_grad()
def weights_of(work: Path) -> Weights:
    gate, skimmer, encoder = trained_stages(work)
    habits = torch.load(work / "habits.pt")
    weights = Weights()
    for name, size in (("hashes.i32", 4), ("numbers.u16", 2), ("kernels.wasm", 1)):
        content = (work / name).read_bytes()
        weights.add(name.split(".")[0], content, 1, len(content) // size)
    weights.add_table("gate.table", gate.table.whole().relu())
    weights.add_layers("gate", gate)
    weights.add_table("skimmer.table", skimmer.table.whole())
    weights.add_layers("skimmer", skimmer)
    weights.add_table("topics", habits["topics"])
    weights.add_dense("habits", habits["weights"]["weight"], habits["weights"]["bias"])
    weights.add_encoder(encoder)
    return weights


def main(work: Path, folder: Path) -> None:
    weights, fitted = weights_of(work), work / "judge.json"
    judged: dict[str, dict[str, float]] = json.loads(fitted.read_text()) if fitted.exists() else UNFITTED
    gate = round(torch.load(work / "gate.pt")["limit"] - GATE_SLACK, 2)
    config = {
        **LABELS,
        "telling": json.loads((work / "pieces.json").read_text())["telling"],
        "thresholds": {"gate": gate, **THRESHOLDS, **judged["thresholds"]},
        "judge": judged["judge"],
        "sites": torch.load(work / "habits.pt")["sites"],
        "tensors": weights.index,
        "crc32": "",
    }
    config["crc32"] = format(zlib.crc32(weights.bytes, zlib.crc32("".join(json.dumps(config).split()).encode())), "08x")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "weights.bin").write_bytes(weights.bytes)
    (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
