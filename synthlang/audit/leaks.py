"""Cues that tell subject from object in a language whose rules do not provide them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from synthlang.audit.ambiguity import Evidence
from synthlang.audit.cues import CUES
from synthlang.language.definition import Language

# Four to one. Longer odds miss German and French pronoun case in a treebank of a thousand sentences.
_CONFIDENT = math.log(4)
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
        told = [clause for clause in evidence if clause.unmeant[cue] >= _CONFIDENT]
        right = len({clause.sentence for clause in told})
        wrong = len({clause.sentence for clause in evidence if clause.unmeant[cue] <= -_CONFIDENT})
        # Noise is as often wrong as right.
        if right - wrong > max(_DEVIATIONS * math.sqrt(right + wrong), _LEAST_SHARE * sentences):
            yield Leak(cue, (right - wrong) / sentences, min(told, key=lambda clause: len(clause.text)))


def _provided_cues(language: Language) -> set[str]:
    provided = {"order"}
    for rule in language.rules:
        provided.update(rule.cues)
        if rule.hides_order:
            provided.discard("order")
        elif rule.rule_stage == "order" and rule.orders:
            provided.add("order")
    return provided
