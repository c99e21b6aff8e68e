"""The ways in which one sentence of a language can be made wrong."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from synthlang.draws import Draws
from synthlang.language.definition import Language
from synthlang.language.rules import Rule, Slip
from synthlang.language.rules.order.clause_order import ORDERS, arranged_clause
from synthlang.minimal_pairs.swapping import swapped, swaps
from synthlang.realization.tree import Realization
from synthlang.syntax.clause import Clause
from synthlang.trees.context import draw_key


class Fault(NamedTuple):
    """`place` is the same for the same fault in any language. A lower `rank` is tried first.

    `change` has the marker as it was and as it becomes, if one changes.
    """

    place: Hashable
    make: Callable[[], Realization]
    rank: int = 0
    change: tuple[Hashable, Hashable] | None = None


def _steps(language: Language, good: Realization) -> Iterator[tuple[Rule, Draws]]:
    return language.steps(Draws(language.seed, draw_key(good.source, good.index)))


def _slips(violation: str, language: Language, good: Realization) -> Iterator[Fault]:
    """Ask each rule, in its turn, how it could go wrong."""

    def faulty(place: int, slip: Slip) -> Realization:
        bad = language.start(good.source, good.index)
        for at, (rule, draws) in enumerate(_steps(language, good)):
            if at == place:
                slip.write(bad)
            else:
                rule(bad, draws)
        return bad

    if not any(violation in rule.violations for rule in language.rules):
        return
    out = language.start(good.source, good.index)
    for at, (rule, draws) in enumerate(_steps(language, good)):
        if violation in rule.violations:
            for slip in rule.slips(violation, out, draws):
                if slip.is_seen_in is None or slip.is_seen_in(good):
                    yield Fault(slip.place, partial(faulty, at, slip), change=slip.change)
        rule(out, draws)


class _Misordered(Realization):
    """One clause goes wrong after the rules that order by the tree: when the line of words is first read."""

    fault: tuple[Clause, str] | None = None

    def _untied_order(self) -> list[int]:
        if self.fault:
            (clause, order), self.fault = self.fault, None
            present = self.family(clause.head)
            if (
                set(clause.members) <= set(present)
                and set(present) - set(clause.members) <= self.tree.ties.keys()
            ):
                self.arrange(clause.head, arranged_clause(clause, order, present, outer_only=True))
        return super()._untied_order()


def _order(language: Language, good: Realization) -> Iterator[Fault]:
    def faulty(clause: Clause, order: str) -> Realization:
        out = _Misordered(good.source, good.index, good.core, good.spacing, good.subwords)
        out.tree.sounds = good.tree.sounds
        for at, (rule, draws) in enumerate(_steps(language, good)):
            if at == ordered:
                out.fault = clause, order
            rule(out, draws)
        if ordered == len(language.rules):
            out.fault = clause, order
        return out

    # How many rules run until the last that orders by the tree is done.
    ordered = max((at for at, rule in enumerate(language.rules, 1) if rule.rule_stage == "order"), default=0)
    shows_roles = any(rule.marks_roles for rule in language.rules)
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


def _role_swaps(language: Language, good: Realization) -> Iterator[Fault]:
    for swap in swaps(language, good.source):
        yield Fault(swap.verb, partial(swapped, language, good, swap))


class Violation(NamedTuple):
    """`field` and `term` are BLiMP's. `needs` says what a language must have for there to be any.

    A twin that is `grammatical` is the language's own sentence for another meaning.
    """

    faults: Callable[[Language, Realization], Iterable[Fault]]
    field: str
    term: str
    needs: str
    grammatical: bool = False


VIOLATIONS = {
    "case": Violation(partial(_slips, "case"), "morphology", "case", "markers that differ by role"),
    "verb-marking": Violation(
        partial(_slips, "verb-marking"), "morphology", "verb_agreement", "a number marker for the verb"
    ),
    "concord": Violation(
        partial(_slips, "concord"), "morphology", "concord", "a word other than a verb that shows agreement"
    ),
    "order": Violation(
        _order, "syntax", "word_order", "an order of subject, verb and object that it never takes"
    ),
    "marker-position": Violation(
        partial(_slips, "marker-position"), "syntax", "marker_position", "a hop rule"
    ),
    "role-swap": Violation(
        _role_swaps,
        "semantics",
        "argument_roles",
        "a subject and an object that can change places, and a source that is English or controlled",
        grammatical=True,
    ),
}
# Those that are made unless others are named.
UNGRAMMATICAL = tuple(name for name, each in VIOLATIONS.items() if not each.grammatical)
