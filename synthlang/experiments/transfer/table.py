"""Transfer results laid out like Table 3 of Ji et al. (2021): a row a treebank, and a column a model."""

from collections.abc import Iterator
from statistics import mean

from synthlang.experiments.report import legend, marked_score, mean_and_deviation
from synthlang.experiments.results import Result, grouped, values_of
from synthlang.experiments.tables import Display, Name, Text
from synthlang.experiments.transfer.description import Transfer
from synthlang.reorder.evaluation import DISTANCES, correlations
from synthlang.reorder.network.model import METRICS
from synthlang.scores.bootstrap import LEVEL

_TITLES = {
    "dep": "LAS",
    "upos": "UPOS accuracy",
    "morph": "Morphological exact match",
    "order": "Exact order",
}
_DAGGER = f"† leads the runner-up with p < {LEVEL}, by paired bootstrap on the first seed."


def transfer_tables(results: list[Result], file: Transfer) -> tuple[list[Display], str]:
    """A table for each task, and the text that follows them."""
    displays, by_task = [], grouped(results, "task")
    for task, title in _TITLES.items():
        if not (own := by_task.get((task,))):
            continue
        models, metric = [name for (name,) in grouped(own, "model")], next(iter(METRICS[task]))
        table: list[list[Text]] = [["", *map(Name, models)]]
        for (language,), group in grouped(own, "language").items():
            prefix = (Name(language), ": ") if file.languages else ()
            columns = [[result for result in group if result.cell.model == model] for model in models]
            teachers = [result for result in by_task.get(("order",), []) if result.cell.language == language]
            for label, *cells in _rows(columns, teachers, metric, file):
                table.append([(*prefix, label), *cells])
        caption: tuple[str, ...] = (_DAGGER,)
        if any(result.tests for result in own):
            caption = (*legend(Name(file.control_of(models[0]))), " ", _DAGGER)
        displays.append(Display(title, table, 1, caption))
    if any(result.tests for result in results):
        return displays, "The mean of targets is not tested.\n"
    return displays, "No run has a control to be tested against.\n"


def _rows(
    columns: list[list[Result]], teachers: list[Result], metric: str, file: Transfer
) -> Iterator[list[str]]:
    """Those of one language. Each column has the results of one model."""
    for name in (file.lang, *file.targets):
        by_model = [[result for result in column if result.treebank == name] for column in columns]
        cells = [marked_score(seeds, metric) for seeds in by_model]
        if (winner := _clear_winner(by_model, metric)) is not None:
            cells[winner] += "†"
        yield [Name(name), *cells]
    if not file.targets:
        return
    runs = [_on_targets(column, file) for column in columns]
    means = [[mean(values_of(run, metric)) for run in seeds] for seeds in runs]
    yield ["Mean of targets", *map(mean_and_deviation, means)]
    # A model with no perplexities of its own takes those of the first teacher.
    taught = {result.treebank: result.figures for result in reversed(teachers)}
    found = [
        correlations([{**taught.get(result.treebank, {}), **result.figures} for result in seeds[0]], metric)
        if seeds
        else {}
        for seeds in runs
    ]
    for distance in DISTANCES:
        if any(distance in column for column in found):
            cells = [f"{column[distance]:.2f}" if distance in column else "" for column in found]
            yield [f"r with {distance.replace('_', ' ')}", *cells]


def _on_targets(column: list[Result], file: Transfer) -> list[list[Result]]:
    """For each seed, its results on the target languages."""
    return list(grouped((result for result in column if result.treebank in file.targets), "seed").values())


def _clear_winner(by_model: list[list[Result]], metric: str) -> int | None:
    means = {at: mean(values_of(seeds, metric)) for at, seeds in enumerate(by_model) if seeds}
    if len(means) < 2:
        return None
    best, second = sorted(means, key=means.__getitem__, reverse=True)[:2]
    test = by_model[best][0].samples[metric].against(by_model[second][0].samples[metric])
    return best if test and test["difference"] > 0 and test["p"] < LEVEL else None
