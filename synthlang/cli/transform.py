from contextlib import nullcontext
from functools import partial
from typing import Any

import click

from synthlang import registry
from synthlang.cli import options
from synthlang.cli.progress import progress_bar

_EXAMPLE = "synthlang transform corpus.conllu --order SOV --case overt -o sov.txt"


@click.command("transform", epilog=f"Example: {_EXAMPLE}")
@click.argument("path", metavar="[INPUT]", required=False)
@options.output
@options.language
@click.option(
    "--to",
    type=options.Registered(registry.formats),
    help="The output format.  [default: by the output's extension, else text]",
)
@click.option("--alignments", metavar="FILE", help="Also write Pharaoh i-j word alignments.")
@click.option("--arguments", is_flag=True, help="In JSON Lines, list each verb's arguments and attractors.")
@options.input_kind
@options.on_error
@options.parser
@options.workers
@options.shard
@options.quiet
def command(path: str | None, output: str, quiet: bool, **given: Any) -> None:
    """Rewrite a corpus in another word order or case system.

    INPUT is CoNLL-U, or raw text with one sentence a line, and may be compressed. Line N of the
    output always belongs to sentence N of the input.
    """
    from synthlang.corpus.formats import Format, format_for
    from synthlang.corpus.shards import Shard, rereadable
    from synthlang.corpus.source import Source
    from synthlang.corpus.transforming import transform_file
    from synthlang.trees.realization import Realization

    language = options.language_from(given)
    path = options.input_or_stdin(path, "a CoNLL-U file or raw text with one sentence a line", _EXAMPLE)
    workers, shard = options.workers_from(given), Shard.parse(given["shard"])
    to = given["to"] or format_for(output)
    if given["arguments"] and to != "jsonl":
        raise click.UsageError("--arguments needs JSON Lines: add --to jsonl.")
    written = partial(Realization.to_json, arguments=True) if given["arguments"] else registry.formats[to]
    targets: list[tuple[str, Format]] = [(output, written)]
    if given["alignments"]:
        targets.append((given["alignments"], Realization.to_pharaoh))
    # A shard must count the input before it can find its part.
    opening = rereadable(path, *(target for target, _ in targets)) if shard.of > 1 else nullcontext(path)
    with opening as file, progress_bar(quiet) as progress:
        source = Source(file, given["kind"], given["on_error"], options.parser_from(given), shown_as=path)
        tally = transform_file(source, targets, language, workers, shard, progress)
    for warning in tally.warnings(language):
        click.echo(f"Warning: {warning}", err=True)
    if not quiet:
        click.echo(f"{tally.summary()}\nSignature: {language.signature}", err=True)
