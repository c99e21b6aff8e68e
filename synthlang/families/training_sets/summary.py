"""The table of training sets that `build` prints and that an experiment's report repeats."""

from synthlang.families.manifest import Manifest

_HEADER = ["Set", "Sentences", "Words", "Mean length", "Removed", "Their length", "Injected", "Matches left"]


def summary_of(manifest: Manifest) -> list[list[str]]:
    """Give a header and a row for each set. Matches are of its own pattern, or else of each pattern."""
    rows = [_HEADER]
    for name, entry in manifest["training"].items():
        left, own = entry["matches_left"], entry["treatment"] or ""
        length = entry["mean_length_removed"]
        rows.append(
            [
                name,
                f"{entry['sentences']:,}",
                f"{manifest['words'][f'train-{name}']:,}",
                f"{entry['mean_length']:.1f}",
                f"{entry['share_removed']:.1%}",
                "" if length is None else f"{length:.1f}",
                f"{entry['injected']:,}",
                " / ".join(f"{count:,}" for count in ([left[own]] if own in left else left.values())),
            ]
        )
    return rows
