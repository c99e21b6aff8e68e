from typing import Unpack

import click

from synthlang import registry
from synthlang.cli import options
from synthlang.cli.given import Given, inputs_from, language_from, workers_from
from synthlang.cli.progress import progress_bar

_EXAMPLE = "synthlang transform corpus.conllu --order SOV --case overt -o sov.txt"


@click.command("transform", epilog=f"Example: {_EXAMPLE}")
@options.inputs
@options.output
@options.language
@click.option(
    "--to",
    type=options.Registered(registry.formats),
    help="The output format.  [default: the input's records, else by the extension, else text; "
    "ids with a tokenizer]",
)
@click.option(
    "--alignments", metavar="FILE", help="Also write word alignments, as i-j pairs in the Pharaoh format."
)
@click.option("--arguments", is_flag=True, help="In JSON Lines, list each verb's arguments and attractors.")
@click.option(
    "--records",
    metavar="FILE",
    help="The Parquet file that a saved parse came from, so that its records can be written again.",
)
@click.option("--save-tokenizer", metavar="DIR", help="Also write the tokenizer, with the added markers.")
@options.input_kind
@options.on_error
@options.parser
@options.workers
@options.shard
@options.quiet
def command(
    paths: list[str],
    output: str,
    to: str | None,
    alignments: str | None,
    arguments: bool,
    records: str | None,
    save_tokenizer: str | None,
    shard: str | None,
    quiet: bool,
    **given: Unpack[Given],
) -> None:
    """Rewrite a corpus in another word order or case system.

    The input is CoNLL-U, raw text, or records in JSON Lines, CSV, TSV or Parquet. Line N of the output
    always belongs to line N of the input. For several files, or a folder, give a folder to -o.
    """
    from synthlang.corpus.shards import Shard
    from synthlang.corpus.transformed_files import Transform
    from synthlang.files.folders import OutputFolder
    from synthlang.reads import files_read

    language, inputs = language_from(given), inputs_from(paths, given, _EXAMPLE)
    sharing = workers_from(given), Shard.parse(shard)
    if save_tokenizer and not language.subwords:
        raise click.UsageError("--save-tokenizer needs --tokenizer, or a language that has one.")
    with progress_bar(quiet, "lines") as progress:
        job = Transform(inputs, language, to, arguments, records, *sharing, progress)
        job.warn = lambda message: click.echo(f"Warning: {message}", err=True)
        tally = job.run(output, alignments)
    if save_tokenizer and language.subwords:
        with OutputFolder(save_tokenizer, "tokenizer", inputs=files_read().values()) as folder:
            folder.write(language.subwords.files())
    if not quiet:
        click.echo(f"{tally.summary()}\nSignature: {job.signature}", err=True)
