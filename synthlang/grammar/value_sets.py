"""Feature values that stand for several, as in `case=nom|acc` and `case!=dat`."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class ValueSet:
    """Any of `members`, or if `is_negated`, any value but those."""

    members: frozenset[str]
    is_negated: bool = False

    def __contains__(self, value: str) -> bool:
        return (value in self.members) != self.is_negated

    def __str__(self) -> str:
        listed = "|".join(sorted(self.members))
        return f"not {listed}" if self.is_negated else listed


Value = str | ValueSet


def value_of(members: Iterable[str], is_negated: bool = False) -> Value:
    """Give a set of these values, or the plain value if there is only one."""
    found = frozenset(members)
    return next(iter(found)) if len(found) == 1 and not is_negated else ValueSet(found, is_negated)


def folded(value: Value) -> Value:
    if isinstance(value, str):
        return value.casefold()
    return value_of(map(str.casefold, value.members), value.is_negated)


def is_variable(value: Value) -> bool:
    return isinstance(value, str) and value.startswith("?")


def common(first: Value, second: Value) -> Value | None:
    """Give what both allow, or None if they clash."""
    if isinstance(first, str):
        return first if (first == second if isinstance(second, str) else first in second) else None
    if isinstance(second, str):
        return second if second in first else None
    if first.is_negated and second.is_negated:
        return ValueSet(first.members | second.members, True)
    shared = [value for value in first.members | second.members if value in first and value in second]
    return value_of(shared) if shared else None
