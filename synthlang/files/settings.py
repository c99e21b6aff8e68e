"""TOML and JSON files of settings, with errors that name the file, the key and the way out."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, overload

from synthlang.errors import InputError, SettingError, one_of, suggestion
from synthlang.files.names import NAME_ADVICE, unsafe_name
from synthlang.files.reading import PathLike, read_text
from synthlang.files.writing import write_text

T = TypeVar("T")
_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}
_TOO_BIG = "it has a number of over 100 digits, or values nested over 20 deep"


class Table:
    """One table of a TOML file."""

    def __init__(
        self, values: dict[str, Any], file: Path, text: str, prefix: str = "", start: int = 0
    ) -> None:
        self.values, self.file, self.base = values, file, file.parent
        self._text, self._prefix, self._start = text, prefix, start

    @classmethod
    def load(cls, path: PathLike, version: int) -> "Table":
        text = read_text(path)
        try:
            table = cls(tomllib.loads(text), Path(path), text)
        except tomllib.TOMLDecodeError as error:
            line = re.search(r"at line (\d+)", str(error))
            raise InputError(str(path), int(line[1]) if line else None, f"invalid TOML: {error}") from None
        except (RecursionError, ValueError):
            raise InputError(str(path), None, _TOO_BIG) from None
        _check_values(table.values, str(path))
        if (found := table.get("version", int, 1)) != version:
            raise table.error("version", f"is {found}, but this release reads version {version}")
        return table

    def allow(self, keys: Iterable[str]) -> "Table":
        valid = list(keys)
        for key in self.values:
            if key not in valid:
                raise self.error(key, "is not a known key", suggestion(key, valid))
        return self

    @overload
    def get(self, key: str, kind: type[T]) -> T | None: ...
    @overload
    def get(self, key: str, kind: type[T], default: T) -> T: ...
    def get(self, key: str, kind: type[T], default: T | None = None) -> T | None:
        return self.checked(key, self.values[key], kind) if key in self.values else default

    def require(self, key: str, kind: type[T]) -> T:
        if key not in self.values:
            raise self.error(key, "is missing")
        return self.checked(key, self.values[key], kind)

    def list_of(self, key: str, kind: type[T], default: Iterable[T] = ()) -> list[T]:
        """One value may stand for a list of one."""
        found = self.values.get(key, list(default))
        items = [self.checked(key, item, kind) for item in (found if isinstance(found, list) else [found])]
        if len(set(map(repr, items))) < len(items):
            raise self.error(key, "has a value twice")
        return items

    def choice(self, key: str, valid: Iterable[str], default: str | None = None) -> str:
        value = self.require(key, str) if default is None else self.get(key, str, default)
        try:
            return one_of(key, value, valid)
        except SettingError:
            raise self.error(key, f"cannot be {value!r}", suggestion(value, valid)) from None

    def at_least(self, key: str, least: int, default: int) -> int:
        value = self.get(key, int, default)
        if value < least:
            raise self.error(key, f"must be at least {least}")
        return value

    def path(self, key: str) -> Path:
        """Relative to the settings file, so that it means the same wherever the command is run."""
        return self.base / os.path.expanduser(self.require(key, str))

    def table(self, key: str) -> "Table":
        return self._inner(key, self.get(key, dict, {}), self._find(key))

    def tables(self, key: str) -> list["Table"]:
        """An array of tables, written `[[key]]`."""
        starts = (found.start() for found in re.finditer(rf"\[\[\s*{key}\s*\]\]", self._text))
        return [
            self._inner(key, self.checked(key, values, dict), next(starts, self._find(key)))
            for values in self.get(key, list, [])
        ]

    def _inner(self, key: str, values: dict[str, Any], start: int) -> "Table":
        inner = Table(values, self.file, self._text, f"{self._prefix}{key}.", start)
        inner.base = self.base
        return inner

    def names(self) -> list[str]:
        """The keys, checked for use as file names."""
        if (name := unsafe_name(self.values)) is not None:
            raise self.error(name, "cannot name a folder", NAME_ADVICE)
        return list(self.values)

    def error(self, key: str, cause: str, advice: str = "") -> InputError:
        line = self._text.count("\n", 0, self._find(key)) + 1
        return InputError(str(self.file), line, f"'{self._prefix}{key}' {cause}", advice)

    @contextmanager
    def placing_errors(self) -> Iterator[None]:
        """Say where a bad value came from."""
        try:
            yield
        except SettingError as error:
            line = self._text.count("\n", 0, self._start) + 1
            raise InputError(str(self.file), line, str(error).rstrip(".")) from None

    def _find(self, key: str) -> int:
        pattern = re.compile(rf"^[^#\n]*?(?<![\w-])({re.escape(key)})[\"']?\s*[=.\]]", re.MULTILINE)
        found = pattern.search(self._text, self._text.rfind("\n", 0, self._start) + 1)
        return found.start(1) if found else self._start

    def checked(self, key: str, value: object, kind: type[T]) -> T:
        if kind is float and type(value) is int:
            value = float(value)
        if type(value) is not kind:
            raise self.error(key, f"must be {_KINDS[kind]}, not {str(value)[:40]!r}")
        return value


def _check_values(value: object, name: str, depth: int = 0) -> None:
    """Refuse what Python could not print, turn into a float or open as a path."""
    if depth > 20 or (isinstance(value, int) and abs(value) >= 10**100):
        raise InputError(name, None, _TOO_BIG)
    if isinstance(value, str) and "\0" in value:
        raise InputError(name, None, f"{value[:40]!r} holds a null character")
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            _check_values(inner, name, depth + 1)


def write_json(path: PathLike, content: object) -> None:
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def read_json(path: PathLike, kind: str, version: int) -> dict[str, Any]:
    """A file that synthlang wrote, with `format` and `version` keys."""
    text = read_text(path)
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(str(path), error.lineno, f"invalid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(str(path), None, _TOO_BIG) from None
    if not isinstance(content, dict) or content.get("format") != kind:
        raise InputError(str(path), None, f"this is not a {kind} file")
    if content.get("version") != version:
        cause = f"it has format version {content.get('version')}, and this release reads {version}"
        raise InputError(str(path), None, cause, "Upgrade synthlang.")
    return content
