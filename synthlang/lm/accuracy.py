"""How many minimal pairs a model gets right, overall and in each paradigm."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from synthlang.lm.scorer import LineScore
from synthlang.minimal_pairs.reading import MIN_PAIRS, Pair

# Single precision cannot order two lines that are closer than this.
TIE_BITS = 1e-4
# What a pair earns in an experiment, where a model that cannot tell two lines apart must stand at chance.
CREDIT = {"right": 1.0, "tie": 0.5, "wrong": 0.0}


class Accuracy(TypedDict):
    accuracy: float | None
    pairs: int
    right: int
    ties: int
    by_uid: NotRequired[dict[str, "Accuracy"]]
    own_parse: NotRequired["Accuracy"]


def outcome_of(good: LineScore, bad: LineScore) -> str:
    lead = bad["bits"] - good["bits"]
    return "tie" if abs(lead) < TIE_BITS else "right" if lead > 0 else "wrong"


def accuracies(pairs: Sequence[Pair], outcomes: Sequence[str]) -> Accuracy:
    """Pairs whose bad member needed its own parse stand apart, since it may be the parse that is judged."""
    judged = list(zip(pairs, outcomes, strict=True))
    result = _by_paradigm([each for each in judged if not each[0].own_parse])
    if apart := [each for each in judged if each[0].own_parse]:
        result["own_parse"] = _by_paradigm(apart)
    return result


def _by_paradigm(judged: list[tuple[Pair, str]]) -> Accuracy:
    """A carried paradigm with too few survivors has no accuracy, and is left out of the total."""
    paradigms: dict[str, list[str]] = {}
    for pair, outcome in judged:
        paradigms.setdefault(pair.uid, []).append(outcome)
    too_few = {pair.uid for pair, _ in judged if pair.carried and len(paradigms[pair.uid]) < MIN_PAIRS}
    by_uid = {uid: _counted(outcomes) for uid, outcomes in paradigms.items()}
    for uid in too_few:
        by_uid[uid]["accuracy"] = None
    return _counted([outcome for pair, outcome in judged if pair.uid not in too_few]) | {"by_uid": by_uid}


def _counted(outcomes: list[str]) -> Accuracy:
    right, ties = outcomes.count("right"), outcomes.count("tie")
    accuracy = 100 * right / len(outcomes) if outcomes else None
    return {"accuracy": accuracy, "pairs": len(outcomes), "right": right, "ties": ties}
