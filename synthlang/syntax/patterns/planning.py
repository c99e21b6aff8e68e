"""The order in which to look for a block's words, so that each is found from one before it."""

from typing import NamedTuple

from synthlang.errors import SettingError
from synthlang.syntax.patterns.request import (
    COLUMNS,
    EDGE_FEATURES,
    Block,
    Comparison,
    Head,
    Link,
    Node,
    Test,
)

MAX_WORDS = 40
# A word that no link leads to multiplies the cost: by the sentence's length, or by about its root if tested.
_MAX_DEGREE = 2.5
# About how many words each link leads to, from its first word and from its second.
_FAN_OUT = {"->": (3, 1), "<": (1, 1), "->>": (8, 4)}
_UNLINKED = 100


class Step(NamedTuple):
    """A word to find, the link that leads to it, and all else that can be checked once it is found."""

    name: str
    link: Link | None
    checks: tuple[Link | Comparison, ...]


def share(test: Test) -> float:
    """Guess what share of words pass a test. Only speed depends on it."""
    if test.negated or (test.feature in EDGE_FEATURES and not test.has_values):
        return 1.0
    if not test.has_values:
        return 1.0 if test.feature in COLUMNS else 0.3
    if test.feature in ("form", "lemma"):
        return 0.1 if test.listed else 0.02
    return min(0.5, (0.04 if test.feature in EDGE_FEATURES else 0.06) * max(1, len(test.strings)))


def word_share(block: Block, name: str) -> float:
    shares = [1.0]
    for clause in block.clauses:
        if isinstance(clause, Node) and clause.name == name:
            shares.append(sum(min(map(share, choice), default=1.0) for choice in clause.choices))
        elif isinstance(clause, Head) and clause.name == name:
            shares.append(min(0.5, *map(share, clause.tests)))
    return min(shares)


def names_of(clause: Link | Comparison) -> set[str]:
    return {clause.first, clause.second} if isinstance(clause, Link) else set(clause.names)


def plan(block: Block, outer: tuple[str, ...]) -> list[Step]:
    """Start at the rarest word and follow links. The `outer` words have been found already."""
    if len(outer) + len(block.names) > MAX_WORDS:
        raise SettingError(f"this names more words than the limit of {MAX_WORDS}")
    shares = {name: word_share(block, name) for name in block.names}
    found = set(outer)
    left = [c for c in dict.fromkeys(block.clauses) if isinstance(c, Link | Comparison)]
    left = [clause for clause in left if not names_of(clause) <= found]
    steps, degree = [], 0.0
    while shares:
        ways: list[tuple[float, str, Link | None]] = [(_UNLINKED + shares[n], n, None) for n in shares]
        for link in left:
            if isinstance(link, Link) and link.kind in _FAN_OUT and names_of(link) & found:
                name = link.second if link.first in found else link.first
                ways.append((_FAN_OUT[link.kind][name == link.first] * shares[name], name, link))
        _, name, way = min(ways, key=lambda way: way[0])
        if way is None:
            degree += 1 if shares[name] == 1 else 0.5
        found.add(name)
        del shares[name]
        steps.append(Step(name, way, tuple(c for c in left if c is not way and names_of(c) <= found)))
        left = [clause for clause in left if not names_of(clause) <= found]
    if degree > _MAX_DEGREE:
        loose = ", ".join(step.name for step in steps if not step.link)
        raise SettingError(
            f"nothing joins the words {loose}, so a long sentence has too many ways to choose them\n"
            "Join them with ->, ->> or <, or give them features."
        )
    return steps
