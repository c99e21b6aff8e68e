"""Learning curves, scores by training size, and scores by target language."""

import io
from statistics import mean
from typing import Any

from matplotlib import colormaps
from matplotlib.figure import Figure

from synthlang.experiments.translation.figures import METRICS, Result, grouped, spread

_PLOTTED = ("bleu", "ribes", "challenge_ribes", "roles_right")


def plots(results: list[Result]) -> dict[str, bytes]:
    languages = [name for (name,) in grouped(results, "language")]
    palette = colormaps["tab10" if len(languages) <= 10 else "tab20"]
    colours = {name: palette(number % palette.N) for number, name in enumerate(languages)}
    metrics = [metric for metric in _PLOTTED if any(metric in result.row for result in results)]
    figures = {"curves": _curves(results, colours), "targets": _by_target(results, metrics, colours)}
    if len(grouped(results, "size")) > 1:
        figures["sizes"] = _by_size(results, metrics, colours)
    return {f"{name}.png": _picture(figure) for name, figure in figures.items()}


def _picture(figure: Figure) -> bytes:
    entries = {
        label: handle for axes in figure.axes for handle, label in zip(*axes.get_legend_handles_labels())
    }
    figure.legend(list(entries.values()), list(entries), loc="outside right upper", frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()


def _panels(rows: int, columns: int) -> tuple[Figure, Any]:
    figure = Figure(figsize=(3.2 * columns + 1.8, 2.9 * rows), layout="constrained")
    panels = figure.subplots(rows, columns, squeeze=False)
    for axes in panels.flat:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _curves(results: list[Result], colours: dict[str, Any]) -> Figure:
    groups = grouped(results, "model", "target", "size")
    figure, panels = _panels(-(-len(groups) // 3), min(3, len(groups)))
    for axes in panels.flat[len(groups) :]:
        axes.set_axis_off()
    for axes, (names, group) in zip(panels.flat, groups.items()):
        for (language,), runs in grouped(group, "language").items():
            steps = sorted({step for run in runs for step, _ in run.curve})
            # A run that stopped early keeps its last value, so the mean is over the same runs throughout.
            values = [
                mean(next((value for at, value in reversed(run.curve) if at <= step), 0) for run in runs)
                for step in steps
            ]
            axes.plot(steps, values, label=language, color=colours[language], marker=".")
        axes.set(title=", ".join(names), xlabel="Step", ylabel="Validation sentence accuracy")
    return figure


def _by_size(results: list[Result], metrics: list[str], colours: dict[str, Any]) -> Figure:
    groups = grouped(results, "model", "target")
    figure, panels = _panels(len(groups), len(metrics))
    for row, (names, group) in zip(panels, groups.items()):
        for axes, metric in zip(row, metrics):
            for (language,), runs in grouped(group, "language").items():
                by_size = sorted(grouped(runs, "pairs").items())
                if points := [(n, s[0], s[1] or 0) for (n,), cell in by_size if (s := spread(cell, metric))]:
                    axes.errorbar(*zip(*points), label=language, color=colours[language], marker="o")
                    axes.set_xscale("log")
            axes.set(title=", ".join(names), xlabel="Training pairs", ylabel=METRICS[metric])
    return figure


def _by_target(results: list[Result], metrics: list[str], colours: dict[str, Any]) -> Figure:
    groups = grouped(results, "model", "size")
    targets, languages = [name for (name,) in grouped(results, "target")], list(colours)
    figure, panels = _panels(len(groups), len(metrics))
    width = 0.8 / len(languages)
    for row, (names, group) in zip(panels, groups.items()):
        for axes, metric in zip(row, metrics):
            for (target, language), runs in grouped(group, "target", "language").items():
                if found := spread(runs, metric):
                    place = targets.index(target) - 0.4 + width * (languages.index(language) + 0.5)
                    axes.bar(place, found[0], width, yerr=found[1], label=language, color=colours[language])
            axes.set(
                title=", ".join(names),
                ylabel=METRICS[metric],
                xticks=range(len(targets)),
                xticklabels=targets,
            )
    return figure
