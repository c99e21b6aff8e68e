"""Learning curves, and scores against the factors: dose curves, heat maps and interaction plots.

A band is the range of the seeds, and an error bar is their sample deviation. A panel has at most eight lines,
and further cells go in further panels on the same scale. Curves are drawn against the source words seen, or
against steps if some run did not count its words. Doses that span a factor of ten or more have a logarithmic
axis, with 0 at its left.

Files:
    curves.png: For translation and language models, the validation score that chooses the model, and any test
        pairs. Each control is dashed, and has a panel of the differences from it.
    doses.png: For a factor of numbers or training sets with doses, a dose curve for each figure, with a line
        for each level of another factor.
    sizes.png: For several sizes, the same against the number of training lines.
    heatmap.png: For two factors of numbers, the mean of each cell, on one scale for each figure. Yellow is
        better.
    interactions.png: For two factors of names, the scores at one's levels, with a line for each level of the
        other.
    targets.png: For translation, a bar for each language and target.
"""

import io
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations
from math import ceil
from statistics import mean, stdev
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.colors import Normalize, to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter

from synthlang.experiments.cells import Cell
from synthlang.experiments.results import Layout, Result, by_levels, values_of
from synthlang.experiments.tables import as_csv
from synthlang.families.factors import Factor

PICTURES = ("curves.png", "targets.png", "sizes.png", "doses.png", "heatmap.png", "interactions.png")
# The title of each figure, by its name.
_Titles = Mapping[str, str]
_MOST_LINES, _MOST_COLUMNS = 8, 4
_ERROR_BARS = "Error bars show the sample deviation over seeds."
_DASHES: tuple[Any, ...] = ("--", ":", "-.")


class _Line(NamedTuple):
    label: str
    colour: str
    runs: list[Result]


class _Facet(NamedTuple):
    """The few lines that share a panel. They are levels of the factor that `legend` names."""

    title: str
    legend: str
    lines: list[_Line]


def plots(results: list[Result], layout: Layout, factors: Sequence[Factor]) -> dict[str, bytes]:
    # A user's name with a $ in it is not a formula.
    with rc_context({"text.parse_math": False, "axes.titlesize": "medium"}):
        files = {name: _png(figure) for name, figure in _figures(results, layout, factors)}
    if rows := [{**run.cell.columns, **run.levels, **point} for run in results for point in run.curve]:
        files["curves.csv"] = as_csv(rows, digits=4).encode()
    return files


def _figures(
    results: list[Result], layout: Layout, factors: Sequence[Factor]
) -> Iterator[tuple[str, Figure]]:
    varied = [factor for factor in factors if len(factor.levels) > 1]
    logged = {name for run in results for point in run.curve for name in point}
    drawn = logged.intersection(layout.drawn) or logged
    if curves := {name: title for name, title in layout.curve.items() if name in drawn}:
        yield "curves.png", _curves(results, curves, varied, layout)
    tested = [name for name in layout.titles if any(name in run.samples for run in results)]
    titles = {name: layout.titles[name] for name in layout.plotted or tested if values_of(results, name)}
    if not titles:
        return
    if results[0].cell.target:
        yield "targets.png", _targets(results, titles)
    numeric = [factor for factor in varied if factor.values]
    named = [factor for factor in varied if not factor.values]
    across = {
        "sizes.png": [factor for factor in numeric if factor.name == "size"],
        "doses.png": [factor for factor in numeric if factor.name != "size"],
        "interactions.png": named[:-1],
    }
    for name, chosen in across.items():
        if chosen:
            yield name, _against_levels(results, titles, varied, chosen, layout)
    if len(numeric) > 1:
        yield "heatmap.png", _heat_maps(results, titles, varied, layout)


def _png(figure: Figure) -> bytes:
    picture = io.BytesIO()
    # Matplotlib cannot draw a side of over 65,535 pixels.
    figure.savefig(picture, format="png", dpi=min(110, 60_000 / figure.get_figheight()))
    return picture.getvalue()


