"""The tables that report an experiment, and what they make of the tests of several seeds."""

from collections.abc import Callable, Sequence
from statistics import mean, stdev

from synthlang.display.escaping import code
from synthlang.experiments.cells import Cell, Row
from synthlang.experiments.results import Layout, Result, Test, grouped, values_of
from synthlang.experiments.tables import LATEX_START, Display, Name, Text, as_csv
from synthlang.families.manifest import Manifest
from synthlang.families.training_sets.summary import summary_of
from synthlang.scores.bootstrap import LEVEL, SAMPLES, shown_p

Command = Callable[[Result, str, Cell | None], str]
TABLES = ("results.csv", "results.md", "results.tex", "significance.csv")
_METHOD = (
    "Each run is tested against the control's run of the same seed, by paired bootstrap over sentences "
    f"({SAMPLES:,} samples). The test covers the choice of test sentences. It does not estimate how much "
    "another seed or training set would change a score, and p is not corrected for the number of tests. "
    "significance.csv has every test, with the command that gives its scores from this folder."
)


def report_files(rows: list[Row], tests: list[Row], displays: list[Display], text: str) -> dict[str, bytes]:
    """`text` is Markdown that follows the `displays`. LaTeX has it as a comment."""
    files = {"results.csv": as_csv(rows)}
    if tests:
        files["significance.csv"] = as_csv(tests)
        text = f"{_METHOD}\n\n{text}"
    comment = "".join(f"% {line}".rstrip() + "\n" for line in text.splitlines())
    files["results.md"] = "\n".join([*(display.markdown() for display in displays), text])
    files["results.tex"] = "\n".join([LATEX_START + comment, *(display.latex() for display in displays)])
    return {name: content.encode(errors="backslashreplace") for name, content in files.items()}


def score_tables(results: list[Result], layout: Layout, command: Command) -> tuple[list[Display], str]:
    """The scores and their differences, with a row for the seeds of each run, and how to get them again."""
    factors = [factor for factor in results[0].cell.columns if factor != "seed"]
    labels = [factor.capitalize() for factor in factors]
    groups = grouped(results, *factors)
    figures = [figure for figure in layout.titles if values_of(results, figure)]
    scores: list[list[Text]] = [[*labels, "Seeds", *(layout.titles[figure] for figure in figures)]]
    for names, seeds in groups.items():
        shown = [marked_score(seeds, figure, layout.digits) for figure in figures]
        scores.append([*map(Name, names), str(len(seeds)), *shown])
    caption = (
        f"Each is the mean ± sample deviation over seeds. {layout.note}",
        *legend("the row's control" if "training" in factors else "the language's control"),
    )
    displays = [Display("Scores", scores, len(labels), caption)]

    tested = [figure for figure in figures if any(figure in result.samples for result in results)]
    header, note = [layout.titles[figure] for figure in tested], "with the largest p of any seed"
    # A single figure leaves room for its interval and for each seed.
    if len(tested) == 1:
        header = [f"Extra {header[0].lower()}", "Interval", "Each seed", "p"]
        note += f". The interval spans the {1 - LEVEL:.0%} intervals of all the seeds"
    leads: list[list[Text]] = [[*labels, "Control", *header]]
    for names, seeds in groups.items():
        tests = [_tests_of(seeds, figure) for figure in tested]
        if any(tests):
            if len(tested) == 1:
                shown = _lead_in_full(tests[0], layout.digits)
            else:
                shown = [lead_and_p(each, layout.digits) for each in tests]
            leads.append([*map(Name, names), Name(seeds[0].control_name), *shown])
    if leads[1:]:
        caption = (f"Each is the mean lead over the control, {note}.",)
        displays.append(Display("Differences", leads, len(labels) + 1, caption))
    return displays, _reproduction(results, command)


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


def mean_and_deviation(values: list[float], digits: int = 1) -> str:
    if len(values) > 1:
        return f"{mean(values):.{digits}f} ± {stdev(values):.{digits}f}"
    return f"{values[0]:.{digits}f}" if values else ""


def marked_score(seeds: list[Result], figure: str, digits: int = 1) -> str:
    return mean_and_deviation(values_of(seeds, figure), digits) + arrow(_tests_of(seeds, figure))


def legend(control: str) -> tuple[str, ...]:
    return "↑ and ↓ mark a score above or below that of ", control, f" with p < {LEVEL} in every seed."


def _tests_of(seeds: list[Result], figure: str) -> list[Test]:
    """The test of each seed, or none for as long as one seed lacks its test."""
    if all(figure in result.tests for result in seeds):
        return [result.tests[figure] for result in seeds]
    return []


def arrow(tests: Sequence[Test]) -> str:
    """Seeds are never pooled: each must be significant, and in the same direction."""
    if not tests or _signs_differ(tests) or _largest_p(tests) >= LEVEL:
        return ""
    return "↑" if tests[0]["low"] > 0 else "↓"


def lead_and_p(tests: Sequence[Test], digits: int) -> str:
    """The mean lead over seeds, and the largest of their p-values."""
    if not tests:
        return ""
    lead, *_, p = _lead_in_full(tests, digits)
    return f"{lead} ({p})" if _signs_differ(tests) else f"{lead} (p = {p})"


def _lead_in_full(tests: Sequence[Test], digits: int) -> list[str]:
    """The mean lead, the span of the intervals, each seed's lead, and the largest p."""
    signed = f"{{:+.{digits}f}}".format
    leads = [test["difference"] for test in tests]
    return [
        signed(mean(leads)),
        f"{signed(min(test['low'] for test in tests))} to {signed(max(test['high'] for test in tests))}",
        ", ".join(map(signed, leads)),
        "signs differ" if _signs_differ(tests) else shown_p(_largest_p(tests)),
    ]


def _signs_differ(tests: Sequence[Test]) -> bool:
    leads = [test["difference"] for test in tests]
    return min(leads) < 0 < max(leads)


def _largest_p(tests: Sequence[Test]) -> float:
    return max(test["p"] for test in tests)
