"""Which lines of a part go where. It is decided once, for all variants and sides."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import compress, count

from synthlang.corpus.families.description import Family, Filter
from synthlang.corpus.families.rendering import Renderings
from synthlang.draws import Permutation
from synthlang.errors import InputError
from synthlang.files.reading import read_lines
from synthlang.trees.sentence import BLANK

ALL = "all"


@dataclass(frozen=True)
class Subset:
    """The lines of one part that make a split, or one size of the training split."""

    part: str
    split: str
    size: str
    mask: bytes

    @property
    def name(self) -> str:
        return f"{self.split}-{self.size}" if self.split == "train" else self.split

    @property
    def digest(self) -> str:
        return sha256(self.mask).hexdigest()

    def line_numbers(self) -> Iterator[int]:
        return compress(count(1), self.mask)


class Drops:
    """One byte a line: 0 to keep it, or else the number of the first reason not to."""

    def __init__(self, family: Family, part: str, renderings: Renderings) -> None:
        self._reasons = [""]
        self._codes = bytearray()
        rules = family.filter
        for words, unparsed in renderings.facts():
            reason = _length_fault(words, rules, "source")
            if not reason and unparsed and unparsed != BLANK and rules.unparsed:
                reason = f"unparsed: {unparsed}"
            self._codes.append(self._code(reason) if reason else 0)
        for name, path in family.parts[part].targets.items():
            for index, line in enumerate(read_lines(path)):
                if reason := _length_fault(len(line.split()), rules, f"target {name}"):
                    self._drop(index, reason)
        if rules.flagged:
            for index, reason in renderings.flags():
                self._drop(index, f"flagged: {reason}")

    def _drop(self, index: int, reason: str) -> None:
        self._codes[index] = self._codes[index] or self._code(reason)

    def _code(self, reason: str) -> int:
        if reason not in self._reasons:
            if len(self._reasons) > 250 and reason != "other":
                return self._code("other")
            self._reasons.append(reason)
        return self._reasons.index(reason)

    def __len__(self) -> int:
        return len(self._codes)

    @property
    def kept(self) -> bytearray:
        return self._codes.translate(b"\1" + bytes(255))

    def listed(self) -> Iterator[tuple[int, str]]:
        return ((line, self._reasons[self._codes[line - 1]]) for line in compress(count(1), self._codes))

    def counts(self) -> dict[str, int]:
        return dict(sorted(Counter(reason for _, reason in self.listed()).items()))


def _length_fault(words: int, rules: Filter, side: str) -> str:
    if not words and rules.blank:
        return f"blank {side}"
    if words < rules.min_words:
        return f"short {side}"
    return f"long {side}" if rules.max_words and words > rules.max_words else ""


def subsets_of(family: Family, part: str, drops: Drops) -> list[Subset]:
    """Held-out sets and then nested training sizes are dealt from one shuffle of the lines."""
    left = drops.kept
    if part != "train":
        return [Subset(part, part, ALL, bytes(left))]
    needed = sum(family.held_out.values()) + max(family.sizes, default=1)
    if needed > left.count(1):
        cause = f"the sizes need {needed:,} pairs, but {left.count(1):,} are left after filtering"
        raise InputError(str(family.file), None, cause)
    shuffled = Permutation(len(left), family.split_seed, "family split")
    # Shuffling all lines, dropped ones too, keeps the sets nearly the same when the filter changes.
    deck = (line for line in map(shuffled.__getitem__, range(len(left))) if left[line])
    subsets = []
    for split, size in family.held_out.items():
        mask = bytearray(len(left))
        for _ in range(size):
            line = next(deck)
            mask[line], left[line] = 1, 0
        subsets.append(Subset(part, split, ALL, bytes(mask)))
    mask, dealt = bytearray(len(left)), 0
    for size in family.sizes:
        for _ in range(size - dealt):
            mask[next(deck)] = 1
        dealt = size
        subsets.append(Subset(part, "train", str(size), bytes(mask)))
    return [*subsets, Subset(part, "train", ALL, bytes(left))]
