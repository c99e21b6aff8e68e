"""From the values of the shared options to the library's objects."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from synthlang.cli.options import input_or_stdin

if TYPE_CHECKING:
    from synthlang.corpus.inputs import Inputs
    from synthlang.corpus.workers import Workers
    from synthlang.language.definition import Language
    from synthlang.parsers import ParserSettings

PARSER_KEYS = "device pretokenized max_words model split_sentences markup protect unwrap".split()
_LANGUAGE_KEYS = """order per_clause case lexicon verb_marking agreement casing spacing seed lang controlled
    keep_together tokenizer""".split()


class Given(TypedDict, total=False):
    """The options that are read by name. Those of a language and a parser are only passed on."""

    language: str | None
    lang: str | None
    kind: str | None
    field: tuple[str, ...]
    header: bool
    delimiter: str | None
    on_error: str
    parser: str
    model_dir: str | None
    workers: int | None
    scheduler: str | None
    chunk_size: int | None


def chosen(given: Given, keys: Sequence[str]) -> dict[str, Any]:
    return {key: value for key, value in given.items() if key in keys and value is not None}


def language_from(given: Given) -> "Language":
    from synthlang.language.definition import Language

    settings = chosen(given, _LANGUAGE_KEYS)
    language = Language.load(name, **settings) if (name := given["language"]) else Language(**settings)
    # A file may name the input's language, which the parser then needs too.
    given["lang"] = language.lang
    return language.without_trees() if given.get("parser") == "none" else language


def inputs_from(paths: Sequence[str], given: Given, example: str) -> "Inputs":
    from synthlang.corpus.inputs import Inputs

    paths = paths or [input_or_stdin(None, "a CoNLL-U file, raw text or a file of records", example)]
    table = given["field"], given["header"], given["delimiter"]
    return Inputs(paths, given["kind"], given["on_error"], parser_from(given), *table)


def parser_from(given: Given) -> "ParserSettings":
    from synthlang.parsers import AssumingEnglish, ParserSettings

    folder = Path(given["model_dir"]) if given["model_dir"] else None
    if folder and given.get("scheduler"):
        # A cluster's workers have other working directories.
        folder = folder.absolute()
    kind = ParserSettings if given["lang"] else AssumingEnglish
    return kind(given["parser"], given["lang"] or "en", folder, **chosen(given, PARSER_KEYS))


def workers_from(given: Given) -> "Workers":
    from synthlang.corpus.workers import Workers

    return Workers(given["workers"], given["scheduler"], given["chunk_size"])
