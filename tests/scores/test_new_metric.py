"""A metric takes one class, and no edit anywhere else."""

from support import run

import synthlang
from synthlang.scores.metrics import METRICS, Metric


def test_a_registered_metric_is_scored_signed_and_tested(monkeypatch, tmp_path):
    monkeypatch.setattr(METRICS, "_added", {})

    @METRICS.register("first")
    class FirstWord(Metric):
        def sentence(self, hypothesis, reference):
            return hypothesis[:1] == reference[:1]

    references = ["a b", "c d"]
    result = synthlang.score(["a x", "x d"], references, compare=references, samples=10)
    assert list(result["signatures"]) == ["bleu", "chrf", "ribes", "exact", "first"]
    assert result["first"] == 50 and result["comparison"]["first"]["difference"] == -50
    (tmp_path / "lines").write_text("a b\n")
    assert "first  100.00  case:mixed" in run("score", tmp_path / "lines", tmp_path / "lines").stdout
