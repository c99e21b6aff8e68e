"""Grammars of version 1, which had neither sets of values nor joined cells in features."""

import re

from synthlang.grammar.production import Place


def literal_value(feature: re.Match[str], value: str, version: int | None, place: Place) -> str | None:
    """Give the one value that version 1 read, as if it were quoted. Give None where today's reading holds.

    `value` is what the feature has after its `=`, or the cell that this names.
    """
    if (version or 1) > 1:
        return None
    # Version 1 had no reading for quotes between cells, or for `!=`.
    is_old_join = feature["joined"] and not re.search("['\"]", value)
    if not is_old_join and (feature["joined"] or feature["negation"]):
        return None
    if version is None and (is_old_join or "|" in value):
        raise place.error(
            f"what {value} means depends on the grammar's version, which is not given",
            "Start the grammar with %version 2 for sets and joined cells, or with %version 1 to take "
            "it as one value, just as it is written.",
        )
    return value
