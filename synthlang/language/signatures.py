"""Short names for rules, which change whenever a rule's settings or a user's code does."""

import inspect
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cached_property, partial
from pathlib import Path
from types import CodeType
from typing import Any

from synthlang.files.digests import file_digest, key_of
from synthlang.language.rules import Rule, scope_of, settings_of
from synthlang.plugins import is_ours, source_digest

_MAX_SHOWN, _MAX_DEPTH = 40, 16
_METHODS = ("__call__", "__init__", "__post_init__")


def signature_of(described: Rule) -> str:
    name, bar, refinements = signature_without_scope(described).partition("|")
    return name + scope_of(described).signature + bar + refinements


def signature_without_scope(described: Rule) -> str:
    rule = described.declared
    if described.signature and is_ours(rule):
        return described.signature
    if described.rule_name:
        given = {
            key: value for key, value in (settings_of(rule) | rule.file_digests).items() if value is not None
        }
        shown = ",".join(f"{key}={_shown(value, not is_ours(rule))}" for key, value in given.items())
        code = "" if is_ours(rule) else f"@{key_of(_described(type(rule)))[:10]}"
        return f"{rule.rule_name}{f'({shown})' if shown else ''}{code}"
    name = getattr(rule, "__qualname__", type(rule).__name__)
    return f"rule:{name}@{key_of(_described(rule))[:10]}"


def _shown(value: object, is_ordered: bool) -> str:
    """A user's rule may draw from a dict, where the order of the keys matters."""
    text = json.dumps(_described(value), ensure_ascii=False, separators=(",", ":"), sort_keys=not is_ordered)
    return text if len(text) <= _MAX_SHOWN and "|" not in text else f"#{key_of(text)[:10]}"


def _described(value: Any, depth: int = 0, seen_ids: dict[int, object] | None = None) -> Any:
    """As JSON, with nothing that differs between two runs, such as an address or the order of a set."""
    seen_ids = {} if seen_ids is None else seen_ids
    inner = partial(_described, depth=depth + 1, seen_ids=seen_ids)
    if value is None or isinstance(value, str | int | float):
        return value
    if depth > _MAX_DEPTH or inspect.ismodule(value):
        return getattr(value, "__name__", type(value).__name__)
    if isinstance(value, Path):
        return f"#{file_digest(value)[:10]}" if value.is_file() else value.name
    if isinstance(value, Mapping):
        return {str(key): inner(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        items = list(map(inner, value))
        return items if isinstance(value, list | tuple) else sorted(items, key=repr)
    if id(value) in seen_ids:
        return list(seen_ids).index(id(value))
    seen_ids[id(value)] = value
    if isinstance(value, CodeType):
        return [value.co_code.hex(), value.co_names, inner(value.co_consts)]
    if isinstance(value, partial):
        return inner([value.func, value.args, value.keywords])
    if inspect.ismethod(value):
        return inner([value.__func__, value.__self__])
    if inspect.isfunction(value):
        if is_ours(value):
            return value.__qualname__
        seen, is_main = inspect.getclosurevars(value), value.__module__ == "__main__"
        # A script's variables may come from anywhere. A module's are in its source, or are its state.
        read = {
            key: item for key, item in seen.globals.items() if is_main or isinstance(item, str | int | float)
        }
        held = [read, value.__defaults__, value.__kwdefaults__, seen.nonlocals]
        return [value.__qualname__, source_digest(value) or inner(value.__code__), inner(held)]
    if isinstance(value, property | cached_property | staticmethod | classmethod):
        return inner([getattr(value, key, None) for key in ("fget", "func", "__func__")])
    if isinstance(value, re.Pattern):
        return inner([value.pattern, value.flags])
    if isinstance(value, type):
        bases = [base for base in value.__mro__[:-1] if not depth or base.__module__ == "__main__"]
        members = [{k: v for k, v in vars(base).items() if k in _METHODS or k[:2] != "__"} for base in bases]
        return [value.__qualname__, vars(value).get("_source") or source_digest(value), inner(members)]
    if is_dataclass(value) and is_ours(value):
        return inner(vars(value))
    with suppress(Exception):
        # What pickle would keep of it is its state.
        return inner([type(value), *value.__reduce_ex__(2)[1:3]])
    return type(value).__qualname__
