"""Names and amounts, which ClearNLP heads by their last word."""

from synthlang.trees.clearnlp import words
from synthlang.trees.clearnlp.tree import Tree

# A longer run of capitals is seldom a person's name.
_LONGEST_NAME = 3


def turn_noun_phrases(tree: Tree) -> None:
    """A currency sign heads its amount, and a name hangs from its first word."""
    labels, parents, upos = tree.labels, tree.parents, tree.upos
    for word in reversed(tree.having("nmod", "quantmod", "compound")):
        head = parents[word]
        if head < word or labels[word] not in ("nmod", "quantmod", "compound"):
            continue
        if tree.tags[word] == "$" and upos[head] == "NUM":
            numbers = [at for at in tree.below[head] if word < at < head]
            tree.promote(word, "nummod")
            for number in numbers:
                tree.attach(number, head, labels[number])
        elif (
            labels[head] not in ("compound", "flat")
            and word == _before(tree, head)
            and _is_name(tree, word, head)
        ):
            _flatten_name(tree, head)


def _before(tree: Tree, word: int) -> int:
    """The word before this one, past a hyphen."""
    return word - 2 if word > 1 and tree.tags[word - 1] == "HYPH" else word - 1


def _is_name(tree: Tree, word: int, head: int) -> bool:
    """*Nora Quill* has no head, while *the Hull Museum* is a museum."""
    return (
        tree.upos[word] == tree.upos[head] == "PROPN"
        and tree.tags[head] != "NNPS"
        and tree.lower[head].rstrip(".") not in words.NAME_HEADS
        and tree.lower[word] not in words.NAME_MODIFIERS
        and tree.child(head, "det", "poss") is None
    )


def _flatten_name(tree: Tree, last: int) -> None:
    """A title is no part of the name, and nor is what comes before it."""
    name, titles = [last], []
    while (word := _before(tree, name[-1])) >= 0 and tree.upos[word] == "PROPN":
        if tree.labels[word] != "compound" or not word < tree.parents[word] <= last:
            break
        if tree.lower[word].rstrip(".") in words.TITLES:
            titles.append(word)
            break
        name.append(word)
    first = name[-1]
    if len(name) > _LONGEST_NAME:
        return
    if first != last:
        tree.attach(first, last, "compound")
        tree.promote(first, "flat")
    for word in name[1:-1]:
        tree.attach(word, first, "flat")
        for other in tree.below[word].copy():
            tree.attach(other, first, tree.labels[other])
    for word in titles:
        tree.attach(word, first, "nmod:desc")
