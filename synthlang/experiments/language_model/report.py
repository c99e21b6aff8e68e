"""Bits per source word as tables, with each language tested against its control."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, stdev

from synthlang.corpus.records import lines_of
from synthlang.experiments.language_model.description import Cell, Experiment, Result
from synthlang.experiments.results import table_files
from synthlang.experiments.significance import SAMPLING, Contrast, arrow
from synthlang.experiments.tables import Display, Name, Text
from synthlang.scores.bootstrap import LEVEL, SAMPLES, paired_bootstrap, shown_p

_METRIC = "bits_per_word"
_LABELS: list[Text] = ["Model", "Size", "Language"]
_METHOD = (
    "Each run is tested against its control's run of the same seed, by paired bootstrap over the lines of "
    f"the test set ({SAMPLES:,} samples). The test covers the choice of those lines. It does not estimate "
    "how much another seed or training set would change a score, and p is not corrected for the number of "
    "tests. significance.csv has every test, with the commands that give its two scores from this folder.\n\n"
)
# By model, size and language, with one item for each seed.
_Group = tuple[str, str, str]


def tables(results: list[Result], grid: Experiment, data: Path) -> dict[str, bytes]:
    runs: dict[_Group, list[Result]] = {}
    for result in results:
        runs.setdefault(_group(result.cell), []).append(result)
    contrasts = dict(_contrasts(results, grid, data))
    scores: list[list[Text]] = [[*_LABELS, "Seeds", "Bits per source word", "Tokens per source word"]]
    leads: list[list[Text]] = [
        [*_LABELS, "Control", "Extra bits per source word", "Interval", "Each seed", "p"]
    ]
    for names, own in runs.items():
        tests = [contrasts[run.cell] for run in own if run.cell in contrasts]
        bits = [run.row[_METRIC] for run in own]
        shown = f"{mean(bits):.3f}" + (f" ± {stdev(bits):.3f}" if bits[1:] else "") + arrow(tests, len(own))
        tokens = mean(run.row["tokens"] / run.row["source_words"] for run in own)
        scores.append([*map(Name, names), str(len(own)), shown, f"{tokens:.3f}"])
        if len(tests) == len(own):
            leads.append([*map(Name, names), Name(tests[0].control), *_difference(tests)])
    caption = (
        "Each is the mean ± sample deviation over seeds, on the test set. Fewer bits are better. "
        f"↑ and ↓ mark more or fewer bits than the language's control, with p < {LEVEL} in every seed."
    )
    displays = [Display("Scores", scores, len(_LABELS), caption)]
    if leads[1:]:
        caption = (
            "Each is the mean over seeds of a language's bits less its control's. The interval spans the "
            f"{1 - LEVEL:.0%} intervals of all the seeds, and p is the largest of any seed."
        )
        displays.append(Display("Differences", leads, len(_LABELS) + 1, caption))
    first = results[0]
    text = _METHOD * bool(contrasts) + (
        "In this folder, one run's figures come from the following. Change the paths for another.\n\n"
        f"    {_command(first.cell, grid)}\n\nIts signature is this.\n\n    {first.signature}\n"
    )
    rows = [result.row for result in results]
    return table_files(rows, text, len(results), len(grid.cells), displays, list(contrasts.values()))


def _group(cell: Cell) -> _Group:
    return cell.model, cell.size, cell.language


def _difference(contrasts: list[Contrast]) -> list[str]:
    tests = [contrast.test for contrast in contrasts]
    leads = [test["difference"] for test in tests]
    return [
        f"{mean(leads):+.3f}",
        f"{min(test['low'] for test in tests):+.3f} to {max(test['high'] for test in tests):+.3f}",
        ", ".join(f"{lead:+.3f}" for lead in leads),
        "signs differ" if min(leads) < 0 < max(leads) else shown_p(max(test["p"] for test in tests)),
    ]


def _contrasts(results: list[Result], grid: Experiment, data: Path) -> Iterator[tuple[Cell, Contrast]]:
    by_cell = {result.cell: result for result in results}
    for cell, run in by_cell.items():
        control = by_cell.get(cell._replace(language=grid.controls[cell.language]))
        # One line resampled is always itself, which would give an interval of no width.
        if control is None or control is run or len(run.bits) < 2:
            continue
        # The family counts source words by the set. Here they are shared out by the control's line lengths.
        lengths = [max(1, len(line.split())) for line in lines_of(data / grid.file(control.cell, "test"))]
        scale = control.row["source_words"] / sum(lengths)
        ours, theirs = (
            [(bits, length * scale) for bits, length in zip(each.bits, lengths, strict=True)]
            for each in (run, control)
        )
        test = {"score": run.row[_METRIC], "other": control.row[_METRIC]}
        test |= paired_bootstrap(ours, theirs, lambda sums: sums[0] / sums[1], SAMPLES, 0)
        command = f"{_command(cell, grid)} && {_command(control.cell, grid)}"
        signature = f"{run.signature}|{SAMPLING}"
        yield cell, Contrast(cell._asdict(), control.cell.language, _METRIC, test, signature, command)


def _command(cell: Cell, grid: Experiment) -> str:
    return "synthlang lm score " + shlex.join([f"runs/{cell.path}/model", f"data/{grid.file(cell, 'test')}"])
