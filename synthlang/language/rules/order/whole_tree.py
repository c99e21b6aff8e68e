"""Rules that order every head's dependents afresh."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from synthlang.draws import Draws
from synthlang.errors import FieldError
from synthlang.files.fields import Chance, Finite
from synthlang.language.rules import Relation, Rule, Side, rule
from synthlang.realization.tree import Realization
from synthlang.trees.projective import shortest_families

# From the innermost to the outermost.
_FUNCTION_HEADS = {"case": 1, "cop": 2, "mark": 3, "cc": 4}
_SCALE = 2.0**-64
ANY = "*"


@dataclass(frozen=True)
class Weight:
    side: Side
    distance: Finite


@rule("weight-grammar", stage="order")
class WeightGrammar(Rule):
    """Order every head's dependents by a side and a distance for each relation (Hahn et al. 2020).

    The larger distance is farther from the head, and ties keep the order of the source.

    Attributes:
        weights: The side and distance of each relation, such as `nsubj = { side = "after", distance = 2 }`. A
            relation that is left out draws a side, and a distance below 1, from the seed and its name.
        function_heads: Whether `case`, `cop`, `mark` and `cc` stand at the edge of their phrase, as heads
            would. The tree that is written out stays the same.
    """

    weights: Mapping[Relation, Weight] = {}
    function_heads: bool = False
    orders = "clauses"
    doses_sentences = True

    def __call__(self, out: Realization, draws: Draws) -> None:
        keys = []
        for word, (label, relation) in enumerate(zip(out.tree.deprels, out.tree.relations)):
            weight = (
                self.weights.get(label)
                or self.weights.get(relation)
                or _drawn(relation, draws.seed, draws.turn)
            )
            side = -1 if weight.side == "before" else 1
            tier = _FUNCTION_HEADS.get(relation, 0) if self.function_heads else 0
            keys.append((side, side * tier, side * weight.distance, word))
        for head, family in _families(out):
            _arrange(
                out, head, [key[-1] for key in sorted((0, 0, 0, w) if w == head else keys[w] for w in family)]
            )

    def describe(self) -> str:
        return "Each kind of phrase has a fixed side of the word that it belongs to, and a fixed rank there."


def _arrange(out: Realization, head: int, members: list[int]) -> None:
    """These orders know nothing of question words, so those move like any others."""
    out.arrange(head, members, keep_fronted=False)


def _families(out: Realization) -> list[tuple[int, list[int]]]:
    """Each word that has dependents, with its family in the present order."""
    out.gather()
    return [(head, out.family(head)) for head in out.tree.present if len(out.tree.families[head]) > 1]


def _two_numbers_each(out: Realization, draws: Draws, purpose: str) -> tuple[list[int], list[int]]:
    """Draw two lists of numbers by word. Added words draw last, so they change no other word's numbers."""
    size = len(out.source)
    numbers = draws.integers(purpose, 2 * len(out.forms))
    added = numbers[2 * size :]
    return [*numbers[:size], *added[::2]], [*numbers[size : 2 * size], *added[1::2]]


@lru_cache(maxsize=4096)
def _drawn(relation: str, seed: int, turn: int) -> Weight:
    draws = Draws(seed, 0, turn).about(relation)
    return Weight("before" if draws.uniform("direction") < 0.5 else "after", draws.uniform("distance"))


@rule("random-projective", stage="order")
class RandomProjective(Rule):
    """Give each sentence a random order that keeps every phrase together.

    All such projective orders are equally likely.

    Attributes:
        split_units: Whether units, such as names, may be split. Otherwise each moves as one word.
    """

    split_units: bool = False
    orders = "clauses"
    doses_sentences = True

    def __call__(self, out: Realization, draws: Draws) -> None:
        out.splits_units = self.split_units
        # A word has one key among its siblings and another among its own dependents.
        as_sibling, as_head = _two_numbers_each(out, draws, "random-projective")
        for head, family in _families(out):
            keyed = sorted((as_head[word] if word == head else as_sibling[word], word) for word in family)
            _arrange(out, head, [word for _, word in keyed])

    def describe(self) -> str:
        return "The order of words is random, but each phrase stays in one piece."


