"""Counting the matches in a training file as it was written, by the text of each source sentence."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import NamedTuple

from synthlang.families.cache import cached_lines
from synthlang.families.cache.views import Pieces
from synthlang.families.material import Material
from synthlang.language.definition import Language


class Origin(NamedTuple):
    """The line that a written line should have come from.

    `stays` says which units of it should be there, and `matches` names the treatments that each matches.
    """

    pieces: bytes
    stays: list[bool]
    matches: list[list[str]]


def origins(material: Material, language: Language, mask: bytes, stays: bytes) -> Iterator[Origin | None]:
    """Give one for each line of the mask, or None for a line that never held a match."""
    inventory = material.inventory
    views = cached_lines(material.renderings.whole.path("pieces", language))
    for line, pieces in compress(enumerate(views), mask):
        units = inventory.units_of(line)
        if 0 in inventory.matches_none[units.start : units.stop]:
            matches = [[name for name, marks in inventory.matches.items() if marks[unit]] for unit in units]
            yield Origin(pieces, [bool(stays[unit]) for unit in units], matches)
        else:
            yield None


def matches_in(written: Iterable[str], expected: Iterable[Origin | None]) -> Counter[str]:
    """Count the matching units of each treatment that stand in the written lines."""
    found = Counter[str]()
    for line, origin in zip(written, expected):
        if origin:
            found.update(
                name for names in compress(origin.matches, _standing(line, origin)) for name in names
            )
    return found


def _standing(line: str, origin: Origin) -> list[bool]:
    """Say of each unit whether the line has it. One that should have gone may be part of one that stays."""
    pieces, rest = Pieces.read(origin.pieces), _squeezed(line)
    texts = list(map(_squeezed, pieces.texts))
    if len(origin.stays) < len(texts):
        return [all(text in rest for text in texts)]
    stands, left_over, start = [False] * len(texts), "", 0
    for at in compress(range(len(texts)), origin.stays):
        if (found := rest.find(texts[at], start)) >= 0:
            stands[at] = True
            left_over, start = left_over + rest[start:found], found + len(texts[at])
    left_over, markup = left_over + rest[start:], _squeezed(pieces.markup)
    if len(left_over) > len(markup):
        for at, text in enumerate(texts):
            stands[at] |= not origin.stays[at] and left_over.count(text) > markup.count(text)
    return stands


def _squeezed(text: str) -> str:
    return "".join(text.split())