def _panels(groups: int, each: int, width: float, height: float = 3.2) -> tuple[Figure, Any]:
    """Give a list of `each` panels for every group. A group starts a row, and may take several."""
    rows = ceil(each / _MOST_COLUMNS)
    columns = ceil(each / rows)
    figure = Figure(figsize=(width * columns + 1.8, height * rows * groups), layout="constrained")
    panels = figure.subplots(rows * groups, columns, squeeze=False).reshape(groups, -1)
    for axes in panels.flat:
        axes.spines[["top", "right"]].set_visible(False)
    for axes in panels[:, each:].flat:
        axes.remove()
    return figure, panels[:, :each]


def _legend(row: Any, title: str, entries: Mapping[str, Line2D]) -> None:
    if any(entries):
        last = next(axes for axes in row if axes.get_subplotspec().is_last_col())
        style = {"loc": "upper left", "bbox_to_anchor": (1.02, 1), "frameon": False, "fontsize": "small"}
        last.legend(list(entries.values()), list(entries), title=title, alignment="left", **style)


def _groups(results: list[Result], factors: Sequence[Factor]) -> Iterator[tuple[str, list[Result]]]:
    """Give the title and the runs of each study, at each combination of these factors' levels."""
    studies = {run.study for run in results}
    for runs in by_levels(results, *(factor.name for factor in factors)).values():
        levels = (f"{factor.name} {runs[0].levels[factor.name]}" for factor in factors)
        yield ", ".join([*_distinctive(runs[0].study, studies), *levels]), runs


def _distinctive(names: Sequence[str], among: Collection[Sequence[str]]) -> list[str]:
    """A name that all panels share would say nothing in a title."""
    return [name for name, column in zip(names, zip(*among)) if name and len(set(column)) > 1]


def _facets(results: list[Result], factors: Sequence[Factor]) -> Iterator[_Facet]:
    """The last factor makes the lines, and the others make the panels. Sizes make lines only when alone."""
    if not factors:
        yield from (_Facet(title, "", [_Line("", "C0", runs)]) for title, runs in _groups(results, ()))
        return
    *others, factor = sorted(factors, key=lambda each: each.name != "size")
    count = ceil(len(factor.levels) / ceil(len(factor.levels) / _MOST_LINES))
    for title, runs in _groups(results, others):
        for start in range(0, len(factor.levels), count):
            lines = [
                _Line(level, colour, own)
                for level, colour in _colours(factor, factor.levels[start : start + count]).items()
                if (own := [run for run in runs if run.levels[factor.name] == level])
            ]
            if lines:
                yield _Facet(title, factor.name, lines)


def _colours(factor: Factor, levels: Sequence[str]) -> dict[str, str]:
    """Doses go from dark to light. Levels beside them that have no number are black or red."""
    if not factor.values or len(set(factor.series.values())) > 1:
        return {level: f"C{at}" for at, level in enumerate(levels)}
    doses = sorted((level for level in levels if level in factor.values), key=factor.values.__getitem__)
    shades = dict(zip(doses, map(to_hex, colormaps["viridis"](np.linspace(0.1, 0.85, len(doses))))))
    rest = dict(zip((level for level in levels if level not in shades), ("black", "C3")))
    return {level: shades.get(level) or rest.get(level, "grey") for level in levels}


def _same_scale(groups: Any) -> None:
    for group in groups:
        if used := [axes for axes in group if axes.lines]:
            lows, highs = zip(*(axes.get_ylim() for axes in used))
            # Matplotlib would centre scores that are all 0, and so label negative ones.
            if not any(axes.dataLim.intervaly.any() for axes in used):
                lows, highs = (-0.05,), (1,)
            for axes in used:
                axes.set_ylim(min(lows), max(highs))


def _chance(axes: Any, level: float | None) -> None:
    if level is not None:
        axes.axhline(level, color="grey", linewidth=0.8, zorder=0)
        style = {"color": "grey", "fontsize": "x-small", "ha": "center", "va": "bottom"}
        axes.text(0.5, level, "chance", transform=axes.get_yaxis_transform(), **style)


