"""The figures that are kept of a translation run."""

from collections.abc import Iterable, Mapping
from statistics import mean, stdev
from typing import Any, NamedTuple

from synthlang.scores.bootstrap import BySentence
from synthlang.scores.roles.accuracy import OUTCOMES

METRICS = {
    "bleu": "BLEU",
    "chrf": "chrF",
    "ribes": "RIBES",
    "exact": "Exact",
    "challenge_ribes": "Challenge RIBES",
    **{f"roles_{name}": name.replace("_", " ").capitalize() for name in OUTCOMES},
    "roles_right": "Roles right",
}
# For each figure that is tested against the control, its test set and the name that `score` gives it.
TESTED = {
    **{name: ("test", name) for name in ("bleu", "chrf", "ribes", "exact")},
    "challenge_ribes": ("challenge", "ribes"),
    "roles_right": ("challenge", "roles"),
}


class Result(NamedTuple):
    """`curve` pairs each validation's step with its sentence accuracy.

    The rest are by test set: what `score` gives, the digest of the references, and `packed` statistics.
    """

    row: dict[str, Any]
    curve: list[list[float]]
    scores: dict[str, Any]
    references: dict[str, str]
    statistics: dict[str, dict[str, str]]

    def by_sentence(self, test_set: str, metric: str) -> BySentence:
        return [list(map(float, row.split())) for row in self.statistics[test_set][metric].split(",")]


def packed(statistics: Mapping[str, BySentence], test_set: str) -> dict[str, str]:
    """Those that are tested, as text, or each number would take a line of the file."""
    return {
        metric: ",".join(" ".join(map(str, row)) for row in rows)
        for metric, rows in statistics.items()
        if (test_set, metric) in TESTED.values()
    }


def figures_of(scores: Mapping[str, Any]) -> dict[str, float]:
    figures = {metric: scores["test"][metric] for metric in scores["test"]["signatures"]}
    if found := scores.get("challenge"):
        figures["challenge_ribes"] = found["ribes"]
        figures |= {f"roles_{name}": found["roles"]["all"][name] for name in OUTCOMES}
    return figures


def grouped(results: Iterable[Result], *keys: str) -> dict[tuple[Any, ...], list[Result]]:
    groups: dict[tuple[Any, ...], list[Result]] = {}
    for result in results:
        groups.setdefault(tuple(result.row[key] for key in keys), []).append(result)
    return groups


def spread(results: list[Result], metric: str) -> tuple[float, float | None] | None:
    """The mean over seeds, and their sample deviation if there are several."""
    values = [result.row[metric] for result in results if metric in result.row]
    return (mean(values), stdev(values) if len(values) > 1 else None) if values else None
