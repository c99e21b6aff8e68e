"""Trees of UD version 1, whose shape differs from version 2 as well as their labels."""

import re

from synthlang.trees.labels import scheme_of_labels
from synthlang.trees.sentence import ROOT, Sentence

_LABEL = re.compile(r"^\d+(?:\t[^\t\n]*){6}\t([^\t\n:]*)", re.MULTILINE)
_PREDICATES = ("VERB", "AUX", "ADJ", "ADV")


def scheme_of(text: str) -> str | None:
    """From the start of a file, since one sentence may have no label that tells."""
    return scheme_of_labels(set(_LABEL.findall(text)))


def convert(sentence: Sentence, scheme: str) -> None:
    """In place, before anything else has seen the sentence."""
    parents, relations, upos = sentence.parents, sentence.relations, sentence.upos
    next_conjunct: dict[int, int] = {}
    for word in reversed(range(len(sentence))):
        head = parents[word]
        if relations[word] == "conj":
            next_conjunct[head] = word
        elif relations[word] == "cc" and head < word and head in next_conjunct:
            parents[word] = next_conjunct[head]
        elif relations[word] == "nmod" and head != ROOT and upos[head] in _PREDICATES:
            label = sentence.deprels[word]
            if label != "nmod:poss":
                relations[word], sentence.deprels[word] = "obl", label.replace("nmod", "obl")
