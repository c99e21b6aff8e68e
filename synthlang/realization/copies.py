"""Copies of a realization, each of which can be edited without changing the other."""

from copy import copy

from synthlang.realization.tree import Realization
from synthlang.realization.working_tree import SHARED_COLUMNS, Tree

_OF_TREE = ("forms", "_families", *Tree.__slots__)


def copy_of(out: Realization) -> Realization:
    new, tree = Realization.__new__(Realization), Tree.__new__(Tree)
    _copy_into(new, tree, out)
    return new


def restore(out: Realization, earlier: Realization) -> None:
    """Make `out` as it was when the copy `earlier` was taken."""
    _copy_into(out, out.tree, earlier)


def _copy_into(out: Realization, tree: Tree, original: Realization) -> None:
    old = original.tree
    _copy_state(original, out, Realization.__slots__)
    _copy_state(old, tree, _OF_TREE)
    out.tree = tree
    for name in SHARED_COLUMNS:
        column = getattr(old, name)
        setattr(tree, name, column if column is getattr(old.source, name) else column.copy())
    if old.real is not old.source:
        tree.real = copy(old.real)
        tree.real.forms, tree.real.lemmas = old.real.forms.copy(), old.real.lemmas.copy()


def _copy_state(source: object, target: object, names: tuple[str, ...]) -> None:
    """Only lists, dicts and sets are edited in place, and only lists lie within them."""
    for name in names:
        value = getattr(source, name)
        kind = type(value)
        if kind is dict and value:
            value = {key: item.copy() if type(item) is list else item for key, item in value.items()}
        elif kind is list and value and type(value[0]) is list:
            value = list(map(list.copy, value))
        elif kind is dict or kind is list or kind is set:
            value = value.copy()
        setattr(target, name, value)
