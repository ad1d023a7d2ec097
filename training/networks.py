"""The first two stages. `plugins/rule-engine/reader/network.ts` computes the same."""

import torch
from torch import Tensor, nn

from data import ACTS, CONSENTS, STANCES, THREATS, strongest

OUTPUTS = [1, len(THREATS), len(STANCES), len(ACTS), len(CONSENTS)]


class Table(nn.Module):
    """For each piece, a learned view of the teacher's vector, so that unseen words follow their kin, plus a little."""

    def __init__(self, vectors: Tensor, width: int, noise: float) -> None:
        super().__init__()
        self.vectors, self.noise = vectors, noise
        self.view = nn.Linear(vectors.shape[1], width)
        self.correction = nn.Embedding(len(vectors), width, sparse=True)
        nn.init.zeros_(self.correction.weight)

    def forward(self, pieces: Tensor) -> Tensor:
        distinct, index = pieces.unique(return_inverse=True)
        vectors = self.vectors[distinct]
        if self.training:
            vectors = vectors + self.noise * torch.randn_like(vectors)
        return (self.view(vectors) + self.correction(distinct))[index]

    def whole(self) -> Tensor:
        return (self.view(self.vectors) + self.correction.weight).detach()


class Gate(nn.Module):
    """Looks only at which words a passage has, cheaply enough to see them all."""

    def __init__(self, vectors: Tensor, width: int = 32) -> None:
        super().__init__()
        self.table = Table(vectors, width, 0.3)
        self.hidden, self.output = nn.Linear(width, 16), nn.Linear(16, 1)

    def encode(self, pieces: Tensor, sentence: Tensor) -> Tensor:
        return strongest(self.table(pieces).relu(), sentence)

    def forward(self, pooled: Tensor) -> Tensor:
        return self.output(self.hidden(pooled).relu())


def with_neighbours(values: Tensor, sentence: Tensor, step: int) -> Tensor:
    """Each row beside those `step` before and after it in its sentence."""
    sides = [values.roll(shift, 0) * (sentence.roll(shift) == sentence)[:, None] for shift in (step, -step)]
    return torch.cat([sides[0], values, sides[1]], 1)


class Skimmer(nn.Module):
    """Reads each sentence seven pieces at a time. A passage is the maximum of its sentences."""

    def __init__(self, vectors: Tensor, width: int = 48, features: int = 96, hidden: int = 128) -> None:
        super().__init__()
        self.table = Table(vectors, width, 0.5)
        self.near, self.far = nn.Linear(3 * width, features), nn.Linear(3 * features, features)
        self.hidden, self.output = nn.Linear(features, hidden), nn.Linear(hidden, sum(OUTPUTS))
        self.dropout = nn.Dropout(0.15)

    def encode(self, pieces: Tensor, sentence: Tensor) -> Tensor:
        near = self.near(with_neighbours(self.table(pieces), sentence, 1)).relu()
        return strongest((near + self.far(with_neighbours(near, sentence, 2))).relu(), sentence)

    def forward(self, pooled: Tensor) -> Tensor:
        return self.output(self.dropout(self.hidden(self.dropout(pooled)).relu()))
