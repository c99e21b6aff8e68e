"""A language file as the arguments of `Language`. It is data, and never runs code."""

import os
from collections.abc import Mapping
from dataclasses import is_dataclass
from pathlib import Path
from types import GenericAlias, UnionType
from typing import Any, cast

from synthlang.errors import InputError, SettingError
from synthlang.files.bundled import LANGUAGES
from synthlang.files.fields import blaming, converted, key_for
from synthlang.files.reading import PathLike
from synthlang.files.toml import Table
from synthlang.language.rules import Relation, Rule, as_rule, scope_of, settings_of
from synthlang.language.shorthand import Settings

FORMAT_VERSION = 2
# Each key's type.
KEYS: dict[str, type | UnionType | GenericAlias] = {
    "order": str | dict[str, Any],
    "per_clause": bool,
    "lexicon": Path,
    **dict.fromkeys(("case", "verb_marking", "agreement", "casing", "spacing", "tokenizer"), str),
    **dict.fromkeys(("subjects", "objects"), tuple[Relation, ...]),
    "rules": list[Any],
    "controlled": bool,
    "control": str,
    "keep_together": tuple[str, ...],
}
_FILE_KEYS = KEYS | {"seed": int, "lang": str}


def open_language(name: PathLike) -> Table:
    table = Table.load(LANGUAGES.find(name), FORMAT_VERSION)
    if not table.values:
        raise InputError(str(table.file), 1, "it is empty", "For no change, use --language original.")
    return table.allow(("version", "description", "optional", *_FILE_KEYS))


def language_arguments(table: Table) -> Settings:
    """Only what the table gives, so that one set of arguments can be laid over another."""
    arguments = {key: table.get(key, kind) for key, kind in _FILE_KEYS.items() if key in table.values}
    # A folder beside the file comes before a name on the Hub.
    if "tokenizer" in arguments and (table.base / arguments["tokenizer"]).is_dir():
        arguments["tokenizer"] = table.base / arguments["tokenizer"]
    is_optional = "optional" in table.values and table.get("optional", bool)
    for at, given in enumerate(arguments.get("rules", ())):
        if is_optional and isinstance(given, dict):
            given = {"optional": True, **given}
        with table.placing_errors(), blaming("rules", at):
            arguments["rules"][at] = as_rule(
                given if callable(given) else converted(given, str | dict), table.base
            )
    return cast(Settings, arguments)


def language_text(arguments: Settings, folder: Path) -> str:
    """The file that gives these arguments, for saving in `folder`."""
    import tomli_w

    def plain(value: Any) -> Any:
        if isinstance(value, Path):
            return Path(os.path.relpath(value.resolve(), folder.resolve())).as_posix()
        if isinstance(value, Rule):
            if value.rule_name:
                own = plain({key_for(name): each for name, each in settings_of(value.declared).items()})
                return {"rule": value.rule_name, **own, **scope_of(value).settings(folder)}
            value = value.declared
        if callable(value):
            raise SettingError(f"A file can only name a rule, and {value!r} has none. Use @synthlang.rule.")
        if isinstance(value, Mapping) or is_dataclass(value):
            items = (value if isinstance(value, Mapping) else vars(value)).items()
            return {key: plain(item) for key, item in items if item is not None}
        if isinstance(value, set | frozenset):
            value = sorted(value)
        return list(map(plain, value)) if isinstance(value, list | tuple) else value

    return tomli_w.dumps({"version": FORMAT_VERSION, **plain(arguments)})


def language_file(table: Table, name: str) -> str | Path:
    """Give a bundled name as it is, and a path from the folder of the file that gives it."""
    is_bundled = name in LANGUAGES.names() or not Path(name).suffix
    return name if is_bundled else table.base / os.path.expanduser(name)
