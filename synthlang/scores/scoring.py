"""Score a system's translations, and test them against those of others."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NotRequired, TypedDict, cast

from synthlang.errors import SettingError
from synthlang.files.reading import PathLike
from synthlang.scores.bootstrap import SAMPLES, BySentence, lead_of, resampled
from synthlang.scores.by_rule.counting import SIGNATURE, Count, score_by_rule
from synthlang.scores.by_rule.references import as_lines, text_of
from synthlang.scores.metrics import Scorer
from synthlang.scores.roles.accuracy import check_references, role_accuracy, role_outcomes
from synthlang.scores.tokenizers import DEFAULT
from synthlang.trees.sentence import Sentence

Comparison = dict[str, dict[str, float]]
Statistics = dict[str, BySentence]


class Scores(TypedDict):
    bleu: float
    chrf: float | None
    ribes: float
    exact: float
    signatures: dict[str, str]
    overall: NotRequired[float]
    parts: NotRequired[dict[str, float]]
    rules: NotRequired[dict[str, float]]
    free_orders: NotRequired[dict[str, float]]
    counts: NotRequired[dict[str, Count]]
    roles: NotRequired[dict[str, dict[str, float]]]
    comparison: NotRequired[Comparison]
    comparisons: NotRequired[dict[str, Comparison]]


def score(
    hypotheses: Iterable[str],
    references: Iterable[str] | Iterable[Sentence],
    *,
    by_rule: bool = False,
    lowercase: bool = False,
    tokenize: bool = False,
    tokenizer: str = DEFAULT,
    challenge: PathLike | None = None,
    compare: Iterable[str] | Mapping[str, Iterable[str]] | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
) -> Scores:
    """Score translations by BLEU, chrF, RIBES and the share of exact sentences, each from 0 to 100.

    Args:
        hypotheses: The system's translations, one for each sentence.
        references: The right translations, in the same order: lines, or the sentences that `read` gives.
        by_rule: Whether to say also how often each rule of the language was obeyed. The references must then
            be sentences, from the CoNLL-U that `transform` or `describe` wrote.
        lowercase: Whether to ignore letter case.
        tokenize: Whether to split punctuation from words first.
        tokenizer: The name of one of sacreBLEU's tokenizers, such as `13a`, `intl`, `none` or `zh`. `auto`
            chooses by the script of the references.
        challenge: The `challenge.jsonl` of the challenge set that was translated. With it, the result also
            says how often subject and object came out right.
        compare: Another system's lines, or a dict of several systems' lines by name. Each is tested against
            `hypotheses` by paired bootstrap.
        samples: The number of bootstrap samples.
        seed: The number that decides the bootstrap samples.

    Returns:
        A dict with `bleu`, `chrf`, `ribes`, `exact` and their `signatures`. `chrf` is `None` if the
        references have markers. `challenge` adds `roles`. `compare` adds `comparison` for one system, or
        `comparisons` for a dict of them. `by_rule` adds the percentages `rules` and `free_orders`, their
        `counts`, and `overall`, which is the lowest of `parts`.
    """
    named: Mapping[str, Iterable[str]] = {}
    if compare is not None:
        named = compare if isinstance(compare, Mapping) else {"": compare}
    given = references if isinstance(references, str) else list(references)
    trees = as_lines(item for item in given if isinstance(item, Sentence))
    if by_rule and given and not trees:
        raise SettingError("by_rule needs the references' trees. Pass synthlang.read('items.conllu').")
    texts = map(text_of, trees) if trees else cast(Iterable[str], given)
    hypotheses, references, *others = map(_as_lines, (hypotheses, texts, *named.values()))
    scorer = Scorer(lowercase, tokenize, tokenizer, references)
    result, ours = measured(scorer, hypotheses, references, challenge)
    if by_rule:
        result = cast(Scores, {**result, **score_by_rule(hypotheses, trees)})
        result["signatures"]["overall"] = SIGNATURE
    if compare is None:
        return result
    systems = [ours, *(measured(scorer, lines, references, challenge)[1] for lines in others)]
    tests: dict[str, Comparison] = {name: {} for name in named}
    for metric in ours:
        first, *rest = resampled([system[metric] for system in systems], scorer.metric(metric), samples, seed)
        for name, second in zip(named, rest):
            tests[name][metric] = {"other": second[0]} | lead_of(first, second)
    if isinstance(compare, Mapping):
        result["comparisons"] = tests
    else:
        result["comparison"] = tests[""]
    return result


def measured(
    scorer: Scorer, hypotheses: Sequence[str], references: Sequence[str], challenge: PathLike | None
) -> tuple[Scores, Statistics]:
    """Give one system's scores, and the statistics by sentence that a test of them needs."""
    if challenge is not None:
        check_references(references, challenge)
    results = scorer.results(hypotheses, references)
    found = {name: result for name, result in results.items() if result}
    scores = cast(Scores, {name: result.value if result else None for name, result in results.items()})
    scores["signatures"] = {name: result.signature for name, result in found.items()}
    statistics = {name: result.statistics for name, result in found.items()}
    if challenge is not None:
        scores["roles"] = role_accuracy(hypotheses, challenge)
        statistics["roles"] = [(int(each == "right"), 1) for each in role_outcomes(hypotheses, challenge)]
    return scores, statistics


def _as_lines(given: Iterable[str]) -> list[str]:
    if isinstance(given, str):
        raise TypeError("score takes lists of lines, not single strings")
    lines = list(given)
    if not all(isinstance(line, str) for line in lines):
        raise TypeError("Each line must be a string. To compare with several systems, give a dict by name.")
    return lines
