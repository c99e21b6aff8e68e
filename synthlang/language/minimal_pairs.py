"""Minimal pairs: a sentence beside a twin with one violation."""

import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NotRequired, TypedDict, TypeVar, cast

from synthlang.draws import Draws
from synthlang.errors import SynthlangWarning, one_of
from synthlang.language.definition import Language
from synthlang.language.rules import Rule
from synthlang.language.rules.case import CaseMarking, Marked
from synthlang.language.rules.clause_order import ORDERS, arranged_clause
from synthlang.plugins import is_ours
from synthlang.trees.clause import Clause
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import Sentence

T = TypeVar("T")
VIOLATIONS = ("case", "verb-marking", "order")
_MAX_OUTCOMES = 256
# Every possible fault may have to be tried on the whole sentence, so the cost is quadratic.
_MAX_WORDS = 500


class Pair(TypedDict):
    sentence_good: str
    sentence_bad: str
    UID: str
    line: int
    pairID: NotRequired[str]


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
            return Draws(self.seed, self.index).choice(purpose, weights)
        # One purpose is one draw, but two rules may cut it in different places.
        key = f"{purpose} {dict(weights)}"
        if key not in self.script:
            first, *others = (option for option, weight in weights.items() if weight)
            self.open += [self.script | {key: other} for other in others]
            self.script[key] = first
        option: T = self.script[key]
        return option

    def uniform(self, purpose: str) -> float:
        """Both ends, which between them pass and fail any threshold."""
        return self.choice(purpose, {0.0: 1, 1 - 2**-53: 1})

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
                # Any draw of a user's rule may change the words, so none can be passed over.
                draws.explored = explored if is_ours(rule) else ""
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
) -> Iterator[Pair]:
    """At most one pair for each kind of violation."""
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
        for *_, faulty in sorted((rank, key, faulty) for (rank, faulty), key in zip(candidates, noise)):
            bad = faulty().text
            could_produce = could_produce or _could_produce(language, sentence, index)
            if bad != good.text and not could_produce(bad):
                yield {"sentence_good": good.text, "sentence_bad": bad, "UID": violation, "line": index + 1}
                break


# A preference, lowest first, and a way to make the sentence with one fault.
_Faults = Iterator[tuple[int, Callable[[], Realization]]]


def _made(out: Realization, rules: Iterable[Rule], seed: int) -> Realization:
    for rule in rules:
        rule(out, Draws(seed, out.index))
    return out


def _marking_faults(language: Language, good: Realization, violation: str) -> _Faults:
    def faulty(at: int, rule: CaseMarking, marked: list[Marked], place: int, **wrong: Any) -> Realization:
        changed = [*marked[:place], marked[place]._replace(**wrong), *marked[place + 1 :]]
        lists = (changed, marked) if violation == "case" else (marked, changed)
        rules = (*language.rules[:at], lambda out, _: rule.write(out, *lists), *language.rules[at + 1 :])
        return _made(Realization(good.source, good.index, good.core), rules, language.seed)

    for at, rule in enumerate(language.rules):
        marked = rule.choose(good, Draws(language.seed, good.index)) if isinstance(rule, CaseMarking) else []
        for place, argument in enumerate(marked):
            change = partial(faulty, at, cast(CaseMarking, rule), marked, place)
            if violation == "case":
                yield from ((0, partial(change, row=row)) for row in ("nsubj", "dobj") if row != argument.row)
            else:
                yield 0, partial(change, phrase_number="pl" if argument.phrase_number == "sg" else "sg")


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


def _order_faults(language: Language, good: Realization) -> _Faults:
    def faulty(clause: Clause, order: str) -> Realization:
        out = _Misordered(good.source, good.index, good.core)
        out.fault = clause, order
        return _made(out, language.rules, language.seed)

    position = {word: place for place, word in enumerate(good.order)}
    for clause in good.clauses:
        if clause.verb is None:
            continue
        starts = {
            slot: position.get(block[0], 0)
            for slot, block in (clause.roles | {"V": [clause.verb]}).items()
            if block
        }
        present = sorted(starts, key=starts.__getitem__)
        for order in ORDERS:
            wrong = [slot for slot in order if slot in starts]
            if wrong != present:
                # Merely swapping subject and object may give a good sentence with another meaning.
                yield wrong.index("V") == present.index("V"), partial(faulty, clause, order)
