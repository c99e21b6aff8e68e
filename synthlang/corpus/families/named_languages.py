"""The languages that a family names."""

import os
from pathlib import Path
from typing import Any

from synthlang.files.bundled import LANGUAGES
from synthlang.files.toml import Table
from synthlang.language.definition import Language
from synthlang.language.file_format import KEYS, language_arguments


def languages_in(table: Table, **lang: str) -> dict[str, Language]:
    """`languages` lists names and files, or is a table of them and of languages written in place."""
    if isinstance(table.values.get("languages"), list | tuple):
        listed = table.get("languages", list[str | Path])
        table.values["languages"] = {Path(name).name.removesuffix(".toml"): name for name in listed}
        if len(table.values["languages"]) < len(listed):
            raise table.error("languages", "has two files of one name")
    entries = table.table("languages")
    return {name: _language(entries, name, lang) for name in entries.names()}


def _language(entries: Table, name: str, lang: dict[str, str]) -> Language:
    if isinstance(given := entries.values[name], Language):
        return given
    if isinstance(given, str | Path):
        entries.values[name] = {"language": str(given)}
    entry = entries.table(name).allow(("language", *KEYS))
    arguments: dict[str, Any] = language_arguments(entry) | lang
    with entry.placing_errors():
        base = entry.get("language", str, None)
        return (
            Language(**arguments) if base is None else Language.load(language_file(entry, base), **arguments)
        )


def language_file(table: Table, name: str) -> str | Path:
    """A bundled name as it is, and a path from the folder of the file that gives it."""
    is_bundled = name in LANGUAGES.names() or not Path(name).suffix
    return name if is_bundled else table.base / os.path.expanduser(name)
