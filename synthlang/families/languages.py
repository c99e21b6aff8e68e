"""The languages that a family names."""

import os
from pathlib import Path

from synthlang.files.bundled import bundled_names
from synthlang.files.settings import Table
from synthlang.language import Language
from synthlang.language_file import KEYS, language_arguments


def languages_in(table: Table, lang: str) -> dict[str, Language]:
    """`languages` lists names and files, or is a table of them and of languages written in place."""
    if isinstance(table.values.get("languages"), list):
        listed = table.list_of("languages", str)
        table.values["languages"] = {Path(name).name.removesuffix(".toml"): name for name in listed}
        if len(table.values["languages"]) < len(listed):
            raise table.error("languages", "has two files of one name")
    entries = table.table("languages")
    return {name: _language(entries, name, lang) for name in entries.names()}


def _language(entries: Table, name: str, lang: str) -> Language:
    if isinstance(entries.values[name], str):
        entries.values[name] = {"language": entries.values[name]}
    entry = entries.table(name).allow(("language", *KEYS))
    arguments = language_arguments(entry)
    with entry.placing_errors():
        if (base := entry.get("language", str)) is None:
            return Language(**arguments, lang=lang)
        return Language.load(language_file(entry, base), **arguments, lang=lang)


def language_file(table: Table, name: str) -> str | Path:
    """A bundled name as it is, and a path from the folder of the file that gives it."""
    is_bundled = name in bundled_names(".toml", "languages") or not Path(name).suffix
    return name if is_bundled else table.base / os.path.expanduser(name)