def _by_control(facet: _Facet, by_cell: Mapping[Cell, Result]) -> dict[str, list[_Line]]:
    """Give the lines that have each control, by its levels. They keep the runs whose control is finished."""
    groups: dict[str, list[_Line]] = {}
    for line in facet.lines:
        if paired := [(run, by_cell[run.control]) for run in line.runs if run.control]:
            name = ", ".join(f"{factor} {level}" for factor, level in paired[0][1].levels.items())
            groups.setdefault(name, []).append(line._replace(runs=[run for run, _ in paired]))
    return groups


def _curves(results: list[Result], titles: _Titles, factors: Sequence[Factor], layout: Layout) -> Figure:
    """A row for each facet: its curves, and then the first one's differences, in a panel for each control."""
    across = "words" if all("words" in point for run in results for point in run.curve) else "step"
    by_cell, facets = {run.cell: run for run in results}, list(_facets(results, factors))
    controls, compared = {run.control for run in results}, [_by_control(each, by_cell) for each in facets]
    figure, panels = _panels(len(facets), len(titles) + max(map(len, compared)), width=4.1)
    main = next(iter(titles))

    def draw(axes: Any, line: _Line, name: str, is_difference: bool = False) -> Line2D:
        places = max(([point[across] for point in run.curve] for run in line.runs), key=len)
        seeds = _at_places(across, places, line.runs, name)
        if is_difference:
            seeds -= _at_places(across, places, [by_cell[r.control] for r in line.runs if r.control], name)
        is_control = any(run.cell in controls for run in line.runs)
        return _band(axes, places, seeds, line.colour, "--" if is_control else "-")

    for row, facet, groups in zip(panels, facets, compared):
        for axes in row:
            axes.set_xlabel("Source words seen in training" if across == "words" else "Step")
            axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        for axes, (name, title) in zip(row, titles.items()):
            entries = {line.label: draw(axes, line, name) for line in facet.lines}
            _chance(axes, layout.chance.get(name))
            axes.set(title=facet.title, ylabel=title)
        for axes, (control, lines) in zip(row[len(titles) :], groups.items()):
            for line in lines:
                draw(axes, line, main, is_difference=True)
            axes.axhline(0, color="grey", linewidth=0.8, zorder=0)
            axes.set(
                title=fill(f"Against {control}", 44, break_on_hyphens=False),
                ylabel=f"{titles[main]}:\ndifference",
            )
        for axes in row[len(titles) + len(groups) :]:
            axes.set_axis_off()
        _legend(row, facet.legend, entries)
    _same_scale([*panels.T[: len(titles)], panels[:, len(titles) :].flat])
    _explain_spread(figure, results, "Bands show the range of the seeds. A control is dashed.")
    return figure


def _explain_spread(figure: Figure, results: list[Result], text: str) -> None:
    if len({run.cell.seed for run in results}) > 1:
        figure.supxlabel(text, fontsize="small", color="dimgrey")


def _at_places(across: str, places: list[float], runs: list[Result], name: str) -> Any:
    """Give a row for each run. One that stopped before the others keeps its last value until they stop."""
    rows, end = np.full((len(runs), len(places)), np.nan), 0.0
    for row, run in zip(rows, runs):
        if points := [(point[across], point[name]) for point in run.curve if name in point]:
            # Seeds are not validated at quite the same words, so each end has half an interval of slack.
            known, values = zip(*points)
            row[:] = np.where(np.array(places) >= known[0] / 2, np.interp(places, known, values), np.nan)
            end = max(end, known[-1] + known[0] / 2)
    rows[:, np.array(places) > end] = np.nan
    return rows


def _band(axes: Any, places: list[float], seeds: Any, colour: str, dashes: str) -> Line2D:
    """Draw the mean and the range of the seeds."""
    line: Line2D = axes.plot(places, seeds.mean(axis=0), color=colour, linestyle=dashes, marker=".")[0]
    axes.fill_between(places, seeds.min(axis=0), seeds.max(axis=0), color=colour, alpha=0.2, linewidth=0)
    return line


