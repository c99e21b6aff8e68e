"""Learning curves, and scores by training size and by target language."""

import io
from collections.abc import Callable, Mapping
from functools import partial
from statistics import mean, stdev
from typing import Any

from matplotlib import colormaps
from matplotlib.figure import Figure

from synthlang.experiments.results import Layout, Result, grouped, values_of
from synthlang.experiments.tables import as_csv

_Colours = Mapping[str, tuple[float, float, float, float]]
# A figure at each step.
_Curve = dict[float, float]


def plots(results: list[Result], layout: Layout) -> dict[str, bytes]:
    languages = list(_by_label(results))
    palette = colormaps["tab10" if len(languages) <= 10 else "tab20"]
    colours = {name: palette(number % palette.N) for number, name in enumerate(languages)}
    files = {}
    for name, title in layout.curve.items():
        rows = [
            run.cell.columns | {"step": step, name: value} for run in results for step, value in run.curve
        ]
        files["curves.csv"] = as_csv(rows, digits=4).encode()
        files["curves.png"] = _curves(results, title, colours)
    if titles := {name: layout.titles[name] for name in layout.plotted if values_of(results, name)}:
        sized = ["size"] if results[0].cell.size else []
        bars = partial(_bars, [name for (name,) in grouped(results, "target")], colours)
        files["targets.png"] = _scores(grouped(results, "model", *sized), titles, bars)
        if len(grouped(results, *sized)) > 1:
            files["sizes.png"] = _scores(
                grouped(results, "model", "target"), titles, partial(_lines, colours)
            )
    return files


def _by_label(results: list[Result]) -> dict[str, list[Result]]:
    """The runs of each line or bar, which is a language and any training set."""
    groups: dict[str, list[Result]] = {}
    for run in results:
        groups.setdefault(", ".join(filter(None, (run.cell.language, run.cell.training))), []).append(run)
    return groups


def _panels(rows: int, columns: int, width: float) -> tuple[Figure, Any]:
    figure = Figure(figsize=(width * columns + 1.8, 3.2 * rows), layout="constrained")
    panels = figure.subplots(rows, columns, squeeze=False)
    for axes in panels.flat:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _picture(figure: Figure) -> bytes:
    entries = {label: line for axes in figure.axes for line, label in zip(*axes.get_legend_handles_labels())}
    figure.legend(list(entries.values()), list(entries), loc="outside right upper", frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()


def _curves(results: list[Result], title: str, colours: _Colours) -> bytes:
    """A row for each model, target and size: the curves, and their distances from the controls."""
    factors = (key for key in results[0].cell.columns if key not in ("seed", "language", "training"))
    groups = grouped(results, *factors)
    figure, panels = _panels(len(groups), 2, width=4.1)
    for (left, right), (names, group) in zip(panels, groups.items()):
        steps = sorted({step for run in group for step, _ in run.curve})
        curves = {run.cell: _at_steps(run, steps) for run in group}
        for language, seeds in _by_label(group).items():
            own = [curves[run.cell] for run in seeds]
            controls = [curves[run.control] for run in seeds if run.control]
            _band(left, own, label=language, color=colours[language], linestyle="-" if controls else "--")
            if len(controls) == len(own):
                gaps = [{at: a[at] - b[at] for at in a if at in b} for a, b in zip(own, controls)]
                _band(right, gaps, color=colours[language])
        right.axhline(0, color="grey", linestyle="--", linewidth=1)
        left.set(title=", ".join(names), xlabel="Step", ylabel=title)
        right.set(title=", ".join(names), xlabel="Step", ylabel="Difference from the control")
    return _picture(figure)


def _at_steps(run: Result, steps: list[float]) -> _Curve:
    """A run that stopped early keeps its last value, so that a mean is over the same runs throughout."""
    return {step: value for step in steps for reached, value in run.curve if reached <= step}


def _band(axes: Any, seeds: list[_Curve], **style: Any) -> None:
    """Draw the mean and the range of the seeds."""
    steps = [step for step in seeds[0] if all(step in curve for curve in seeds)]
    values = [[curve[step] for curve in seeds] for step in steps]
    axes.plot(steps, list(map(mean, values)), marker=".", **style)
    lows, highs = list(map(min, values)), list(map(max, values))
    axes.fill_between(steps, lows, highs, color=style["color"], alpha=0.2, linewidth=0)


def _scores(
    groups: Mapping[tuple[str, ...], list[Result]],
    titles: Mapping[str, str],
    draw: Callable[[Any, list[Result], str], None],
) -> bytes:
    """A row for each group, and a column for each figure."""
    figure, panels = _panels(len(groups), len(titles), width=3.2)
    for row, (names, group) in zip(panels, groups.items()):
        for axes, (name, title) in zip(row, titles.items()):
            draw(axes, [result for result in group if name in result.figures], name)
            axes.set(title=", ".join(names), ylabel=title)
    return _picture(figure)


def _spread(seeds: list[Result], figure: str) -> tuple[float, float]:
    values = values_of(seeds, figure)
    return mean(values), stdev(values) if len(values) > 1 else 0


def _lines(colours: _Colours, axes: Any, results: list[Result], figure: str) -> None:
    for (language,), runs in grouped(results, "language").items():
        points = sorted(
            (pairs, *_spread(seeds, figure)) for (pairs,), seeds in grouped(runs, "pairs").items()
        )
        axes.errorbar(*zip(*points), label=language, color=colours[language], marker="o")
        axes.set(xscale="log", xlabel="Training pairs")


def _bars(targets: list[str], colours: _Colours, axes: Any, results: list[Result], figure: str) -> None:
    width = 0.8 / len(colours)
    for (target,), runs in grouped(results, "target").items():
        for language, seeds in _by_label(runs).items():
            place = targets.index(target) - 0.4 + width * (list(colours).index(language) + 0.5)
            height, deviation = _spread(seeds, figure)
            axes.bar(place, height, width, yerr=deviation or None, label=language, color=colours[language])
    axes.set(xticks=range(len(targets)), xticklabels=targets)
