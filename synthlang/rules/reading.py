"""Each kind of rule, read from its table in a language file. docs/language-files.md lists the keys."""

import math
from collections.abc import Callable, Iterable

from synthlang.errors import one_of, suggestion
from synthlang.files.settings import Table
from synthlang.rules import Rule
from synthlang.rules.case import (
    ALIGNMENTS,
    FORMS,
    ROLES,
    VERB_MARKINGS,
    CaselessPronouns,
    CaseMarking,
    Differential,
)
from synthlang.rules.clause_order import ClauseOrder, order_weights
from synthlang.rules.linear import EvenOdd, Hop, Reverse, Shuffle
from synthlang.rules.paradigms import CLASS_SHARES, PARADIGMS, Lexicon, Paradigm
from synthlang.rules.sides import NOUN_PHRASE_CLASSES, PAIRS, CorrelationPairs, HeadDirection, NounPhraseOrder
from synthlang.rules.weights import FittedOrder, MinDependencyLength, RandomProjective, WeightGrammar
from synthlang.trees.labels import RELATIONS, UPOS

_SIDES = ("before", "after")


def read_rule(table: Table) -> Rule:
    if "rule" not in table.values:
        table.allow(["rule", *(key for keys, _ in _READERS.values() for key in keys.split())])
    keys, reader = _READERS[table.choice("rule", _READERS)]
    with table.placing_errors():
        return reader(table.allow(["rule", *keys.split()]))


def labels(table: Table, key: str, valid: Iterable[str], default: Iterable[str] = ()) -> tuple[str, ...]:
    """Tags or relations. A relation may have a subtype."""
    found, known = table.list_of(key, str, default), sorted(valid)
    for label in found:
        if label.partition(":")[0] not in known:
            raise table.error(key, f"has the unknown label {label!r}", suggestion(label, known))
    return tuple(found)


def _chance(table: Table, key: str, default: float | None = None) -> float:
    chance = table.require(key, float) if default is None else table.get(key, float, default)
    if not 0 <= chance <= 1:
        raise table.error(key, "must be from 0 to 1")
    return chance


def _number(table: Table, key: str) -> float:
    if not math.isfinite(number := table.require(key, float)):
        raise table.error(key, "must be a finite number")
    return number


def _marker(table: Table, key: str, marker: str, may_be_empty: bool = False) -> str:
    if marker.split() != [marker] and not (may_be_empty and marker == ""):
        raise table.error(key, "must be one word, with no white space")
    return marker


def _clause_order(table: Table) -> Rule:
    order = table.values.get("order")
    weights = order_weights(order if isinstance(order, dict) else table.require("order", str))
    return ClauseOrder(weights, table.get("per_clause", bool, False) and len(weights) > 1)


def _head_direction(table: Table) -> Rule:
    if ("side" in table.values) == ("before" in table.values):
        raise table.error("side", "or 'before' must be given, but not both")
    if not (relations := labels(table, "relations", RELATIONS)):
        raise table.error("relations", "is missing")
    before = (
        _chance(table, "before")
        if "before" in table.values
        else float(table.choice("side", _SIDES) == "before")
    )
    return HeadDirection(relations, before, labels(table, "upos", UPOS), labels(table, "head_upos", UPOS))


def _correlation_pairs(table: Table) -> Rule:
    return CorrelationPairs(
        {name: table.choice(name, _SIDES) == "before" for name in PAIRS if name in table.values}
    )


def _noun_phrase(table: Table) -> Rule:
    order = tuple(one_of("class", name, NOUN_PHRASE_CLASSES) for name in table.list_of("order", str))
    if sorted(order) != sorted(NOUN_PHRASE_CLASSES):
        raise table.error("order", f"must list each of {', '.join(NOUN_PHRASE_CLASSES)} once")
    return NounPhraseOrder(order)


def _weight_grammar(table: Table) -> Rule:
    given = table.table("weights")
    given.allow(
        [*sorted(RELATIONS), *(label for label in given.values if label.partition(":")[0] in RELATIONS)]
    )
    weights = {}
    for label in sorted(given.values):
        entry = given.table(label).allow(("side", "distance"))
        weights[label] = (-1 if entry.choice("side", _SIDES) == "before" else 1, _number(entry, "distance"))
    return WeightGrammar(weights, table.get("function_heads", bool, False))


def _fitted(table: Table) -> Rule:
    table.require("before", dict)
    before, distance = table.table("before"), table.table("distance")
    for entries in (before, distance):
        for key in entries.values:
            if len(key.split(" ")) != 3:
                raise entries.error(key, "must be three names with a space between them")
    chances = {key: _chance(before, key) for key in sorted(before.values)}
    return FittedOrder(chances, {key: _number(distance, key) for key in sorted(distance.values)})


