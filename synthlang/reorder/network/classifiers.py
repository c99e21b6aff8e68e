"""The parser and the tagger that sit on an encoder."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from synthlang.reorder.network.biaffine import FORBIDDEN, Biaffine, mlp, with_one
from synthlang.reorder.network.decoding import best_tree
from synthlang.reorder.network.encoders import distances
from synthlang.reorder.settings import BAG_MODELS, Settings

_MAX_ARC_DISTANCE = 20


class Prediction(NamedTuple):
    """Heads are CoNLL-U's. A tagger gives none."""

    labels: list[str]
    heads: list[int] | None = None

    def restored(self, order: Sequence[int]) -> "Prediction":
        """For the sentence as it was before it was arranged in `order`."""
        places, ids = sorted(range(len(order)), key=order.__getitem__), [0, *(word + 1 for word in order)]
        heads = self.heads and [ids[self.heads[at]] for at in places]
        return Prediction([self.labels[at] for at in places], heads)


def _summed_loss(scores: Tensor, wanted: Tensor) -> Tensor:
    return cross_entropy(scores.flatten(0, 1).float(), wanted.flatten(), reduction="sum")


class Tagger(nn.Module):
    def __init__(self, settings: Settings, width: int, labels: list[str]) -> None:
        super().__init__()
        self.labels = labels
        self.layers = nn.Sequential(
            mlp(width, settings.tagger_width, settings.dropout), nn.Linear(settings.tagger_width, len(labels))
        )

    def forward(self, states: Tensor, heads: Tensor, labels: Tensor) -> Tensor:
        return _summed_loss(self.layers(states[:, 1:-1]), labels)

    def predict(self, states: Tensor) -> list[Prediction]:
        found = self.layers(states[:, 1:-1]).argmax(2).tolist()
        return [Prediction([self.labels[label] for label in row]) for row in found]


class Parser(nn.Module):
    """Dozat and Manning's (2017) two biaffine classifiers."""

    def __init__(self, settings: Settings, width: int, labels: list[str]) -> None:
        super().__init__()
        self.labels = labels
        self.for_arcs = mlp(width, 2 * settings.arc_width, settings.dropout)
        self.for_labels = mlp(width, 2 * settings.label_width, settings.dropout)
        self.arcs = Biaffine(settings.arc_width)
        self.relations = nn.Parameter(torch.zeros(len(labels), (settings.label_width + 1) ** 2))
        self.lengths = None
        if settings.arc_distance and settings.model not in BAG_MODELS:
            self.lengths = nn.Linear(settings.arc_width, 2 * (_MAX_ARC_DISTANCE + 1))

    def arc_scores(self, states: Tensor) -> Tensor:
        """[sentences, words, words + 1], the root's column first."""
        dependents, heads = self.for_arcs(states[:, :-1]).chunk(2, 2)
        scores: Tensor = self.arcs(dependents, heads)
        apart = distances(scores.shape[1], _MAX_ARC_DISTANCE, scores.device)
        if self.lengths:
            up, down = (
                self.lengths(side).chunk(2, 2)[half].gather(2, apart.expand(scores.shape))
                for half, side in enumerate((dependents, heads))
            )
            # The root has no place, so its column is left alone.
            scores = scores + nn.functional.pad((up + down.mT)[..., 1:], (1, 0))
        return scores.masked_fill(apart == 0, FORBIDDEN)[:, 1:]

    def _label_scores(self, states: Tensor, heads: Tensor) -> Tensor:
        dependents, governors = map(with_one, self.for_labels(states[:, :-1]).chunk(2, 2))
        governors = governors.gather(1, heads[..., None].expand(-1, -1, governors.shape[2]))
        return (dependents[:, 1:, :, None] * governors[:, :, None]).flatten(2) @ self.relations.T

    def forward(self, states: Tensor, heads: Tensor, labels: Tensor) -> Tensor:
        label_scores = self._label_scores(states, heads.clamp(min=0))
        return _summed_loss(self.arc_scores(states), heads) + _summed_loss(label_scores, labels)

    def predict(self, states: Tensor) -> list[Prediction]:
        trees = [best_tree(scores) for scores in self.arc_scores(states).log_softmax(2).cpu().numpy()]
        scores = self._label_scores(states, torch.tensor(trees, device=states.device))
        scores[..., self.labels.index("root")] = -torch.inf
        return [
            Prediction([self.labels[label] if head else "root" for label, head in zip(row, heads)], heads)
            for row, heads in zip(scores.argmax(2).tolist(), trees)
        ]
