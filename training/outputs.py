"""Records what PyTorch makes of some passages. A test holds the scanning code and the shipped weights to it."""

import json
import sys
from pathlib import Path

import torch

from fitting import read_passages
from trained import trained_stages
from transformer import LONGEST

EVERY = 23


@torch.inference_mode()
def main(work: Path, folder: Path) -> None:
    gate, skimmer, encoder = trained_stages(work)
    rows = [
        row
        for row in json.loads((work / "written.json").read_text())
        if row["held"] and len(row["sentences"]) == 1 and len(encoder.spell(row["sentences"])) < LONGEST
    ][::EVERY]
    passages = [row["sentences"] for row in rows]
    cheap = [read_passages(stage, passages)[:, 0] for stage in (gate, skimmer)]
    lines = [
        json.dumps({"text": row["text"], "logits": [round(one, 2) for one in logits]}, ensure_ascii=False)
        for row, logits in zip(rows, torch.stack([*cheap, *encoder.score(passages)], 1).tolist(), strict=True)
    ]
    (folder / "outputs.jsonl").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
