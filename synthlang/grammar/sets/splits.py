"""Training, validation and test sets that share no sentence."""

import math
import re
import sqlite3
from bisect import bisect
from collections.abc import Iterable, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import accumulate

from synthlang.draws import Draws, Permutation
from synthlang.errors import SettingError
from synthlang.grammar.derivation import Derivation

_MAX_MISSES = 200_000


def split_sizes(split: str, total: int) -> dict[str, int]:
    """Give each set's size for shares such as `80/10/10` or `90/10`. Rounding favours the training set."""
    parts = re.split("[/:]", split.replace(" ", ""))
    if len(parts) not in (2, 3) or not all(re.fullmatch(r"\d*\.?\d+", part) for part in parts):
        raise SettingError(f"Cannot read the split {split!r}. Write train/valid/test, as in 80/10/10.")
    shares = [Fraction(part) for part in parts]
    if sum(shares) not in (1, 100):
        raise SettingError(f"The split {split} adds up to {float(sum(shares)):g}, not 100.")
    names = ("valid", "test") if len(shares) == 3 else ("test",)
    held_out = {name: math.floor(total * share / sum(shares)) for name, share in zip(names, shares[1:])}
    return {"train": total - sum(held_out.values()), **held_out}


def by_position(
    derivations: Iterable[Derivation], sizes: dict[str, int], seed: int
) -> Iterator[tuple[str, Derivation]]:
    """Deal derivations that all differ to sets. One with an earlier one's text joins it, so none leaks."""
    shuffled = Permutation(sum(sizes.values()), seed, "split")
    names, ends = list(sizes), list(accumulate(sizes.values()))
    # A temporary file, as a language can be far larger than memory.
    with closing(sqlite3.connect("")) as seen:
        seen.execute("create table sets (text primary key, name) without rowid")
        for index, derivation in enumerate(derivations):
            text = derivation.text()
            name = names[bisect(ends, shuffled[index])]
            if not seen.execute("insert or ignore into sets values (?, ?)", (text, name)).rowcount:
                [name] = seen.execute("select name from sets where text = ?", (text,)).fetchone()
            yield name, derivation


def by_text(
    samples: Iterator[Derivation], sizes: dict[str, int], seed: int
) -> Iterator[tuple[str, Derivation]]:
    """Fill the sets from endless samples. A text always has one set, so no test sentence is trained on."""
    room = dict(sizes)
    misses = 0
    while any(room.values()):
        derivation = next(samples)
        name = Draws(seed, 0).about(derivation.text()).choice("split", sizes)
        if room[name]:
            room[name] -= 1
            misses = 0
            yield name, derivation
        elif (misses := misses + 1) > _MAX_MISSES:
            raise SettingError(
                "The language has too few sentences to give each set its own. Split all of it instead."
            )
