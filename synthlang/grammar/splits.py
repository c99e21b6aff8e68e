"""Training, validation and test sets of exact sizes."""

import math
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import TypeVar

from synthlang.draws import Draws, Permutation
from synthlang.errors import SettingError
from synthlang.grammar.derivation import Derivation

T = TypeVar("T")
_MAX_MISSES = 200_000


def split_sizes(split: str, total: int) -> dict[str, int]:
    """For shares such as `80/10/10` or `90/10`. Rounding favours the training set."""
    parts = re.split("[/:]", split.replace(" ", ""))
    if len(parts) not in (2, 3) or not all(re.fullmatch(r"\d*\.?\d+", part) for part in parts):
        raise SettingError(f"Cannot read the split {split!r}. Write train/valid/test, as in 80/10/10.")
    shares = [Fraction(part) for part in parts]
    if sum(shares) not in (1, 100):
        raise SettingError(f"The split {split} adds up to {float(sum(shares)):g}, not 100.")
    names = ("valid", "test") if len(shares) == 3 else ("test",)
    held_out = {name: math.floor(total * share / sum(shares)) for name, share in zip(names, shares[1:])}
    return {"train": total - sum(held_out.values()), **held_out}


def by_position(items: Iterable[T], sizes: dict[str, int], seed: int) -> Iterator[tuple[str, T]]:
    """For items that all differ."""
    shuffled = Permutation(sum(sizes.values()), seed, "split")
    for index, item in enumerate(items):
        place = shuffled[index]
        for name, size in sizes.items():
            if (place := place - size) < 0:
                yield name, item
                break


def by_text(
    samples: Iterator[Derivation], sizes: dict[str, int], seed: int
) -> Iterator[tuple[str, Derivation]]:
    """For endless samples that may repeat: a sentence has one set, so no test sentence is trained on."""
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
