"""Other libraries' columns of text. They are told by shape, so none is imported."""

from collections.abc import Iterator
from typing import Any


def as_batch(given: Any) -> list[Any] | None:
    """The items of a list or column. None for one sentence, though that may be a list of words itself."""
    refuse_table(given)
    if hasattr(given, "to_pylist"):
        return list(given.to_pylist())
    is_column = type(given).__module__.partition(".")[0] in ("pandas", "polars", "numpy", "datasets")
    is_column = is_column and not isinstance(given, str) and not is_missing(given)
    return list(given) if is_column or type(given) in (list, tuple) or isinstance(given, Iterator) else None


def refuse_table(given: object) -> None:
    """Iterating over one would give the names of its columns, or whole rows."""
    if hasattr(type(given), "columns") or hasattr(type(given), "column_names"):
        raise TypeError(f"Expected one column of text, not a whole {type(given).__name__}")


def is_missing(item: object) -> bool:
    """None, NaN, or the NA of pandas."""
    return item is None or (isinstance(item, float) and item != item) or type(item).__name__ == "NAType"
