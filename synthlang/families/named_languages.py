"""The languages that a family names.

`languages` may be a list of bundled names and files. A file's language is named after it, without `.toml`,
and `build --language` adds more. As a table, `languages` has names that you choose. A name becomes a folder,
so it must start with a letter or digit, and may have up to 100 letters, digits, spaces and the characters `+
. - _ ( )`.

Keys:
    languages.NAME: A bundled name, the path of a language file, or a table with the keys of such a file.
    languages.NAME.language: In such a table, a language to start from. The other keys change it.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from synthlang.errors import InputError
from synthlang.families.controls import find_control
from synthlang.families.crossing import crossed, design_in, sets_key
from synthlang.files.bundled import LANGUAGES
from synthlang.files.names import NAME_ADVICE, unsafe_name
from synthlang.files.reading import PathLike
from synthlang.files.toml import Table
from synthlang.language.definition import Language
from synthlang.language.file_format import KEYS, language_arguments, language_file


def languages_in(table: Table, more: Iterable[PathLike] = (), **overrides: Any) -> dict[str, Language]:
    """Read `languages`, which lists names and files, or is a table of those and of languages in place.

    A file may have `language` and `factors` instead.
    """
    has_factors = bool(design_in(table).factors)
    if isinstance(table.values.get("languages"), list | tuple):
        listed = table.get("languages", list[str | Path])
        table.values["languages"] = {Path(name).name.removesuffix(".toml"): name for name in listed}
        if len(table.values["languages"]) < len(listed):
            raise table.error("languages", "has two files of one name")
    entries = table.table("languages")
    shared = {"controlled": table.get("controlled", bool)} if "controlled" in table.values else {}
    languages = {name: _language(entries, name, shared, **overrides) for name in entries.names()}
    stated = {name for name, own in entries.values.items() if isinstance(own, dict) and "controlled" in own}
    if has_factors:
        languages = crossed(table, dict(shared), overrides)
        stated = set(languages) if sets_key(table, "controlled") else set()
    key = "factors" if has_factors else "languages"
    for file in more:
        name = Path(file).name.removesuffix(".toml")
        if name in languages:
            raise table.error(key, f"already has one called {name!r}")
        if unsafe_name([*languages, name]) is not None:
            raise InputError(str(file), None, f"its name, {name!r}, cannot name a folder", NAME_ADVICE)
        languages[name] = Language.load(file, **shared | overrides)
    _require_natural_controls(table, languages)
    examples = {language.is_controlled: name for name, language in languages.items()}
    # Without tags nothing can be controlled, so there the languages do not differ.
    has_tags = table.table("parser").values.get("name") != "none"
    if len(examples) > 1 and has_tags and not shared and stated != languages.keys():
        raise table.error(
            key,
            f"differ in more than they say: {examples[True]} is controlled, and {examples[False]} is not",
            "Say controlled = true or false at the top of the file, or else in the table of every language.",
        )
    return languages


def _require_natural_controls(table: Table, languages: dict[str, Language]) -> None:
    """A language that leaves the text as written has no stand-in for its control among those that do not."""
    other = next((name for name, language in languages.items() if language.spacing != "natural"), None)
    for name, language in languages.items():
        control = language.control or ""
        lacks_control = control in LANGUAGES.names() and not find_control(control, languages)
        # One over subwords has other files too, and an experiment never sets it against one over words.
        if (
            other
            and not language.subwords
            and language.spacing == "natural"
            and lacks_control
            and Language.load(control).spacing == "natural"
        ):
            raise table.error(
                "languages",
                f"differ in more than they say: {name} keeps the source's spacing, capitals and agreement, "
                f"and {other} does not",
                f"List {control}, which is the control of {name}, in the place of {other}.",
            )


def _language(entries: Table, name: str, shared: dict[str, bool], /, **overrides: Any) -> Language:
    if isinstance(given := entries.values[name], Language):
        if shared.get("controlled", given.is_controlled) != given.is_controlled:
            raise entries.error(name, "is a Language that 'controlled' cannot change", "Give it as a table.")
        return given
    if isinstance(given, str | Path):
        entries.values[name] = {"language": str(given)}
    entry = entries.table(name).allow(("language", *KEYS))
    arguments = {**shared, **language_arguments(entry), **overrides}
    with entry.placing_errors():
        base = entry.get("language", str, None)
        if base is None:
            return Language(**arguments)
        return Language.load(language_file(entry, base), **arguments)