def _shuffle(table: Table) -> Rule:
    window = table.at_least("window", 2, 2) if "window" in table.values else None
    return Shuffle(window, table.get("by_length", bool, False))


def _reverse(table: Table) -> Rule:
    part = table.choice("part", ("nothing", "rest", "everything"))
    return Reverse(part, _marker(table, "marker", table.get("marker", str, "R")))


def _hop(table: Table) -> Rule:
    table.require("distance", int)
    markers = (_marker(table, key, table.get(key, str, key[0].upper())) for key in ("singular", "plural"))
    return Hop(table.at_least("distance", 0, 0), *markers)


def _case(table: Table) -> Rule:
    alignment = table.choice("alignment", ALIGNMENTS, "accusative")
    if isinstance(table.values.get("paradigm"), dict):
        name, paradigm = (
            "",
            _paradigm(table.table("paradigm"), (*ROLES, *["intr"] * (alignment == "tripartite"))),
        )
    else:
        name = table.choice("paradigm", PARADIGMS, "overt")
        paradigm = PARADIGMS[name]
    count = len(paradigm["nsubj"]["sg"])
    shares = [table.checked("shares", share, float) for share in table.get("shares", list, [])]
    in_range = all(0 <= share <= 1 for share in shares)
    if shares and (len(shares) != count or not in_range or not math.isclose(math.fsum(shares), 1)):
        raise table.error("shares", f"must be {count} numbers, one for each class, that add up to 1")
    if "lexicon" in table.values and count == 1:
        raise table.error("lexicon", "gives classes, which this paradigm does not have")
    conditions = Differential(
        labels(table, "only_roles", ROLES, ROLES),
        table.choice("only", ("pronouns", "definite")) if "only" in table.values else None,
        tuple(sorted(lemma.lower() for lemma in table.list_of("lemmas", str)))
        if "lemmas" in table.values
        else None,
        _chance(table, "probability", 1.0),
    )
    if conditions == Differential(conditions.roles) and "only_roles" in table.values:
        raise table.error("only_roles", "needs a condition: 'only', 'lemmas' or 'probability'")
    return CaseMarking(
        paradigm,
        table.choice("verb_marking", VERB_MARKINGS, "subject" if name == "syncretic" else "all"),
        Lexicon(table.path("lexicon"), count) if "lexicon" in table.values else None,
        tuple(shares) or (CLASS_SHARES if name else (1 / count,) * count),
        alignment,
        table.choice("form", FORMS, "suffix"),
        None if conditions == Differential() else conditions,
    )


def _paradigm(table: Table, rows: tuple[str, ...]) -> Paradigm:
    """A cell may be left whole: one entry serves both numbers, and one marker every class."""
    table.allow(rows)
    cells: dict[str, dict[str, list[str]]] = {}
    for row in rows:
        by_number = isinstance(table.values.get(row), dict)
        holder = table.table(row).allow(("sg", "pl")) if by_number else table
        for number in ("sg", "pl"):
            key = number if by_number else row
            markers = (
                holder.values[key] if isinstance(holder.values.get(key), list) else [holder.require(key, str)]
            )
            checked = [_marker(holder, key, holder.checked(key, marker, str), True) for marker in markers]
            cells.setdefault(row, {})[number] = checked
    count = max(1, *(len(markers) for row in cells.values() for markers in row.values()))
    for row, numbers in cells.items():
        if any(len(markers) not in (1, count) for markers in numbers.values()):
            raise table.error(row, f"must have one marker, or {count}: one for each class")
    return {
        row: {number: tuple(markers * (count // len(markers))) for number, markers in numbers.items()}
        for row, numbers in cells.items()
    }


_READERS: dict[str, tuple[str, Callable[[Table], Rule]]] = {
    "clause-order": ("order per_clause", _clause_order),
    "head-direction": ("relations side before upos head_upos", _head_direction),
    "correlation-pairs": (" ".join(PAIRS), _correlation_pairs),
    "noun-phrase": ("order", _noun_phrase),
    "weight-grammar": ("weights function_heads", _weight_grammar),
    "random-projective": ("", lambda _: RandomProjective()),
    "min-dependency-length": ("", lambda _: MinDependencyLength()),
    "fitted": ("before distance", _fitted),
    "shuffle": ("window by_length", _shuffle),
    "even-odd": ("", lambda _: EvenOdd()),
    "reverse": ("part marker", _reverse),
    "hop": ("distance singular plural", _hop),
    "case": ("paradigm alignment form verb_marking shares lexicon only only_roles lemmas probability", _case),
    "caseless-pronouns": ("", lambda _: CaselessPronouns()),
}
