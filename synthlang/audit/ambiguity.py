"""How often a guess from the corpus's own counts mistakes subject for object. docs/check.md has more."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from synthlang.audit.cues import CUES, OTHER_CLAUSES, Observation, Sign, observations
from synthlang.audit.other_clauses import support, swapped
from synthlang.trees.sentence import Sentence

SAMPLE_LIMIT = 20_000
# Four to one. Longer odds miss German and French pronoun case in a treebank of a thousand sentences.
CONFIDENT = math.log(4)
# The guess follows the evidence more sharply than its odds do, yet has no threshold to fall over.
_SHARPNESS = 4
_SMOOTHING = 1.0
_Context = tuple[str, tuple[str, ...]]


class Evidence(NamedTuple):
    """For each cue, the log odds that a clause's true subject is its subject.

    `unmeant` leaves out the morphs that rules are there to give.
    """

    sentence: int
    text: str
    by_cue: dict[str, float]
    unmeant: dict[str, float]


class _Sampled(NamedTuple):
    sentence: int
    text: str
    clauses: list[Observation]


class Ambiguity:
    """Gathers an evenly spaced sample of the sentences that have a transitive clause."""

    def __init__(self, lang: str = "en") -> None:
        self._lang = lang
        self._sample: list[_Sampled] = []
        self._step = 1
        self.sentences = 0

    def add(self, sentence: Sentence, index: int = 0, text: str = "") -> None:
        """Offer a sentence to the sample. `index` and `text` only come back with the evidence."""
        if not (clauses := list(observations(sentence, self._lang))):
            return
        if self.sentences % self._step == 0:
            self._sample.append(_Sampled(index, text, clauses))
        self.sentences += 1
        if len(self._sample) > SAMPLE_LIMIT:
            self._sample, self._step = self._sample[::2], 2 * self._step

    def evidence(self) -> list[Evidence]:
        every = [slots for sampled in self._sample for clause in sampled.clauses for slots in clause.slots]
        categories = {cue: sorted({name for s in every if s.cue == cue for name in s.morphs}) for cue in CUES}

        def filled(clause: Observation) -> Observation:
            signs = (slots.sign(name) for slots in clause.slots for name in categories[slots.cue])
            return clause._replace(signs=(*clause.signs, *signs))

        sentences = [list(map(filled, sampled.clauses)) for sampled in self._sample]
        alone = _Counts([clause for clauses in sentences for clause in clauses])
        sentences = [_with_other_clauses(clauses, alone) for clauses in sentences]
        counts = _Counts([clause for clauses in sentences for clause in clauses])
        return [
            Evidence(sampled.sentence, sampled.text, *counts.held_out(clause))
            for sampled, clauses in zip(self._sample, sentences)
            for clause in clauses
        ]


def _with_other_clauses(clauses: list[Observation], counts: "_Counts") -> list[Observation]:
    """Give each transitive clause of a sentence a sign for the argument that the others point to as subject.

    The counts then say what that is worth, which is nothing if each clause draws its own order.
    """
    shown = [_order_shown(clause, counts) for clause in clauses] if len(clauses) > 1 else [()]
    signed = []
    for at, clause in enumerate(clauses):
        others = [*clause.others, *(pair for pairs in (*shown[:at], *shown[at + 1 :]) for pair in pairs)]
        if votes := support(clause.order, others):
            true, rival = ("first", "second") if clause.is_subject_first else ("second", "first")
            sign = Sign(OTHER_CLAUSES, (str(clause.frame),), true if votes > 0 else rival, true, rival)
            clause = clause._replace(signs=(*clause.signs, sign))
        signed.append(clause)
    return signed


def _order_shown(clause: Observation, counts: "_Counts") -> tuple[str, ...]:
    """Give the order that a reader sees, rightly or not, in a clause whose forms tell its roles."""
    by_cue, _ = counts.held_out(clause)
    odds = math.fsum(by_cue.values()) - by_cue["order"]
    if abs(odds) < CONFIDENT:
        return ()
    return clause.order if odds > 0 else swapped(clause.order)


def role_ambiguity(evidence: list[Evidence]) -> float | None:
    return _twice_the_error([math.fsum(clause.by_cue.values()) for clause in evidence])


def role_ambiguity_by_cue(evidence: list[Evidence]) -> dict[str, float | None]:
    return {cue: _twice_the_error([clause.by_cue[cue] for clause in evidence]) for cue in CUES}


def _twice_the_error(log_odds: list[float]) -> float | None:
    # The logistic function, in a form that cannot overflow.
    doubled = [1 - math.tanh(_SHARPNESS * odds / 2) for odds in log_odds]
    return min(1.0, math.fsum(doubled) / len(doubled)) if doubled else None


class _Counts:
    def __init__(self, clauses: list[Observation]) -> None:
        self._orders = Counter((clause.frame, clause.is_subject_first) for clause in clauses)
        # A meaning or a sign of None stands for any.
        self._signs: dict[_Context, Counter[tuple[str | None, str | None]]] = defaultdict(Counter)
        self._endings: dict[tuple[_Context, str], Counter[str]] = defaultdict(Counter)
        for clause in clauses:
            for sign in clause.signs:
                self._signs[sign.cue, sign.context].update(_cells(sign))
                if sign.lemma:
                    self._endings[(sign.cue, sign.context), sign.lemma][sign.seen] += 1

    def held_out(self, clause: Observation) -> tuple[dict[str, float], dict[str, float]]:
        """Give all the evidence for one clause and what is unmeant, from the counts of all the others."""
        alike = self._orders[clause.frame, clause.is_subject_first] - 1
        unlike = self._orders[clause.frame, not clause.is_subject_first]
        by_cue = dict.fromkeys(CUES, 0.0)
        by_cue["order"] = math.log((alike + _SMOOTHING) / (unlike + _SMOOTHING))
        for sign in clause.signs:
            self._signs[sign.cue, sign.context].subtract(_cells(sign))
        unmeant = by_cue.copy()
        for sign in clause.signs:
            odds = self._weight(sign) * self._log_ratio(sign)
            by_cue[sign.cue] += odds
            unmeant[sign.cue] += 0 if sign.is_meant else odds
        for sign in clause.signs:
            self._signs[sign.cue, sign.context].update(_cells(sign))
        return by_cue, unmeant

    def _log_ratio(self, sign: Sign) -> float:
        """Give the log of how much likelier a sign is with the true roles than with swapped ones.

        That ignores how common each role is, so *pronouns are mostly subjects* counts for nothing.
        """
        counts = self._signs[sign.cue, sign.context]
        if not counts[None, sign.seen]:
            return 0.0
        # Smoothing towards the pooled share gives exactly 0 for a sign that never varies.
        pooled = counts[None, sign.seen] / counts[None, None]
        true, swapped = (
            (counts[meaning, sign.seen] + _SMOOTHING * pooled) / (counts[meaning, None] + _SMOOTHING)
            for meaning in (sign.meaning, sign.rival)
        )
        return math.log(true / swapped)

    def _weight(self, sign: Sign) -> float:
        """Give the share of its evidence that a sign counts for.

        If a lemma always has one ending, as *said* does, all its uses together count as one.
        """
        if not sign.lemma:
            return 1.0
        endings = self._endings[(sign.cue, sign.context), sign.lemma]
        return 1 / endings.total() if len(endings) == 1 else 1.0


def _cells(sign: Sign) -> list[tuple[str | None, str | None]]:
    return [(sign.meaning, sign.seen), (sign.meaning, None), (None, sign.seen), (None, None)]
