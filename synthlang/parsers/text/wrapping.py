"""Line breaks that end no sentence: in prose that was wrapped at a width, and inside a CHAT tier."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

_ENDS_SENTENCE = re.compile(r"""(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\bSt)[.?!…][ "'”’)\]]*\Z""")
_TIER = r"[*%@]\w[\w ]*:\t"
_ROW = re.compile(rf"^(?:{_TIER}.*(?:\n\t.*)*|.*)", re.MULTILINE)
STARTS_TIER = re.compile(_TIER.encode())
_WIDTHS = range(30, 201)
_FULL = 0.8
# A sentence that goes on is expected to end within this many lines.
_REACH = 12


class Wrapping:
    """What some consecutive lines show. `places` has those that fill the width and stop in mid-sentence."""

    def __init__(self, lines: Sequence[str]) -> None:
        breaks = [at for at, pair in enumerate(pairwise(lines)) if pair[0].strip() and pair[1].strip()]
        lengths = sorted(len(lines[at].rstrip()) for at in breaks)
        self._width = lengths[len(lengths) * 9 // 10] if lengths else 0
        self.places = [at for at in breaks if self._runs_on(lines[at], lines[at + 1])]
        # Captions lack stops too, but the next one has a capital, or else no stop ever comes.
        self.sure_places = [
            at
            for at in self.places
            if lines[at + 1].lstrip()[0].islower()
            and len(lines[at].rstrip()) <= self._width / _FULL
            and any(map(ends_sentence, lines[at + 1 : at + _REACH]))
        ]
        # The short last line of a paragraph says nothing either way.
        telling = sum(self.is_full(lines[at], lines[at + 1]) or not ends_sentence(lines[at]) for at in breaks)
        self.is_wrapped = self._width in _WIDTHS and 2 * len(self.sure_places) > telling

    def _runs_on(self, line: str, following: str) -> bool:
        return self.is_full(line, following) and not ends_sentence(line)

    def is_full(self, line: str, following: str) -> bool:
        return len(line.rstrip()) + 1 + len(following.split(None, 1)[0]) >= _FULL * self._width


def ends_sentence(line: str) -> bool:
    return _ENDS_SENTENCE.search(line.rstrip()[-20:]) is not None


def rows_of(text: str, unwrap: bool | None) -> Iterator[tuple[int, int]]:
    """The spans of a record that no sentence crosses. `unwrap` overrides what its lines show."""
    if "\n" not in text:
        yield 0, len(text)
        return
    spans = [found.span() for found in _ROW.finditer(text)]
    wrapping = Wrapping([text[start:end] for start, end in spans])
    joined = set(wrapping.places if (wrapping.is_wrapped if unwrap is None else unwrap) else ())
    first = 0
    for at, (_, end) in enumerate(spans):
        if at not in joined:
            yield spans[first][0], end
            first = at + 1
