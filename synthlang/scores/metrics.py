"""Translation metrics from 0 to 100. Each is a function of statistics that add up over sentences."""

from collections.abc import Sequence
from typing import Any

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from synthlang.errors import SettingError, SynthlangError
from synthlang.files.reading import composed
from synthlang.scores.bootstrap import BySentence, Metric
from synthlang.scores.marked_words import markers_in, split_around
from synthlang.scores.ribes import sentence_ribes
from synthlang.scores.tokenizers import (
    DEFAULT,
    SEGMENTERS,
    split_punctuation,
    tokenizer_for,
    tokenizer_named,
)


class Scorer:
    """BLEU, chrF, RIBES and exact match, with one way of splitting words. `references` decide that way."""

    def __init__(
        self,
        lowercase: bool = False,
        tokenize: bool = False,
        tokenizer: str = DEFAULT,
        references: Sequence[str] = (),
    ) -> None:
        self.lowercase, self.tokenize, self.tokenizer = lowercase, tokenize, tokenizer_named(tokenizer)
        references = list(map(composed, references))
        self._markers = markers = markers_in(references)
        bare = (markers.sub("", line) if markers else line for line in references)
        chosen = tokenizer_for(bare) if self.tokenizer == DEFAULT else self.tokenizer
        self._segments = chosen in SEGMENTERS
        try:
            bleu = BLEU(lowercase=lowercase, force=True, tokenize=chosen)
        except (ImportError, RuntimeError):
            if not chosen.endswith("-mecab"):
                raise
            raise SynthlangError(
                f"The tokenizer {chosen!r} needs MeCab and its dictionary.\n"
                f'Run: pip install "sacrebleu[{chosen[:2]}]"'
            ) from None
        split = bleu.tokenizer
        bleu.tokenizer = lambda line: " ".join(split_around(markers, line, lambda text: split(text).split()))
        self._sacrebleu: dict[str, Any] = {"bleu": bleu}
        # A marker's letters are easy matches, so chrF would favour the target with the longest markers.
        if not markers:
            self._sacrebleu["chrf"] = CHRF(lowercase=lowercase)

    def suited_to(self, references: Sequence[str]) -> "Scorer":
        return Scorer(self.lowercase, self.tokenize, self.tokenizer, references)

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
        if self._segments:
            words = self._sacrebleu["bleu"].tokenizer_signature + before
        found = {name: f"{metric.get_signature()}{before}" for name, metric in self._sacrebleu.items()}
        found |= dict.fromkeys(("ribes", "exact"), f"case:{'lc' if self.lowercase else 'mixed'}|tok:{words}")
        after = "|norm:nfc|markers:attached" if self._markers else "|norm:nfc"
        return {name: signature + after for name, signature in found.items()}

    def _prepared(self, line: str) -> str:
        line = composed(line.lower() if self.lowercase else line).rstrip()
        return " ".join(split_around(self._markers, line, split_punctuation)) if self.tokenize else line

    def _words(self, prepared: str) -> list[str]:
        return str(self._sacrebleu["bleu"].tokenizer(prepared) if self._segments else prepared).split()
