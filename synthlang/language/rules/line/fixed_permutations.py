"""What NumPy's `default_rng(seed).permutation(size)` gives, on which Kallini et al.'s shuffles are defined.

NumPy may change that stream in any release, and is too heavy for the core, so its steps are spelt out:
a seed sequence, the generator PCG64, and a shuffle from the end with rejection sampling.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache

_32, _64, _128 = ((1 << bits) - 1 for bits in (32, 64, 128))
_MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645


@lru_cache(maxsize=2048)
def fixed_permutation(seed: int, size: int) -> tuple[int, ...]:
    """`seed` is below 2 ** 32."""
    places, numbers = list(range(size)), _numbers(seed)
    for last in range(size - 1, 0, -1):
        mask = (1 << last.bit_length()) - 1
        other = next(number & mask for number in numbers if number & mask <= last)
        places[last], places[other] = places[other], places[last]
    return tuple(places)


def _numbers(seed: int) -> Iterator[int]:
    words = _expanded(seed)
    start, stream = (
        words[at + 1] << 96 | words[at] << 64 | words[at + 3] << 32 | words[at + 2] for at in (0, 4)
    )
    step = (stream << 1 | 1) & _128
    state = ((step + start) * _MULTIPLIER + step) & _128
    while True:
        state = (state * _MULTIPLIER + step) & _128
        folded, turn = (state >> 64 ^ state) & _64, state >> 122
        number = (folded >> turn | folded << 64 - turn) & _64
        yield from (number & _32, number >> 32)


def _expanded(seed: int) -> list[int]:
    hashed = _hasher(0x43B0D7E5, 0x931E8875)
    pool = list(map(hashed, (seed, 0, 0, 0)))
    for source, target in ((a, b) for a in range(4) for b in range(4) if a != b):
        mixed = (0xCA01F9DD * pool[target] - 0x4973F715 * hashed(pool[source])) & _32
        pool[target] = mixed ^ mixed >> 16
    return list(map(_hasher(0x8B51F9DD, 0x58F38DED), pool * 2))


def _hasher(key: int, factor: int) -> Callable[[int], int]:
    def hashed(value: int) -> int:
        nonlocal key
        value, key = value ^ key, key * factor & _32
        value = value * key & _32
        return value ^ value >> 16

    return hashed
