"""Translation results as tables, with each language tested against the control."""

import shlex
from collections.abc import Iterator
from typing import Any

from synthlang.display.escaping import code
from synthlang.experiments.results import mean_and_deviation, table_files
from synthlang.experiments.significance import METHOD, SAMPLING, Contrast, arrow, lead_and_p, legend
from synthlang.experiments.tables import Display, Name, Text
from synthlang.experiments.translation.description import Cell, Experiment
from synthlang.experiments.translation.figures import METRICS, TESTED, Result, grouped
from synthlang.scores.bootstrap import SAMPLES, lead_of, resampled
from synthlang.scores.tokenizers import DEFAULT

_GROUPING = ("model", "target", "size", "language")


def translation_tables(results: list[Result], grid: Experiment) -> dict[str, bytes]:
    contrasts = list(_contrasts(results, grid))
    tests: dict[tuple[Any, ...], list[Contrast]] = {}
    for contrast in contrasts:
        tests.setdefault((*(contrast.run[key] for key in _GROUPING), contrast.metric), []).append(contrast)
    metrics = [metric for metric in METRICS if any(metric in result.row for result in results)]
    tested = [metric for metric in metrics if metric in TESTED]
    labels = [key.capitalize() for key in _GROUPING]
    scores: list[list[Text]] = [[*labels, "Seeds", *(METRICS[metric] for metric in metrics)]]
    leads: list[list[Text]] = [[*labels, "Control", *(METRICS[metric] for metric in tested)]]
    for names, runs in grouped(results, *_GROUPING).items():
        found = {metric: tests.get((*names, metric), []) for metric in metrics}
        figures = (
            mean_and_deviation([run.row[metric] for run in runs if metric in run.row])
            + arrow(found[metric], len(runs))
            for metric in metrics
        )
        scores.append([*map(Name, names), str(len(runs)), *figures])
        if any(shown := [lead_and_p(found[metric], len(runs)) for metric in tested]):
            leads.append([*map(Name, names), Name(grid.controls[names[-1]]), *shown])
    caption = ("Each is the mean ± sample deviation over seeds. ", *legend("the language's control"))
    displays = [Display("Scores", scores, len(labels), caption)]
    if leads[1:]:
        caption = ("Each is the mean lead over the control, with the largest p of any seed.",)
        displays.append(Display("Differences", leads, len(labels) + 1, caption))
    text = f"{METHOD}\n\n" * bool(contrasts) + _reproduction(results, grid)
    return table_files([r.row for r in results], text, len(results), len(grid.cells), displays, contrasts)


def _contrasts(results: list[Result], grid: Experiment) -> Iterator[Contrast]:
    for runs in grouped(results, "model", "target", "size", "seed").values():
        for control in runs:
            tested = [run for run in runs if grid.controls[run.row["language"]] == control.row["language"]]
            for column in filter(control.row.__contains__, TESTED):
                yield from _against(control, tested, column, grid)


def _against(control: Result, runs: list[Result], column: str, grid: Experiment) -> Iterator[Contrast]:
    test_set, metric = TESTED[column]
    # A paired test means nothing between translations of different sentences.
    runs = [r for r in runs if r is not control and r.references[test_set] == control.references[test_set]]
    if not runs:
        return
    statistics = [run.by_sentence(test_set, metric) for run in (control, *runs)]
    theirs, *others = resampled(statistics, grid.scorers[control.row["target"]].metric(metric), SAMPLES, 0)
    signature = "|".join(filter(None, [control.scores[test_set]["signatures"].get(metric), SAMPLING]))
    for run, ours in zip(runs, others):
        test = {"score": ours[0], "other": theirs[0]} | lead_of(ours, theirs)
        command = _command(_cell(run), test_set, grid, _cell(control))
        yield Contrast(_cell(run)._asdict(), control.row["language"], column, test, signature, command)


def _cell(result: Result) -> Cell:
    return Cell(*(result.row[field] for field in Cell._fields))


def _command(cell: Cell, test_set: str, grid: Experiment, control: Cell | None) -> str:
    words = [f"runs/{cell.path}/{test_set}.hyp"]
    if test_set == "challenge":
        stem = f"runs/{cell.path}/challenge/challenge"
        words += [f"{stem}.{cell.target}", "--challenge", f"{stem}.jsonl"]
    else:
        words.append(f"data/{cell.path.partition('/')[2]}/test.tgt")
    words += ["--lowercase", "--tokenize"]
    if (tokenizer := grid.scorers[cell.target].tokenizer) != DEFAULT:
        words += ["--tokenizer", tokenizer]
    if control:
        words += ["--compare", f"runs/{control.path}/{test_set}.hyp"]
    return f"synthlang score {shlex.join(words)}"


def _reproduction(results: list[Result], grid: Experiment) -> str:
    """For each target, the signatures and the commands for one run."""
    lines = []
    for (target,), runs in grouped(results, "target").items():
        cells = list(map(_cell, runs))
        pairs = ((cell, cell._replace(language=grid.controls[cell.language])) for cell in cells)
        cell, control = next(((c, other) for c, other in pairs if c != other in cells), (cells[0], None))
        lines += [f"The signatures for {code(target)} are these.", ""]
        lines += [f"    {name:6} {text}" for name, text in runs[0].scores["test"]["signatures"].items()]
        lines += [
            "",
            "In this folder, one run's figures come from the following. Change the paths for another.",
            "",
        ]
        lines += [f"    {_command(cell, name, grid, control)}" for name in runs[0].scores]
        lines.append("")
    return "\n".join(lines)