def _spread(seeds: list[Result], figure: str) -> tuple[float, float]:
    values = values_of(seeds, figure)
    return mean(values or [np.nan]), stdev(values) if len(values) > 1 else 0


def _against_levels(
    results: list[Result],
    titles: _Titles,
    factors: Sequence[Factor],
    chosen: Sequence[Factor],
    layout: Layout,
) -> Figure:
    """Each chosen factor runs along the bottom of some rows, which have a panel for each figure."""
    rows = [
        (factor, series, facet)
        for factor in chosen
        for series in dict.fromkeys(factor.series.values()) or [""]
        for facet in _facets(results, [other for other in factors if other is not factor])
    ]
    figure, panels = _panels(len(rows), len(titles), width=3.3)
    for row, (factor, series, facet) in zip(panels, rows):
        places, references = _places(factor, series, results)
        label = f"{series}: dose" if series else factor.name
        if factor.name == "size" and results[0].lines:
            label = "Training lines"
        # A legend of two factors names the factor in each entry.
        is_mixed = bool(facet.legend and references)
        entries = {
            f"{facet.legend} " * is_mixed + line.label: Line2D([], [], color=line.colour, marker="o")
            for line in facet.lines
            if line.label
        }
        entries |= {
            f"{factor.name} " * is_mixed + level: Line2D([], [], color="grey", linestyle=dashes)
            for level, dashes in references.items()
        }
        for axes, (name, title) in zip(row, titles.items()):
            for _, colour, runs in facet.lines:
                found = {key[-1]: _spread(seeds, name) for key, seeds in by_levels(runs, factor.name).items()}
                if points := sorted((places[level], *found[level]) for level in places if level in found):
                    axes.errorbar(*zip(*points), color=colour, marker="o", markersize=4, capsize=2)
                for level in (level for level in references if level in found):
                    axes.axhline(found[level][0], color=colour, linestyle=references[level], linewidth=1)
            _ticks(axes, places, is_numeric=bool(factor.values))
            _chance(axes, layout.chance.get(name))
            scale = " (log scale)" * (axes.get_xscale() != "linear")
            axes.set(title=facet.title, xlabel=label + scale, ylabel=fill(title, 32, break_on_hyphens=False))
        _legend(row, "" if is_mixed else facet.legend or factor.name, entries)
    _same_scale(panels.T)
    _explain_spread(figure, results, _ERROR_BARS)
    return figure


def _places(factor: Factor, series: str, runs: list[Result]) -> tuple[dict[str, float], dict[str, Any]]:
    """Give where each level stands, and the dashes of those that are lines for reference instead."""
    if not factor.values:
        return {level: at for at, level in enumerate(factor.levels)}, {}
    places = {level: at for level, at in factor.values.items() if factor.series.get(level, "") == series}
    if factor.name == "size" and runs[0].lines:
        return {run.levels[factor.name]: run.lines for run in runs}, {}
    # Another treatment's control is no reference for this one.
    controls = {level: factor.control_of(level) for level in factor.series}
    foreign = set(controls.values()) - {controls.get(level) for level in places} - {factor.levels[0]}
    rest = [level for level in factor.levels if level not in factor.values and level not in foreign]
    return places, dict(zip(rest, _DASHES))


def _ticks(axes: Any, places: Mapping[str, float], is_numeric: bool) -> None:
    values = list(places.values())
    least = min((value for value in values if value > 0), default=0)
    if is_numeric and least and max(values) >= 10 * least:
        axes.set_xscale("symlog", linthresh=least)
        axes.minorticks_off()
    labels = [f"{value:,.10g}" for value in values] if is_numeric else list(places)
    is_crowded = len(labels) * max(map(len, labels)) > 30
    axes.set_xticks(values, labels, **({"rotation": 45, "ha": "right"} if is_crowded else {}))
    axes.margins(x=0.08)
    axes.autoscale(axis="x")


