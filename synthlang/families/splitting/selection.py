"""Which lines of a part go where. It is decided once, for all variants and sides."""

from array import array
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import compress, count

from synthlang.draws import Permutation
from synthlang.errors import InputError
from synthlang.families.cache.variants import Renderings
from synthlang.families.description import Family, Filter
from synthlang.families.side_reader import SideReader
from synthlang.families.splitting.documents import Documents
from synthlang.families.splitting.repeats import DUPLICATE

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
    """The lines of a part that go. Each has one byte: 0 to keep it, or the number of its first reason."""

    def __init__(self, rules: Filter, renderings: Renderings, targets: Mapping[str, SideReader]) -> None:
        self._reasons = [""]
        self._codes = bytearray()
        self.words, self.text_keys = array("L"), array("Q")
        for fact in renderings.facts():
            self.words.append(fact.words)
            self.text_keys.append(fact.text_key)
            reason = _length_fault(fact.words, rules, "source")
            self._codes.append(self._code(reason) if reason else 0)
        for name, target in targets.items():
            for index, line in enumerate(target.texts()):
                if reason := _length_fault(len(line.split()), rules, f"target {name}"):
                    self.drop(index, reason)
        for index, _, reason in renderings.faults(rules.unparsed, rules.flagged):
            self.drop(index, reason)

    def recount(self, renderings: Renderings) -> None:
        """Take the words and keys again, once lines have lost sentences."""
        for line, fact in enumerate(renderings.facts()):
            self.words[line], self.text_keys[line] = fact.words, fact.text_key

    def drop(self, index: int, reason: str) -> None:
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

    def described(self) -> str:
        if not (counts := self.counts()):
            return ""
        listed = ", ".join(f"{reason} ({number:,})" for reason, number in counts.items())
        text = f"These were dropped: {listed}."
        if DUPLICATE in counts:
            text += ' duplicates = "keep" lets a source text stand in several splits.'
        return text


def _length_fault(words: int, rules: Filter, side: str) -> str:
    if not words and rules.blank:
        return f"blank {side}"
    if words < rules.min_words:
        return f"short {side}"
    return f"long {side}" if rules.max_words and words > rules.max_words else ""


def still_kept(family: Family, subset: Subset, drops: Drops) -> Subset:
    mask = bytes(map(min, subset.mask, drops.kept))
    if 1 not in mask:
        raise InputError(str(family.file), None, f"no line of {subset.split!r} is left", drops.described())
    return replace(subset, mask=mask)


def subsets_of(family: Family, part: str, drops: Drops, documents: Documents | None = None) -> list[Subset]:
    """Deal a part's held-out sets, and then its nested training sizes, from one shuffle of its documents."""
    left = drops.kept
    if part != "train":
        return [still_kept(family, Subset(part, part, ALL, bytes(left)), drops)]
    least = max((size.amount for size in family.sizes if not size.in_words), default=0)
    _require_lines(family, least, drops)
    deck = _shuffled(documents, bytes(left), family.split_seed)
    keys = drops.text_keys
    avoids_repeats = family.held_out and family.duplicates == "drop"
    undealt = _copies_of(keys, bytes(left)) if avoids_repeats else Counter[int]()
    subsets = []
    for split, wanted in family.held_out.items():
        mask, dealt = bytearray(len(left)), 0
        while dealt < wanted and (document := next(deck, None)):
            undealt.subtract(keys[line] for line in document)
            for line in document:
                left[line] = 0
                # A text is held out only with its last copy, so no later split can have it.
                if undealt[keys[line]] > 0:
                    drops.drop(line, DUPLICATE)
                else:
                    mask[line] = 1
                    dealt += 1
        # A few stray marks make huge documents, and nobody who asks for 100 lines wants half the corpus.
        if family.whole is None and dealt > max(10 * wanted, len(left) // 4):
            cause = f"its documents are so long that {split!r} would have {dealt:,} lines, not {wanted:,}"
            advice = 'In held_out, say whole = "lines" to divide them, or whole = "documents" to accept that.'
            raise InputError(str(family.file), None, cause, advice)
        subsets.append(Subset(part, split, ALL, bytes(mask)))
    if left.count(1) < max(least, 1):
        cause = f"once valid and test are held out, only {left.count(1):,} lines are left for training"
        advice = 'Ask for fewer. To divide documents, say whole = "lines".' if documents else "Ask for fewer."
        raise InputError(str(family.file), None, cause, f"{advice} {drops.described()}".strip())
    lines = (line for document in deck for line in document)
    sizes = _sizes(family, lines, drops.words, left)
    return [*subsets, *sizes, Subset(part, "train", ALL, bytes(left))]


def _require_lines(family: Family, largest_size: int, drops: Drops) -> None:
    held_out, found = sum(family.held_out.values()), drops.kept.count(1)
    if held_out + max(largest_size, 1) <= found:
        return
    keys = ["held_out"] * bool(held_out) + ["sizes"] * bool(largest_size)
    has = f"the source has {len(drops):,}" + f", of which {found:,} are kept" * (found < len(drops))
    cause, advice = "no line is left for training", ""
    if keys:
        asks = f"{' and '.join(keys)} {'ask' if keys[1:] else 'asks'} for {held_out + largest_size:,}"
        cause = f"{asks} lines or records{'' if largest_size else ' besides those for training'}, but {has}"
        advice = (
            "A line or record counts as one, however many sentences it holds. "
            f"Lower {' or '.join(keys)}, or give a longer source."
        )
    raise InputError(str(family.file), None, cause, f"{advice} {drops.described()}".strip())


def _shuffled(documents: Documents | None, kept: bytes, seed: int) -> Iterator[list[int]]:
    """Give the kept lines of each document that has any. Without documents, each line is one."""
    size = len(kept if documents is None else documents)
    # Shuffling all of them, dropped ones too, keeps the sets nearly the same when the filter changes.
    for at in map(Permutation(size, seed, "family split").__getitem__, range(size)):
        if lines := [line for line in ((at,) if documents is None else documents[at]) if kept[line]]:
            yield lines


def _sizes(family: Family, lines: Iterator[int], words: Sequence[int], left: bytearray) -> Iterator[Subset]:
    mask, dealt = bytearray(len(left)), 0
    line = next(lines, None)
    for size in family.sizes:
        if size.in_words and size.amount > (found := sum(compress(words, left))):
            cause = f"sizes asks for {size.amount:,} words, but only {found:,} are left for training"
            raise InputError(str(family.file), None, cause, "Lower sizes, or give a longer source.")
        while line is not None and (more := dealt + (words[line] if size.in_words else 1)) <= size.amount:
            mask[line] = 1
            dealt = more
            line = next(lines, None)
        if not dealt:
            cause = (
                f"the first line that is drawn has over {size.amount:,} words, so that size would be empty"
            )
            raise InputError(str(family.file), None, cause)
        yield Subset("train", "train", str(size), bytes(mask))


def _copies_of(keys: Sequence[int], kept: bytes) -> Counter[int]:
    """Count the kept lines with each key. Most keys that occur once are left out, to save memory."""
    hits = bytearray(8 * len(keys))
    for key in compress(keys, kept):
        hits[key % len(hits)] = min(2, hits[key % len(hits)] + 1)
    return Counter(key for key in compress(keys, kept) if key and hits[key % len(hits)] > 1)
