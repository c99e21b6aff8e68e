from typing import Unpack

import click

from synthlang.cli import options
from synthlang.cli.given import Given, inputs_from, language_from
from synthlang.cli.progress import progress_bar

_EXAMPLE = "synthlang describe corpus.conllu --language my-language.toml -o exam"


@click.command("describe", epilog=f"Example: {_EXAMPLE}")
@options.inputs
@options.directory
@click.option(
    "--items", type=click.IntRange(min=1), default=100, show_default=True, help="How many sentences to set."
)
@click.option(
    "--words",
    type=click.IntRange(min=0),
    default=1000,
    show_default=True,
    help="The dictionary has every stem of the items and examples, and common others up to this many.",
)
@options.language
@options.input_kind
@options.on_error
@options.parser
@options.quiet
def command(
    paths: list[str], output: str, items: int, words: int, quiet: bool, **given: Unpack[Given]
) -> None:
    """Write a language's grammar, dictionary and exam.

    Give a reader grammar.md and dictionary.tsv. items.jsonl has sentences to translate either way, and
    items.conllu has their trees for `score --by-rule`.
    """
    from synthlang.exams.api import write_exam

    language = language_from(given)
    inputs = inputs_from(paths, given, _EXAMPLE)
    with progress_bar(quiet, "lines") as progress:
        sizes = write_exam(
            inputs.sentences(), language, output, items, words, inputs.on_error, inputs.files(), progress
        )
    if not quiet:
        click.echo(", ".join(f"{size:,} {name}" for name, size in sizes.items()), err=True)
        click.echo(f"Signature: {language.signature}", err=True)
