"""Which lines of another source go into a training set, and where."""

import warnings
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, replace
from itertools import accumulate, compress, count
from typing import TypeVar

from synthlang.errors import SynthlangWarning
from synthlang.families.material import Material
from synthlang.families.splitting.selection import Drops
from synthlang.families.training_sets.losses import shuffled
from synthlang.families.training_sets.treatments import Treatment

T = TypeVar("T")
# However many of its multiples are taken, their fractions lie evenly between 0 and 1.
_GOLDEN_RATIO = 0.6180339887498949


@dataclass(frozen=True)
class Injection:
    """`places` has, for each line that is injected, the line of the corpus before which it stands."""

    material: Material
    drops: Drops
    places: dict[int, int]

    def first(self, number: int) -> "Injection":
        return replace(self, places=dict(list(self.places.items())[:number]))

    @property
    def mask(self) -> bytes:
        return bytes(line in self.places for line in range(len(self.drops)))

    @property
    def words(self) -> int:
        return sum(self.drops.words[line] for line in self.places)

    def among(self, corpus: Iterable[T], mask: bytes, injected: Iterable[T]) -> Iterator[T]:
        """Merge an item for each line of the corpus's `mask` with one for each line of our own."""
        items = dict(zip(sorted(self.places), injected, strict=True))
        waiting = sorted(((place, line) for line, place in self.places.items()), reverse=True)
        for line, item in zip(compress(count(), mask), corpus, strict=True):
            while waiting and waiting[-1][0] <= line:
                yield items[waiting.pop()[1]]
            yield item
        yield from (items[line] for _, line in reversed(waiting))


def largest_injection(
    treatment: Treatment, material: Material, drops: Drops, tested: Set[int], words: Iterable[int], seed: int
) -> Injection:
    """Choose the lines of the largest dose. Each smaller one has the first of them, in the same places.

    `tested` has the text keys that must stay out of training, and `words` those of each line of the corpus.
    """
    for line, keys in material.renderings.sentence_keys(bytes(drops.kept)):
        if not tested.isdisjoint([drops.text_keys[line], *keys.values()]):
            drops.drop(line, "also held out")
    usable = drops.kept
    order = shuffled(len(drops), seed, "injected lines")
    lines = [line for line in order if usable[line] and drops.words[line]]
    if (wanted := int(treatment.dosed[-1].dose or 0)) > len(lines):
        cause = f"has {wanted:,}, but {material.source.side} has only {len(lines):,} lines to inject"
        raise treatment.table.table("inject").error("count", cause, drops.described())
    chosen = set(lines[:wanted])
    if several := sum(
        fact.sentences > 1 for line, fact in enumerate(material.renderings.facts()) if line in chosen
    ):
        message = f"{treatment.name}: 'count' counts lines, and {several:,} of them hold several sentences."
        warnings.warn(message, SynthlangWarning, stacklevel=1)
    reached = array("Q", accumulate(words, initial=0))
    shares = ((0.5 + number * _GOLDEN_RATIO) % 1 for number in range(wanted))
    places = (bisect_left(reached, share * reached[-1]) for share in shares)
    return Injection(material, drops, dict(zip(lines, places)))
