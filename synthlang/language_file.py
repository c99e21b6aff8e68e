"""A language file as the arguments of `Language`. It is data, and never runs code."""

from typing import Any

from synthlang.errors import InputError
from synthlang.files.bundled import file_or_bundled
from synthlang.files.reading import PathLike
from synthlang.files.settings import Table
from synthlang.rules.reading import labels, read_rule
from synthlang.trees.labels import RELATIONS

FORMAT_VERSION = 1
_TEXT_KEYS = ("case", "verb_marking", "agreement", "casing")
KEYS = ("order", "per_clause", "lexicon", *_TEXT_KEYS, "subjects", "objects", "rules")


def open_language(name: PathLike) -> Table:
    table = Table.load(file_or_bundled(name, ".toml", "languages"), FORMAT_VERSION)
    if not table.values:
        raise InputError(str(table.file), 1, "it is empty", "For no change, use --language original.")
    return table.allow(("version", "description", "seed", *KEYS))


def language_arguments(table: Table) -> dict[str, Any]:
    """Only what the table gives, so that one set of arguments can be laid over another."""
    arguments: dict[str, Any] = {key: table.require(key, str) for key in _TEXT_KEYS if key in table.values}
    for key, kind in (("per_clause", bool), ("seed", int)):
        if key in table.values:
            arguments[key] = table.require(key, kind)
    if "order" in table.values:
        arguments["order"] = table.require("order", dict if isinstance(table.values["order"], dict) else str)
    if "lexicon" in table.values:
        arguments["lexicon"] = table.path("lexicon")
    for key in ("subjects", "objects"):
        if key in table.values:
            arguments[key] = labels(table, key, RELATIONS)
    if "rules" in table.values:
        arguments["rules"] = [read_rule(rule) for rule in table.tables("rules")]
    return arguments
