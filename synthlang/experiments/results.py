"""The files that report an experiment: CSV, Markdown and LaTeX."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from synthlang.experiments.significance import Contrast
from synthlang.experiments.tables import Display
from synthlang.files import unrecorded
from synthlang.scores.bootstrap import shown_p

TABLES = ("results.csv", "results.md", "results.tex", "significance.csv")
_LATEX_START = "% Made with synthlang. These tables need \\usepackage{booktabs}.\n"


def table_files(
    rows: list[dict[str, Any]],
    text: str,
    finished: int,
    planned: int,
    displays: Sequence[Display] = (),
    contrasts: Sequence[Contrast] = (),
) -> dict[str, bytes]:
    """`text` is Markdown that follows the `displays`. LaTeX has it as a comment."""
    text += f"\n{finished} of {planned} runs are finished.\n"
    comment = "".join(f"% {line}".rstrip() + "\n" for line in text.splitlines())
    texts = [
        _csv(rows),
        "\n".join([*(display.markdown() for display in displays), text]),
        "\n".join([_LATEX_START + comment, *(display.latex() for display in displays)]),
    ]
    if contrasts:
        texts.append(_csv([_contrast_row(contrast) for contrast in contrasts]))
    return {name: text.encode(errors="backslashreplace") for name, text in zip(TABLES, texts)}


def own_reports(folder: Path) -> Iterable[str]:
    """In a folder that has lost its record, the reports are told by their content."""
    yield from unrecorded.of_experiment(folder)
    for name, start in (("results.tex", _LATEX_START), ("significance.csv", "metric,control,model,")):
        if (folder / name).is_file() and (folder / name).read_bytes().startswith(start.encode()):
            yield name


def _contrast_row(contrast: Contrast) -> dict[str, object]:
    return {
        "metric": contrast.metric,
        "control": contrast.control,
        **contrast.run,
        **contrast.test,
        "p": shown_p(contrast.test["p"]),
        "signature": contrast.signature,
        "command": contrast.command,
    }


def _csv(rows: Sequence[Mapping[str, object]]) -> str:
    table = io.StringIO()
    writer = csv.DictWriter(
        table, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows({key: _csv_cell(value) for key, value in row.items()} for row in rows)
    return table.getvalue()


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet would run it as a formula. Some split at semicolons too.
        return re.sub(r"(^|;)(?=\s*[-=+@])", r"\1'", " ".join(value.splitlines()))
    return round(value, 3) if isinstance(value, float) else value


def mean_and_deviation(values: list[float]) -> str:
    return (f"{mean(values):.1f}" if values else "") + (f" ± {stdev(values):.1f}" if values[1:] else "")
