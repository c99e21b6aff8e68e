"""Corpus scores from 0 to 100. Each is a function of statistics that add up over sentences."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict, cast

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from synthlang.analysis.bootstrap import BySentence, paired_bootstrap
from synthlang.analysis.ribes import sentence_ribes
from synthlang.analysis.roles import role_accuracy
from synthlang.errors import SettingError
from synthlang.files.reading import PathLike

_TOKEN = re.compile(r"\w+'?|[^\w\s]")


class Scores(TypedDict):
    bleu: float
    chrf: float
    ribes: float
    exact: float
    signatures: dict[str, str]
    roles: NotRequired[dict[str, dict[str, float]]]
    comparison: NotRequired[dict[str, dict[str, float]]]


@dataclass(frozen=True)
class _Measured:
    statistics: BySentence
    metric: Callable[[list[float]], float]
    signature: str

    @property
    def score(self) -> float:
        return self.metric([sum(column) for column in zip(*self.statistics)])


def score(
    hypotheses: Iterable[str],
    references: Iterable[str],
    *,
    lowercase: bool = False,
    tokenize: bool = False,
    challenge: PathLike | None = None,
    compare: Iterable[str] | None = None,
    samples: int = 1000,
    seed: int = 0,
) -> Scores:
    """`bleu`, `chrf`, `ribes` and `exact`, with `signatures`; `roles` and `comparison` if asked for."""
    if any(isinstance(lines, str) for lines in (hypotheses, references, compare)):
        raise TypeError("score takes lists of lines, not single strings")
    hypotheses, references = list(hypotheses), list(references)
    ours = _measure(hypotheses, references, lowercase, tokenize)
    result = cast(Scores, {name: measured.score for name, measured in ours.items()})
    result["signatures"] = {name: measured.signature for name, measured in ours.items()}
    if challenge is not None:
        result["roles"] = role_accuracy(hypotheses, challenge)
    if compare is not None:
        result["comparison"] = {
            name: {"other": other.score}
            | paired_bootstrap(ours[name].statistics, other.statistics, other.metric, samples, seed)
            for name, other in _measure(list(compare), references, lowercase, tokenize).items()
        }
    return result


def _measure(
    hypotheses: list[str], references: list[str], lowercase: bool, tokenize: bool
) -> dict[str, _Measured]:
    # sacreBLEU's API would score the shorter list and ignore the rest.
    if len(hypotheses) != len(references) or not references:
        raise SettingError(f"There are {len(hypotheses):,} translations for {len(references):,} references.")

    def words(line: str) -> list[str]:
        line = line.lower() if lowercase else line
        return _TOKEN.findall(line.replace("’", "'")) if tokenize else line.split()

    def from_sacrebleu(metric: Any) -> _Measured:
        sides = [
            [" ".join(words(line)) if tokenize else line.rstrip() for line in side]
            for side in (hypotheses, references)
        ]
        statistics = metric._extract_corpus_statistics(sides[0], sides[1:])
        signature = str(metric.get_signature()) + "|pretokenized:synthlang" * tokenize
        return _Measured(
            statistics, lambda sums: float(metric._compute_score_from_stats(sums).score), signature
        )

    def mean(of_sentence: Callable[[list[str], list[str]], float]) -> _Measured:
        statistics = [
            (of_sentence(words(ours), words(theirs)), 1) for ours, theirs in zip(hypotheses, references)
        ]
        signature = f"case:{'lc' if lowercase else 'mixed'}|tok:{'punctuation' if tokenize else 'space'}"
        return _Measured(statistics, lambda sums: 100 * sums[0] / sums[1], signature)

    return {
        "bleu": from_sacrebleu(BLEU(lowercase=lowercase, force=True)),
        "chrf": from_sacrebleu(CHRF(lowercase=lowercase)),
        "ribes": mean(sentence_ribes),
        "exact": mean(lambda ours, theirs: ours == theirs),
    }