@rule("min-dependency-length", stage="order")
class MinDependencyLength(Rule):
    """Give each sentence a projective order with the least total dependency length.

    Punctuation does not count towards the length.

    Attributes:
        split_units: Whether units, such as names, may be split. Otherwise each moves as one word.
    """

    split_units: bool = False
    orders = "clauses"
    doses_sentences = True

    def __call__(self, out: Realization, draws: Draws) -> None:
        tree = out.tree
        out.splits_units = self.split_units
        lengths = [int(tag != "PUNCT") for tag in tree.upos]
        if not self.split_units:
            for highest, unit in tree.units.items():
                # All of a unit's length lies where its highest word does.
                for word in set(unit) - {highest}:
                    lengths[highest] += lengths[word]
                    lengths[word] = 0
        shortest = shortest_families(tree.families, tree.parents, lengths)
        for head, _ in _families(out):
            _arrange(out, head, shortest[head])

    def describe(self) -> str:
        return "Each phrase stays in one piece, and words stand as near as they can to those they belong to."


@rule("gather", stage="order")
class Gather(Rule):
    """Bring each phrase together again, with a head and its dependents in the order that they have reached.

    After a rule such as `shuffle`, this lets rules order by the tree, which is otherwise refused.
    """

    mends_phrases = selects_sentences = True

    def __call__(self, out: Realization, draws: Draws) -> None:
        out.gather()


def _three_names(key: str) -> None:
    if len(key.split(" ")) != 3:
        raise FieldError(None, "must be three names with a space between them")


@rule("fitted", stage="order")
class FittedOrder(Rule):
    """Draw each dependent's side and rank from the tables that `synthlang fit` learns from a treebank.

    Siblings with one relation keep their order, and punctuation keeps its side, at the edge of its phrase.

    `synthlang fit` counts sides for each relation and pair of parts of speech. It ranks the relations on each
    side of a head by Bradley-Terry strengths, from which orders are sampled. No sentence is discarded.

    Attributes:
        before: The chance that a dependent precedes its head, under keys of the form
            `"UPOS HEAD_UPOS relation"`. If a key is missing, its names are replaced by `*` one at a time from
            the left. If none of those is there, the chance is 0.5.
        distance: How far from the head a dependent tends to stand, as a Plackett-Luce log strength, under
            keys of the form `"HEAD_UPOS side relation"`. Larger is farther. A missing key falls back to `*`
            for the head, and then to 0.
    """

    before: Mapping[Annotated[str, _three_names], Chance]
    distance: Mapping[Annotated[str, _three_names], Finite] = {}
    orders = "clauses"
    doses_sentences = True

    def __post_init__(self) -> None:
        self._found: dict[tuple[str, str, str], tuple[float, float, float]] = {}

    def __call__(self, out: Realization, draws: Draws) -> None:
        upos, relations = out.tree.upos, out.tree.relations
        side_noise, rank_noise = _two_numbers_each(out, draws, "fitted")
        for head, family in _families(out):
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
                    side, distance = (-1, on_left) if side_noise[word] * _SCALE < chance else (1, on_right)
                    if len(family) > 2:
                        if relation not in shared:
                            shared[relation] = -math.log(
                                -math.log(((rank_noise[word] >> 12) + 0.5) * 2.0**-52)
                            )
                        distance += shared[relation]
                keyed.append((side, side * distance, word))
            _arrange(out, head, [word for _, _, word in sorted(keyed)])

    def _look_up(self, key: tuple[str, str, str]) -> tuple[float, float, float]:
        _, head, relation = key
        chance = next((self.before[name] for name in side_keys(*key) if name in self.before), 0.5)
        on_left, on_right = (
            self.distance.get(f"{head} {side} {relation}", self.distance.get(f"{ANY} {side} {relation}", 0.0))
            for side in ("before", "after")
        )
        self._found[key] = (chance, on_left, on_right)
        return self._found[key]

    def describe(self) -> str:
        return "The side and rank of each phrase are drawn at random, with chances that depend on its kind."


def side_keys(upos: str, head_upos: str, relation: str) -> list[str]:
    """From the most specific to the least."""
    return [
        f"{upos} {head_upos} {relation}",
        f"{ANY} {head_upos} {relation}",
        f"{ANY} {ANY} {relation}",
        f"{ANY} {ANY} {ANY}",
    ]
