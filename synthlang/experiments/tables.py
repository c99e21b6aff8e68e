"""Results as CSV and Markdown."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from statistics import mean, stdev
from typing import Any, NamedTuple

from synthlang.files.writing import write_text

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


def write_tables(directory: Path, results: list[Result], planned: int) -> None:
    metrics = [metric for metric in METRICS if any(metric in result.row for result in results)]
    table = [[*map(str.capitalize, _GROUPING), "Seeds", *(METRICS[metric] for metric in metrics)]]
    for names, group in grouped(results, *_GROUPING).items():
        shown = (mean_and_deviation([row[metric] for row, _ in group if metric in row]) for metric in metrics)
        table.append([*(f"`{name}`" for name in names), str(len(group)), *shown])
    write_results(directory, [result.row for result in results], markdown(table), len(results), planned)


def write_results(
    directory: Path, rows: list[dict[str, Any]], text: str, finished: int, planned: int
) -> None:
    table = io.StringIO()
    writer = csv.DictWriter(
        table, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n"
    )
    writer.writeheader()
    for row in rows:
        writer.writerow(
            {key: round(value, 3) if isinstance(value, float) else value for key, value in row.items()}
        )
    write_text(directory / "results.csv", table.getvalue())
    write_text(directory / "results.md", f"{text}\n{finished} of {planned} runs are finished.\n")


def markdown(table: list[list[str]]) -> str:
    rows = [table[0], ["---"] * len(table[0]), *table[1:]]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n" for row in rows)


def mean_and_deviation(values: list[float]) -> str:
    return (f"{mean(values):.1f}" if values else "") + (f" ± {stdev(values):.1f}" if values[1:] else "")
