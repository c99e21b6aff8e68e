"""Minimal pairs: a sentence beside a twin with one violation."""

import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from copy import copy
from functools import partial
from typing import Any, TypeVar

from synthlang.errors import SettingError, SynthlangWarning, one_of
from synthlang.language import Language
from synthlang.rules import Rule
from synthlang.rules.case import CaseMarking, Marked
from synthlang.rules.clause_order import ORDERS, arranged_clause
from synthlang.rules.draws import Draws
from synthlang.rules.linear import LINEAR_RULES
from synthlang.trees.clause import Clause
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import Sentence

T = TypeVar("T")
VIOLATIONS = ("case", "verb-marking", "order")
_MAX_OUTCOMES = 256
# Every possible fault may have to be tried on the whole sentence, so the cost is quadratic.
_MAX_WORDS = 500


class _Scripted(Draws):
    """Makes the choices that a script dictates, and notes the others that could have been made."""

    __slots__ = ("explored", "is_exhaustive", "open", "script")

    def __init__(self, seed: int, index: int, script: dict[str, Any], explored: str) -> None:
        super().__init__(seed, index)
        self.script, self.explored = script, explored
        self.open: list[dict[str, Any]] = []
        self.is_exhaustive = True

    def choice(self, purpose: str, weights: Mapping[T, float]) -> T:
        if not purpose.startswith(self.explored):
            self.is_exhaustive = False
            return super().choice(purpose, weights)
        # One purpose is one draw, but two rules may cut it in different places.
        key = f"{purpose} {dict(weights)}"
        if key not in self.script:
            first, *others = (option for option, weight in weights.items() if weight)
            self.open += [self.script | {key: other} for other in others]
            self.script[key] = first
        option: T = self.script[key]
        return option

    def integers(self, purpose: str, count: int) -> tuple[int, ...]:
        self.is_exhaustive = False
        return super().integers(purpose, count)


def _could_produce(language: Language, sentence: Sentence, index: int) -> Callable[[str], bool]:
    """A test that errs only towards yes.

    It tries every outcome of every draw. Where there are too many orders for that, it takes any order
    of the right words to be possible.
    """
    for explored in ("", "marking"):
        texts, is_exhaustive, scripts = set(), True, [dict[str, Any]()]
        for _ in range(_MAX_OUTCOMES):
            draws = _Scripted(language.seed, index, scripts.pop(), explored)
            out = Realization(sentence, index, language.core)
            for rule in language.rules:
                rule(out, draws)
            texts.add(out.text)
            is_exhaustive &= draws.is_exhaustive
            scripts += draws.open
            if not scripts and is_exhaustive:
                return texts.__contains__
            if not scripts:
                bags = [sorted(text.split()) for text in texts]
                return lambda text: sorted(text.split()) in bags
    return lambda text: True


def minimal_pairs(
    language: Language, sentence: Sentence, index: int, violations: Collection[str] = VIOLATIONS
) -> Iterator[dict[str, Any]]:
    """At most one pair for each kind of violation."""
    if any(not type(rule).__module__.startswith("synthlang.") for rule in language.rules):
        raise SettingError(
            "Minimal pairs need to know all that a language can say, so it cannot have Python rules."
        )
    if len(sentence) > _MAX_WORDS and not sentence.unparsed:
        warnings.warn(
            f"Sentence {index + 1} gives no pairs: it has {len(sentence):,} words, "
            f"and the limit is {_MAX_WORDS}.",
            SynthlangWarning,
            stacklevel=1,
        )
        return
    good = language.apply(sentence, index)
    if sentence.unparsed or good.flag:
        return
    draws, could_produce = Draws(language.seed, index), None
    for violation in dict.fromkeys(one_of("violation", name, VIOLATIONS) for name in violations):
        candidates = list(
            _order_faults(language, good)
            if violation == "order"
            else _marking_faults(language, good, violation)
        )
        noise = draws.integers(f"pair {violation}", len(candidates))
        for _, _, rules in sorted((rank, key, rules) for (rank, rules), key in zip(candidates, noise)):
            faulty = copy(language)
            faulty.rules = rules
            bad = faulty.apply(sentence, index).text
            could_produce = could_produce or _could_produce(language, sentence, index)
            if bad != good.text and not could_produce(bad):
                yield {"sentence_good": good.text, "sentence_bad": bad, "UID": violation, "line": index + 1}
                break


# A preference, lowest first, and the rules of a language with one fault.
_Faults = Iterator[tuple[int, tuple[Rule, ...]]]


def _marking_faults(language: Language, good: Realization, violation: str) -> _Faults:
    for at, rule in enumerate(language.rules):
        if not isinstance(rule, CaseMarking):
            continue
        marked = rule.choose(good, Draws(language.seed, good.index))
        for place, (word, role, row, number, declension, verb) in enumerate(marked):
            if violation == "case":
                wrong = [(other, number) for other in ("nsubj", "dobj") if other != row]
            else:
                wrong = [(row, "pl" if number == "sg" else "sg")]
            for wrong_row, wrong_number in wrong:
                changed = [
                    *marked[:place],
                    (word, role, wrong_row, wrong_number, declension, verb),
                    *marked[place + 1 :],
                ]
                lists = (changed, marked) if violation == "case" else (marked, changed)
                yield 0, (*language.rules[:at], partial(_write, rule, *lists), *language.rules[at + 1 :])


def _write(
    rule: CaseMarking, on_nouns: list[Marked], on_verbs: list[Marked], out: Realization, draws: Draws
) -> None:
    rule.write(out, on_nouns, on_verbs)


def _order_faults(language: Language, good: Realization) -> _Faults:
    rules = language.rules
    at = next((at for at, rule in enumerate(rules) if isinstance(rule, LINEAR_RULES)), len(rules))
    position = {word: place for place, word in enumerate(good.order)}
    for clause in good.analysis.clauses:
        layout = clause.layout
        if layout.verb is None:
            continue
        blocks = {"S": layout.subject, "V": [layout.verb], "O": layout.objects}
        starts = {slot: position[clause.members[block[0]]] for slot, block in blocks.items() if block}
        present = sorted(starts, key=starts.__getitem__)
        for order in ORDERS:
            wrong = [slot for slot in order if slot in starts]
            if wrong != present:
                # Merely swapping subject and object may give a good sentence with another meaning.
                keeps_verb = wrong.index("V") == present.index("V")
                yield keeps_verb, (*rules[:at], partial(_misorder, clause, order), *rules[at:])


def _misorder(clause: Clause, order: str, out: Realization, draws: Draws) -> None:
    out.families[clause.head] = arranged_clause(clause, order, out.families[clause.head], outer_only=True)
