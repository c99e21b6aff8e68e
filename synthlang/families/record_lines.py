"""A corpus as JSON Lines, which can hold what plain lines cannot: newlines, and a record's other fields."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from datetime import date, time
from typing import Any

from synthlang.corpus.records import loosely
from synthlang.corpus.records.json_lines import dumped
from synthlang.errors import InputError

ENDING = "records.jsonl"
_PAIR = "translation"


def place_of(holder: Any, field: str) -> tuple[Any, str | int] | None:
    """The table or list that holds a field, and its key there. A key may itself hold dots."""
    return _place_of(holder, field, str) or _place_of(holder, loosely(field), loosely)


def _place_of(holder: Any, field: str, spell: Callable[[str], str]) -> tuple[Any, str | int] | None:
    keys = holder if isinstance(holder, dict) else range(len(holder)) if isinstance(holder, list) else ()
    found = None
    for key in keys:
        if field == (name := spell(str(key))):
            found = holder, key
        elif field.startswith(f"{name}."):
            found = _place_of(holder[key], field.removeprefix(f"{name}."), spell) or found
    return found


def with_text(record: dict[str, Any], field: str, text: str | None) -> bytes:
    """With no text, the record stays as it is."""
    if text is not None and (place := place_of(record, field)):
        holder, key = place
        holder[key] = text
    return _line(record)


def with_pair(record: dict[str, Any], fields: Iterable[str], pair: Mapping[str, str], name: str) -> bytes:
    """The pair stands in place of the fields that it came from, so that no English is left beside it."""
    for field in fields:
        holder, key = place_of(record, field) or ({}, "")
        holder[key] = None
        if isinstance(holder, dict):
            del holder[key]
    others = {} if record.get(_PAIR) is None else record[_PAIR]
    if not isinstance(others, dict) or others.keys() & pair.keys():
        cause = f"its field {_PAIR!r} is in the way of the one that holds each pair"
        raise InputError(name, None, cause, "Rename that field.")
    return _line(record | {_PAIR: {**dict(sorted(pair.items())), **others}})


def _line(record: dict[str, Any]) -> bytes:
    return dumped(record, _as_text).encode()


def _as_text(value: object) -> str:
    """Parquet has types that JSON lacks."""
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)
