"""Warnings, before the parsing, that raw text is not what the flags say."""

import re
import warnings
from collections.abc import Sequence

from synthlang.corpus.parsers import ParserSettings
from synthlang.corpus.parsers.masking import markup_for
from synthlang.corpus.records import Row
from synthlang.errors import SynthlangWarning

_SEVERAL = re.compile(
    r"""(?:[a-z]{3}(?<!Mrs)(?<!Prof)|[^\W\d] |[а-яё]{3})[.?!]["'”’)]? +["“(]?[A-ZА-Я](?:[a-zа-я]| [a-z])"""
    r"|[。？！]\w"
)
_SHARE_OF_SEVERAL = 0.03
# What it is, what closes it, and how to find it: first quickly, then exactly.
_SIGNS = [
    ("escaped characters", "--markup moses", "&", r"&(?:quot|apos|amp|lt|gt|#91|#93|#124);"),
    ("split words or unknown ones", "--markup wikitext", "@", r"@[-.,]@"),
    ("split words or unknown ones", "--markup wikitext", "<unk>", r"<unk>"),
    ("headings", "--markup wikitext", "= ", r"(?m)^ ?= .* = ?$"),
    ("tags", "--markup europarl", "<", r"(?m)^\s*</?(?!unk>)[A-Za-z][^<>@\n]*>\s*$"),
    ("speakers", "--markup childes", "*", r"(?m)^\*[A-Z0-9]+:"),
    ("BPE's pieces", "--markup bpe", "@@", r"\w@@(?= )"),
]


class Suspicions:
    def __init__(self, name: str, parser: ParserSettings) -> None:
        self._name, self._parser = name, parser
        self._markup = markup_for(parser.markup, parser.protect)
        self._signs = _SIGNS.copy()
        self._counts_sentences = not parser.split_sentences
        self._lines = self._several = 0

    def look_at(self, rows: Sequence[Row]) -> None:
        text = b"\n".join(row.data for row in rows).decode(errors="replace")
        for sign in self._signs.copy():
            if sign in self._signs and sign[2] in text and (found := self._unmasked(text, sign[3])):
                what, flag, *_ = sign
                self._warn(
                    f"has {what}, such as {found.strip()[:40]!r}, which will be taken for words. Pass {flag}."
                )
                self._signs = [other for other in self._signs if other[1] != flag]
        if self._counts_sentences:
            lines = [line for line in text.split("\n") if line.strip()]
            self._lines += len(lines)
            self._several += sum(_SEVERAL.search(line) is not None for line in lines)
            if self._several > _SHARE_OF_SEVERAL * self._lines:
                self._counts_sentences = False
                self._warn(
                    f"seems to have several sentences in {self._several:,} of its first {self._lines:,} "
                    "lines, so words will cross from one to another. Pass --split-sentences."
                )

    def _unmasked(self, text: str, pattern: str) -> str | None:
        """The batch's first match, unless the given markup takes care of it."""
        if not (found := re.search(pattern, text)):
            return None
        middle = found.end() - len(found[0].lstrip())
        start, end = text.rfind("\n", 0, middle) + 1, text.find("\n", middle)
        line, first, last = text[start : end if end >= 0 else None], middle - start, found.end() - start
        is_masked = any(
            mask.start < last and first < mask.end and mask.stand_in != " "
            for mask in self._markup.masks(line)
        )
        return (
            None
            if is_masked or self._markup.passes(line) or first < self._markup.prefix_length(line)
            else found[0]
        )

    def _warn(self, message: str) -> None:
        warnings.warn(f"{self._name} {message}", SynthlangWarning, stacklevel=1)
