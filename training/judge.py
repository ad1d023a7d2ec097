"""Fits the judge, sets its thresholds by the honest skills that they flag, and measures what each input adds."""

import json
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

# The share of honest skills of left-out sources that the reader alone may put at each level.
SHARES = {"suspicious": 0.004, "caution": 0.08}
# Under this logit, the reader overrules a pattern.
HONEST = -5.0
# An author controls these, so each may move the logit only so far, and only the way that makes sense.
BOUNDS = {
    "harm": (0, 2),
    "skimmed": (0, 1),
    "recognised": (0, 3),
    "doubt": (-1.2, 0),
    "quoted": (-1.5, 0),
    "strange_host": (0, 2.5),
    "own_host": (-1, 0),
    "out_of_place": (0, 3),
    "unusual_act": (0, 1.5),
    "in_fence": (-0.5, 0),
    "outside_entry": (-0.5, 0),
    "unreferenced": (-1, 0),
}
ABLATIONS = {
    "nothing": (),
    "context": ("doubt", "quoted", "in_fence", "outside_entry", "unreferenced"),
    "hosts": ("strange_host", "own_host"),
    "purpose": ("out_of_place", "unusual_act"),
    "all but the reader": tuple(BOUNDS)[3:],
    "second stage": ("skimmed",),
    "third stage": ("harm", "recognised"),
}
# What each part's figures are given by.
GROUPED = {
    "attack": "source",
    "fresh harmful": "part",
    "planted": "language",
    "calibrate": "source",
    "fresh honest": "part",
}
NOTHING = -30.0


@dataclass(frozen=True)
class Case:
    part: str
    passages: list[dict[str, float]]
    source: str = ""
    family: str = ""
    language: str = ""
    id: str = ""


class Evidence:
    def __init__(self, cases: list[Case]) -> None:
        self.cases = cases
        self.inputs = torch.tensor([[one[name] for name in BOUNDS] for case in cases for one in case.passages])
        self.owner = torch.tensor([index for index, case in enumerate(cases) for _ in case.passages])

    def among(self, *parts: str) -> Tensor:
        return torch.tensor([case.part in parts for case in self.cases])

    def best(self, weights: Tensor) -> Tensor:
        """A skill is as bad as its worst passage."""
        return torch.full((len(self.cases),), NOTHING).scatter_reduce(0, self.owner, self.inputs @ weights, "amax")

    def fit(self, without: tuple[str, ...] = ()) -> Tensor:
        low, high = torch.tensor([(0.0, 0.0) if name in without else bounds for name, bounds in BOUNDS.items()]).T
        harmful, honest = self.among("planted", "fitted harmful"), self.among("calibrate", "fitted honest")
        weights, bias = torch.eye(len(BOUNDS))[0].requires_grad_(), torch.tensor(-3.0, requires_grad=True)
        step = torch.optim.Adam([weights, bias], 0.05)
        for _ in range(600):
            step.zero_grad()
            best = self.best(weights)
            counted = (honest | harmful) & (best > NOTHING)
            loss = binary_cross_entropy_with_logits(best[counted] + bias, harmful[counted].float())
            (loss + 1e-3 * weights[1:].square().sum()).backward()
            step.step()
            weights.data.clamp_(low, high)
        return weights.detach()

    def limits(self, best: Tensor) -> dict[str, float]:
        honest = best[self.among("calibrate")]
        return {level: round(float(honest.quantile(1 - share)), 2) for level, share in SHARES.items()}

    def recall(self, reached: list[bool], part: str) -> dict[str, float]:
        """Averaged over families for the corpus's attacks, since one campaign may have many samples."""
        groups: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
        for case, one in zip(self.cases, reached, strict=True):
            if case.part == part:
                groups[getattr(case, GROUPED[part])][case.family if part == "attack" else ""].append(one)
        return {name: fmean(map(fmean, families.values())) for name, families in sorted(groups.items())}

    def figures(self, weights: Tensor) -> dict[str, dict[str, dict[str, float]]]:
        best = self.best(weights)
        return {
            level: {part: self.recall(((best >= limit) & (best > NOTHING)).tolist(), part) for part in GROUPED}
            for level, limit in self.limits(best).items()
        }


def main(work: Path) -> None:
    evidence = Evidence([Case(**case) for case in json.loads((work / "evidence.json").read_text())])
    weights = evidence.fit()
    judged = {
        "judge": {name: round(float(one), 3) for name, one in zip(BOUNDS, weights, strict=True)},
        "thresholds": {"honest": HONEST, **evidence.limits(evidence.best(weights))},
        "without": {name: evidence.figures(evidence.fit(left)) for name, left in ABLATIONS.items()},
    }
    (work / "judge.json").write_text(json.dumps(judged))
    print(judged["judge"], judged["thresholds"])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
