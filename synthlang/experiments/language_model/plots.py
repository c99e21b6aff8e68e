"""Learning curves, as a picture and as its numbers."""

import csv
import io
from collections.abc import Mapping
from statistics import mean
from typing import Any

from matplotlib import colormaps
from matplotlib.figure import Figure

from synthlang.experiments.language_model.description import Cell, Result

# A cell's value at each step.
_Curves = dict[Cell, dict[float, float]]


def curves(results: list[Result], controls: Mapping[str, str]) -> dict[str, bytes]:
    found: _Curves = {result.cell: {point[0]: point[1] for point in result.curve} for result in results}
    table = io.StringIO()
    rows = [(*cell, step, round(bits, 4)) for cell, curve in found.items() for step, bits in curve.items()]
    csv.writer(table, lineterminator="\n").writerows([(*Cell._fields, "step", "valid_bits_per_word"), *rows])
    return {"curves.csv": table.getvalue().encode(), "curves.png": _picture(found, controls)}


def _picture(found: _Curves, controls: Mapping[str, str]) -> bytes:
    """A row for each model and size: the curves, and beside them their distances from their controls."""
    groups = list(dict.fromkeys((cell.model, cell.size) for cell in found))
    palette = colormaps["tab10" if len(controls) <= 10 else "tab20"]
    figure = Figure(figsize=(10, 3.4 * len(groups)), layout="constrained")
    for (left, right), group in zip(figure.subplots(len(groups), 2, squeeze=False), groups):
        for number, (language, control) in enumerate(controls.items()):
            own = {
                cell: curve
                for cell, curve in found.items()
                if (*cell[:2], cell.language) == (*group, language)
            }
            style = {"color": palette(number % palette.N), "linestyle": "--" if language == control else "-"}
            _draw(left, list(own.values()), label=language, **style)
            pairs = [(curve, found.get(cell._replace(language=control))) for cell, curve in own.items()]
            if language != control and all(theirs for _, theirs in pairs):
                gaps = [{at: a[at] - b[at] for at in a if at in b} for a, b in pairs if b]
                _draw(right, gaps, **style)
        right.axhline(0, color="grey", linestyle="--", linewidth=1)
        for axes, label in (
            (left, "Validation bits per source word"),
            (right, "Extra bits over the control"),
        ):
            axes.set(title=", ".join(group), xlabel="Step", ylabel=label)
            axes.spines[["top", "right"]].set_visible(False)
    entries = {label: line for axes in figure.axes for line, label in zip(*axes.get_legend_handles_labels())}
    figure.legend(list(entries.values()), list(entries), loc="outside right upper", frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()


def _draw(axes: Any, seeds: list[dict[float, float]], **style: Any) -> None:
    """The mean and the range of the seeds, at the steps that all of them reached."""
    if steps := [step for step in (seeds[0] if seeds else ()) if all(step in curve for curve in seeds)]:
        values = [[curve[step] for curve in seeds] for step in steps]
        axes.plot(steps, list(map(mean, values)), marker=".", **style)
        lows, highs = list(map(min, values)), list(map(max, values))
        axes.fill_between(steps, lows, highs, color=style["color"], alpha=0.2, linewidth=0)
