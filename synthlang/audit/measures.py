"""Word-order statistics of a corpus. docs/check.md defines them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from synthlang.audit.ambiguity import Ambiguity, role_ambiguity, role_ambiguity_by_cue
from synthlang.audit.cues import transitive_clauses
from synthlang.audit.unpunctuated import without_punctuation
from synthlang.language.rules.order.clause_order import ORDERS
from synthlang.realization.tree import linearize
from synthlang.syntax.language_codes import language_code
from synthlang.trees.projective import shortest_families, subtree_sizes, top_down
from synthlang.trees.sentence import ROOT, Sentence

_FREQUENT_SHARE = 0.001
_FREQUENT_COUNT = 5


class Statistics(TypedDict):
    sentences: int
    tokens: int
    types: int
    transitive_clauses: int
    orders: dict[str, float | None]
    order_entropy: float | None
    role_ambiguity: float | None
    role_ambiguity_by_cue: dict[str, float | None]
    dependency_length: dict[str, float | None]
    direction_entropy: float | None
    head_direction: dict[str, dict[str, float]]


def statistics(sentences: Iterable[Any], *, lang: str = "en") -> Statistics:
    """Measure the word order of a corpus. Punctuation and sentences with no tree are left out.

    Words are counted as they are written, so `The` and `the` are two types.

    Args:
        sentences: Whatever `transform` takes.
        lang: The code of the source's language, which the measure of role ambiguity needs.

    Returns:
        A dict with the counts `sentences`, `tokens`, `types` and `transitive_clauses`, and the measures
        `orders`, `order_entropy`, `role_ambiguity`, `role_ambiguity_by_cue`, `dependency_length`,
        `direction_entropy` and `head_direction`. A measure with nothing to measure is `None`.
    """
    orders: Counter[str] = Counter()
    sides: dict[str, Counter[bool]] = defaultdict(Counter)
    lengths = {"actual": 0.0, "random": 0.0, "least": 0.0}
    types: set[str] = set()
    ambiguity = Ambiguity(language_code(lang))
    count = tokens = 0
    for sentence in without_punctuation(sentences):
        count += 1
        tokens += len(sentence)
        types.update(sentence.forms)
        for word, head in enumerate(sentence.parents):
            if head != ROOT:
                triple = f"{sentence.upos[word]} {sentence.upos[head]} {sentence.relations[word]}"
                sides[triple][word < head] += 1
        for name, total in zip(lengths, dependency_lengths(sentence)):
            lengths[name] += total
        orders.update(clause.order for clause in transitive_clauses(sentence))
        ambiguity.add(sentence)
    evidence = ambiguity.evidence()
    arcs = sum(seen.total() for seen in sides.values())
    entropy = sum(seen.total() * _entropy(seen) for seen in sides.values())
    return {
        "sentences": count,
        "tokens": tokens,
        "types": len(types),
        "transitive_clauses": orders.total(),
        "orders": {order: orders[order] / orders.total() if orders else None for order in ORDERS},
        "order_entropy": _entropy(orders) if orders else None,
        "role_ambiguity": role_ambiguity(evidence),
        "role_ambiguity_by_cue": role_ambiguity_by_cue(evidence),
        "dependency_length": {name: total / arcs if arcs else None for name, total in lengths.items()},
        "direction_entropy": entropy / arcs if arcs else None,
        "head_direction": {
            triple: {"before": seen[True] / seen.total(), "count": seen.total()}
            for triple, seen in sorted(sides.items())
        },
    }


def order_distance(first: Mapping[str, Any], second: Mapping[str, Any]) -> float | None:
    """Measure how far apart two corpora are in word order, from 0 to 1.

    For each triple of part of speech, head's part of speech and relation, a corpus has a share of words that
    precede their head. The distance is the mean gap in that share, over the triples that are frequent in both
    corpora. It is `None` if there are no such triples.

    Args:
        first: The result of `statistics` for one corpus.
        second: The result of `statistics` for the other.
    """
    ours, theirs = frequent_triples(first), frequent_triples(second)
    gaps = [abs(share - theirs[triple]) for triple, share in ours.items() if triple in theirs]
    return math.fsum(gaps) / len(gaps) if gaps else None


def frequent_triples(measured: Mapping[str, Any]) -> dict[str, float]:
    directions = measured["head_direction"]
    least = max(_FREQUENT_COUNT, _FREQUENT_SHARE * sum(entry["count"] for entry in directions.values()))
    return {triple: entry["before"] for triple, entry in directions.items() if entry["count"] >= least}


def dependency_lengths(sentence: Sentence) -> tuple[float, float, float]:
    """Give the total length as it is, on average over all projective orders, and at its least among them."""
    families, parents = sentence.families, sentence.parents
    counted = [1] * len(sentence)

    def total(order: Iterable[int]) -> int:
        position = {word: at for at, word in enumerate(order)}
        return sum(abs(position[word] - position[head]) for word, head in enumerate(parents) if head != ROOT)

    sizes = subtree_sizes(parents, top_down(families), counted)
    # A closed form, so the baseline has no sampling noise. The tests check it against every order.
    sixths = sum(sizes[word] * (2 * len(families[word]) - 1) for word in range(len(sentence)))
    expected = (sixths - len(families[ROOT])) / 6
    least = total(linearize(shortest_families(families, parents, counted)))
    return total(range(len(sentence))), expected, least


def _entropy(counts: Counter[Any]) -> float:
    total = counts.total()
    return sum(count / total * math.log2(total / count) for count in counts.values() if count)
