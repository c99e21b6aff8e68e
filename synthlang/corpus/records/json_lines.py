"""JSON Lines. A field is replaced within its line, so that even the spelling of a number stays."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from synthlang.corpus.records import FORMATS, RecordFile, Row, loosely, no_such_field, require_utf8
from synthlang.errors import InputError
from synthlang.realization.tree import json_line

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,:]*")
_HALF_PAIR = re.compile("[\ud800-\udfff]")


class Place(NamedTuple):
    """A value, and where it is written in its line. `path` is its field as the record spells it."""

    path: str
    value: Any
    start: int
    end: int


class Number(float):
    """Remembers its spelling for `dumped`, since a float makes 1.1 of 1.10 and infinity of 1e400."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling


@FORMATS.register("jsonl")
class JsonLines(RecordFile):
    title = "JSON Lines"
    suffixes = (".jsonl", ".ndjson", ".json")

    @staticmethod
    def likelihood(lines: list[bytes], has_field: bool) -> float:
        try:
            return lines[0].lstrip().startswith(b"{") and isinstance(json.loads(lines[0]), dict)
        except (ValueError, RecursionError):
            return lines[0].startswith(b'{"')

    def rows(self) -> Iterator[Row]:
        for number, line in self.lines:
            try:
                yield self.row(
                    number, line, _texts(line, self.name, number, self.fields) if line.strip() else ()
                )
            except InputError as fault:
                yield self.broken_row(number, line, fault)

    def records(self, keep_broken: bool) -> Iterator[dict[str, Any]]:
        for number, line in self.lines:
            try:
                yield _record(line, self.name, number, Number) if line.strip() else {}
            except InputError:
                if not keep_broken:
                    raise
                yield {}

    def field_names(self) -> list[str]:
        """Give the fields as the first record that has them all spells them."""
        for number, line in self.lines:
            with suppress(InputError):
                _record(line, self.name, number)
                found = [[p.path for p in _places(line, f) if isinstance(p.value, str)] for f in self.fields]
                if all(found):
                    return [paths[0] for paths in found]
        return list(self.fields)

    @staticmethod
    def quoted(text: str, style: str) -> str:
        return json.dumps(text) if style == "ascii" else json_line(text)


def _texts(line: str, name: str, number: int, fields: Sequence[str]) -> list[tuple[str, str, int, int]]:
    record, found = _record(line, name, number), {}
    has_escapes = "\\u" in line
    style = "ascii" if has_escapes and line.isascii() else "utf-8"
    for field in fields:
        if not (own := _places(line, field)):
            raise no_such_field(name, number, field, dict(_leaves(record, "")))
        for path, value, start, end in own:
            if isinstance(value, str):
                if has_escapes and (half := _HALF_PAIR.search(value)):
                    cause = f"the field {path!r} has {half[0]!a}, which is half of a surrogate pair"
                    raise InputError(name, number, cause, "Was the text cut off inside an emoji?")
                found[start] = (value, style, start, end)
            elif value is not None and line[start:end] != "NaN":
                cause = f"the field {path!r} holds {line[start:end][:40]}, not text"
                raise InputError(name, number, cause, _advice(value, path))
    return [found[start] for start in sorted(found)]


def _advice(value: Any, path: str) -> str:
    texts = [(len(text), inner) for inner, text in _leaves(value, f"{path}.") if isinstance(text, str)]
    return f"Name a field inside it, such as --field '{max(texts)[1]}'." if texts else ""


def _leaves(value: Any, above: str) -> Iterator[tuple[str, Any]]:
    if value and isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else (("*", item) for item in value):
            yield from _leaves(inner, f"{above}{key}.")
    elif above:
        yield above[:-1], value


def dumped(value: Any, default: Callable[[Any], Any] = str) -> str:
    """One line of JSON, with the numbers from `records` as they were spelled. `default` is as in `json`."""
    if isinstance(value, Number):
        return value.spelling
    if isinstance(value, dict):
        return "{" + ", ".join(f"{dumped(str(k))}: {dumped(v, default)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(dumped(item, default) for item in value) + "]"
    text = json_line(value if isinstance(value, str | int | float | None) else default(value))
    # Half a surrogate pair goes back to the escape that it was read from.
    return text.encode(errors="backslashreplace").decode()


def _record(line: str, name: str, number: int, number_type: type[float] | None = None) -> dict[str, Any]:
    advice = "JSON Lines has one whole object on each line."
    require_utf8(line, name, number)
    try:
        record = json.loads(line, parse_float=number_type)
    except (ValueError, RecursionError) as error:
        raise InputError(name, number, f"invalid JSON ({getattr(error, 'msg', 'too big')})", advice) from None
    if not isinstance(record, dict):
        raise InputError(name, number, "this is not a JSON object", advice)
    return record


def _places(line: str, field: str) -> list[Place]:
    """Find a field in a valid object. Letter case counts only if some key has the very same."""
    opening = line.index("{")
    if exact := _find(line, opening, field, "", str):
        return exact
    found = _find(line, opening, field, "", loosely)
    return found if len({place.path for place in found if place.value is not None}) < 2 else []


def _find(line: str, opening: int, field: str, above: str, spell: Callable[[str], str]) -> list[Place]:
    """Within the object or list at `opening`. A key may itself hold dots.

    A null or an empty list on the way to the field gives a place whose value is None.
    """
    found, at, number, steps = [], opening + 1, 0, field.split(".")
    wanted, is_object = spell(steps[0]), line[opening] == "{"
    while line[at := _skip(line, at)] not in "}]":
        if is_object:
            key, at = _DECODER.raw_decode(line, at)
        else:
            key = "*" if steps[0] == "*" else str(number)
        value, at = _DECODER.raw_decode(line, start := _skip(line, at))
        number += 1
        size = key.count(".") + 1
        if spell(key) != (wanted if size == 1 else spell(".".join(steps[:size]))):
            continue
        if size == len(steps):
            found.append(Place(above + key, value, start, at))
        elif value is None or (value == [] and steps[size] == "*"):
            found.append(Place(above + key, None, start, at))
        elif isinstance(value, dict | list):
            found += _find(line, start, ".".join(steps[size:]), f"{above}{key}.", spell)
    return found


def _skip(line: str, at: int) -> int:
    return found.end() if (found := _BETWEEN.match(line, at)) else at
