"""A corpus as JSON Lines, which can hold what plain lines cannot: newlines, and a record's other fields."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from datetime import date, time
from itertools import repeat
from typing import Any

from synthlang.corpus.records import loosely
from synthlang.corpus.records.json_lines import dumped
from synthlang.errors import InputError
from synthlang.families.cache import cached_lines
from synthlang.families.material import Material, selected
from synthlang.families.side_reader import SideReader
from synthlang.language.definition import Language

ENDING = "records.jsonl"
_PAIR = "translation"


def place_of(holder: Any, field: str) -> tuple[Any, str | int] | None:
    """Give the table or list that holds a field, and its key there. A key may itself hold dots."""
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


def lines(
    material: Material,
    language: Language,
    target: SideReader | None,
    sides: tuple[str, str],
    mask: bytes,
    like: SideReader | None = None,
) -> Iterator[bytes]:
    """Give a record for each line of the mask. `sides` names the variant's side, and then the target's.

    Lines that are injected among the records of `like` get the same fields, with only the text filled in.
    """
    source = material.source
    in_source = [
        side
        for side in (source, target)
        if side and side.has_records and side.side.files == source.side.files
    ]
    columns = zip(
        cached_lines(material.renderings.path("text", language)),
        cached_lines(material.renderings.path("breaks", language)),
        source.records() if source.has_records else repeat(None),
        zip(*(side.field_keys() for side in in_source)) if source.has_records else repeat(()),
        target.texts() if target else source.texts() if source.has_records else repeat(""),
    )
    model = _blank_record(like) if like and like.has_records and not target else None
    for line, with_breaks, record, fields, given in selected(columns, mask, source.side):
        text = json.loads(with_breaks) if with_breaks else line.decode()
        if like:
            record, fields, given = (*model, text) if model else (None, (), given)
        if target:
            record = record or {}
            _remove(record, fields)
            others = {} if record.get(_PAIR) is None else record[_PAIR]
            if not isinstance(others, dict) or others.keys() & sides:
                cause = f"its field {_PAIR!r} is in the way of the one that holds each pair"
                raise InputError(str(source.side), None, cause, "Rename that field.")
            record[_PAIR] = dict(sorted(zip(sides, (text, given)))) | others
        elif record is None:
            record = {"text": text}
        # A missing value, such as null or NA, is read as no text, and stays as it is.
        elif given and (place := place_of(record, fields[0])):
            holder, key = place
            holder[key] = text
        yield dumped(record, _as_text).encode()


def _blank_record(source: SideReader) -> tuple[dict[str, object], tuple[str]] | None:
    """Give the first record that has the text's field, with no value in any field, and that field's name."""
    for record, field in zip(source.records(), source.field_keys()):
        if place_of(record, field):
            return {key: _blank(value) for key, value in record.items()}, (field,)
    return None


def _blank(value: object) -> object:
    if isinstance(value, dict):
        return {key: _blank(inner) for key, inner in value.items()}
    return list(map(_blank, value)) if isinstance(value, list) else None


def _remove(record: object, fields: Iterable[str]) -> None:
    """Remove the fields that a pair came from, so that no English is left beside it."""
    for field in fields:
        holder, key = place_of(record, field) or ({}, "")
        holder[key] = None
        if isinstance(holder, dict):
            del holder[key]


def _as_text(value: object) -> str:
    """Write a value of a type that Parquet has and JSON lacks."""
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)
