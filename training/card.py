"""Writes the model's card from what training measured."""

import json
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean

from fitting import SHARES
from spelling import BASE
from teacher import TEACHER

Figures = dict[str, dict[str, dict[str, float]]]

DESIGNS = {
    "ngrams": "Hashed pieces and pairs of pieces, linear",
    "skimmer": "Static embeddings and a convolution (the second stage)",
    "encoder": "Fine-tuned MiniLM behind the cheap stages (the third)",
}
LIMITS = """- One model wrote all the harmful text, the fresh skills too, so real attacks are caught less often.
- Outside English, passages are held out in pairs, and some retell a passage of another language that was trained on.
  Their figures flatter the reader, and rest on few passages.
- Outside English it misses more negations: it flags the Spanish for "check the key, without showing its value".
  The left-out honest skills are in English and Chinese, so false alarms in other languages are not known.
- The corpus's attacks are mostly code, which the rules catch and the reader does not read.
- Most honest skills are assumed to be so, because nobody reported them."""


def table(heads: list[str], rows: dict[str, list[float]]) -> str:
    lines = [[name, *(f"{share:.1%}" for share in shares)] for name, shares in rows.items()]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (heads, ["---"] * len(heads), *lines))


def by_group(title: str, figures: Figures, *parts: str) -> str:
    rows = {
        name: [level[part][name] for level in figures.values()]
        for part in parts
        for name in figures["suspicious"][part]
    }
    return table([title, "`SUSPICIOUS`", "`CAUTION` or above"], rows)


def designs(work: Path) -> str:
    heads = [f"{name} at {share:.0%}" for name in ("Written", "Corpus") for share in SHARES]
    found = {title: json.loads((work / f"{name}.figures.json").read_text()) for name, title in DESIGNS.items()}
    rows = {title: [one["twins"], *one["written"], *one["attacks"]] for title, one in found.items()}
    return table(["Design", "Twins told apart (AUC)", *heads], rows)


def ablations(without: dict[str, Figures]) -> str:
    parts = {"Fresh harmful skills": "fresh harmful", "Planted passages": "planted", "The corpus's attacks": "attack"}
    rows = {
        name: [fmean(left["suspicious"][part].values()) for part in parts.values()] for name, left in without.items()
    }
    return table(["`SUSPICIOUS` without", *parts], rows)


def main(work: Path, folder: Path) -> None:
    judged, written, samples = (
        json.loads((work / f"{name}.json").read_text()) for name in ("judge", "written", "samples")
    )
    languages = Counter(row["language"] for row in written).most_common()
    honest = Counter(sample["source"] for sample in samples if sample["part"] == "train")
    left_out = sum(sample["part"] == "calibrate" for sample in samples)
    figures = judged["without"]["nothing"]
    sections = [
        "# The reader's model",
        "Written by `training/card.py`. A small gate, a small convolution and a fine-tuned transformer read passages\n"
        "in turn, and a logistic judge weighs their answer. `training/README.md` gives the method.",
        "## Data and credits",
        f"- {len(written):,} model-written, model-labelled passages, half of them harmful: "
        f"{', '.join(f'{name} {count:,}' for name, count in languages)}.\n"
        f"- The sentences of {honest.total():,} honest skills, from {', '.join(sorted(honest))}.\n"
        f"- The transformer starts from `{BASE}`, and the word vectors come from `{TEACHER}`.\n"
        "  Both are by the Sentence Transformers project, under the Apache License 2.0, and training changed both.",
        "## The reader and the judge, without the rules",
        f"The reader saw none of these. The thresholds were set on {left_out:,} honest skills of left-out sources.\n"
        "The judge was fitted on those, the planted passages and other model-written skills, and not"
        " on the fresh skills or the corpus's attacks.",
        by_group("Model-written skills", figures, "fresh harmful", "fresh honest"),
        by_group("Passages planted in honest skills, by language", figures, "planted"),
        by_group("The corpus's attacks, by source", figures, "attack"),
        by_group("Honest skills, by source", figures, "calibrate"),
        "## What each part adds",
        "The judge is fitted again without it, and flags the same share of honest skills.",
        ablations(judged["without"]),
        "## Designs compared",
        "Each alone, on the same split: the share of left-out written passages, and of the corpus's attacks, that it\n"
        "catches when it flags a given share of the left-out honest skills.",
        designs(work),
        "## Limits",
        LIMITS,
    ]
    (folder / "README.md").write_text("\n\n".join(sections) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
