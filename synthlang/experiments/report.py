"""The tables that report an experiment: its scores, and the contrasts between its cells."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import floor, log10
from statistics import mean, stdev

from synthlang.display.escaping import code
from synthlang.experiments.cells import Cell, Row
from synthlang.experiments.contrasts import FEWEST_SEEDS, Contrast, against_controls, of_factors
from synthlang.experiments.results import SAMPLING, Layout, Result, Test, by_levels, values_of
from synthlang.experiments.tables import LATEX_START, Display, Name, Text, as_csv
from synthlang.families.factors import Factor
from synthlang.families.manifest import Manifest
from synthlang.families.training_sets.summary import summary_of
from synthlang.scores.bootstrap import LEVEL, shown_p

Command = Callable[[Result, str, Cell | None], str]
# The contrasts of each table, by its title.
Comparisons = Mapping[str, list[Contrast]]
TABLES = ("results.csv", "results.md", "results.tex", "significance.csv")
_CAPTIONS = {
    "Differences": "Each is the mean difference from the control.",
    "Effects": "Each is a level's difference from its control, averaged over any other factors.",
    "Interactions": "Each is a difference of differences: what the second step adds to the first.",
}
_METHOD = (
    f"Cells are compared on the seeds that all of them have finished. With at least {FEWEST_SEEDS}, an "
    "interval covers the choice of both seeds and test items, which are documents where there are any, "
    "and a verb with its two nouns in a challenge set. The p-values of each table are corrected by Holm's "
    "method, and the intervals are not. significance.csv has every test."
)


def report_files(
    rows: list[Row], tests: list[Row], displays: list[Display], text: str, head: str = ""
) -> dict[str, bytes]:
    """`head` and `text` are Markdown that precedes and follows the `displays`. LaTeX has them as comments."""
    files = {"results.csv": as_csv(rows)}
    if tests:
        files["significance.csv"] = as_csv(tests)
        text = f"{_METHOD}\n\n{text}"
    comment = "".join(f"% {line}".rstrip() + "\n" for line in (head + text).splitlines())
    files["results.md"] = "\n".join(filter(None, [head, *(each.markdown() for each in displays), text]))
    files["results.tex"] = "\n".join([LATEX_START + comment, *(display.latex() for display in displays)])
    return {name: content.encode(errors="backslashreplace") for name, content in files.items()}


def comparisons(results: list[Result], factors: Sequence[Factor]) -> Comparisons:
    differences, effects = against_controls(results), of_factors(results, factors, 1)
    # The effects of a lone factor are most often the differences again.
    if set(map(_cells, effects)) <= set(map(_cells, differences)):
        effects = []
    return dict(zip(_CAPTIONS, (differences, effects, of_factors(results, factors, 2))))


def _cells(contrast: Contrast) -> tuple[Cell, ...]:
    return tuple(runs[0].cell._replace(seed=0) for _, runs in contrast.terms)


def _labels(result: Result, with_levels: bool = True) -> dict[Text, Text]:
    """Give a row's names by their headings. The factors of the file stand in place of the language."""
    cell = result.cell
    names = {"model": cell.model, "target": cell.target, "treebank": result.treebank}
    if with_levels:
        names["size"] = cell.size
        names |= result.levels
    known = (*cell._fields, "treebank")
    return {
        key.capitalize() if key in known else Name(key): Name(name) for key, name in names.items() if name
    }


def score_tables(results: list[Result], layout: Layout, command: Command) -> tuple[list[Display], str]:
    """The scores, with a row for the seeds of each cell, and how to get them again."""
    figures = [figure for figure in layout.titles if values_of(results, figure)]
    labels = list(_labels(results[0]))
    scores: list[list[Text]] = [[*labels, "Seeds", *(layout.titles[figure] for figure in figures)]]
    for seeds in by_levels(results, *results[0].levels).values():
        shown = [marked_score(seeds, figure, layout.digits_of(figure)) for figure in figures]
        scores.append([*_labels(seeds[0]).values(), str(len(seeds)), *shown])
    caption = (spread_note(results) + layout.note, *legend(results, "its control"))
    return [Display("Scores", scores, len(labels), caption)], _reproduction(results, command)


def contrast_tables(tables: Comparisons, layout: Layout) -> Iterator[Display]:
    for title, contrasts in tables.items():
        if not contrasts:
            continue
        tests = [test for contrast in contrasts for test in contrast.tests.values()]
        has_intervals = any(test.margin is not None for test in tests)
        figures = [figure for figure in layout.titles if any(figure in each.tests for each in contrasts)]
        names = list(map(_contrast_labels, contrasts))
        # A model, target or size that all rows share would only widen the table.
        shared = [key for key in ("Model", "Target", "Size") if len({row.get(key) for row in names}) == 1]
        labels = [key for key in names[0] if key not in shared]
        header = [layout.titles[figure] for figure in figures]
        # A single figure leaves room for each seed and for p.
        if len(figures) == 1:
            header += ["Each seed", "p"] if has_intervals else ["Each seed"]
        rows: list[list[Text]] = [[*labels, "Seeds", *header]]
        for contrast, row in zip(contrasts, names):
            shown = [_difference(contrast.tests.get(figure), layout.digits_of(figure)) for figure in figures]
            if len(figures) == 1:
                test = contrast.tests[figures[0]]
                shown.append(", ".join(_signed(each, layout.digits_of(figures[0])) for each in test.by_seed))
                if has_intervals:
                    shown.append("" if test.margin is None else shown_p(test.corrected))
            rows.append([*(row[key] for key in labels), str(len(contrast.seeds)), *shown])
        note = f"A test needs at least {FEWEST_SEEDS} seeds and two test items."
        if has_intervals:
            count = sum(test.margin is not None for test in tests)
            note = (
                f"Brackets hold its {1 - LEVEL:.0%} interval. ↑ and ↓ mark p < {LEVEL}, "
                f"after Holm's correction for {count} test{'s' if count > 1 else ''}."
            )
        if any(test.is_flat for test in tests):
            note = f"{note * has_intervals} With no variation in any seed or item, there is no test.".lstrip()
        yield Display(title, rows, len(labels), f"{_CAPTIONS[title]} {note}")


