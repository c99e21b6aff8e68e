"""Languages as they are written in TOML files."""

from typing import Any

from synthlang.files.settings import Table
from synthlang.language import Language

_TEXT_OPTIONS = ("case", "verb_marking", "agreement", "casing")
_OPTIONS = ("order", "per_clause", "lexicon", *_TEXT_OPTIONS)


def languages_in(table: Table, lang: str) -> dict[str, Language]:
    """The `languages` table of a family."""
    languages = table.table("languages")
    if not languages.values:
        raise table.error("languages", "is missing or empty", 'Add, say: [languages] sov = { order = "SOV" }')
    return {name: _language(languages.table(name).allow(_OPTIONS), lang) for name in languages.names()}


def _language(table: Table, lang: str) -> Language:
    options: dict[str, Any] = {key: table.require(key, str) for key in _TEXT_OPTIONS if key in table.values}
    if "lexicon" in table.values:
        options["lexicon"] = table.path("lexicon")
    order = table.values.get("order")
    options["order"] = order if isinstance(order, dict) else table.get("order", str, "original")
    with table.placing_errors():
        return Language(**options, per_clause=table.get("per_clause", bool, False), lang=lang)
