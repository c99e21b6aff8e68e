"""Results as CSV and Markdown."""

import csv
import io
import re
from collections.abc import Iterable
from statistics import mean, stdev
from typing import Any, NamedTuple

from synthlang.analysis.markup import code, markdown

METRICS = {
    "bleu": "BLEU",
    "chrf": "chrF",
    "ribes": "RIBES",
    "exact": "Exact",
    "challenge_ribes": "Challenge RIBES",
    "roles_right": "Roles right",
    "roles_swapped": "Swapped",
    "roles_undecidable": "Undecidable",
}
TABLES = ("results.csv", "results.md")
_GROUPING = ("model", "target", "size", "language")


class Result(NamedTuple):
    """`curve` pairs each validation's step with its sentence accuracy."""

    row: dict[str, Any]
    curve: list[list[float]]


def grouped(results: Iterable[Result], *keys: str) -> dict[tuple[Any, ...], list[Result]]:
    groups: dict[tuple[Any, ...], list[Result]] = {}
    for result in results:
        groups.setdefault(tuple(result.row[key] for key in keys), []).append(result)
    return groups


def spread(results: list[Result], metric: str) -> tuple[float, float | None] | None:
    """The mean over seeds, and their sample deviation if there are several."""
    values = [result.row[metric] for result in results if metric in result.row]
    return (mean(values), stdev(values) if len(values) > 1 else None) if values else None


def result_tables(results: list[Result], planned: int) -> dict[str, bytes]:
    metrics = [metric for metric in METRICS if any(metric in result.row for result in results)]
    table = [[*map(str.capitalize, _GROUPING), "Seeds", *(METRICS[metric] for metric in metrics)]]
    for names, group in grouped(results, *_GROUPING).items():
        shown = (mean_and_deviation([row[metric] for row, _ in group if metric in row]) for metric in metrics)
        table.append([*map(code, names), str(len(group)), *shown])
    return table_files([result.row for result in results], markdown(table), len(results), planned)


def table_files(rows: list[dict[str, Any]], text: str, finished: int, planned: int) -> dict[str, bytes]:
    table = io.StringIO()
    writer = csv.DictWriter(
        table, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows({key: _csv_cell(value) for key, value in row.items()} for row in rows)
    texts = (table.getvalue(), f"{text}\n{finished} of {planned} runs are finished.\n")
    return {name: text.encode(errors="backslashreplace") for name, text in zip(TABLES, texts)}


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet would run it as a formula. Some split at semicolons too.
        return re.sub(r"(^|;)(?=\s*[-=+@])", r"\1'", " ".join(value.splitlines()))
    return round(value, 3) if isinstance(value, float) else value


def mean_and_deviation(values: list[float]) -> str:
    return (f"{mean(values):.1f}" if values else "") + (f" ± {stdev(values):.1f}" if values[1:] else "")
