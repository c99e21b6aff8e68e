"""The languages that a family names."""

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
        is_bundled = base in bundled_names(".toml", "languages") or not entry.path("language").suffix
        return Language.load(base if is_bundled else entry.path("language"), **arguments, lang=lang)
