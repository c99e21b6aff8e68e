"""Labels, tags and lemmas, where the shape of the tree stays."""

from synthlang.trees.clearnlp import words
from synthlang.trees.clearnlp.tree import AUXILIARIES, SUBJECTS, Tree
from synthlang.trees.labels import CLEARNLP_RELATIONS, VERBAL
from synthlang.trees.sentence import ROOT

_UPOS_BY_LABEL = {"cop": "AUX", "aux": "AUX", "aux:pass": "AUX", "det": "DET", "predet": "DET"}
_DEPENDING_ON_CONTEXT = frozenset(
    "advmod amod aux aux:pass compound dep nmod npadvmod nsubj obj prep prt punct relcl root xcomp".split()
)


def mend_lemmas(tree: Tree) -> None:
    """The models miss contractions that have a curly apostrophe or none, and a file may have no lemmas."""
    for word, form in enumerate(tree.lower):
        if form == "re" and tree.lower[word + 1 : word + 2] == ["-"]:
            tree.lemmas[word] = form  # The prefix of *re-examined* is no form of *be*.
        elif form in words.LEMMAS and tree.upos[word] in VERBAL and tree.lemmas[word] not in ("have", "do"):
            is_perfect = tree.labels[word] == "aux" and tree.tags[tree.parents[word]] == "VBN"
            is_have = is_perfect and form in words.PERFECT_CLITICS and tree.tags[word] != "MD"
            tree.lemmas[word] = "have" if is_have else words.LEMMAS[form]


def type_relatives(tree: Tree, feats: list[str]) -> None:
    """A *that* which opens a relative clause as its argument is a relative pronoun, whatever its tag."""
    for clause in tree.having("relcl", "acl"):
        first = tree.start(clause)
        if tree.lower[first] == words.RELATIVE and tree.labels[first] in ("obj", "obl", *SUBJECTS):
            tree.upos[first], tree.tags[first], feats[first] = "PRON", "WDT", "PronType=Rel"


def rename(tree: Tree) -> None:
    labels, upos = tree.labels, tree.upos
    for word, head in enumerate(tree.parents):
        label = labels[word]
        if head == ROOT:
            label = "root"
        elif label in _DEPENDING_ON_CONTEXT:
            label = _label_in_context(tree, word, head)
        if label in _UPOS_BY_LABEL:
            upos[word] = _UPOS_BY_LABEL[label]
        elif label == "advmod" and upos[word] == "SCONJ":
            upos[word] = "ADV"
        labels[word] = CLEARNLP_RELATIONS.get(label, label)


def _label_in_context(tree: Tree, word: int, head: int) -> str:
    label, upos = tree.labels[word], tree.upos[word]
    if label in AUXILIARIES:
        if tree.tags[word] == "TO" or tree.lower[word] in words.TO:
            return "mark"
        return "cop" if tree.lemmas[word] == "be" and tree.upos[head] not in VERBAL else label
    if label in ("obj", "nsubj"):
        return "advmod" if upos == "ADV" and tree.tags[word] == "RB" else label
    if label == "punct":
        if words.EMOTICON.fullmatch(tree.lower[word]):
            tree.upos[word] = "SYM"
            return "discourse"
        return "dep" if tree.lower[word].isalnum() and upos != "PUNCT" else label
    if label == "prt":
        return "advmod" if tree.lemmas[head] in words.MOVING else label
    if label == "advmod":
        is_linked = word > head and tree.lemmas[head] in words.LINKING and tree.lower[word] in words.GRADES
        return "xcomp" if is_linked else label
    if label == "npadvmod":
        if upos == "PROPN" and word < head and tree.start(word) == 0 and tree.is_pause(word + 1):
            return "vocative"
        if tree.lower[word + 1 : word + 2] == ["-"] and head == word + 2:
            return "compound"
        return "nmod:unmarked" if tree.is_nounlike(head) and tree.child(head, "cop") is None else label
    if label == "nmod" and word < head and tree.child(word, "case") is None:
        return {"ADJ": "amod", "NUM": "nummod"}.get(upos, "compound")
    if label == "relcl" and tree.is_infinitive(word):
        return "acl"
    if label == "xcomp" and tree.is_nounlike(head):
        return "acl"
    if label == "prep" and upos == "VERB":
        return "advcl"
    if label in ("dep", "root") and upos == "PUNCT":
        return "punct"
    if label == "amod" and upos == "NOUN":
        return "compound"
    if label == "compound" and upos == "ADJ":
        return "amod"
    return "dep" if label == "root" else label
