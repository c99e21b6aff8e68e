"""Word links between a source and a target, carried over to a variant of the source."""

import json
import re
from collections.abc import Iterator
from itertools import compress, count, repeat
from pathlib import Path
from typing import NamedTuple

from synthlang.errors import InputError
from synthlang.families.cache import cached_lines
from synthlang.families.side_reader import SideReader
from synthlang.families.tokens import tokens_of
from synthlang.files.reading import read_lines

_LINK = re.compile(r"(\d{1,9})-(\d{1,9})", re.ASCII)
# Some aligners end a token at these and others do not, so a link's number could mean either of two tokens.
_UNCLEAR_SPACE = re.compile(r"[^\S \t\r\n]")
_ADVICE = (
    "A link is SOURCE-TARGET, and counts the white-space tokens of each side's text from 0.\n"
    'If these count the words of the source\'s trees, add links_count = "words".'
)


def _is_unclear(text: str) -> bool:
    """Could aligners count its tokens differently? Not for an unusual space at the end or by a usual one."""
    if not _UNCLEAR_SPACE.search(text):
        return False
    return [token.strip() for token in re.findall(r"[^ \t\r\n]+", text.rstrip())] != text.split()


class _Line(NamedTuple):
    path: Path
    number: int
    pairs: list[tuple[int, int]]

    def require_within(self, side: int, size: int) -> None:
        for pair in self.pairs:
            if pair[side] >= size:
                name = ("source", "target")[side]
                cause = f"the link {pair[0]}-{pair[1]} is past the end of the {name}, which has {size} tokens"
                raise InputError(str(self.path), self.number, cause, _ADVICE)


class Links:
    """One target's links. `lost` gathers the lines, from 1, whose links could not be carried over."""

    def __init__(self, source: SideReader, target: SideReader) -> None:
        assert target.side.links
        self._source, self._target, self.side = source, target, target.side.links
        self._count_words = target.side.links_count == "words"
        self.lost: set[int] = set()

    def check(self) -> None:
        """Check all that can be checked before parsing."""
        is_known = self._source.is_raw and not self._count_words
        sources = self._source.texts() if is_known else repeat(None)
        for line, source, target in zip(self._lines(), sources, self._target.texts()):
            if source is not None:
                line.require_within(0, len(source.split()))
            line.require_within(1, len(target.split()))

    def carried(self, spellings: Path, positions: Path, mask: bytes, flipped: bool) -> Iterator[bytes]:
        """Give the variant's links. `spellings` has the source's words, and `positions` their new tokens."""
        texts = self._source.texts() if self._source.is_raw else repeat(None)
        columns = zip(self._lines(), texts, cached_lines(spellings), cached_lines(positions))
        for number, (line, text, spelling, position) in compress(enumerate(columns, 1), mask):
            words, tokens = self._words_of(line, text, spelling), json.loads(position)
            if words is None or tokens is None:
                if line.pairs:
                    self.lost.add(number)
                yield b""
                continue
            pairs = {(token, j) for i, j in line.pairs for word in words[i] for token in tokens[word]}
            yield b" ".join(b"%d-%d" % pair for pair in sorted(p[::-1] if flipped else p for p in pairs))

    def _words_of(self, line: _Line, text: str | None, spelling: bytes) -> list[list[int]] | None:
        """Give the parser's words at each source position that a link can name."""
        given_text, pieces = json.loads(spelling)
        if self._count_words:
            in_tree = [not is_markup for words, _, is_markup in pieces for _ in words]
            line.require_within(0, sum(in_tree))
            return [[word] for word in compress(count(), in_tree)]
        text = given_text if text is None else text
        words: list[list[int]] = [[] for _ in text.split()]
        line.require_within(0, len(words))
        if _is_unclear(text) or (found := tokens_of(pieces, text)) is None:
            return None
        for word, tokens in enumerate(found):
            for token in tokens:
                words[token].append(word)
        return words

    def _lines(self) -> Iterator[_Line]:
        for path in self.side.files:
            for number, line in enumerate(read_lines(path), 1):
                pairs = []
                for item in line.split():
                    if not (link := _LINK.fullmatch(item)):
                        raise InputError(str(path), number, f"{item[:40]!r} is not a link such as 3-4")
                    pairs.append((int(link[1]), int(link[2])))
                yield _Line(path, number, pairs)
