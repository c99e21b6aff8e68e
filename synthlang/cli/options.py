"""Options that several commands share."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import click

from synthlang import registry
from synthlang.cli.help_pages import argument
from synthlang.plugins import load_plugin

F = TypeVar("F", bound=Callable[..., Any])


def group(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def add_all(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return add_all


def choice(*values: str) -> "click.Choice[str]":
    return click.Choice(values, case_sensitive=False)


class Registered(click.Choice[str]):
    """Choices that plugins may add to, so they are looked up late."""

    def __init__(self, known: "registry.Registry[Any]") -> None:
        self._known, self.case_sensitive = known, False

    @property
    def choices(self) -> list[str]:  # type: ignore[override]
        return self._known.names()

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return str(value) if value in self._known else super().convert(value, param, ctx)


class InputKinds(click.Choice[str]):
    """These kinds and every record format, which is looked up late so that the command starts at once."""

    def __init__(self, *kinds: str) -> None:
        self._kinds, self.case_sensitive = kinds, False

    @property
    def choices(self) -> list[str]:  # type: ignore[override]
        from synthlang.corpus.kinds import RECORD_KINDS

        return [*self._kinds, *RECORD_KINDS]


data = click.option(
    "--data",
    metavar="DIR",
    help="The folder in which the file's data paths start.  [default: the file's folder, or the "
    "working directory for a bundled name]",
)
plugin = click.option(
    "--plugin",
    multiple=True,
    metavar="FILE.py|MODULE",
    is_eager=True,
    expose_value=False,
    callback=lambda context, option, names: list(map(load_plugin, names)),
    help="Load rules or back ends of your own. Repeat it for several.",
)
quiet = click.option("-q", "--quiet", is_flag=True, help="Show no progress bar and no summary.")
directory = click.option("-o", "--output", required=True, metavar="DIR", help="The folder to write to.")
output = click.option(
    "-o", "--output", default="-", metavar="FILE", help="Where to write.  [default: standard output]"
)
input_kind = group(
    click.option(
        "--from",
        "kind",
        type=InputKinds("conllu", "text"),
        help="The input format.  [default: by name and content]",
    ),
    click.option(
        "--field",
        multiple=True,
        metavar="NAME|N",
        help="In a file of records, the field that holds the text, or its column from 1. Dots nest, and * is "
        "every item of a list. Repeat it for several.  [default: text]",
    ),
    click.option("--header", is_flag=True, help="The table has a header, though --field gives only numbers."),
    click.option(
        "--delimiter", metavar="CHAR|tab", help="What parts the cells of a CSV file.  [default: by content]"
    ),
)
inputs = argument(
    "paths",
    "[INPUT]...",
    "The files, or a folder. They may be compressed. Without any, standard input is read.",
    nargs=-1,
)
shard = click.option("--shard", metavar="I/N", help="Do only part I of N, with I from 1.")
workers = group(
    click.option(
        "--workers",
        type=click.IntRange(min=1),
        help="The number of processes.  [default: all cores on large inputs]",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler."),
    click.option(
        "--chunk-size", type=click.IntRange(min=1), help="How many sentences go to a worker at a time."
    ),
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
device = click.option(
    "--device",
    default="auto",
    show_default=True,
    help="Where the model runs, such as cpu, cuda, cuda:1 or mps.",
)
training = group(
    click.option("--max-steps", type=click.IntRange(min=1), help="Stop after this many updates."),
    click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="KEY=VALUE",
        help="Replace a training setting. Repeat it for several.",
    ),
    device,
)
one_run = group(
    click.option("--seed", type=int, help="The seed of the weights, batches and dropout.  [default: 1]"),
    click.option("--restart", is_flag=True, help="Replace the run in the folder instead of resuming it."),
)
TRAINING_MODULES = ("torch", "accelerate", "safetensors", "sentencepiece")
REORDERING_MODULES = (*TRAINING_MODULES, "transformers", "scipy", "ufal")
on_error = click.option(
    "--on-error",
    type=choice("stop", "keep"),
    default="stop",
    help="Stop at a broken sentence or record, or keep it unchanged and go on.  [default: stop]",
)
language_settings = group(
    click.option(
        "--order",
        metavar="ORDER",
        help="The word order: original, SVO, SOV, VSO, VOS, OSV, OVS, random (one of those six for each "
        "sentence), shuffle (of all words), or weights such as VSO=0.6.  [default: original]",
    ),
    click.option(
        "--per-clause",
        is_flag=True,
        default=None,
        help="Draw an order for each clause, instead of one for the whole sentence.",
    ),
    click.option(
        "--case",
        type=choice("none", "overt", "implicit", "declension", "syncretic"),
        help="The suffixes that subjects and objects get: overt spells out role and number, implicit fuses "
        "them, declension has three classes of fused suffixes, and syncretic shows only number.  "
        "[default: none]",
    ),
    click.option(
        "--lexicon",
        metavar="FILE",
        help="A table of declension classes, with a lemma and its class on each row.",
    ),
    click.option(
        "--verb-marking",
        type=choice("all", "subject", "none"),
        help="Whose suffixes the verb repeats.  [default: all; subject under syncretic]",
    ),
    click.option(
        "--agreement",
        type=choice("remove", "keep", "lemma"),
        help="Remove person and number from verbs, keep them, or make each verb its lemma.  [default: "
        "remove for English, else keep]",
    ),
    click.option(
        "--casing",
        type=choice("lower", "keep", "true", "sentence"),
        help="Lower all capitals, keep them, lower only those that a word owes to its position (true), or "
        "move those to the word that now has that position (sentence).  [default: lower]",
    ),
    click.option(
        "--spacing",
        type=choice("words", "natural"),
        help="Put one space between all words, or space the text as people write it.  [default: words]",
    ),
    click.option(
        "--controlled/--no-controlled",
        default=None,
        help="Close the side channels that show the source's order or case, such as the forms of pronouns.  "
        "[default: controlled]",
    ),
    click.option(
        "--keep-together",
        multiple=True,
        metavar="KEY",
        callback=lambda context, option, keys: keys or None,
        help="Move the BIO spans under this MISC key, such as NER, as one word. Repeat it for several.",
    ),
    click.option(
        "--tokenizer",
        metavar="NAME|DIR",
        help="A Hugging Face tokenizer. Shuffles, reversals and hops then act on its pieces.",
    ),
    click.option("--seed", type=int, help="The seed of every random choice.  [default: 0]"),
)
language = group(
    plugin,
    click.option(
        "--language",
        metavar="NAME|FILE",
        help="A bundled language or a language file. The other options replace its settings.",
    ),
    language_settings,
)
lang = click.option("--lang", help="The code of the input's language.  [default: en]")
parser = group(
    lang,
    click.option(
        "--parser",
        type=Registered(registry.parsers),
        default="stanza",
        show_default=True,
        help="The parser for raw text. With none, the text is only split at white space and punctuation.",
    ),
    click.option(
        "--model", metavar="NAME", help="A spaCy pipeline, or a Stanza package such as default_fast."
    ),
    click.option(
        "--model-dir", metavar="DIR", help="A folder of Stanza models. With it, nothing is downloaded."
    ),
    click.option(
        "--device", default="auto", show_default=True, help="Where the parser runs, such as cpu, cuda or mps."
    ),
    click.option(
        "--split-sentences/--no-split-sentences",
        default=True,
        help="Split each line or field into sentences, or take it for one.  [default: split]",
    ),
    click.option(
        "--unwrap/--no-unwrap",
        default=None,
        help="Join the lines of prose that was wrapped at a fixed width. A plain file then gives a line for "
        "each paragraph.  [default: join them inside records, and refuse a wrapped file]",
    ),
    click.option(
        "--markup",
        multiple=True,
        metavar="NAME|FILE",
        help="Recognise more markup than the default, which is moses, wikitext, bpe and chat: europarl, "
        "childes or a markup file. With none, all text is prose. Repeat it for several.",
    ),
    click.option(
        "--protect",
        multiple=True,
        metavar="REGEX",
        help="Keep the text that matches whole and unchanged. Repeat it for several.",
    ),
    click.option("--pretokenized", is_flag=True, help="Take raw text as already split into words by spaces."),
    click.option(
        "--max-words",
        type=click.IntRange(min=1),
        default=300,
        show_default=True,
        help="A raw sentence with more words than this is cut at its strongest punctuation.",
    ),
)


def input_or_stdin(path: str | None, wanted: str, example: str) -> str:
    """Waiting on a terminal for input that was simply forgotten looks like a hang."""
    if path is None and sys.stdin.isatty():
        raise click.UsageError(f"No input. Name {wanted}, or pipe it in. For example:\n\n    {example}")
    return path or "-"


def report_sizes(sizes: dict[str, int], unit: str = "sentences") -> None:
    click.echo(", ".join(f"{name}: {size:,} {unit}" for name, size in sizes.items()), err=True)


def assignments(items: Iterable[str]) -> Iterator[tuple[str, str]]:
    for item in items:
        key, equals, value = item.partition("=")
        if not equals:
            raise click.UsageError(f"Cannot read {item!r}. Write KEY=VALUE.")
        yield key.strip(), value.strip()


def settings_from(given: Iterable[str], max_steps: int | None, seed: int | None) -> dict[str, object]:
    flags = {"max_steps": max_steps, "seed": seed}
    return {**dict(assignments(given)), **{key: value for key, value in flags.items() if value is not None}}
