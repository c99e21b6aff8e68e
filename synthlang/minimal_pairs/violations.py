"""The ways in which one sentence of a language can be made wrong."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from synthlang.draws import Draws
from synthlang.language.definition import Language
from synthlang.language.rules import Rule
from synthlang.language.rules.case import ROLES, CaseMarking, Marked
from synthlang.language.rules.clause_order import ORDERS, arranged_clause
from synthlang.language.rules.hop import Hop, Hopping
from synthlang.realization.tree import Realization
from synthlang.syntax.clause import Clause
from synthlang.trees.context import draw_key

_OTHER_NUMBER = {"sg": "pl", "pl": "sg"}


class Fault(NamedTuple):
    """`place` is the same for the same fault in any language. A lower `rank` is tried first.

    `change` has the marker as it was and as it becomes, if one changes.
    """

    place: Hashable
    make: Callable[[], Realization]
    rank: int = 0
    change: tuple[Hashable, Hashable] | None = None


def _made(language: Language, out: Realization, rules: Iterable[Rule]) -> Realization:
    for rule in rules:
        rule(language.prepared(out), Draws(language.seed, draw_key(out.source, out.index)))
    return out


def _replacing(
    language: Language, good: Realization, at: int, write: Callable[[Realization], None]
) -> Realization:
    rules = (*language.rules[:at], lambda out, _: write(out), *language.rules[at + 1 :])
    return _made(language, Realization(good.source, good.index, good.core), rules)


def _marking(language: Language, good: Realization, on_verb: bool) -> Iterator[Fault]:
    def faulty(at: int, rule: CaseMarking, marked: list[Marked], place: int, **wrong: Any) -> Realization:
        changed = [*marked[:place], marked[place]._replace(**wrong), *marked[place + 1 :]]
        lists = (marked, changed) if on_verb else (changed, marked)
        return _replacing(language, good, at, lambda out: rule.write(out, *lists))

    for at, rule in enumerate(language.rules):
        if not isinstance(rule, CaseMarking):
            continue
        marked = rule.choose(good, Draws(language.seed, draw_key(good.source, good.index)))
        for place, argument in enumerate(marked):
            word, _, row, number, declension, _, whole, is_understood = argument
            if is_understood:
                continue
            change = partial(faulty, at, rule, marked, place)
            if on_verb:
                markers = (
                    rule.marker(row, whole, declension),
                    rule.marker(row, _OTHER_NUMBER[whole], declension),
                )
                yield Fault(word, partial(change, phrase_number=_OTHER_NUMBER[whole]), change=markers)
            for other in () if on_verb else (other for other in ROLES if other != row):
                markers = (rule.marker(row, number, declension), rule.marker(other, number, declension))
                yield Fault((word, other), partial(change, row=other), change=markers)


def _hopping(
    language: Language, good: Realization, wrong: Callable[[Hopping], Iterable[Hopping]]
) -> Iterator[Fault]:
    def faulty(at: int, rule: Hop, verb: int, found: Hopping) -> Realization:
        return _replacing(language, good, at, lambda out: rule.write(out, rule.choose(out) | {verb: found}))

    for at, rule in enumerate(language.rules):
        for verb, right in rule.choose(good).items() if isinstance(rule, Hop) else ():
            assert isinstance(rule, Hop)
            for found in (found for found in wrong(right) if rule.distance + found.error >= 0):
                change = None if found.error else (right.number, found.number)
                yield Fault((verb, found), partial(faulty, at, rule, verb, found), change=change)


def _verb_marking(language: Language, good: Realization) -> Iterator[Fault]:
    yield from _marking(language, good, on_verb=True)
    yield from _hopping(language, good, lambda right: [Hopping(_OTHER_NUMBER[right.number])])


def _marker_position(language: Language, good: Realization) -> Iterator[Fault]:
    return _hopping(language, good, lambda right: [right._replace(error=error) for error in (-1, 1)])


class _Misordered(Realization):
    """One clause goes wrong after the rules that order by the tree: when the line of words is first read."""

    fault: tuple[Clause, str] | None = None

    def _full_order(self) -> list[int]:
        if self.fault:
            (clause, order), self.fault = self.fault, None
            self.arrange(
                clause.head, arranged_clause(clause, order, self.family(clause.head), outer_only=True)
            )
        return super()._full_order()


def _order(language: Language, good: Realization) -> Iterator[Fault]:
    def faulty(clause: Clause, order: str) -> Realization:
        out = _Misordered(good.source, good.index, good.core)
        out.fault = clause, order
        return _made(language, out, language.rules)

    shows_roles = any(
        isinstance(rule, CaseMarking) and rule.marker("nsubj", "sg", 0) != rule.marker("dobj", "sg", 0)
        for rule in language.rules
    )
    position = {word: place for place, word in enumerate(good.order)}
    for clause in good.clauses:
        if clause.verb is None:
            continue
        blocks = clause.roles | {"V": [clause.verb]}
        starts = {slot: position.get(block[0], 0) for slot, block in blocks.items() if block}
        present = sorted(starts, key=starts.__getitem__)
        for order in ORDERS:
            wrong = [slot for slot in order if slot in starts]
            is_swap = wrong.index("V") == present.index("V")
            # Unless case shows the roles, swapping subject and object gives a good sentence.
            if wrong != present and (not is_swap or (shows_roles and good.marked.keys() & clause.members)):
                yield Fault(clause.head, partial(faulty, clause, order), int(is_swap))


class Violation(NamedTuple):
    """`field` and `term` are BLiMP's. `needs` says what a language must have for there to be any."""

    faults: Callable[[Language, Realization], Iterable[Fault]]
    field: str
    term: str
    needs: str


VIOLATIONS = {
    "case": Violation(partial(_marking, on_verb=False), "morphology", "case", "markers that differ by role"),
    "verb-marking": Violation(_verb_marking, "morphology", "verb_agreement", "a number marker for the verb"),
    "order": Violation(
        _order, "syntax", "word_order", "an order of subject, verb and object that it never takes"
    ),
    "marker-position": Violation(_marker_position, "syntax", "marker_position", "a hop rule"),
}
