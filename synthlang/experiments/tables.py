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
    columns = list(dict.fromkeys(key for result in results for key in result.row))
    table = io.StringIO()
    writer = csv.DictWriter(table, columns, lineterminator="\n")
    writer.writeheader()
    for row, _ in results:
        writer.writerow(
            {key: round(value, 3) if isinstance(value, float) else value for key, value in row.items()}
        )
    write_text(directory / "results.csv", table.getvalue())

    metrics = [metric for metric in METRICS if metric in columns]
    rows = [[*map(str.capitalize, _GROUPING), "Seeds", *(METRICS[metric] for metric in metrics)]]
    rows.append(["---"] * len(rows[0]))
    for names, group in grouped(results, *_GROUPING).items():
        rows.append([*(f"`{name}`" for name in names), str(len(group)), *(_shown(group, m) for m in metrics)])
    lines = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    write_text(directory / "results.md", f"{lines}\n{len(results)} of {planned} runs are finished.\n")


def _shown(results: list[Result], metric: str) -> str:
    if not (found := spread(results, metric)):
        return ""
    return f"{found[0]:.1f}" + ("" if found[1] is None else f" ± {found[1]:.1f}")
