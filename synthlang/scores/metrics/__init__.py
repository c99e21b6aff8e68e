"""The table of translation metrics. Each module of this package registers its own."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from synthlang.errors import SettingError
from synthlang.registry import Registry
from synthlang.scores.bootstrap import BySentence
from synthlang.scores.splitting import Splitter
from synthlang.scores.tokenizers import DEFAULT, tokenizer_named

# Results list these first, and any others after them by name.
_FIRST = ("bleu", "chrf", "ribes")


def mean(sums: list[float]) -> float:
    """Give a percentage from the sums of statistics that are each a share and a 1."""
    return 100 * sums[0] / sums[1]


class Metric:
    """A score from 0 to 100, made from statistics that add up over sentences so that they can be resampled.

    A mean over sentences defines only `sentence`. Any other metric replaces `statistics` and `value`.
    """

    # A marker's letters are easy matches, so a metric that counts letters is left out where there are any.
    counts_letters = False

    def __init__(self, splitter: Splitter) -> None:
        self.splitter = splitter

    def sentence(self, hypothesis: list[str], reference: list[str]) -> float:
        """Score one sentence from 0 to 1, given its words."""
        raise NotImplementedError

    def statistics(self, hypotheses: list[str], references: list[str]) -> BySentence:
        pairs = zip(map(self.splitter.words, hypotheses), map(self.splitter.words, references))
        return [(self.sentence(ours, theirs), 1) for ours, theirs in pairs]

    def value(self, sums: list[float]) -> float:
        return mean(sums)

    def signature(self) -> str:
        return self.splitter.signature_of_words()


METRICS: Registry[type[Metric]] = Registry("metric", "scores.metrics")


class Result(NamedTuple):
    value: float
    signature: str
    statistics: BySentence


class Scorer:
    """Every metric, with one way of splitting words. `references` decide that way."""

    def __init__(
        self,
        lowercase: bool = False,
        tokenize: bool = False,
        tokenizer: str = DEFAULT,
        references: Sequence[str] = (),
    ) -> None:
        self.lowercase, self.tokenize, self.tokenizer = lowercase, tokenize, tokenizer_named(tokenizer)
        self._splitter = Splitter(lowercase, tokenize, self.tokenizer, references)
        self._metrics = {name: METRICS[name](self._splitter) for name in (*_FIRST, *METRICS.names())}

    def suited_to(self, references: Sequence[str]) -> "Scorer":
        return Scorer(self.lowercase, self.tokenize, self.tokenizer, references)

    def results(self, hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, Result | None]:
        """Give each metric's result by name, or None for one that the references' markers would inflate."""
        # sacreBLEU's API would score the shorter list and ignore the rest.
        if len(hypotheses) != len(references) or not references:
            raise SettingError(
                f"There are {len(hypotheses):,} translations for {len(references):,} references."
            )
        splitter = self._splitter
        ours, theirs = (list(map(splitter.prepared, side)) for side in (hypotheses, references))
        results: dict[str, Result | None] = dict.fromkeys(self._metrics)
        for name, metric in self._metrics.items():
            if not (metric.counts_letters and splitter.markers):
                statistics = metric.statistics(ours, theirs)
                value = metric.value([sum(column) for column in zip(*statistics)])
                results[name] = Result(value, metric.signature() + splitter.signature_of_text(), statistics)
        return results

    def metric(self, name: str) -> Callable[[list[float]], float]:
        """Give the function from summed statistics to a score. Role accuracy, with no entry, is a mean."""
        return self._metrics[name].value if name in self._metrics else mean
