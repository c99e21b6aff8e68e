"""The page of bundled languages, from their files."""

import re
from collections.abc import Iterator

import synthlang
from synthlang.cli.languages import EXAMPLE_SEED
from synthlang.files.bundled import LANGUAGES
from synthlang.language.file_format import open_language

from .markdown import code, fenced, link, prose, table

INTRODUCTION = f"""# Bundled languages

Give one of these names to `--language`, or to `Language.load` in Python. Each is a short
[language file](../languages.md#language-files) made of [rules](rules.md), which you can copy and change.
Unless its file says otherwise, a language removes agreement from English verbs and writes in lower case.

The examples show what each language makes of this sentence, with `--seed {EXAMPLE_SEED}`:"""
OVER_PIECES = """These languages act on the pieces of GPT-2's tokenizer, which is downloaded on first use, so
they have no example here. [Languages](../languages.md#over-subwords) says how to use them."""


def page() -> Iterator[str]:
    sentence = next(synthlang.read(LANGUAGES.path / "example.conllu"))
    files = {name: open_language(name).values for name in LANGUAGES.names()}
    over_pieces = [name for name in files if "tokenizer" in files[name]]
    examples = {
        name: synthlang.Language.load(name, seed=EXAMPLE_SEED).apply(sentence, 0).text
        for name in files
        if name not in over_pieces
    }
    yield from (INTRODUCTION, fenced(" ".join(sentence.forms)))
    yield table(["Language", "Example"], ([link(name), code(text)] for name, text in examples.items()))
    yield "## Languages over words"
    for name, text in examples.items():
        yield from _entry(name, files[name]["description"])
        yield f"The example becomes {code(text)}"
    yield from ("## Languages over subwords", OVER_PIECES)
    for name in over_pieces:
        yield from _entry(name, files[name]["description"])


def _entry(name: str, description: str) -> Iterator[str]:
    text = LANGUAGES.find(name).read_text(encoding="utf-8")
    # A rule's own description stays, since it may run over several lines.
    head, *rules = text.partition("[[rules]]")
    settings = "".join([re.sub(r"^(version|description) = .*\n", "", head, flags=re.M), *rules]).strip()
    yield f"### `{name}`"
    yield prose(description)
    yield fenced(settings) if settings else "Its file changes no setting."
