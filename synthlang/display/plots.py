"""Statistics of several corpora in one picture."""

import io
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from synthlang.audit.measures import Statistics, frequent_triples
from synthlang.errors import one_of

_TRIPLES_SHOWN = 18


def statistics_plot(corpora: Mapping[str, Statistics], path: Path) -> bytes:
    kind = one_of("picture format", path.suffix[1:] or "png", ("png", "svg", "pdf"))
    # File names and labels are text, even with dollar signs in them.
    with rc_context({"text.parse_math": False, "svg.hashsalt": "synthlang"}):
        figure = Figure(figsize=(12, 5.5), layout="constrained")
        panels = figure.subplot_mosaic([["orders", "sides"], ["lengths", "sides"]])
        orders = [measured["orders"] for measured in corpora.values()]
        lengths = [measured["dependency_length"] for measured in corpora.values()]
        _bars(panels["orders"], orders, "Share of transitive clauses")
        bars = _bars(panels["lengths"], lengths, "Mean dependency length")
        _sides(panels["sides"], corpora)
        figure.legend(
            bars, list(corpora), loc="outside upper center", ncols=min(5, len(corpora)), frameon=False
        )
        picture = io.BytesIO()
        undated = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}[kind]
        figure.savefig(picture, format=kind, dpi=110, metadata=undated)
    return picture.getvalue()


def _bars(axes: Any, series: list[dict[str, float | None]], label: str) -> list[Any]:
    width = 0.8 / len(series)
    axes.set(ylabel=label, xticks=range(len(series[0])), xticklabels=list(series[0]))
    bars = []
    for number, values in enumerate(series):
        places = [at - 0.4 + width * (number + 0.5) for at in range(len(values))]
        bars.append(axes.bar(places, [value or 0 for value in values.values()], width))
    return bars


def _sides(axes: Any, corpora: Mapping[str, Statistics]) -> None:
    weight: dict[str, float] = defaultdict(float)
    for measured in corpora.values():
        for triple in frequent_triples(measured):
            weight[triple] += measured["head_direction"][triple]["count"] / measured["tokens"]
    triples = sorted(weight, key=weight.__getitem__, reverse=True)[:_TRIPLES_SHOWN][::-1]
    for number, measured in enumerate(corpora.values()):
        shares = frequent_triples(measured)
        rows = [at for at, triple in enumerate(triples) if triple in shares]
        offset = 0.5 * ((number + 0.5) / len(corpora) - 0.5)
        axes.scatter([shares[triples[at]] for at in rows], [at - offset for at in rows], s=24)
    axes.set(
        xlabel="Share before the head", xlim=(-0.04, 1.04), yticks=range(len(triples)), yticklabels=triples
    )
    axes.grid(axis="y", alpha=0.3)
