"""Fixed expressions, coordination and prepositions, which UD heads by their content."""

from itertools import pairwise

from synthlang.trees.clearnlp import words
from synthlang.trees.clearnlp.complements import free_relative
from synthlang.trees.clearnlp.tree import Tree
from synthlang.trees.labels import VERBAL
from synthlang.trees.sentence import ROOT

_PREPOSITIONS = frozenset({"prep", "agent", "dative", "pcomp"})


def join_fixed(tree: Tree) -> None:
    """An expression such as *because of* hangs from its first word."""
    lower, parents, labels = tree.lower, tree.parents, tree.labels
    for first in [at for at, pair in enumerate(pairwise(lower)) if pair in words.FIXED]:
        size = 3 if tuple(lower[first : first + 3]) == words.AS_WELL_AS else 2
        span = range(first, first + size)
        tops = [word for word in span if parents[word] not in span]
        label = words.FIXED[lower[first], lower[first + 1]] if size == 2 else "cc"
        is_one_phrase = all(parents[word] == parents[tops[0]] for word in tops)
        if not is_one_phrase or labels[first] == "fixed" or not _is_fixed(tree, span, tops[-1], label):
            continue
        head, old = parents[tops[-1]], labels[tops[-1]]
        if head == ROOT or old == "conj" or label == "same" or (label == "prep" and old in ("cc", "mark")):
            label = old
        tree.attach(first, head, label)
        for word in span[1:]:
            tree.attach(word, first, "fixed")
            for other in tree.below[word].copy():
                tree.attach(other, first, labels[other])


def _is_fixed(tree: Tree, span: range, top: int, label: str) -> bool:
    """The same words can be a free phrase, as in *this kind of net* and *more than I do*."""
    if label == "advmod":
        has_object = any(tree.child(word, "pobj", "pcomp") not in (None, *span) for word in span)
        return not has_object and tree.labels[top] in ("advmod", "quantmod", "amod", "prep", "intj", "cc")
    if label == "mark":
        return tree.labels[top] == "mark"
    if label == "prep":
        return tree.labels[top] in ("prep", "amod", "advmod", "cc", "conj", "mark", "acomp")
    return True


def flatten_coordination(tree: Tree) -> None:
    """Conjuncts hang from the first, and a conjunction or comma from the conjunct after it."""
    parents, labels = tree.parents, tree.labels
    conjuncts = tree.having("conj")
    for word in conjuncts:
        head = parents[word]
        if head == ROOT:
            continue
        edge = tree.start(word)
        for other in reversed([at for at in tree.below[head] if head < at < word]):
            if labels[other] == "cc" or (
                labels[other] == "punct" and other == edge - 1 and tree.is_pause(other)
            ):
                tree.attach(other, word, labels[other])
                edge = other
            elif labels[other] == "conj":
                break
    for word in conjuncts:
        head = parents[word]
        if head != ROOT and labels[head] == "conj" and parents[head] != ROOT:
            tree.attach(word, parents[head], "conj")


def lower_prepositions(tree: Tree) -> None:
    """From the right, so that in *from under the bed* the inner phrase is done first."""
    labels, parents = tree.labels, tree.parents
    heads = {parents[word] for word in tree.having("pobj", "pcomp")}.union(tree.having("prep", "agent"))
    phrases = set()
    for word in sorted(heads - {ROOT}, reverse=True):
        content = tree.child(word, "pobj")
        if content is None:
            content = tree.child(word, "pcomp")
        if content is None:
            content = next((at for at in tree.below[word] if at in phrases and labels[at] != "conj"), None)
        if content is None:
            continue
        if labels[content] == "pcomp":
            content = free_relative(tree, content)
        is_clause = labels[content] in ("pcomp", "advcl") and tree.upos[content] in VERBAL
        old, under_noun = labels[word], tree.is_nounlike(parents[word])
        tree.promote(content, "mark" if is_clause else "case")
        phrases.add(content)
        if old in _PREPOSITIONS or old in ("advmod", "prt", "amod", "acomp", "cc", "quantmod"):
            if is_clause:
                labels[content] = "acl" if under_noun else "advcl"
            else:
                labels[content] = "nmod" if under_noun else "obl:agent" if old == "agent" else "obl"
        if is_clause and tree.upos[word] == "ADP":
            tree.upos[word] = "SCONJ"
