from typing import Unpack

import click

from synthlang.cli import options
from synthlang.cli.given import Given, language_from


@click.command("challenge", epilog="Example: synthlang challenge --order SOV --case overt -o challenge")
@options.directory
@options.language
@options.lang
@click.option("--vocabulary", metavar="FILE", help="A table of nouns and verbs, or a bundled one.")
@click.option(
    "--grammar",
    default="challenge",
    metavar="FILE",
    help="A grammar file of your own, or a bundled grammar: challenge or constructions.  [default: "
    "challenge]",
)
@click.option(
    "--coverage",
    "corpora",
    multiple=True,
    metavar="CORPUS",
    help="Print how often each source word occurs in this corpus. Give it again for the target side.",
)
@options.quiet
def command(
    output: str, grammar: str, vocabulary: str | None, corpora: list[str], quiet: bool, **given: Unpack[Given]
) -> None:
    """Write a challenge set of reversible sentences.

    In its sentences, only the grammar tells subject from object. With no language option, the source side
    is plain English.
    """
    from synthlang.files.reading import count_lines
    from synthlang.grammar.sets.challenge_sets import challenge, coverage

    chosen = any(value is not None for key, value in given.items() if key not in ("seed", "lang"))
    language = language_from(given) if chosen else None
    *texts, _, _ = challenge(output, language, grammar=grammar, vocabulary=vocabulary)
    if len(corpora) > len(texts):
        raise click.UsageError(f"--coverage was given {len(corpora)} times, for {len(texts)} sides.")
    for text, corpus in zip(texts, corpora):
        for word, count in coverage(text, corpus).items():
            click.echo(f"{text.suffix[1:]}\t{word}\t{count}")
    if not quiet:
        options.report_sizes({"challenge": count_lines(texts[0])})
        if language:
            click.echo(f"Signature: {language.signature}", err=True)
