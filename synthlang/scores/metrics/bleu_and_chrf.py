"""BLEU and chrF, as sacreBLEU computes them."""

from sacrebleu.metrics.base import Metric as Engine
from sacrebleu.metrics.chrf import CHRF

from synthlang.scores.bootstrap import BySentence
from synthlang.scores.metrics import METRICS, Metric
from synthlang.scores.splitting import Splitter


class _FromSacreBleu(Metric):
    engine: Engine

    def statistics(self, hypotheses: list[str], references: list[str]) -> BySentence:
        found: BySentence = self.engine._extract_corpus_statistics(hypotheses, [references])
        return found

    def value(self, sums: list[float]) -> float:
        return float(self.engine._compute_score_from_stats(sums).score)

    def signature(self) -> str:
        """sacreBLEU gives its signature only after `statistics`."""
        return f"{self.engine.get_signature()}{self.splitter.pretokenized}"


@METRICS.register("bleu")
class Bleu(_FromSacreBleu):
    def __init__(self, splitter: Splitter) -> None:
        super().__init__(splitter)
        self.engine = splitter.bleu


@METRICS.register("chrf")
class Chrf(_FromSacreBleu):
    counts_letters = True

    def __init__(self, splitter: Splitter) -> None:
        super().__init__(splitter)
        self.engine = CHRF(lowercase=splitter.lowercase)
