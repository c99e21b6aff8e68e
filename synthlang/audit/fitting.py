"""Learn how a treebank orders a head and its dependents, and write that as a language file."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations, pairwise
from typing import Any

from synthlang.audit.unpunctuated import without_punctuation
from synthlang.errors import SynthlangError
from synthlang.language.file_format import FORMAT_VERSION
from synthlang.language.rules.order.whole_tree import ANY, side_keys
from synthlang.trees.sentence import ROOT

_ROUNDS = 100
_MAX_SIBLINGS = 30
# How many times a farther relation stood beyond a nearer one.
_Wins = Counter[tuple[str, str]]


def fit(sentences: Iterable[Any]) -> str:
    """Learn the word order of a treebank, as a language that gives any other corpus that order.

    Args:
        sentences: The treebank's sentences, in any form that `transform` takes.

    Returns:
        The text of a language file with one `fitted` rule.
    """
    sides: dict[str, Counter[bool]] = defaultdict(Counter)
    general: dict[str, str] = {}
    wins: dict[tuple[str, str], _Wins] = defaultdict(Counter)
    count = 0
    for sentence in without_punctuation(sentences):
        count += 1
        upos, relations = (
            ["_".join(label.split()) for label in column] for column in (sentence.upos, sentence.relations)
        )
        for word, head in enumerate(sentence.parents):
            if head != ROOT:
                keys = side_keys(upos[word], upos[head], relations[word])
                general.update(pairwise(keys))
                for key in keys:
                    sides[key][word < head] += 1
        for head, family in enumerate(sentence.families[:-1]):
            at = family.index(head)
            for side, inwards in (("before", family[:at]), ("after", family[:at:-1])):
                for far, near in combinations([relations[word] for word in inwards[-_MAX_SIBLINGS:]], 2):
                    if far != near:
                        wins[upos[head], side][far, near] += 1
                        wins[ANY, side][far, near] += 1
    if not sides:
        raise SynthlangError("The treebank has no dependencies to learn from.")

    def chance(key: str) -> float:
        # One imagined observation from the next more general key keeps rare ones sensible.
        prior = chance(general[key]) if key in general else 0.5
        return (sides[key][True] + prior) / (sides[key].total() + 1)

    overall = {side: _strengths(wins[ANY, side], {}) for side in ("before", "after")}
    distances = {
        f"{head} {side} {relation}": math.log(strength)
        for (head, side), seen in wins.items()
        for relation, strength in (overall[side] if head == ANY else _strengths(seen, overall[side])).items()
    }
    lines = [
        f"version = {FORMAT_VERSION}",
        f'description = "The order of a treebank of {count:,} sentences"',
        "",
        "[[rules]]",
        'rule = "fitted"',
        "",
        "# By UPOS, head UPOS and relation: the chance of preceding the head.",
        "[rules.before]",
        *(_entry(key, chance(key)) for key in sorted(sides)),
        "",
        "# By head UPOS, side and relation: the larger, the farther from the head.",
        "[rules.distance]",
        *(_entry(key, distances[key]) for key in sorted(distances)),
    ]
    return "\n".join(lines) + "\n"


def _strengths(wins: _Wins, prior: dict[str, float]) -> dict[str, float]:
    """Fit Bradley-Terry strengths. Each relation also draws one imagined match against its own prior."""
    strengths = {relation: prior.get(relation, 1.0) for pair in wins for relation in pair}
    matches: dict[str, list[tuple[str, int]]] = defaultdict(list)
    won: Counter[str] = Counter()
    for (far, near), count in sorted(wins.items()):
        matches[far].append((near, count))
        matches[near].append((far, count))
        won[far] += count
    for _ in range(_ROUNDS):
        for relation, opponents in matches.items():
            own = strengths[relation]
            played = math.fsum(count / (own + strengths[other]) for other, count in opponents)
            strengths[relation] = (won[relation] + 0.5) / (played + 1 / (own + prior.get(relation, 1.0)))
    return strengths


def _entry(key: str, value: float) -> str:
    return f"{json.dumps(key, ensure_ascii=False)} = {value:.4f}"
