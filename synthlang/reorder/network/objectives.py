"""The teacher's three ways to score an order. `loss` and `surprisal` take sentences in their true order."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid, pad

from synthlang.reorder.network.biaffine import FORBIDDEN, Biaffine, mlp
from synthlang.reorder.network.decoding import best_assignments, best_paths
from synthlang.reorder.network.encoders import adjacency
from synthlang.training.layers import sinusoids


class Objective(nn.Module, ABC):
    """`forward` turns states into the scores that the other methods take."""

    @abstractmethod
    def loss(self, scores: Tensor) -> Tensor: ...

    @abstractmethod
    def surprisal(self, scores: Tensor) -> Tensor:
        """[sentences, decisions], in nats."""

    @abstractmethod
    def neighbours(self, scores: Tensor) -> Tensor:
        """[sentences, words + 2, words + 2]: the soft form of `adjacency`, which a student learns from."""

    @abstractmethod
    def orders(self, scores: Tensor) -> list[list[int]]: ...


def _without_impossible(links: Tensor) -> Tensor:
    """No word follows itself, and E does not follow B."""
    size = links.shape[-1]
    return links.masked_fill(torch.eye(size, dtype=torch.bool, device=links.device).roll(-1, 1), FORBIDDEN)


def _both_ways(onwards: Tensor, backwards: Tensor) -> Tensor:
    return (pad(onwards, (1, 0, 0, 1)) + pad(backwards, (1, 0, 0, 1)).mT) / 2


class Undirected(Objective):
    """For each pair, whether they are adjacent."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.words, self.pairs = mlp(width, width, dropout), Biaffine(width)

    def forward(self, states: Tensor) -> Tensor:
        words = self.words(states)
        scores: Tensor = self.pairs(words, words)
        itself = torch.eye(scores.shape[1], dtype=torch.bool, device=scores.device)
        return ((scores + scores.mT) / 2).masked_fill(itself, FORBIDDEN)

    def loss(self, scores: Tensor) -> Tensor:
        # Equation 5 has no term for other pairs, and so is least when everything is called adjacent.
        wanted = 2 * adjacency(scores.shape[1], scores.device).expand(scores.shape)
        return binary_cross_entropy_with_logits(scores, wanted, reduction="sum") / 2

    def surprisal(self, scores: Tensor) -> Tensor:
        return -logsigmoid(scores.diagonal(1, 1, 2))

    def neighbours(self, scores: Tensor) -> Tensor:
        return scores.sigmoid() / 2

    def orders(self, scores: Tensor) -> list[list[int]]:
        return best_paths(_without_impossible(scores[:, :-1, 1:]))


class Directed(Objective):
    """Each word's next word, and its previous one. Scores: [2, sentences, B and words, words and E]."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.earlier, self.later = mlp(width, width, dropout), mlp(width, width, dropout)
        self.onwards, self.backwards = Biaffine(width), Biaffine(width)

    def forward(self, states: Tensor) -> Tensor:
        sides = self.earlier(states[:, :-1]), self.later(states[:, 1:])
        onwards, backwards = (
            _without_impossible(self.onwards(*sides)),
            _without_impossible(self.backwards(*sides)),
        )
        return torch.stack([onwards.log_softmax(2), backwards.log_softmax(1)])

    def loss(self, scores: Tensor) -> Tensor:
        return -scores.diagonal(0, 2, 3).sum() / 2

    def surprisal(self, scores: Tensor) -> Tensor:
        return -scores[0].diagonal(0, 1, 2)

    def neighbours(self, scores: Tensor) -> Tensor:
        return _both_ways(*scores.exp())

    def orders(self, scores: Tensor) -> list[list[int]]:
        return best_paths(scores.sum(0))


class Assignment(Objective):
    """Each word's place. Scores: [sentences, words, places].

    Equation 7 lets the word that happens to be in a place stand for it, which no order-blind model can
    know. Here a place has a vector of its own, from its distances to the two ends.
    """

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.words, self.places = mlp(width, width, dropout), mlp(2 * width, width, 0)
        self.pairs = Biaffine(width)

    def forward(self, states: Tensor) -> Tensor:
        from_start = sinusoids(0, states.shape[1] - 2, states.shape[2], states.device)
        places = self.places(torch.cat([from_start, from_start.flip(0)], 1))
        scores: Tensor = self.pairs(self.words(states[:, 1:-1]), places[None])
        return scores.log_softmax(2)

    def loss(self, scores: Tensor) -> Tensor:
        return self.surprisal(scores).sum()

    def surprisal(self, scores: Tensor) -> Tensor:
        return -scores.diagonal(0, 1, 2)

    def neighbours(self, scores: Tensor) -> Tensor:
        chances = pad(scores.exp(), (1, 1, 1, 1))
        chances[:, 0, 0] = chances[:, -1, -1] = 1
        onwards = _without_impossible((chances[:, :-1, :-1] @ chances[:, 1:, 1:].mT).float()).clamp(min=0)
        return _both_ways(onwards, onwards)

    def orders(self, scores: Tensor) -> list[list[int]]:
        return best_assignments(scores)


OBJECTIVES: dict[str, type[Directed | Undirected | Assignment]] = {
    "directed": Directed,
    "undirected": Undirected,
    "assignment": Assignment,
}
