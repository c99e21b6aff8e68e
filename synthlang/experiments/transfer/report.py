"""Transfer results as CSV and Markdown, laid out like Table 3 of Ji et al. (2021)."""

from collections.abc import Mapping
from statistics import mean
from typing import Any

from synthlang.analysis.markup import code, markdown
from synthlang.experiments.results import mean_and_deviation, table_files
from synthlang.experiments.transfer.description import Cell, Transfer
from synthlang.reorder.evaluation import DISTANCES, correlations, lead
from synthlang.reorder.model import METRICS

_TITLES = {
    "dep": "LAS",
    "upos": "UPOS accuracy",
    "morph": "Morphological exact match",
    "order": "Exact order",
}
_SIGNIFICANT = 0.05
_Results = Mapping[Cell, Mapping[str, Any]]


def transfer_tables(results: _Results, grid: Transfer) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
    rows = [
        cell._asdict()
        | {key: result[key] for key in ("task", "steps", "seconds")}
        | {"treebank": name}
        | scores
        for cell, result in results.items()
        for name, scores in result["scores"].items()
    ]
    sections = [
        f"## {title}\n\n{markdown(_table(results, task, grid))}"
        for task, title in _TITLES.items()
        if any(result["task"] == task for result in results.values())
    ]
    sections.append(
        f"† leads the runner-up with p < {_SIGNIFICANT}, by paired bootstrap on the first seed.\n"
    )
    return rows, table_files(rows, "\n".join(sections), len(results), len(grid.cells))


def _table(everything: _Results, task: str, grid: Transfer) -> list[list[str]]:
    results = {cell: result for cell, result in everything.items() if result["task"] == task}
    models, metric = list(dict.fromkeys(cell.model for cell in results)), next(iter(METRICS[task]))
    table = [["", *map(code, models)]]
    for language in dict.fromkeys(cell.language for cell in results):
        prefix = f"{code(language)}: " * bool(grid.languages)
        columns = [
            [r for cell, r in results.items() if (cell.model, cell.language) == (m, language)] for m in models
        ]
        for name in (grid.lang, *grid.targets):
            cells = [mean_and_deviation([run["scores"][name][metric] for run in runs]) for runs in columns]
            if (winner := _clear_winner(columns, name, task)) is not None:
                cells[winner] += "†"
            table.append([prefix + code(name), *cells])
        if not grid.targets:
            continue
        means = [
            [mean(run["scores"][name][metric] for name in grid.targets) for run in runs] for runs in columns
        ]
        table.append([f"{prefix}Mean of targets", *map(mean_and_deviation, means)])
        teacher = next(
            (r for cell, r in everything.items() if r["task"] == "order" and cell.language == language), None
        )
        found = [_correlations(runs[0], teacher, metric, grid) if runs else {} for runs in columns]
        for distance in DISTANCES:
            if any(distance in column for column in found):
                cells = [f"{column[distance]:.2f}" if distance in column else "" for column in found]
                table.append([f"{prefix}r with {distance.replace('_', ' ')}", *cells])
    return table


def _correlations(
    run: Mapping[str, Any], teacher: Mapping[str, Any] | None, metric: str, grid: Transfer
) -> dict[str, float]:
    """Over the targets. A model with no perplexities of its own takes those of the first teacher."""
    rows = [(teacher["scores"][name] if teacher else {}) | run["scores"][name] for name in grid.targets]
    return correlations(rows, metric)


def _clear_winner(columns: list[list[Mapping[str, Any]]], name: str, task: str) -> int | None:
    metric = next(iter(METRICS[task]))
    means = {at: mean(run["scores"][name][metric] for run in runs) for at, runs in enumerate(columns) if runs}
    if len(means) < 2:
        return None
    best, second = sorted(means, key=means.__getitem__, reverse=True)[:2]
    ours, theirs = (
        [list(map(int, row.split())) for row in columns[at][0]["counts"][name].split(",")]
        for at in (best, second)
    )
    test = lead(ours, theirs, task, seed=0)
    return best if test["difference"] > 0 and test["p"] < _SIGNIFICANT else None
