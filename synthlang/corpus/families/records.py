"""A corpus as JSON Lines, which can hold what plain lines cannot: newlines, and a record's other fields."""

import json
from base64 import b64encode
from collections.abc import Mapping
from datetime import date, time
from typing import Any

from synthlang.corpus.families.sides import SideReader
from synthlang.errors import InputError

ENDING = "records.jsonl"
_PAIR = "translation"


def place_of(holder: Any, field: str) -> tuple[Any, str | int] | None:
    """The table or list that holds a field, and its key there. A key may itself hold dots."""
    keys = holder if isinstance(holder, dict) else range(len(holder)) if isinstance(holder, list) else ()
    found = None
    for key in keys:
        if field == str(key):
            found = holder, key
        elif field.startswith(f"{key}."):
            found = place_of(holder[key], field.removeprefix(f"{key}.")) or found
    return found


def with_text(record: dict[str, Any], source: SideReader, text: str) -> bytes:
    """A blank or null record stays as it is."""
    holder, key = place_of(record, source.field) or ({source.field: None}, source.field)
    if holder[key] is not None:
        holder[key] = text
    return _line(record)


def with_pair(
    record: dict[str, Any], source: SideReader, target: SideReader, pair: Mapping[str, str]
) -> bytes:
    """The pair stands in place of the fields that it came from, so that no English is left beside it."""
    used = [source] if source.has_records else []
    if used and target.has_records and target.side.files == source.side.files:
        used.append(target)
    for side in used:
        holder, key = place_of(record, side.field) or ({}, "")
        holder[key] = None
        if isinstance(holder, dict):
            del holder[key]
    others = {} if record.get(_PAIR) is None else record[_PAIR]
    if not isinstance(others, dict) or others.keys() & pair.keys():
        cause = f"its field {_PAIR!r} is in the way of the one that holds each pair"
        raise InputError(str(source.side), None, cause, "Rename that field.")
    return _line(record | {_PAIR: {**dict(sorted(pair.items())), **others}})


def _line(record: dict[str, Any]) -> bytes:
    line = json.dumps(record, ensure_ascii=False, default=_as_text)
    for mark in "\x85\u2028\u2029":
        line = line.replace(mark, f"\\u{ord(mark):04x}")
    # Half a surrogate pair goes back to the escape that it was read from.
    return line.encode(errors="backslashreplace")


def _as_text(value: object) -> str:
    """Parquet has types that JSON lacks."""
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)
