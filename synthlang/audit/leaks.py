"""Cues that tell subject from object in a language whose rules do not provide them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from synthlang.audit.ambiguity import CONFIDENT, Evidence
from synthlang.audit.cues import CUES, OTHER_CLAUSES
from synthlang.language.definition import Language

_DEVIATIONS = 3
# In a large corpus even a few habitual misspellings pass a test of significance.
_LEAST_SHARE = 0.01


class Leak(NamedTuple):
    """`share` is of the sentences that have a transitive clause."""

    cue: str
    share: float
    example: Evidence


def leaks(language: Language, evidence: list[Evidence]) -> Iterator[Leak]:
    provided, sentences = _provided_cues(language), len({clause.sentence for clause in evidence})
    for cue in (cue for cue in CUES if cue not in provided):
        # In a case-marked language, other clauses only repeat what each clause says itself.
        clauses = list(filter(_is_open, evidence)) if cue == OTHER_CLAUSES else evidence
        told = [clause for clause in clauses if clause.unmeant[cue] >= CONFIDENT]
        right = len({clause.sentence for clause in told})
        wrong = len({clause.sentence for clause in clauses if clause.unmeant[cue] <= -CONFIDENT})
        # Noise is as often wrong as right.
        if right - wrong > max(_DEVIATIONS * math.sqrt(right + wrong), _LEAST_SHARE * sentences):
            yield Leak(cue, (right - wrong) / sentences, min(told, key=lambda clause: len(clause.text)))


def _is_open(clause: Evidence) -> bool:
    """Say whether a clause by itself fails to tell its roles."""
    return math.fsum(clause.by_cue.values()) - clause.by_cue[OTHER_CLAUSES] < CONFIDENT


def _provided_cues(language: Language) -> set[str]:
    provided = {"order"}
    for rule in language.rules:
        provided.update(rule.cues)
        if rule.hides_order:
            provided.discard("order")
        elif rule.rule_stage == "order" and rule.orders:
            provided.add("order")
    return provided
