"""The words that `where` and `rate` leave to the rule that is running."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from synthlang.trees.sentence import Sentence

if TYPE_CHECKING:
    from synthlang.syntax.patterns import Pattern

# The index of each word that a pattern names.
Match = dict[str, int]


class Search(NamedTuple):
    """What a rule's `where` was tried on, the first match of each X there, and what came of it."""

    pattern: "Pattern"
    sentence: Sentence
    found: dict[int, Match]
    rate: float
    is_optional: bool
    has_changed: bool = False


@dataclass(slots=True)
class Selection:
    """A word's dose is drawn only when it is asked for, since `pairs` tries every outcome of every draw."""

    # The first match of each X, in the order of the line.
    found: Mapping[int, Match]
    # None if every word is.
    is_dosed: Callable[[int], bool] | None
    # Words from this index on are the rule's own.
    first_added: int
    # Whether the pattern asks for any relation.
    is_by_relation: bool
    # Whether the rule is kept from editing other words, and whether it turned out to order the whole line.
    confines: bool
    sets_line: bool = False
    # The head of each word that the rule added, and the word that it was put beside.
    added: dict[int, tuple[int, int]] = field(default_factory=dict)
    _doses: dict[int, bool] = field(default_factory=dict)

    def __contains__(self, word: int) -> bool:
        if word not in self.found:
            return False
        if self.is_dosed and word not in self._doses:
            self._doses[word] = self.is_dosed(word)
        return self._doses.get(word, True)

    def spares(self, word: int) -> bool:
        return self.confines and word < self.first_added and word not in self
