"""Transfer results laid out like Table 3 of Ji et al. (2021)."""

import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import mean
from typing import Any

from synthlang.experiments.results import mean_and_deviation, table_files
from synthlang.experiments.significance import METHOD, SAMPLING, Contrast, arrow, legend
from synthlang.experiments.tables import Display, Name, Text
from synthlang.experiments.transfer.description import Cell, Transfer
from synthlang.reorder.embeddings.vectors import IN_CONTEXT
from synthlang.reorder.evaluation import DISTANCES, correlations, lead
from synthlang.reorder.network.model import METRICS
from synthlang.scores.bootstrap import LEVEL

_TITLES = {
    "dep": "LAS",
    "upos": "UPOS accuracy",
    "morph": "Morphological exact match",
    "order": "Exact order",
}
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
    finished = len(results)
    # A teacher on vectors in context only copies its input's order, so its scores say nothing.
    results = {
        cell: result
        for cell, result in results.items()
        if result["task"] != "order" or grid.entries[cell.model].embeddings != IN_CONTEXT
    }
    contrasts = {task: list(_contrasts(results, task, grid)) for task in _TITLES}
    displays = []
    for task, title in _TITLES.items():
        if any(result["task"] == task for result in results.values()):
            notes = f"† leads the runner-up with p < {LEVEL}, by paired bootstrap on the first seed."
            caption = (*legend(Name(contrasts[task][0].control)), " ", notes) if contrasts[task] else (notes,)
            displays.append(Display(title, _table(results, task, grid, contrasts[task]), 1, caption))
    tests = [contrast for found in contrasts.values() for contrast in found]
    text = (
        f"{METHOD} The mean of targets is not tested.\n"
        if tests
        else "No run has a control to be tested against.\n"
    )
    return rows, table_files(rows, text, finished, len(grid.cells), displays, tests)


def _contrasts(results: _Results, task: str, grid: Transfer) -> Iterator[Contrast]:
    """Where the control is a model for another task, the first model for this one stands in."""
    models = [
        name for name, entry in grid.entries.items() if getattr(entry.settings, "task", "order") == task
    ]
    control = next((name for name in (grid.control, *models) if name in models), None)
    for cell, result in results.items():
        if control is None or cell.model not in models or cell.model == control:
            continue
        if rival := results.get(other := cell._replace(model=control)):
            for name in result["scores"]:
                metric = next(iter(METRICS[task]))
                test = lead(_counts(result, name), _counts(rival, name), task, seed=0)
                figures = {"score": result["scores"][name][metric], "other": rival["scores"][name][metric]}
                run = cell._asdict() | {"treebank": name}
                yield Contrast(
                    run, control, metric, figures | test, SAMPLING, _command(cell, other, name, grid)
                )


def _command(cell: Cell, control: Cell, name: str, grid: Transfer) -> str:
    """Empty if the two models need different vectors for this treebank, which one command cannot give."""
    if name == grid.lang and grid.languages:
        treebank = f"data/{cell.path.partition('/')[2]}/test.conllu"
    else:
        treebank = str(grid.targets.get(name, grid.splits["test"]).absolute())
    words = [f"runs/{cell.path}/model", treebank, "--compare", f"runs/{control.path}/model"]
    entries = [grid.entries[run.model] for run in (cell, control)]
    vectors = {e.embeddings or (e.teacher and grid.entries[e.teacher].embeddings) or "" for e in entries}
    if any("{lang}" in path for path in vectors):
        if len(vectors) > 1:
            return ""
        words += ["--embeddings", str(Path(vectors.pop().replace("{lang}", name)).absolute())]
    return f"synthlang reorder evaluate {shlex.join(words)}"


def _counts(result: Mapping[str, Any], name: str) -> list[list[int]]:
    return [list(map(int, row.split())) for row in result["counts"][name].split(",")]


def _table(everything: _Results, task: str, grid: Transfer, contrasts: list[Contrast]) -> list[list[Text]]:
    results = {cell: result for cell, result in everything.items() if result["task"] == task}
    models, metric = list(dict.fromkeys(cell.model for cell in results)), next(iter(METRICS[task]))
    table: list[list[Text]] = [["", *map(Name, models)]]
    tests: dict[tuple[object, ...], list[Contrast]] = {}
    for test in contrasts:
        tests.setdefault((test.run["model"], test.run["language"], test.run["treebank"]), []).append(test)
    for language in dict.fromkeys(cell.language for cell in results):
        prefix = (Name(language), ": ") if grid.languages else ()
        columns = [
            [r for cell, r in results.items() if (cell.model, cell.language) == (m, language)] for m in models
        ]
        for name in (grid.lang, *grid.targets):
            cells = [mean_and_deviation([run["scores"][name][metric] for run in runs]) for runs in columns]
            for at, (model, runs) in enumerate(zip(models, columns)):
                cells[at] += arrow(tests.get((model, language, name), []), len(runs))
            if (winner := _clear_winner(columns, name, task)) is not None:
                cells[winner] += "†"
            table.append([(*prefix, Name(name)), *cells])
        if not grid.targets:
            continue
        means = [
            [mean(run["scores"][name][metric] for name in grid.targets) for run in runs] for runs in columns
        ]
        table.append([(*prefix, "Mean of targets"), *map(mean_and_deviation, means)])
        teacher = next(
            (r for cell, r in everything.items() if r["task"] == "order" and cell.language == language), None
        )
        found = [_correlations(runs[0], teacher, metric, grid) if runs else {} for runs in columns]
        for distance in DISTANCES:
            if any(distance in column for column in found):
                cells = [f"{column[distance]:.2f}" if distance in column else "" for column in found]
                table.append([(*prefix, f"r with {distance.replace('_', ' ')}"), *cells])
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
    ours, theirs = (_counts(columns[at][0], name) for at in (best, second))
    test = lead(ours, theirs, task, seed=0)
    return best if test["difference"] > 0 and test["p"] < LEVEL else None
