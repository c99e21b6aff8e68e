"""The page of built-in rules, from their classes."""

import inspect
import json
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from msgspec import Meta

from synthlang import registry
from synthlang.files.fields import key_for
from synthlang.language.rules import Marker, Relation, Tag
from synthlang.plugins import is_ours

from . import rule_examples
from .docstrings import parsed
from .markdown import code, either, fenced, link, prose, table

INTRODUCTION = """# Rules

A [language file](../languages.md#language-files) lists its rules in the order in which they run. Each has
the key `rule`, which is one of the names below, and then its own keys:"""
EXAMPLE = """[[rules]]
rule = "head-direction"
relations = ["amod", "det"]
side = "after\""""
CONVENTIONS = """Every rule also takes
[`where` and `rate`](../patterns.md#where-and-how-often).
Where a key takes a list, one value may stand for a list of one. A path starts at the
language file's folder. The [glossary](../glossary.md) explains the terms, and you can also
[write a rule of your own](../python.md#rules-of-your-own).

Each example is a whole language file, with a sentence as that language has it without the rule and with it.
Where the words stay the same, brackets show the features that differ. [Features of WALS](#features-of-wals)
has longer examples."""
TYPOLOGY = """## Features of WALS

These language files are in `examples/typology/`. The numbers in their comments are features of
[WALS](https://wals.info), and the hyphens in their forms are only there to help you read them."""
_NAMED: dict[Any, str] = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "`true` or `false`",
    Path: "a path",
    Marker: "one word",
    Relation: "a UD relation",
    Tag: "a UPOS tag",
}
_BOUNDS = {"ge": "from", "gt": "above", "le": "to", "lt": "to below"}


def built_in() -> dict[str, type]:
    return {name: registry.rules[name] for name in registry.rules.names() if is_ours(registry.rules[name])}


def page() -> Iterator[str]:
    rules = built_in()
    yield from (INTRODUCTION, fenced(EXAMPLE), CONVENTIONS)
    rows = (
        [link(name), getattr(rule, "rule_stage", None) or "any", prose(parsed(rule.__doc__).paragraphs[0])]
        for name, rule in rules.items()
    )
    yield table(["Rule", "[Stage](../languages.md#the-order-of-rules)", "What it does"], rows)
    for name, rule in rules.items():
        yield from _entry(name, rule)
    yield TYPOLOGY
    for name in rule_examples.TYPOLOGY:
        yield from _typology(name)


def _typology(name: str) -> Iterator[str]:
    text = (rule_examples.FOLDER / "typology" / f"{name}.toml").read_text(encoding="utf-8")
    yield f"### `{name}.toml`"
    yield prose(tomllib.loads(text)["description"])
    yield fenced(text[text.index("rules = ") :].strip())
    yield fenced("\n\n".join(map("\n".join, rule_examples.of_typology(name))))


def _entry(name: str, rule: type) -> Iterator[str]:
    doc, hints = parsed(rule.__doc__), get_type_hints(rule, include_extras=True)
    keys = inspect.signature(rule).parameters
    yield f"## `{name}`"
    summary, *details = map(prose, doc.paragraphs)
    yield summary
    for example in rule_examples.of_rule(name):
        yield fenced(f"{example.language}\n\n# without: {example.before}\n# with:    {example.after}")
    yield from details
    notes = []
    if langs := getattr(rule, "langs", None):
        notes.append(f"It is only for the source language {either(map(code, sorted(langs)))}.")
    if not getattr(rule, "needs_tree", True):
        notes.append("It needs no tree, so it works with `--parser none`.")
    yield " ".join([*notes, *["It has no keys of its own."] * (not keys)])
    rows = (
        [code(key_for(key)), _takes(hints[key]), _default(parameter.default), prose(doc.attributes[key])]
        for key, parameter in keys.items()
    )
    yield table(["Key", "Takes", "Default", "Meaning"], rows)


def _takes(hint: Any) -> str:
    """A field's annotation, in the terms of a TOML file."""
    origin, inner = get_origin(hint), get_args(hint)
    if hint in _NAMED:
        return _NAMED[hint]
    if origin is Annotated:
        limits = [extra for extra in inner[1:] if isinstance(extra, Meta)]
        bounds = [
            f"{word} {bound}"
            for limit in limits
            for key, word in _BOUNDS.items()
            if (bound := getattr(limit, key)) is not None
        ]
        return " ".join([_takes(inner[0]), *bounds, *["up"] * (len(bounds) == 1 and "from" in bounds[0])])
    if origin in (Union, UnionType):
        return ", or ".join(_takes(each) for each in inner if each is not NoneType)
    if origin is Literal:
        return either(map(code, inner))
    if origin in (list, tuple):
        return f"a list, each item {_takes(inner[0])}"
    if origin in (dict, Mapping) or is_dataclass(hint):
        return "a table"
    raise TypeError(f"The reference has no words for the annotation {hint!r}")


def _default(value: object) -> str:
    if value is inspect.Parameter.empty:
        return "required"
    return "not set" if value is None else code(json.dumps(value))
