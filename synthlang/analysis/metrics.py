"""Translation metrics from 0 to 100. Each is a function of statistics that add up over sentences."""

from collections.abc import Sequence
from typing import Any

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from synthlang.analysis.bootstrap import BySentence, Metric
from synthlang.analysis.ribes import sentence_ribes
from synthlang.analysis.tokenizers import DEFAULT, SEGMENTERS, split_punctuation, tokenizer_named
from synthlang.errors import SettingError, SynthlangError


class Scorer:
    """BLEU, chrF, RIBES and exact match, with one way of splitting words."""

    def __init__(self, lowercase: bool = False, tokenize: bool = False, tokenizer: str = DEFAULT) -> None:
        self.lowercase, self.tokenize, self.tokenizer = lowercase, tokenize, tokenizer_named(tokenizer)
        try:
            bleu = BLEU(lowercase=lowercase, force=True, tokenize=self.tokenizer)
        except (ImportError, RuntimeError):
            if not self.tokenizer.endswith("-mecab"):
                raise
            raise SynthlangError(
                f"The tokenizer {self.tokenizer!r} needs MeCab and its dictionary.\n"
                f'Run: pip install "sacrebleu[{self.tokenizer[:2]}]"'
            ) from None
        self._sacrebleu: dict[str, Any] = {"bleu": bleu, "chrf": CHRF(lowercase=lowercase)}

    def statistics(self, hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, BySentence]:
        # sacreBLEU's API would score the shorter list and ignore the rest.
        if len(hypotheses) != len(references) or not references:
            raise SettingError(
                f"There are {len(hypotheses):,} translations for {len(references):,} references."
            )
        ours, theirs = (list(map(self._prepared, side)) for side in (hypotheses, references))
        pairs = list(zip(map(self._words, ours), map(self._words, theirs)))
        return {
            **{name: m._extract_corpus_statistics(ours, [theirs]) for name, m in self._sacrebleu.items()},
            "ribes": [(sentence_ribes(found, wanted), 1) for found, wanted in pairs],
            "exact": [(int(found == wanted), 1) for found, wanted in pairs],
        }

    def metric(self, name: str) -> Metric:
        """Any but sacreBLEU's is a mean over sentences, whose statistics are a value and a 1."""
        if name in self._sacrebleu:
            return lambda sums: float(self._sacrebleu[name]._compute_score_from_stats(sums).score)
        return lambda sums: 100 * sums[0] / sums[1]

    def signatures(self) -> dict[str, str]:
        """sacreBLEU gives its own only after `statistics`."""
        before = "|pretokenized:synthlang" * self.tokenize
        words = "punctuation" if self.tokenize else "space"
        if self.tokenizer in SEGMENTERS:
            words = self._sacrebleu["bleu"].tokenizer_signature + before
        return {
            **{name: f"{metric.get_signature()}{before}" for name, metric in self._sacrebleu.items()},
            **dict.fromkeys(("ribes", "exact"), f"case:{'lc' if self.lowercase else 'mixed'}|tok:{words}"),
        }

    def bleu_words(self, line: str) -> list[str]:
        return self._split(self._prepared(line))

    def _prepared(self, line: str) -> str:
        line = line.lower() if self.lowercase else line
        return " ".join(split_punctuation(line)) if self.tokenize else line.rstrip()

    def _split(self, prepared: str) -> list[str]:
        return str(self._sacrebleu["bleu"].tokenizer(prepared)).split()

    def _words(self, prepared: str) -> list[str]:
        return self._split(prepared) if self.tokenizer in SEGMENTERS else prepared.split()
