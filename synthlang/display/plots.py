"""Statistics of several corpora in one picture."""

import io
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from synthlang.audit.measures import frequent_triples
from synthlang.errors import one_of

_TRIPLES_SHOWN = 18


def statistics_plot(corpora: Mapping[str, Mapping[str, Any]], path: Path) -> bytes:
    kind = one_of("picture format", path.suffix[1:] or "png", ("png", "svg", "pdf"))
    # File names and labels are text, even with dollar signs in them.
    with rc_context({"text.parse_math": False, "svg.hashsalt": "synthlang"}):
        figure = Figure(figsize=(12, 5.5), layout="constrained")
        panels = figure.subplot_mosaic([["orders", "sides"], ["lengths", "sides"]])
        _bars(
            panels["orders"],
            [measured["orders"] for measured in corpora.values()],
            "Share of transitive clauses",
        )
        bars = _bars(
            panels["lengths"], [m["dependency_length"] for m in corpora.values()], "Mean dependency length"
        )
        _sides(panels["sides"], corpora)
        figure.legend(
            bars, list(corpora), loc="outside upper center", ncols=min(5, len(corpora)), frameon=False
        )
        picture = io.BytesIO()
        undated = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}[kind]
        figure.savefig(picture, format=kind, dpi=110, metadata=undated)
    return picture.getvalue()


def _bars(axes: Any, series: list[Mapping[str, float | None]], label: str) -> list[Any]:
    width = 0.8 / len(series)
    axes.set(ylabel=label, xticks=range(len(series[0])), xticklabels=list(series[0]))
    return [
        axes.bar(
            [at - 0.4 + width * (n + 0.5) for at in range(len(values))],
            [v or 0 for v in values.values()],
            width,
        )
        for n, values in enumerate(series)
    ]


def _sides(axes: Any, corpora: Mapping[str, Mapping[str, Any]]) -> None:
    weight: Counter[str] = Counter()
    for measured in corpora.values():
        weight.update(
            {
                t: measured["head_direction"][t]["count"] / measured["tokens"]
                for t in frequent_triples(measured)
            }
        )
    triples = [triple for triple, _ in weight.most_common(_TRIPLES_SHOWN)][::-1]
    for number, measured in enumerate(corpora.values()):
        shares = frequent_triples(measured)
        rows = [at for at, triple in enumerate(triples) if triple in shares]
        offset = 0.5 * ((number + 0.5) / len(corpora) - 0.5)
        axes.scatter([shares[triples[at]] for at in rows], [at - offset for at in rows], s=24)
    axes.set(
        xlabel="Share before the head", xlim=(-0.04, 1.04), yticks=range(len(triples)), yticklabels=triples
    )
    axes.grid(axis="y", alpha=0.3)
