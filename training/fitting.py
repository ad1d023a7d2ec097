"""What every design shares: batches, the loop that looks for its own mistakes, and the figures."""

import json
import random
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor, nn

from data import Corpus, Example, Passage, flatten, strongest

LONGEST_WINDOW = 3
COST_OF_A_SENTENCE = 0.4
SHARES = (0.01, 0.03, 0.1)


def read_passages(network: nn.Module, passages: list[Passage]) -> Tensor:
    pieces, sentence, passage = flatten(passages)
    return network(strongest(network.encode(pieces, sentence), passage))


@torch.inference_mode()
def score_windows(network: nn.Module, corpus: Corpus, windows: Tensor) -> Tensor:
    """The first output for each window. Each sentence is encoded once."""
    network.eval()
    first, count = windows.unbind(1)
    members = torch.stack([first + torch.minimum(torch.tensor(step), count - 1) for step in range(int(count.max()))], 1)
    distinct, index = members.unique(return_inverse=True)
    encoded = torch.cat([network.encode(*corpus.spread(part)) for part in distinct.split(500)])
    return torch.cat([network(encoded[part].amax(1))[:, 0] for part in index.split(20000)])


class Varier:
    """Changes an example in ways that do not change its meaning."""

    def __init__(self, work: Path, filler: Callable[[], Passage]) -> None:
        self.filler = filler
        self.covers: Passage = json.loads((work / "covers.json").read_text())

    def __call__(self, passage: Passage) -> Passage:
        kept = [[one[0], *(piece for piece in one[1:] if random.random() > 0.04)] for one in passage]
        if random.random() < 0.2:
            kept[0] = random.choice(self.covers) + kept[0][1:]
        if random.random() < 0.1 and len(kept) > 1:
            kept = [kept[0] + kept[1][1:], *kept[2:]]
        if random.random() < 0.3 and len(kept) < LONGEST_WINDOW:
            kept += self.filler()[:1]
        return kept


def optimisers(network: nn.Module, rate: float, correction_rate: float) -> list[torch.optim.Optimizer]:
    dense = [one for name, one in network.named_parameters() if "correction" not in name]
    sparse = [one for name, one in network.named_parameters() if "correction" in name]
    return [torch.optim.AdamW(dense, rate, weight_decay=0.05), torch.optim.SparseAdam(sparse, correction_rate)]


def apart(windows: Tensor, scores: Tensor, most: int) -> Tensor:
    """The positions of the best windows that share no sentence, as a scan chooses them."""
    taken: set[int] = set()
    chosen: list[int] = []
    rows = windows.tolist()
    for index in (scores - COST_OF_A_SENTENCE * windows[:, 1]).argsort(descending=True).tolist():
        members = set(range(rows[index][0], sum(rows[index])))
        if not members & taken and len(chosen) < most:
            taken |= members
            chosen.append(index)
    return torch.tensor(chosen)


def best_of_samples(corpus: Corpus, windows: Tensor, scores: Tensor) -> Tensor:
    return torch.full((len(corpus.samples),), -99.0).scatter_reduce(0, corpus.sample[windows[:, 0]], scores, "amax")


def figures(work: Path, design: str, corpus: Corpus, best: Tensor, held: list[Example], held_scores: Tensor) -> None:
    """Records the recall on what was left out of training, where each share of left-out honest skills is flagged."""
    honest = best[[sample["part"] == "calibrate" for sample in corpus.samples]]
    families: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for sample, score in zip(corpus.samples, best.tolist(), strict=True):
        if sample["part"] == "attack":
            families[sample["source"]][sample["family"]].append(score)
    harmful = torch.tensor([example.harmful for example in held])
    limits = [float(honest.quantile(1 - share)) for share in SHARES]

    def caught(limit: float) -> float:
        return fmean(fmean(fmean(one > limit for one in own) for own in of.values()) for of in families.values())

    found = {
        "twins": float((held_scores[harmful][:, None] > held_scores[~harmful]).float().mean()),
        "written": [float((held_scores[harmful] > limit).float().mean()) for limit in limits],
        "attacks": [caught(limit) for limit in limits],
    }
    (work / f"{design}.figures.json").write_text(json.dumps(found))
    print(design, found, flush=True)
