"""Keeps a rule that knows nothing of `where` and `rate` to the words that they select.

The rule runs on the whole sentence, so that it treats a word alike at every rate. `Realization` holds back
its changes to the shape of the tree, and its other changes to other words are undone here.
"""

from collections.abc import Callable
from itertools import chain

from synthlang.realization.copies import copy_of, restore
from synthlang.realization.selection import Selection
from synthlang.realization.spacing import TOKEN_CAPITALS
from synthlang.realization.tree import Realization
from synthlang.realization.working_tree import Tree
from synthlang.trees.labels import VERBAL


def confined(
    act: Callable[[Realization], None], out: Realization, selection: Selection, takes_line: Callable[[], bool]
) -> None:
    """Do `act` to the selected words. What it does to the line as a whole stands only if `takes_line()`."""
    before = copy_of(out)
    tree = before.tree
    act(out)
    out.selection = None
    if selection.sets_line:
        restore(out, before)
        out.selection = None
        if takes_line():
            act(out)
        return
    if out.flag != before.flag and not takes_line():
        out.flag = before.flag
    _restore_words(out.tree, tree, selection)
    out.drop(_added_to_others(selection))
    for word in out.marked.keys() - before.marked.keys():
        if selection.spares(word):
            del out.marked[word]
    if lost := out.removed - before.removed - {TOKEN_CAPITALS}:
        out.removed -= lost
        # Only these have tags to lose, and each word that is asked about costs `pairs` a draw.
        words = (word for word in selection.found if tree.upos[word] in (*VERBAL, "PRON"))
        chosen = filter(selection.__contains__, words)
        out.removed_from = out.removed_from | {
            word: lost.union(out.removed_from.get(word, ())) for word in chosen
        }


def _restore_words(tree: Tree, before: Tree, selection: Selection) -> None:
    for column in ("forms", "lemmas", "misc", "xpos", "feats"):
        for word, (was, now) in enumerate(zip(getattr(before, column), getattr(tree, column))):
            if was == now or not selection.spares(word):
                continue
            if column in ("xpos", "feats"):
                tree.retag(word, before.xpos[word], before.feats[word])
            else:
                tree.writable(column)[word] = was
    for old, new in (
        (before.prefixes, tree.prefixes),
        (before.suffixes, tree.suffixes),
        (before.inner, tree.inner),
    ):
        for word in set(chain(old, new)):
            if old.get(word) != new.get(word) and selection.spares(word):
                new.pop(word, None)
                if word in old:
                    new[word] = old[word]


def _added_to_others(selection: Selection) -> set[int]:
    """An added word belongs to its head or, if `where` does not match that, to the word beside it."""
    unwanted: set[int] = set()
    for word, (head, anchor) in selection.added.items():
        owner = head if head in selection.found or head in selection.added else anchor
        if owner in unwanted or selection.spares(owner):
            unwanted.add(word)
    return unwanted
