"""Markup, which the parser must not see, and which must come out as it went in."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from synthlang.files.bundled import MARKUPS
from synthlang.files.digests import key_of
from synthlang.files.patterns import UserPattern
from synthlang.files.toml import Table

FORMAT_VERSION = 2
NO_MARKUP = "none"
_KINDS = ("lines", "prefixes", "suffixes", "separators", "hidden", "whole")
# Of the stand-ins tried for rare words, this one changed spaCy's parses least.
_UNKNOWN_WORD = "widget"
_UNUSUAL_SPACE = re.compile(r"\s{2,}|[^\S ]")
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z\d]{1,9}|#\d{1,7}|#[xX][\dA-Fa-f]{1,6});")
# Whatever the default profile matches has one of these, so most lines of prose need no search.
_DEFAULT_SIGNS = re.compile(r"[<\[&@*=#\t_⁰¹²³⁴-⁹]| ['’][tT]")
_DOCUMENT_START = re.compile(
    r"<\|(?:end_?of_?text|begin_of_text)\|>|<(?:doc|text|CHAPTER)\b|^\s*(?:@Begin|= [^=].* =|# .*)\s*$",
    re.MULTILINE,
)


class Mask(NamedTuple):
    """The parser sees `stand_in` in place of the text from `start` to `end`."""

    start: int
    end: int
    stand_in: str
    is_protected: bool = False


class Rules:
    """The patterns of each kind that hold in one line. docs/transform.md describes the kinds."""

    def __init__(
        self, patterns: Iterable[tuple[str, UserPattern]], stand_ins: dict[str, str], entities: bool
    ) -> None:
        self._entities = entities
        self._of: dict[str, list[UserPattern]] = {kind: [] for kind in _KINDS}
        for kind, pattern in patterns:
            self._of[kind].append(pattern)
        self._stand_ins, longest_first = stand_ins, sorted(stand_ins, key=len, reverse=True)
        self._replaced = re.compile("|".join(map(re.escape, longest_first))) if stand_ins else None

    def _spans(self, kind: str, text: str) -> list[tuple[int, int]]:
        return sorted(span for pattern in self._of[kind] for span in pattern.spans(text) if span[0] < span[1])

    def passes(self, line: str) -> bool:
        return any(one.matches_all(text) for one in self._of["lines"] for text in {line.strip(), line})

    def prose(self, line: str) -> Iterator[tuple[int, int]]:
        """The spans of a line that are left once its prefix, suffixes and separators are set aside."""
        if self.passes(line):
            return
        start, end = len(line) - len(bare := line.lstrip()), len(line.rstrip())
        start += max((pattern.length_at_start(bare) or 0 for pattern in self._of["prefixes"]), default=0)
        for first, last in reversed(self._spans("suffixes", line)):
            if first < end and not line[last:end].strip():
                end = first
        for first, last in [*self._spans("separators", line), (end, end)]:
            if line[start : min(first, end)].strip():
                yield start, min(first, end)
            start = max(start, last)

    def masks(self, text: str) -> list[Mask]:
        """In order, and never overlapping. They make all white space single spaces too."""
        masks: list[Mask] = []
        for mask in sorted(self._candidates(text), key=lambda mask: (mask.start, -mask.end)):
            if masks and mask.start < masks[-1].end:
                continue
            if (
                masks
                and mask.start == masks[-1].end
                and _is_unseen(text, mask)
                and _is_unseen(text, masks[-1])
            ):
                last = masks.pop()
                mask = Mask(last.start, mask.end, last.stand_in and mask.stand_in)
            masks.append(mask)
        return [_placed(text, mask) if _is_unseen(text, mask) else mask for mask in masks]

    def _candidates(self, text: str) -> Iterator[Mask]:
        yield from (Mask(*span, "") for span in self._spans("hidden", text))
        for start, end in self._spans("whole", text):
            if core := text[start:end].strip():
                start = text.index(core, start)
                yield Mask(start, start + len(core), core if core.isalpha() else _UNKNOWN_WORD, True)
        for found in self._replaced.finditer(text) if self._replaced else ():
            yield Mask(*found.span(), self._stand_ins[found[0]])
        for found in _ENTITY.finditer(text) if self._entities and "&" in text else ():
            meant = html.unescape(found[0]).replace("\xa0", " ")
            if len(meant) == 1 and meant.isprintable():
                yield Mask(*found.span(), meant)
        if "  " in text or not text.isprintable():
            yield from (Mask(*found.span(), " ") for found in _UNUSUAL_SPACE.finditer(text))


def _is_unseen(text: str, mask: Mask) -> bool:
    return not mask.stand_in.strip() and not text[mask.start : mask.end].isspace()


def _placed(text: str, mask: Mask) -> Mask:
    """Beside white space it leans on its other neighbour. With no neighbour, it is a word itself."""
    sides = text[mask.start - 1 : mask.start].strip(), text[mask.end : mask.end + 1].strip()
    if not any(sides):
        return mask._replace(stand_in=_UNKNOWN_WORD, is_protected=True)
    return mask if all(sides) else mask._replace(stand_in="")


_NO_RULES = Rules((), {}, False)


class Markup:
    """Some profiles and patterns together, with the default profile unless one of them is `none`."""

    def __init__(self, profiles: Sequence[str], protect: Sequence[str]) -> None:
        self._is_default = not profiles and not protect
        # Each with its kind, and with the pattern that a line must start with for it to hold.
        self._patterns: list[tuple[str, UserPattern, UserPattern | None]] = []
        self._conditions: list[UserPattern] = []
        self._stand_ins: dict[str, str] = {}
        self._entities = False
        self._rules: dict[tuple[UserPattern, ...], Rules] = {}
        for name in profiles if NO_MARKUP in profiles else ["default", *profiles]:
            if name != NO_MARKUP:
                self._add(Table.load(MARKUPS.find(name), FORMAT_VERSION))
        for pattern in map(UserPattern, protect):
            kind = "prefixes" if pattern.pattern.startswith("^") else "whole"
            self._patterns += [("lines", pattern, None), (kind, pattern, None)]

    def _add(self, table: Table) -> None:
        table.allow(("version", "description", "include", "only_in", "entities", "stand_ins", *_KINDS))
        with table.placing_errors():
            for name in table.get("include", list[str], []):
                if name not in MARKUPS.names():
                    raise table.error(
                        "include", f"cannot be {name!r}", "Only bundled profiles can be included."
                    )
                self._add(Table.load(MARKUPS.find(name), FORMAT_VERSION))
            condition = UserPattern(only_in) if (only_in := table.get("only_in", str, "")) else None
            self._conditions += filter(None, [condition])
            for kind in _KINDS:
                self._patterns += [(kind, UserPattern(p), condition) for p in table.get(kind, list[str], [])]
        self._entities |= table.get("entities", bool, False)
        self._stand_ins |= table.get("stand_ins", dict[str, str], {})
        if "" in self._stand_ins:
            raise table.error("stand_ins", "has an empty key")

    @property
    def digest(self) -> str:
        written = [[kind, one.pattern, only_in and only_in.pattern] for kind, one, only_in in self._patterns]
        return key_of(written, self._stand_ins, self._entities)[:10]

    def rules_in(self, line: str) -> Rules:
        if self._is_default and not _DEFAULT_SIGNS.search(line):
            return _NO_RULES
        met = tuple(one for one in self._conditions if one.length_at_start(line) is not None)
        if met not in self._rules:
            patterns = ((kind, one) for kind, one, only_in in self._patterns if only_in in (None, *met))
            self._rules[met] = Rules(patterns, self._stand_ins, self._entities)
        return self._rules[met]


markup_for = lru_cache(maxsize=4)(Markup)


def starts_document(markup: str) -> bool:
    """Does this text hold an end token, a document's opening tag or a top-level heading?"""
    return _DOCUMENT_START.search(markup) is not None
