"""Random choices as hashes, so that no run, worker or Python version can change one."""

import struct
from collections.abc import Mapping
from hashlib import blake2b, shake_128
from typing import TypeVar

T = TypeVar("T")


class Draws:
    """A rule takes its random choices for one sentence from this object.

    Each draw is a hash of the seed, a purpose, and the sentence's place and source words. It depends on
    nothing else. For one draw a word, put the word's index in the purpose. A second rule of one kind has
    purposes of its own.
    """

    __slots__ = ("index", "seed", "turn")

    def __init__(self, seed: int, index: int | str, turn: int = 0) -> None:
        self.seed, self.index = seed, index
        # How many rules of the same kind come before the one that draws.
        self.turn = turn

    def about(self, key: object) -> "Draws":
        """Give other draws, which are the same in every sentence. They can choose a lemma's declension.

        Args:
            key: What the draws are about, such as a lemma. Keys that print alike give the same draws.
        """
        return Draws(self.seed, f"={key}", self.turn)

    def uniform(self, purpose: str) -> float:
        """Draw a number from 0 up to, but not including, 1.

        Args:
            purpose: A name for this choice. Within a sentence, the same purpose gives the same draw.
        """
        digest = blake2b(self._key(purpose), digest_size=8).digest()
        return (int.from_bytes(digest, "big") >> 11) / (1 << 53)

    def choice(self, purpose: str, weights: Mapping[T, float]) -> T:
        """Draw one of several options.

        Args:
            purpose: A name for this choice. Within a sentence, the same purpose gives the same draw.
            weights: A mapping from each option to its weight. Its chance is in proportion to that weight.
        """
        # Summed by hand: the built-in `sum` rounds differently from Python 3.12 on.
        total = 0.0
        for weight in weights.values():
            total += weight
        point = self.uniform(purpose) * total
        reached = 0.0
        for option, weight in weights.items():
            reached += weight
            if point < reached:
                return option
        raise ValueError("choice needs a positive weight")

    def integers(self, purpose: str, count: int) -> tuple[int, ...]:
        """`count` independent 64-bit numbers, for the price of one hash."""
        return struct.unpack(f">{count}Q", shake_128(self._key(purpose)).digest(8 * count))

    def permutation(self, purpose: str, size: int) -> list[int]:
        """Draw an order of the numbers in `range(size)`.

        Args:
            purpose: A name for this choice. Within a sentence, the same purpose gives the same draw.
            size: How many numbers to permute.
        """
        return sorted(range(size), key=self.integers(purpose, size).__getitem__)

    def _key(self, purpose: str) -> bytes:
        if self.turn:
            purpose += f"\0turn {self.turn}"
        return f"{self.seed}\0{purpose}\0{self.index}".encode()


class Permutation:
    """A seeded shuffle of `range(size)` that is computed one place at a time, so any size fits in memory."""

    def __init__(self, size: int, seed: int, purpose: str) -> None:
        self._size = size
        self._half = max(4, (size.bit_length() + 1) // 2)
        self._key = f"{seed}\0{purpose}\0"

    def __getitem__(self, number: int) -> int:
        if not 0 <= number < self._size:
            raise IndexError(number)
        half = self._half
        mask = (1 << half) - 1
        while True:
            # A Feistel network permutes a power of two; walking on until we are back in range permutes ours.
            left, right = number >> half, number & mask
            for turn in range(6):
                noise = shake_128(f"{self._key}{turn}\0{right:x}".encode()).digest(half // 8 + 1)
                left, right = right, left ^ (int.from_bytes(noise, "big") & mask)
            number = left << half | right
            if number < self._size:
                return number