def _heat_maps(results: list[Result], titles: _Titles, factors: Sequence[Factor], layout: Layout) -> Figure:
    rows = [
        (up, across, *group)
        for up, across in combinations([factor for factor in factors if factor.values], 2)
        for group in _groups(results, [other for other in factors if other not in (up, across)])
    ]
    figure, panels = _panels(len(rows), len(titles), width=4.4, height=3.6)
    by_cell = by_levels(results, *(factor.name for factor in factors)).values()
    scales = {}
    for name in titles:
        found = [mean(values) for seeds in by_cell if (values := values_of(seeds, name))]
        scales[name] = Normalize(min(found), max(found) or 1)
    for row, (up, across, heading, runs) in zip(panels, rows):
        cells = {key[-2:]: seeds for key, seeds in by_levels(runs, up.name, across.name).items()}
        ys, xs = (sorted(f.levels, key=lambda level: f.values.get(level, np.inf)) for f in (up, across))
        for axes, (name, title) in zip(row, titles.items()):
            means = np.array([[_spread(cells.get((y, x), []), name)[0] for x in xs] for y in ys])
            shades = "viridis_r" if name in layout.costs else "viridis"
            image = axes.imshow(means, origin="lower", aspect="auto", cmap=shades, norm=scales[name])
            figure.colorbar(image, ax=axes)
            for (y, x), value in np.ndenumerate(means):
                if not np.isnan(value):
                    colour = "black" if mean(image.to_rgba(value)[:2]) > 0.45 else "white"
                    style = {"ha": "center", "va": "center", "fontsize": min(9, 50 / len(xs))}
                    axes.text(x, y, f"{value:.{layout.digits_of(name)}f}", color=colour, **style)
            _ticks(axes, {level: at for at, level in enumerate(xs)}, is_numeric=False)
            axes.set(yticks=range(len(ys)), yticklabels=ys, xlabel=across.name, ylabel=up.name)
            axes.set_title(f"{title}\n{heading}".strip())
    figure.supxlabel(
        "Yellow is better. Panels of one score share a scale.", fontsize="small", color="dimgrey"
    )
    return figure


def _targets(results: list[Result], titles: _Titles) -> Figure:
    """A row of panels for each model and size. Each has a bar for every language and target."""
    groups: dict[str, dict[tuple[str, str], list[Result]]] = {}
    headings = {(run.cell.model, run.cell.size) for run in results}
    for run in results:
        cell = run.cell
        bars = groups.setdefault(", ".join(_distinctive((cell.model, cell.size), headings)), {})
        bars.setdefault((", ".join(filter(None, (cell.language, cell.training))), cell.target), []).append(
            run
        )
    labels, targets = (
        list(dict.fromkeys(keys)) for keys in zip(*(key for g in groups.values() for key in g))
    )
    thickness = 0.8 / len(targets)
    figure, panels = _panels(len(groups), len(titles), 2.8, 1.2 + len(labels) * (0.12 + 0.08 * len(targets)))
    for row, (heading, bars) in zip(panels, groups.items()):
        for axes, (name, title) in zip(row, titles.items()):
            for (label, target), seeds in bars.items():
                length, deviation = _spread(seeds, name)
                place = labels.index(label) - 0.4 + thickness * (targets.index(target) + 0.5)
                axes.barh(place, length, thickness, xerr=deviation or None, color=f"C{targets.index(target)}")
            axes.set(title=heading, xlabel=title, ylim=(len(labels) - 0.5, -0.5), yticks=[])
            axes.set_xlim(0, None if axes.dataLim.x1 > 0 else 1)
            if axes.get_subplotspec().is_first_col():
                axes.set_yticks(range(len(labels)), labels)
        _legend(
            row, "target", {name: Line2D([], [], color=f"C{at}", lw=6) for at, name in enumerate(targets)}
        )
    _explain_spread(figure, results, _ERROR_BARS)
    return figure
