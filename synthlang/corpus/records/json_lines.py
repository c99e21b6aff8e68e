"""JSON Lines. The field is replaced within the line, so that even the spelling of a number stays."""

import json
import re
from collections.abc import Iterator
from typing import Any

from synthlang.corpus.records import Row, Shell, field_names, no_such_field
from synthlang.errors import InputError
from synthlang.trees.realization import json_line

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,:]*")


def rows(lines: Iterator[tuple[int, str]], name: str, field: str) -> Iterator[Row]:
    for number, line in lines:
        if not line.strip():
            yield Shell("jsonl", "null", line).around(number, "")
            continue
        record = _record(line, name, number)
        if (found := _find(line, line.index("{"), field)) is None:
            raise no_such_field(name, number, field, field_names(record))
        value, start, end = found
        if value is None:
            yield Shell("jsonl", "null", line).around(number, "")
        elif isinstance(value, str):
            style = "ascii" if line.isascii() and "\\u" in line else "utf-8"
            yield Shell("jsonl", style, line[:start], line[end:]).around(number, value)
        else:
            inside = field_names(value, f"{field}.") if isinstance(value, dict) else [f"{field}.0"]
            advice = f"Name a field inside it, such as {next(iter(inside), '')}." * isinstance(
                value, dict | list
            )
            raise InputError(
                name, number, f"the field {field!r} holds {line[start:end][:40]}, not text", advice
            )


def records(lines: Iterator[tuple[int, str]], name: str) -> Iterator[dict[str, Any]]:
    return (_record(line, name, number) if line.strip() else {} for number, line in lines)


def filled(shell: Shell, text: str) -> str:
    value = "" if shell.style == "null" else json.dumps(text) if shell.style == "ascii" else json_line(text)
    return shell.before + value + shell.after


def _record(line: str, name: str, number: int) -> dict[str, Any]:
    advice = "JSON Lines has one whole object on each line."
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(name, number, f"invalid JSON ({getattr(error, 'msg', 'too big')})", advice) from None
    if not isinstance(record, dict):
        raise InputError(name, number, "this is not a JSON object", advice)
    return record


def _find(line: str, opening: int, field: str) -> tuple[Any, int, int] | None:
    """A value and its place, within the valid object or list at `opening`. A key may itself hold dots."""
    found, at, number = None, opening + 1, 0
    while line[at := _skip(line, at)] not in "}]":
        key = str(number)
        if line[opening] == "{":
            key, at = _DECODER.raw_decode(line, at)
        value, at = _DECODER.raw_decode(line, start := _skip(line, at))
        if key == field:
            found = value, start, at
        elif field.startswith(f"{key}.") and isinstance(value, dict | list):
            found = _find(line, start, field[len(key) + 1 :]) or found
        number += 1
    return found


def _skip(line: str, at: int) -> int:
    return found.end() if (found := _BETWEEN.match(line, at)) else at
