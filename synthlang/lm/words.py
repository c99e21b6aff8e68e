"""The surprisal of a word, or of a line's markers, as the sum over their pieces."""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypedDict

from synthlang.realization.marker_spans import Span

Offsets = Sequence[tuple[int, int]]


class WordScore(TypedDict):
    word: str
    bits: float


def words_of_text(text: str, starts: Sequence[int], bits: Sequence[float]) -> list[WordScore]:
    """`starts` has the character at which each piece starts. White space goes with the word after it."""
    words = list(re.finditer(r"\S+", text)) or list(re.finditer(r"\s+", text))
    ends = [word.end() for word in words]
    sums: dict[int, float] = {}
    for start, own in zip(starts, bits, strict=True):
        number = min(bisect_right(ends, start), len(words) - 1)
        sums[number] = sums.get(number, 0.0) + own
    # Words that one piece spans have only a joint surprisal, and so are listed as one.
    edges = [0, *list(sums)[1:], len(words)]
    return [
        {"word": " ".join(word[0] for word in words[first:stop]), "bits": total}
        for first, stop, total in zip(edges, edges[1:], sums.values())
    ]


def marker_bits(text: str, offsets: Offsets, bits: Sequence[float], spans: Sequence[Span]) -> float:
    """The bits of the pieces that are mostly marker. A lone space goes with what follows it."""
    marked = {at for span in spans for at in range(span.start, span.stop)}
    own = []
    for (start, stop), each in zip(offsets, bits):
        letters = [at for at in range(start, stop) if not text[at].isspace()] or [stop]
        if 2 * len(marked.intersection(letters)) > len(letters):
            own.append(each)
    return math.fsum(own)


def words_of_ids(tokenizer: Any, ids: Sequence[int], bits: Sequence[float]) -> list[WordScore]:
    """A word starts at each piece that brings a space. A marker or an end token is a word of its own."""

    def spelt(*pieces: int) -> str:
        return str(tokenizer.decode(list(pieces), clean_up_tokenization_spaces=False))

    added = tokenizer.added_tokens_decoder
    edges = [0] if ids else []
    for at, (before, piece) in enumerate(pairwise(ids), 1):
        brings_space = spelt(before, piece).removeprefix(spelt(before))[:1].isspace()
        # White space alone is no word, and goes with the next one.
        if (brings_space or piece in added or before in added) and spelt(*ids[edges[-1] : at]).strip():
            edges.append(at)
    if edges[1:] and not spelt(*ids[edges[-1] :]).strip():
        edges.pop()
    return [
        {"word": " ".join(spelt(*ids[first:stop]).split()), "bits": sum(bits[first:stop])}
        for first, stop in pairwise([*edges, len(ids)])
    ]
