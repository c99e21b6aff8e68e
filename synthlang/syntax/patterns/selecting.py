"""Which words of a sentence pass tests. Whole columns are scanned at once, through remembered verdicts."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress, count
from operator import attrgetter

from synthlang.files.reading import composed
from synthlang.syntax.patterns.planning import share
from synthlang.syntax.patterns.regexes import Automaton
from synthlang.syntax.patterns.request import (
    COLUMNS,
    COMMENTS,
    EDGE_FEATURES,
    RELATION,
    SUBTYPE,
    Head,
    Node,
    Test,
    straightened,
)
from synthlang.trees.sentence import ROOT, Sentence, parse_features

# Gives those of some words, or with None of all words and node 0, that pass. They stay in order.
Selector = Callable[[Sentence, Sequence[int] | None], Sequence[int]]
_REMEMBERED = 1 << 15


class _Verdicts(dict[str, bool]):
    def __init__(self, judge: Callable[[str], bool]) -> None:
        self.judge = judge
        # Most sentences have no word that passes, and a set shows that fastest.
        self.failing: set[str] = set()

    def __missing__(self, cell: str) -> bool:
        if len(self) >= _REMEMBERED:
            self.clear()
            self.failing.clear()
        verdict = self[cell] = self.judge(cell)
        if not verdict:
            self.failing.add(cell)
        return verdict


def _column(feature: str) -> str:
    return "deprels" if feature in EDGE_FEATURES else COLUMNS.get(feature, "feats")


def value_in(cell: str, feature: str) -> str | None:
    """Give a feature's value from a cell of the column that holds it, or None if it is missing."""
    if feature == RELATION:
        return cell.partition(":")[0]
    if feature == SUBTYPE:
        return cell.partition(":")[2] or None
    if _column(feature) == "feats":
        return parse_features(cell).get(feature)
    return None if cell == "_" and feature != "form" else cell


def value_of(sentence: Sentence, word: int, feature: str) -> str | None:
    if word == ROOT:
        return None
    column = _column(feature)
    value = value_in(getattr(sentence, column)[word], feature)
    if value is None and column == "feats" and feature in sentence.misc[word]:
        value = value_in(sentence.misc[word], feature)
    return value and composed(value)


@lru_cache
def _comment(key: str) -> re.Pattern[str]:
    return re.compile(rf"^#[ \t]*{key}[ \t]*=(.*)", re.MULTILINE)


def global_value(sentence: Sentence, key: str) -> str | None:
    if key not in COMMENTS:
        return " ".join(getattr(sentence, COLUMNS[key]))
    if found := _comment(key).search(sentence.comments):
        return found[1].strip()
    return _spelt(sentence) if key == "text" else None


def _spelt(sentence: Sentence) -> str:
    tokens = list(zip(sentence.forms, sentence.misc))
    for token in reversed(sentence.ranges):
        tokens[token.first : token.last + 1] = [(token.form, token.misc)]
    return "".join(form if "SpaceAfter=No" in misc else f"{form} " for form, misc in tokens).strip()


def judge_of(test: Test) -> Callable[[str | None], bool]:
    """Make the function that says whether a value passes. None is the value of a missing feature."""
    negated = test.negated
    if not test.has_values:
        return lambda value: (value is None) == negated
    strings, listed = frozenset(test.strings), frozenset(test.listed)
    automata = [Automaton(regex).accepts for regex in test.regexes]

    def fits(value: str) -> bool:
        if value in strings or (listed and value.lower() in listed):
            return True
        return bool(automata) and any(accepts(value) for accepts in automata)

    def judge(value: str | None) -> bool:
        if value is None:
            return False
        if value.isascii():
            return fits(value) != negated
        value = composed(value)
        return (fits(value) or ("’" in value and fits(straightened(value)))) != negated

    return judge


def _passing(test: Test) -> Selector:
    judge, feature = judge_of(test), test.feature
    column_of = attrgetter(_column(feature))
    verdicts = _Verdicts(judge if feature == "form" else lambda cell: judge(value_in(cell, feature)))
    passes, all_fail = verdicts.__getitem__, verdicts.failing.issuperset
    takes_root = judge(None)
    in_misc = f"{feature}=" if _column(feature) == "feats" else ""

    def select(sentence: Sentence, among: Sequence[int] | None) -> Sequence[int]:
        if in_misc and in_misc in "".join(sentence.misc):
            words = range(ROOT, len(sentence)) if among is None else among
            return [word for word in words if judge(value_of(sentence, word, feature))]
        column = column_of(sentence)
        if among is not None:
            return [word for word in among if (takes_root if word == ROOT else passes(column[word]))]
        if not takes_root and all_fail(column):
            return ()
        found = compress(count(), map(passes, column))
        return [ROOT, *found] if takes_root else [*found]

    return select


def _all_of(selectors: list[Selector]) -> Selector:
    if len(selectors) == 1:
        return selectors[0]

    def select(sentence: Sentence, among: Sequence[int] | None) -> Sequence[int]:
        for selector in selectors:
            among = selector(sentence, among)
            if not among:
                break
        return range(ROOT, len(sentence.forms)) if among is None else among

    return select


def _any_of(selectors: list[Selector]) -> Selector:
    def select(sentence: Sentence, among: Sequence[int] | None) -> Sequence[int]:
        found: set[int] = set()
        for selector in selectors:
            found.update(selector(sentence, among))
        return sorted(found)

    return select


def _heading(dependents: Selector) -> Selector:
    def select(sentence: Sentence, among: Sequence[int] | None) -> Sequence[int]:
        heads = set(map(sentence.parents.__getitem__, dependents(sentence, None)))
        return sorted(heads if among is None else heads.intersection(among))

    return select


def _passing_all(tests: Sequence[Test]) -> Selector:
    return _all_of([_passing(test) for test in sorted(tests, key=share)])


def selector_of(clauses: Sequence[Node | Head]) -> Selector:
    """Make the selector of the words that meet all that a block asks of one name."""
    parts: list[tuple[float, Selector]] = []
    for clause in clauses:
        if isinstance(clause, Head):
            parts.append((min(map(share, clause.tests)), _heading(_passing_all(clause.tests))))
            continue
        common = [test for test in clause.choices[0] if all(test in tests for tests in clause.choices)]
        parts += ((share(test), _passing(test)) for test in common)
        rests = [[test for test in tests if test not in common] for tests in clause.choices]
        if all(rests):
            parts.append((len(rests), _any_of([_passing_all(tests) for tests in rests])))
    return _all_of([selector for _, selector in sorted(parts, key=lambda part: part[0])])
