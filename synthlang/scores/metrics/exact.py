"""The share of sentences whose words are exactly the reference's."""

from synthlang.scores.metrics import METRICS, Metric


@METRICS.register("exact")
class ExactMatch(Metric):
    def sentence(self, hypothesis: list[str], reference: list[str]) -> float:
        return int(hypothesis == reference)
