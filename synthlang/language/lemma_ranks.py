"""A number for each lemma that no other has, and that is small if the lemma is short and ordinarily spelt.

Each letter has a cost that depends on the letter before it. A lemma's rank is its place in the list of all
spellings, cheapest first. Stems are numbered too, shortest first, so no corpus is needed to keep them apart.
"""

import re
from functools import cache
from itertools import accumulate, pairwise
from string import ascii_lowercase
from unicodedata import normalize

# `#` stands before a letter that spells some other character.
_SYMBOLS = ascii_lowercase + "#"
_EDGE = len(_SYMBOLS)
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c\u0326\u0327\u0328"
_OTHERS = "-'./_’ßøæłđı" + _ACCENTS
_ESCAPES = {other: f"#{letter}" for other, letter in zip(_OTHERS, ascii_lowercase[:-1], strict=True)}
_CYRILLIC = "абвгдезийклмнопрстуфхцчшыьяжющэёъіїє"
_AS_LATIN = str.maketrans(_CYRILLIC, "abvgdezijklmnoprstufqcxwyh" + _OTHERS[:10])
# Half bits, in base 36: -2 log2 of how often a symbol (column) follows another (row) in the lemmas of English
# and other treebanks. The last row is a lemma's start, and the last column its end. All stems depend on it.
_TABLE = """
db9afdbdaeb7a6gbg796cbefcd86 6cfe5iig7eg6fd7gh7ae8ghibic9 6gbe6ih67g9afg5ghae89gigde88
7ffc5hef6ggceb7fhabf9dficd94 9ea9bdcfcfc8a6ecf689ebeceeb4 7ghh68fh5hh9gg6hi7e98ihhcic7
7hhf6hc98hfafb8hi7cd9ghidh65 6fgd5ggh7edcdb6hhab9aeehcgd5 9d8a8cagfbb9a58cga77eahehca8
5gge5hgiaicfeb7gifad7fghfgd4 5hfg6gge6gcafc6gi9aa9egibhd5 6ffb5efc6ed7ee7figcbaehi8hc6
5afh5fhh6hgfad78ifcf9hhicid6 7g987d8f7ecefa9ghe97cdghbfd5 dbb9ecbfcec885bah68989bffdb7
6hgd6ggb8hh8gf59i5cb9hiieid8 9bdb9hbibbcbcb9ei9963bhhiee9 6ecb5faf7gcdbb7ehba9adfibed5
8gaf7faa7gabcd99gf859efidga6 7gfg6ge86hfced8hi8caadfibhc5 9baa9ebfafc796dah667edgefda9
5ggf4hhh5gccha7ghbbddgihbfc8 5ga96fh86iedg97gicadeggibhf6 6ga86ghd6iddfab7hb78begggib6
aebbahefe9ddccadha9afeehgf82 6dea7iff8heed98acba9aa787989 8aabbfcbcfcfc7b9aba9c8edf64i
8989aaba9cba9aa8f979bbbhed7i
"""
_COSTS = [[int(cell, 36) for cell in row] for row in _TABLE.split()]
_DEAREST = 120


def rank_of(lemma: str) -> int | None:
    """Give a lemma's rank, or `None` if it is too long to have one."""
    path = [_EDGE, *map(_SYMBOLS.index, _spelt(lemma)), _EDGE]
    steps = list(pairwise(path))
    left = sum(_COSTS[last][symbol] for last, symbol in steps)
    if left > _DEAREST:
        return None
    rank = _counts()[1][left]
    for last, symbol in steps:
        rank += _passed(last, left)[symbol]
        left -= _COSTS[last][symbol]
    return rank


@cache
def _passed(last: int, left: int) -> list[int]:
    """Count, for each next symbol, the ways to finish at the cost `left` that start with an earlier one."""
    ways = zip(_counts()[0], _COSTS[last])
    return [0, *accumulate(after[left - cost] if cost <= left else 0 for after, cost in ways)]


def _spelt(lemma: str) -> str:
    """Write any text in `_SYMBOLS`, in a way that could be read back."""
    if re.fullmatch(f"[{_CYRILLIC}]+", lemma):
        return "##" + "".join(map(_escaped, lemma.translate(_AS_LATIN)))
    return "".join(map(_escaped, normalize("NFD", lemma)))


def _escaped(letter: str) -> str:
    if letter in ascii_lowercase:
        return letter
    if letter in _ESCAPES:
        return _ESCAPES[letter]
    code, digits = ord(letter), ""
    # The last digit is the only one from the first half of the alphabet.
    while code >= 13:
        code, digit = divmod(code, 13)
        digits += ascii_lowercase[13 + digit]
    return f"#z{digits}{ascii_lowercase[code]}"


@cache
def _counts() -> tuple[list[list[int]], list[int]]:
    """Count, for each cost, the ways to finish a lemma after each symbol, and the lemmas that cost less."""
    ways = [[0] * (_DEAREST + 1) for _ in _COSTS]
    ways[_EDGE][0] = 1

    def after(last: int, left: int) -> int:
        return sum(ways[symbol][left - cost] for symbol, cost in enumerate(_COSTS[last]) if cost <= left)

    for left in range(_DEAREST + 1):
        for last in range(_EDGE):
            ways[last][left] = after(last, left)
    return ways, [0, *accumulate(after(_EDGE, left) for left in range(_DEAREST))]