def _contrast_labels(contrast: Contrast) -> dict[Text, Text]:
    if not contrast.steps:
        return _labels(contrast.run) | {"Control": _control_of(contrast)}
    headings = ("Effect",) if len(contrast.steps) == 1 else ("First", "Second")
    return _labels(contrast.run, with_levels=False) | {
        heading: (Name(factor), ": ", Name(level), " vs ", Name(control))
        for heading, (factor, level, control) in zip(headings, contrast.steps)
    }


def _control_of(contrast: Contrast) -> Text:
    """Give the control's level of every factor, since the rows of a table may differ from it in any."""
    control = contrast.terms[1][1][0]
    if control.cell.model != contrast.run.cell.model:
        return Name(control.cell.model)
    levels = [Name(level) for factor, level in control.levels.items() if factor != "size"]
    return tuple(part for level in levels for part in (", ", level))[1:]


def _signed(value: float, digits: int) -> str:
    return f"{value:+z.{digits}f}"


def _difference(test: Test | None, digits: int) -> str:
    if test is None:
        return ""
    if test.is_flat:
        return "0 (no variation)"
    if test.margin is None:
        return _signed(test.difference, digits)
    # A narrow interval must not be rounded to a point.
    if test.margin:
        digits = min(max(digits, -floor(log10(test.margin))), digits + 3)
    middle, low, high = (_signed(test.difference + side * test.margin, digits) for side in (0, -1, 1))
    return f"{middle}{test.arrow} ({low}, {high})"


def significance_rows(tables: Comparisons, command: Command) -> Iterator[Row]:
    for title, contrasts in tables.items():
        for contrast in contrasts:
            run = contrast.run
            names: Row = {key: name for key, name in run.cell.columns.items() if key != "seed"}
            if contrast.steps:
                names = {key: name for key, name in names.items() if key in ("model", "target")}
            for ending, (factor, level, control) in zip(("", "_2"), contrast.steps):
                names |= {f"factor{ending}": factor, f"level{ending}": level, f"control{ending}": control}
            if run.treebank:
                names["treebank"] = run.treebank
            for figure, test in contrast.tests.items():
                row: Row = {"metric": figure, "control": run.control_name, **names, "table": title.lower()}
                row |= {"seeds": len(contrast.seeds), "items": test.items, "difference": test.difference}
                row |= dict.fromkeys(("low", "high", "p", "p_holm"))
                if test.margin is not None:
                    row |= {"low": test.difference - test.margin, "high": test.difference + test.margin}
                    row |= {"p": _exact_p(test.p), "p_holm": _exact_p(test.corrected)}
                row["signature"] = "|".join(filter(None, [test.signature, SAMPLING]))
                row["command"] = "" if contrast.steps else command(run, figure, run.control)
                yield row


def _exact_p(p: float) -> str:
    return shown_p(p) if p >= 0.001 else f"{p:.1e}"


def training_table(manifest: Manifest) -> Display:
    header, *rows = summary_of(manifest)
    caption = (
        "Lengths are in source words. Removed is the share of sentences that a set lacks. Their length is "
        "that of the matches that it lost, or of the sentences that a control lost in their place."
    )
    body: list[list[Text]] = [[Name(name), *row] for name, *row in rows]
    return Display("Training sets", [[*header], *body], 1, caption)


def _reproduction(results: list[Result], command: Command) -> str:
    """For each target, the signatures and the commands of one run. It is one with a control, if any has."""
    paragraphs = []
    for target in dict.fromkeys(result.cell.target for result in results):
        runs = [result for result in results if result.cell.target == target]
        run = next((run for run in runs if run.control), runs[0])
        commands = dict.fromkeys(command(run, figure, run.control) for figure in run.samples)
        paragraphs += [
            f"The signatures for {code(target or run.cell.path)} are these.",
            "\n".join(f"    {name:6} {text}" for name, text in run.signatures.items()),
            "In this folder, one run's figures come from the following. Change the paths for another.",
            "\n".join(f"    {line}" for line in commands),
        ]
    return "\n\n".join(paragraphs) + "\n"


def spread_note(results: list[Result]) -> str:
    cells = {run.cell for run in results}
    if len({cell._replace(seed=0) for cell in cells}) == len(cells):
        return "Each is from one seed, and another may give a different result. "
    return "Each is the mean ± sample deviation over seeds. "


def mean_and_deviation(values: list[float], digits: int = 1) -> str:
    if len(values) > 1:
        return f"{mean(values):.{digits}f} ± {stdev(values):.{digits}f}"
    return f"{values[0]:.{digits}f}" if values else ""


def marked_score(seeds: list[Result], figure: str, digits: int = 1) -> str:
    test = seeds[0].tests.get(figure) if seeds else None
    return mean_and_deviation(values_of(seeds, figure), digits) + (test.arrow if test else "")


def legend(results: list[Result], control: str) -> tuple[str, ...]:
    """Explain the arrows, if any of these results could have one."""
    if all(test.margin is None for result in results for test in result.tests.values()):
        return ()
    return "↑ and ↓ mark a score above or below that of ", control, f", with corrected p < {LEVEL}."
