"""Rules that order every head's dependents afresh."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from synthlang.rules.draws import Draws
from synthlang.trees.projective import shortest_families
from synthlang.trees.realization import Realization

# From the innermost to the outermost.
_FUNCTION_HEADS = {"case": 1, "cop": 2, "mark": 3, "cc": 4}
_SCALE = 2.0**-64
ANY = "*"


@dataclass(frozen=True)
class WeightGrammar:
    """Each relation has a side (-1 before, 1 after) and a distance; those not given are drawn from the seed.

    A function word that acts as head has the whole phrase as its dependent, and so stands at its edge.
    """

    weights: Mapping[str, tuple[int, float]]
    function_heads: bool = False

    def __call__(self, out: Realization, draws: Draws) -> None:
        source, families = out.source, out.families
        keys = []
        for word, (label, relation) in enumerate(zip(source.deprels, source.relations)):
            side, distance = (
                self.weights.get(label) or self.weights.get(relation) or _drawn(relation, draws.seed)
            )
            tier = _FUNCTION_HEADS.get(relation, 0) if self.function_heads else 0
            keys.append((side, side * tier, side * distance, word))
        for head, family in enumerate(families[:-1]):
            if len(family) > 1:
                families[head] = [
                    key[-1] for key in sorted((0, 0, 0, w) if w == head else keys[w] for w in family)
                ]


@lru_cache(maxsize=4096)
def _drawn(relation: str, seed: int) -> tuple[int, float]:
    draws = Draws(seed, 0).about(relation)
    return -1 if draws.uniform("direction") < 0.5 else 1, draws.uniform("distance")


@dataclass(frozen=True)
class RandomProjective:
    """Every projective order is equally likely."""

    def __call__(self, out: Realization, draws: Draws) -> None:
        families, size = out.families, len(out.forms)
        keys = draws.integers("random-projective", 2 * size)
        for head, family in enumerate(families[:-1]):
            if len(family) > 1:
                # A word has one key among its siblings and another among its own dependents.
                families[head] = [
                    word for _, word in sorted((keys[w + size * (w == head)], w) for w in family)
                ]


@dataclass(frozen=True)
class MinDependencyLength:
    """The projective order of least total dependency length, punctuation not counted."""

    def __call__(self, out: Realization, draws: Draws) -> None:
        source = out.source
        counted = [upos != "PUNCT" for upos in source.upos]
        out.families[:] = shortest_families(source.families, source.parents, counted)


@dataclass(frozen=True)
class FittedOrder:
    """Sides and ranks sampled from what `fit` learnt. Punctuation keeps its side, at the edge.

    `before` has the chance of preceding the head, by "UPOS HEAD_UPOS relation". `distance` has a
    Plackett-Luce log strength, by "HEAD_UPOS side relation". In both, `*` stands for anything.
    """

    before: Mapping[str, float]
    distance: Mapping[str, float]
    _found: dict[tuple[str, str, str], tuple[float, float, float]] = field(
        default_factory=dict, repr=False, compare=False
    )

    def __call__(self, out: Realization, draws: Draws) -> None:
        source, families = out.source, out.families
        upos, relations, size = source.upos, source.relations, len(source)
        noise = draws.integers("fitted", 2 * size)
        for head, family in enumerate(families[:-1]):
            if len(family) == 1:
                continue
            keyed: list[tuple[int, float, int]] = [(0, 0, head)]
            # Siblings of one relation share their noise, and so keep their order.
            shared: dict[str, float] = {}
            for word in family:
                if word == head:
                    continue
                relation = relations[word]
                if relation == "punct":
                    side, distance = -1 if word < head else 1, math.inf
                else:
                    key = (upos[word], upos[head], relation)
                    chance, on_left, on_right = self._found.get(key) or self._look_up(key)
                    side, distance = (-1, on_left) if noise[word] * _SCALE < chance else (1, on_right)
                    if len(family) > 2:
                        if relation not in shared:
                            shared[relation] = -math.log(
                                -math.log(((noise[size + word] >> 12) + 0.5) * 2.0**-52)
                            )
                        distance += shared[relation]
                keyed.append((side, side * distance, word))
            keyed.sort()
            families[head] = [word for _, _, word in keyed]

    def _look_up(self, key: tuple[str, str, str]) -> tuple[float, float, float]:
        _, head, relation = key
        chance = next((self.before[name] for name in side_keys(*key) if name in self.before), 0.5)
        on_left, on_right = (
            self.distance.get(f"{head} {side} {relation}", self.distance.get(f"{ANY} {side} {relation}", 0.0))
            for side in ("before", "after")
        )
        self._found[key] = (chance, on_left, on_right)
        return self._found[key]


def side_keys(upos: str, head_upos: str, relation: str) -> list[str]:
    """From the most specific to the least."""
    return [
        f"{upos} {head_upos} {relation}",
        f"{ANY} {head_upos} {relation}",
        f"{ANY} {ANY} {relation}",
        f"{ANY} {ANY} {ANY}",
    ]
