"""Values that look like a word but are several in the trees, such as *don't* and *pick up*."""

import re
from dataclasses import dataclass, field

from synthlang.syntax.patterns.request import straightened
from synthlang.syntax.patterns.selecting import global_value
from synthlang.trees.sentence import Sentence

_JOINED = re.compile(r"\b\w++(?:['-]\w++)++|\b(?:cannot|gonna|gotta|wanna)\b")
_SHOWN, _MAX_STARTS = 5, 30


def may_be_split(value: str) -> bool:
    return " " in value or bool(_JOINED.fullmatch(value))


@dataclass
class SplitWords:
    """Watches for `values`, which are in lower case, in the text and among the words."""

    values: frozenset[str]
    split: set[str] = field(default_factory=set)
    # Some treebanks have words with spaces, and then such values are in order.
    saw_spaced_word: bool = False

    def __post_init__(self) -> None:
        self._spaced = {value for value in self.values if " " in value}
        # A few searches for "ex-" or "don'" rule out most sentences cheaply.
        starts = {re.sub(r"(?<=['-]).*", "", value) for value in self.values - self._spaced}
        self._starts = starts if len(starts) <= _MAX_STARTS else {""}

    def see(self, sentence: Sentence) -> None:
        if self._spaced and " " in "".join(sentence.forms + sentence.lemmas):
            self.saw_spaced_word |= not self._spaced.isdisjoint(_words(sentence))
        text = straightened(global_value(sentence, "text") or "").lower()
        for start in self._starts:
            if start in text:
                if written := self.values.intersection(_JOINED.findall(text)):
                    self.split |= written - _words(sentence)
                break

    def __add__(self, other: "SplitWords") -> "SplitWords":
        saw_spaced_word = self.saw_spaced_word or other.saw_spaced_word
        return SplitWords(self.values | other.values, self.split | other.split, saw_spaced_word)

    def complaints(self) -> list[str]:
        missed = sorted(self.split if self.saw_spaced_word else self.split | self._spaced)
        if not missed:
            return []
        shown = ", ".join(map(repr, missed[:_SHOWN]))
        if len(missed) > _SHOWN:
            shown += f" and {len(missed) - _SHOWN:,} more"
        return [
            f"A form or lemma is one word, so the pattern misses what the trees have as several: {shown}. "
            f"Name each word, or write global {{ text=/.*{missed[0]}.*/i }}."
        ]


def _words(sentence: Sentence) -> set[str]:
    return {straightened(word.lower()) for word in sentence.forms + sentence.lemmas}
