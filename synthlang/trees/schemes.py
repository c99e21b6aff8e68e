"""Trees of UD version 1 and of ClearNLP, which differ from UD version 2 in shape as well as in labels."""

import re

from synthlang.trees.clearnlp import to_universal
from synthlang.trees.labels import CLEARNLP, UPOS, scheme_of_labels
from synthlang.trees.sentence import ROOT, Sentence

NO_SPACE = "SpaceAfter=No"
_LABEL = re.compile(r"^\d+(?:\t[^\t\n]*){6}\t([^\t\n:]*)", re.MULTILINE)
_PREDICATES = ("VERB", "AUX", "ADJ", "ADV")


def scheme_of(text: str) -> str | None:
    """Find the scheme from the start of a file, since one sentence may have no label that tells."""
    return scheme_of_labels(set(_LABEL.findall(text)))


def convert(sentence: Sentence, scheme: str) -> None:
    """Convert a tree to UD version 2 in place, before anything else has seen the sentence."""
    if scheme == CLEARNLP:
        drop_white_space(sentence)
        to_universal(sentence)
    else:
        _from_version_1(sentence)


def drop_white_space(sentence: Sentence) -> None:
    """Remove the tokens that spaCy makes of a newline or a second space. Their dependents move up."""
    if not any(map(str.isspace, sentence.forms)) or sentence.ranges:
        return
    kept = [word for word, form in enumerate(sentence.forms) if not form.isspace()]
    if not kept:
        return
    parents, place = sentence.parents, {word: at for at, word in enumerate(kept)} | {ROOT: ROOT}
    for word in kept:
        while parents[word] not in place:
            parents[word] = parents[parents[word]]
        if word + 1 < len(parents) and word + 1 not in place and sentence.misc[word] == NO_SPACE:
            sentence.misc[word] = "_"
    for name in ("forms", "lemmas", "upos", "xpos", "feats", "deprels", "relations", "misc"):
        column = getattr(sentence, name)
        setattr(sentence, name, [column[word] for word in kept])
    sentence.parents = [place[parents[word]] for word in kept]
    sentence.has_unknown_tags = not UPOS.issuperset(sentence.upos)
    keep_one_root(sentence)


def keep_one_root(sentence: Sentence) -> None:
    """Join the fragments of a tree. The other roots become dependents of the first that is a word."""
    parents, deprels, relations = sentence.parents, sentence.deprels, sentence.relations
    roots = [word for word, parent in enumerate(parents) if parent == ROOT]
    root = min(roots, key=lambda word: (deprels[word] != "root", sentence.upos[word] == "PUNCT"))
    for word in roots:
        parents[word] = root
        if deprels[word] == "root":
            deprels[word] = relations[word] = "punct" if sentence.upos[word] == "PUNCT" else "parataxis"
    parents[root], deprels[root], relations[root] = ROOT, "root", "root"


def _from_version_1(sentence: Sentence) -> None:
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
