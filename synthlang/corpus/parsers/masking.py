"""Markup, which the parser must not see, and which must come out as it went in."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from synthlang.errors import SettingError
from synthlang.files.bundled import MARKUPS
from synthlang.files.digests import key_of
from synthlang.files.toml import Table

FORMAT_VERSION = 1
# Of the stand-ins tried for rare words, this one changed spaCy's parses least.
_UNKNOWN_WORD = "widget"
_UNUSUAL_SPACE = re.compile(r"\s{2,}|[^\S ]")


class Mask(NamedTuple):
    """The parser sees `stand_in` in place of the text from `start` to `end`."""

    start: int
    end: int
    stand_in: str
    is_protected: bool = False


class Markup:
    """Some profiles and patterns together. docs/corpora.md describes a profile's keys."""

    def __init__(self, profiles: Iterable[str], protect: Iterable[str]) -> None:
        self._lines: list[re.Pattern[str]] = []
        self._prefixes: list[re.Pattern[str]] = []
        self._whole: list[re.Pattern[str]] = []
        self._stand_ins: dict[str, str] = {}
        for name in profiles:
            self._add(Table.load(MARKUPS.find(name), FORMAT_VERSION))
        for pattern in map(_compiled, protect):
            self._lines.append(pattern)
            (self._prefixes if pattern.pattern.startswith("^") else self._whole).append(pattern)
        longest_first = sorted(self._stand_ins, key=len, reverse=True)
        self._replaced = re.compile("|".join(map(re.escape, longest_first))) if longest_first else None

    def _add(self, table: Table) -> None:
        table.allow(("version", "description", "include", "lines", "prefixes", "whole", "stand_ins"))
        with table.placing_errors():
            for name in table.get("include", list[str], []):
                if name not in MARKUPS.names():
                    raise table.error(
                        "include", f"cannot be {name!r}", "Only bundled profiles can be included."
                    )
                self._add(Table.load(MARKUPS.find(name), FORMAT_VERSION))
            for key, patterns in (
                ("lines", self._lines),
                ("prefixes", self._prefixes),
                ("whole", self._whole),
            ):
                patterns += map(_compiled, table.get(key, list[str], []))
        self._stand_ins |= table.get("stand_ins", dict[str, str], {})
        if "" in self._stand_ins:
            raise table.error("stand_ins", "has an empty key")

    @property
    def digest(self) -> str:
        patterns = [[one.pattern for one in kind] for kind in (self._lines, self._prefixes, self._whole)]
        return key_of(patterns, self._stand_ins)[:10]

    def passes(self, line: str) -> bool:
        return any(pattern.fullmatch(line.strip()) or pattern.fullmatch(line) for pattern in self._lines)

    def prefix_length(self, line: str) -> int:
        indent = len(line) - len(line.lstrip())
        found = (pattern.match(line[indent:]) for pattern in self._prefixes)
        return indent + max((match.end() for match in found if match), default=0)

    def masks(self, text: str) -> list[Mask]:
        """In order, and never overlapping. They make all white space single spaces too."""
        masks: list[Mask] = []
        for mask in sorted(self._candidates(text), key=lambda mask: (mask.start, -mask.end)):
            if not masks or mask.start >= masks[-1].end:
                masks.append(mask)
        return masks

    def _candidates(self, text: str) -> Iterator[Mask]:
        for found in (found for pattern in self._whole for found in pattern.finditer(text)):
            if core := found[0].strip():
                start = found.start() + found[0].index(core)
                yield Mask(start, start + len(core), core if core.isalpha() else _UNKNOWN_WORD, True)
        for found in self._replaced.finditer(text) if self._replaced else ():
            yield Mask(*found.span(), self._stand_ins[found[0]])
        if "  " in text or not text.isprintable():
            yield from (Mask(*found.span(), " ") for found in _UNUSUAL_SPACE.finditer(text))


markup_for = lru_cache(maxsize=4)(Markup)


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise SettingError(f"{pattern!r} is not a regular expression ({error}).") from None
