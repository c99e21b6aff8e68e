"""Transfer results laid out like Table 3 of Ji et al. (2021): a row a treebank, and a column a model."""

from collections.abc import Iterator
from statistics import mean

from synthlang.experiments.contrasts import Contrast, as_table, difference
from synthlang.experiments.report import legend, marked_score, mean_and_deviation, spread_note
from synthlang.experiments.results import Layout, Result, grouped, values_of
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
_DAGGER = f" † is above the runner-up with corrected p < {LEVEL}."
# A model, a language and a treebank.
_Place = tuple[str, str, str]
LAYOUT = Layout(
    {next(iter(METRICS[task])): title for task, title in _TITLES.items()} | {"exact": "Exact match"}
)


def transfer_tables(results: list[Result], file: Transfer) -> tuple[list[Display], str]:
    """A table for each task, and the text that follows them."""
    displays, by_task = [], grouped(results, "task")
    for task, title in _TITLES.items():
        if not (own := by_task.get((task,))):
            continue
        models, metric = [name for (name,) in grouped(own, "model")], next(iter(METRICS[task]))
        table: list[list[Text]] = [["", *map(Name, models)]]
        daggers = _clear_winners(own, metric)
        for (language,), group in grouped(own, "language").items():
            prefix = (Name(language), ": ") if file.languages else ()
            columns = [[result for result in group if result.cell.model == model] for model in models]
            teachers = [result for result in by_task.get(("order",), []) if result.cell.language == language]
            for label, *cells in _rows(columns, teachers, metric, file, daggers):
                table.append([(*prefix, label), *cells])
        arrows = legend(own, Name(file.control_of(models[0])))
        displays.append(Display(title, table, 1, (spread_note(own), *arrows, _DAGGER if daggers else "")))
    if any(result.tests for result in results):
        return displays, "The mean of targets is not tested.\n"
    return displays, "No model has another to be tested against.\n"


def _rows(
    columns: list[list[Result]], teachers: list[Result], metric: str, file: Transfer, daggers: set[_Place]
) -> Iterator[list[str]]:
    """Those of one language. Each column has the results of one model."""
    for name in (file.lang, *file.targets):
        by_model = [[result for result in column if result.treebank == name] for column in columns]
        marks = ("†" if any(_place(run) in daggers for run in seeds) else "" for seeds in by_model)
        yield [Name(name), *(marked_score(seeds, metric) + mark for seeds, mark in zip(by_model, marks))]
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


def _place(result: Result) -> _Place:
    return result.cell.model, result.cell.language, result.treebank


def _clear_winners(results: list[Result], metric: str) -> set[_Place]:
    leads: list[Contrast] = []
    for row in grouped(results, "language", "treebank").values():
        ranked = sorted(grouped(row, "model").values(), key=lambda seeds: -mean(values_of(seeds, metric)))
        if len(ranked) > 1:
            leads.append(difference(*ranked[:2]))
    return {_place(lead.run) for lead in as_table(leads) if lead.tests[metric].arrow == "↑"}
