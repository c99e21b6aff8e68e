"""Draw the README's picture from `docs/results/multi30k.csv`. Run it as `python -m tools.draw_roles`."""

import csv
from pathlib import Path
from statistics import mean

from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"
LANGUAGES = {
    "order-fixed+case-none": "Fixed order",
    "order-fixed+case-overt": "Fixed order, with case",
    "order-free+case-none": "Free order",
    "order-free+case-overt": "Free order, with case",
}
# The label, columns, colour and ink of each part of a bar.
OUTCOMES = (
    ("Right", ["roles_right"], "#1f77b4", "white"),
    ("Swapped", ["roles_swapped"], "#ff7f0e", "black"),
    ("Other errors", ["roles_undecidable", "roles_disagreeing"], "#dddddd", "black"),
)


def main() -> None:
    runs = list(csv.DictReader((DOCS / "results/multi30k.csv").read_text().splitlines()))
    figure = Figure(figsize=(7, 2.2), layout="constrained")
    axes = figure.subplots()
    starts = [0.0] * len(LANGUAGES)
    for label, columns, colour, ink in OUTCOMES:
        shares = [
            sum(mean(float(run[column]) for run in runs if run["language"] == name) for column in columns)
            for name in LANGUAGES
        ]
        bars = axes.barh(list(LANGUAGES.values()), shares, left=starts, color=colour, label=label)
        texts = [f"{share:.0f}" if share >= 3 else "" for share in shares]
        axes.bar_label(bars, texts, label_type="center", color=ink)
        starts = [start + share for start, share in zip(starts, shares)]
    axes.invert_yaxis()
    axes.set(xlim=(0, 100), xlabel="Subject and object in translation (% of sentences, mean of three seeds)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=len(OUTCOMES), frameon=False)
    figure.savefig(DOCS / "images/multi30k-roles.png", dpi=110)


if __name__ == "__main__":
    main()
