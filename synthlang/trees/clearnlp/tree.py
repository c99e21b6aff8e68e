"""A tree whose words can be moved."""

from bisect import insort

from synthlang.trees.clearnlp import words
from synthlang.trees.labels import NOMINAL
from synthlang.trees.sentence import ROOT, Sentence

SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "csubj:pass")
AUXILIARIES = ("aux", "aux:pass")
_NOUNLIKE = NOMINAL | {"SYM", "DET", "X"}
_FINITE_TAGS = ("VBD", "VBP", "VBZ", "MD")


class Tree:
    """A sentence's own columns, with each word's dependents kept in order while words move."""

    def __init__(self, sentence: Sentence) -> None:
        self.parents, self.labels = sentence.parents, sentence.deprels
        self.upos, self.tags, self.lemmas = sentence.upos, sentence.xpos, sentence.lemmas
        self.lower = list(map(str.lower, sentence.forms))
        # The last entry holds the roots.
        self.below: list[list[int]] = [[] for _ in range(len(sentence) + 1)]
        for word, parent in enumerate(self.parents):
            self.below[parent].append(word)

    def having(self, *labels: str) -> list[int]:
        return [word for word, label in enumerate(self.labels) if label in labels]

    def child(self, head: int, *labels: str) -> int | None:
        for word in self.below[head]:
            if self.labels[word] in labels:
                return word
        return None

    def attach(self, word: int, head: int, label: str) -> None:
        self.below[self.parents[word]].remove(word)
        insort(self.below[head], word)
        self.parents[word], self.labels[word] = head, label

    def promote(self, word: int, label: str) -> None:
        """The word takes its head's place and dependents, and the head becomes its `label`."""
        head = self.parents[word]
        self.attach(word, self.parents[head], self.labels[head])
        for other in self.below[head].copy():
            if self.labels[other] != "fixed":
                self.attach(other, word, self.labels[other])
        self.attach(head, word, label)

    def start(self, word: int) -> int:
        while self.below[word] and self.below[word][0] < word:
            word = self.below[word][0]
        return word

    def is_nounlike(self, word: int) -> bool:
        return word != ROOT and self.upos[word] in _NOUNLIKE

    def is_finite(self, verb: int) -> bool:
        first = self.child(verb, *AUXILIARIES)
        return self.tags[verb if first is None else first] in _FINITE_TAGS

    def is_infinitive(self, verb: int) -> bool:
        return any(self.lower[word] in words.TO for word in self.below[verb] if self.labels[word] == "aux")

    def is_pause(self, word: int) -> bool:
        return self.lower[word] in (",", ";")

    def it_subject(self, verb: int) -> int | None:
        subject = self.child(verb, "nsubj")
        return subject if subject is not None and self.lower[subject] == words.EXPLETIVE else None
