from typing import Any

import click

from synthlang.cli import options
from synthlang.cli.progress import progress_bar

_EXAMPLE = "synthlang transform corpus.conllu --order SOV --case overt -o sov.txt"


@click.command("transform", epilog=f"Example: {_EXAMPLE}")
@click.argument("path", metavar="[INPUT]", required=False)
@click.option(
    "-o", "--output", default="-", metavar="FILE", help="Where to write.  [default: standard output]"
)
@options.language
@click.option(
    "--to",
    type=options.choice("text", "conllu", "jsonl"),
    help="The output format.  [default: by the output's extension, else text]",
)
@click.option("--alignments", metavar="FILE", help="Also write Pharaoh i-j word alignments.")
@click.option(
    "--from", "kind", type=options.choice("conllu", "text"), help="The input format.  [default: by content]"
)
@options.on_error
@options.parser
@options.quiet
def command(path: str | None, output: str, quiet: bool, **given: Any) -> None:
    """Rewrite a corpus in another word order or case system.

    INPUT is CoNLL-U, or raw text with one sentence a line, and may be compressed. Line N of the
    output always belongs to sentence N of the input.
    """
    from synthlang.corpus.source import Source
    from synthlang.corpus.transforming import transform_file, view_for

    language = options.language_from(given)
    path = options.input_or_stdin(path, "a CoNLL-U file or raw text with one sentence a line", _EXAMPLE)
    source = Source(path, given["kind"], given["on_error"], options.parser_from(given))
    targets = [(output, given["to"] or view_for(output))]
    if given["alignments"]:
        targets.append((given["alignments"], "alignments"))
    with progress_bar(quiet) as progress:
        tally = transform_file(source, targets, language, [given["lexicon"]], progress)
    for warning in tally.warnings(language):
        click.echo(f"Warning: {warning}", err=True)
    if not quiet:
        click.echo(f"{tally.summary()}\nSignature: {language.signature}", err=True)
