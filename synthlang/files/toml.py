"""TOML files of settings, with errors that name the file, the line, the key and the way out."""

import operator
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any

from synthlang.errors import FieldError, InputError, SettingError
from synthlang.files.fields import REQUIRED, blaming, converted, refuse_unknown
from synthlang.files.names import NAME_ADVICE, unsafe_name
from synthlang.files.reading import PathLike, read_text

_TOO_BIG = "it has a number of over 100 digits, or values nested over 20 deep"


@dataclass
class Table:
    """One table of a TOML file, or the same from Python with no `text`. Paths start at `base`."""

    values: dict[str, Any]
    file: Path
    base: Path = Path()
    text: str | None = None
    keys: tuple[str, ...] = ()

    @classmethod
    def load(cls, path: PathLike, version: int) -> "Table":
        text = read_text(path)
        try:
            table = cls(tomllib.loads(text), Path(path), Path(path).parent, text)
        except tomllib.TOMLDecodeError as error:
            line = re.search(r"at line (\d+)", str(error))
            raise InputError(str(path), int(line[1]) if line else None, f"invalid TOML: {error}") from None
        except (RecursionError, ValueError):
            raise InputError(str(path), None, _TOO_BIG) from None
        _check_values(table.values, str(path))
        if (found := table.get("version", int, 1)) not in range(1, version + 1):
            raise table.error("version", f"is {found}, but this release reads version {version}")
        return table

    def allow(self, keys: Iterable[str]) -> "Table":
        with self.placing_errors():
            refuse_unknown(self.values, list(keys))
        return self

    def get(self, key: str, wanted: Any, default: Any = REQUIRED) -> Any:
        if key not in self.values:
            if default is REQUIRED:
                raise self.error(key, "is missing")
            return default
        with self.placing_errors(), blaming(key):
            return converted(self.values[key], wanted, self.base)

    def table(self, key: str) -> "Table":
        return replace(self, values=self.get(key, dict, {}), keys=(*self.keys, key))

    def names(self) -> list[str]:
        """Give the keys, checked for use as file names."""
        if (name := unsafe_name(self.values)) is not None:
            raise self.error(name, "cannot name a folder", NAME_ADVICE)
        return list(self.values)

    def error(self, key: str, cause: str, advice: str = "") -> InputError:
        return self._placed(FieldError(key, cause, advice))

    @contextmanager
    def placing_errors(self) -> Iterator[None]:
        try:
            yield
        except SettingError as error:
            raise self._placed(error) from None

    def _placed(self, error: SettingError) -> InputError:
        error.keys = (*self.keys, *error.keys)
        cause, _, advice = str(error).partition("\n")
        line = None if self.text is None else _line_of(self.text, error.keys)
        return InputError(str(self.file), line, cause.rstrip("."), advice)


def _check_values(value: object, name: str, depth: int = 0) -> None:
    """Refuse what Python could not print, turn into a float or open as a path."""
    if depth > 20 or (isinstance(value, int) and abs(value) >= 10**100):
        raise InputError(name, None, _TOO_BIG)
    if isinstance(value, str) and "\0" in value:
        raise InputError(name, None, f"{value[:40]!r} holds a null character")
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            _check_values(inner, name, depth + 1)


def _line_of(text: str, keys: Sequence[str | int]) -> int:
    """Give the line of a key. tomllib keeps none, so we number each mention and see which ends up there."""
    for depth in range(len(keys), 0, -1):
        *parents, key = keys[:depth]
        with suppress(LookupError, TypeError, ValueError, StopIteration):
            if isinstance(key, int):
                parents.append(key)
                key = next(iter(reduce(operator.getitem, parents, tomllib.loads(text))))  # type: ignore[arg-type]
            mention = rf"(?<![\w-]){re.escape(key)}(?=[\"']?\s*[=.\]])"
            numbered: Any = tomllib.loads(re.sub(mention, lambda found: f"{found[0]}__{found.start()}", text))
            names = [
                name for name in reduce(operator.getitem, parents, numbered) if name.startswith(f"{key}__")
            ]
            return text.count("\n", 0, min(int(name.rpartition("__")[2]) for name in names)) + 1
    return 1
