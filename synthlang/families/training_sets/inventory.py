"""Every sentence of a source: how long it is, and which patterns it matches. Each takes a few bytes."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count

from synthlang.families.cache.omissions import Omissions
from synthlang.files.digests import key_of
from synthlang.realization.passage import Passage
from synthlang.syntax.patterns import Pattern
from synthlang.trees.sentence import MARKUP, Sentence


@dataclass(frozen=True)
class InventoryView:
    """What the cache keeps of a line for `Inventory`: `WORDS:MARKS` for each sentence.

    The marks are a digit for each pattern, and a last one for a sentence whose missing tree one needs.
    """

    patterns: Sequence[Pattern]

    @property
    def name(self) -> str:
        return f"inventory-{key_of([pattern.signature for pattern in self.patterns])}"

    def __call__(self, passage: Passage) -> str:
        return " ".join(self._entry(out.source) for out in passage.sentences)

    def _entry(self, sentence: Sentence) -> str:
        words = 0 if sentence.unparsed == MARKUP else len(sentence)
        unseen = [bool(sentence.unparsed) and pattern.needs_tree for pattern in self.patterns]
        marks = [
            words and not blind and each.found_in(sentence) for each, blind in zip(self.patterns, unseen)
        ]
        return f"{words}:" + "".join("1" if mark else "0" for mark in (*marks, words and any(unseen)))


class Inventory:
    """The units that a set may lose, in order. A unit is a sentence, or a whole line where it has a target.

    `matches` has a byte for each unit under each treatment's name. `unseen` has those with no tree to match.
    """

    def __init__(self, entries: Iterable[bytes], names: Sequence[str], by_line: bool) -> None:
        self.words, self._starts = array("I"), array("Q", [0])
        self.matches = {name: bytearray() for name in names}
        self.unseen = bytearray()
        columns = [*self.matches.values(), self.unseen]
        for entry in entries:
            sentences = [each.split(b":") for each in entry.split()]
            for unit in [sentences] if by_line else ([each] for each in sentences):
                self.words.append(sum(int(words) for words, _ in unit))
                for column, marks in zip(columns, zip(*(marks for _, marks in unit))):
                    column.append(ord("1") in marks)
            self._starts.append(len(self.words))
        self.matches_none = bytes(not any(marks) for marks in zip(*columns))

    def __len__(self) -> int:
        return len(self.words)

    def units_of(self, line: int) -> range:
        return range(self._starts[line], self._starts[line + 1])

    def within(self, mask: bytes, omitted: Omissions) -> bytes:
        """Give a byte for each unit, which is 1 if it has words and these lines still hold it."""
        found = bytearray(len(self))
        for line in compress(count(), mask):
            gone = omitted.get(line, ())
            for at, unit in enumerate(self.units_of(line)):
                found[unit] = self.words[unit] > 0 and at not in gone
        return bytes(found)

    def places(self, units: bytes) -> Iterator[tuple[int, int, int]]:
        """Give each unit whose byte is not 0, after its line and its place in that line."""
        line = 0
        for unit in compress(count(), units):
            while self._starts[line + 1] <= unit:
                line += 1
            yield line, unit - self._starts[line], unit

    def words_in(self, units: bytes) -> int:
        return sum(compress(self.words, units))


def both(one: bytes | bytearray, other: bytes | bytearray) -> bytes:
    """Of two masks of 0 and 1."""
    return (int.from_bytes(one) & int.from_bytes(other)).to_bytes(len(one))


def zeros_of(values: bytes | bytearray) -> bytes:
    return bytes(values.translate(b"\1" + bytes(255)))
