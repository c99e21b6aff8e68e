"""Settings checked against their annotations, whether they come from a file, a flag or Python."""

import inspect
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import is_dataclass
from keyword import iskeyword
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import msgspec

from synthlang.errors import FieldError, SettingError, suggestion

Count = Annotated[int, msgspec.Meta(ge=0)]
Positive = Annotated[int, msgspec.Meta(ge=1)]
Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]
Finite = Annotated[float, msgspec.Meta(ge=-1e300, le=1e300, description="a finite number")]
REQUIRED: Any = inspect.Parameter.empty
_KINDS = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false"}
_BOUNDS = {"ge": "from", "gt": "above", "le": "to", "lt": "to below", "min_length": "of length at least"}
_LISTS = (tuple, list, set, frozenset, Sequence)


@contextmanager
def blaming(*keys: str | int) -> Iterator[None]:
    """Note which key a bad value was under, so that a file can give its line."""
    try:
        yield
    except SettingError as error:
        error.keys = (*keys, *error.keys)
        raise


def key_for(field: str) -> str:
    """Give a field's key in a file. Python reserves `as`, so that key's field is `as_`."""
    return field[:-1] if str(field).endswith("_") and iskeyword(field[:-1]) else field


def refuse_unknown(given: Iterable[str], known: Iterable[str]) -> None:
    known = list(map(key_for, known))
    for key in map(key_for, given):
        if key not in known:
            raise FieldError(key, "is not a known key", suggestion(str(key), known))


def checked(cls: type, values: Mapping[str, Any], base: Path = Path()) -> dict[str, Any]:
    """Give `values` as the arguments of a class, each converted to the type of its field."""
    parameters, hints = inspect.signature(cls).parameters, get_type_hints(cls, include_extras=True)
    refuse_unknown(values, parameters)
    arguments = {}
    for name, parameter in parameters.items():
        if (key := name if name in values else key_for(name)) in values:
            with blaming(key):
                arguments[name] = converted(values[key], hints.get(name, Any), base)
        elif parameter.default is REQUIRED:
            raise FieldError(name, "is missing")
    return arguments


def converted(value: Any, wanted: Any, base: Path = Path()) -> Any:
    """Give `value` as the type `wanted`, in which a function in `Annotated` is one more check.

    One value may stand for a list of one, a choice may have any letter case, and a path starts at `base`.
    """
    plain, *extras = get_args(wanted) if get_origin(wanted) is Annotated else (wanted,)
    origin, inner = get_origin(plain) or plain, get_args(plain)
    if origin in (Union, UnionType):
        if value is None and NoneType in inner:
            return None
        value = _first_fit(value, [kind for kind in inner if kind is not NoneType], base)
        plain = Any
    elif origin is Literal and isinstance(inner[0], str):
        spelt = {option.lower(): option for option in inner}.get(str(value).strip().lower())
        if spelt is None or not isinstance(value, str):
            raise FieldError(None, f"cannot be {value!r}", suggestion(str(value), inner))
        value = value if value in inner else spelt
    elif origin is Path:
        if value == "":
            # It would otherwise name all of `base`.
            raise FieldError(None, "is empty", "Give a path.")
        value = base / os.path.expanduser(value if isinstance(value, os.PathLike) else converted(value, str))
    elif origin in _LISTS and not (origin is tuple and inner[1:] != (...,)):
        items = value if isinstance(value, list | tuple | set | frozenset | range) else [value]
        plain = tuple if origin is Sequence else origin
        value = plain(converted(item, inner[0] if inner else Any, base) for item in items)
    elif (origin in (dict, Mapping) or is_dataclass(origin)) and not isinstance(value, Mapping | origin):
        raise FieldError(None, f"must be a table, not {str(value)[:40]!r}")
    elif is_dataclass(origin) and isinstance(value, Mapping):
        value = plain(**checked(plain, value, base))
        plain = Any
    elif origin in (dict, Mapping):
        value = {key: _entry(key, item, inner or (Any, Any), base) for key, item in value.items()}
        plain = dict
    limits = [extra for extra in extras if isinstance(extra, msgspec.Meta)]
    if limits or type(value) is not plain:
        value = _by_msgspec(value, type(value) if plain is Any and limits else plain, limits)
    for check in filter(inspect.isfunction, extras):
        check(value)
    return value


def _first_fit(value: Any, options: list[Any], base: Path) -> Any:
    *others, last = [option for option in options if _is_like(value, option)] or options[:1]
    for option in others:
        with suppress(SettingError):
            return converted(value, option, base)
    return converted(value, last, base)


def _entry(key: str, value: Any, kinds: Sequence[Any], base: Path) -> Any:
    with blaming(key):
        converted(key, kinds[0])
        return converted(value, kinds[1], base)


def _is_like(value: Any, wanted: Any) -> bool:
    """Is this the member of a union that `value` is meant as?"""
    plain = get_args(wanted)[0] if get_origin(wanted) is Annotated else wanted
    origin = get_origin(plain) or plain
    is_table = origin in (dict, Mapping) or is_dataclass(origin)
    return (isinstance(value, Mapping), isinstance(value, list | tuple)) == (is_table, origin in _LISTS)


def _by_msgspec(value: Any, plain: Any, limits: list[msgspec.Meta]) -> Any:
    is_class = isinstance(plain, type) and plain not in _KINDS
    if plain is Any or (is_class and not limits and isinstance(value, plain)):
        return value
    try:
        return msgspec.convert(value, Annotated[plain, *limits] if limits else plain)
    except msgspec.ValidationError as error:
        bounds = [
            f"{word} {n}"
            for m in limits
            for key, word in _BOUNDS.items()
            if (n := getattr(m, key)) is not None
        ]
        kind = next((m.description for m in limits if m.description), None)
        if not kind and (plain not in _KINDS or (limits and not bounds)):
            raise FieldError(None, f"cannot be {str(value)[:40]!r} ({error})") from None
        kind = kind or " ".join([_KINDS[plain], *bounds])
        raise FieldError(None, f"must be {kind}, not {str(value)[:40]!r}") from None


def distinct(values: Sequence[object]) -> None:
    if len(set(values)) < len(values):
        raise FieldError(None, "has a value twice")
