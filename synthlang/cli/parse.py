from typing import Any

import click

from synthlang.cli import options
from synthlang.cli.progress import progress_bar

_EXAMPLE = "synthlang parse corpus.en -o corpus.conllu.gz"


@click.command("parse", epilog=f"Example: {_EXAMPLE}")
@click.argument("path", metavar="[INPUT]", required=False)
@options.output
@options.parser
@options.input_kind
@options.on_error
@options.workers
@options.shard
@click.option("--restart", is_flag=True, help="Discard an unfinished parse instead of resuming it.")
@options.plugin
@options.quiet
def command(path: str | None, output: str, restart: bool, quiet: bool, **given: Any) -> None:
    """Parse raw text with Stanza, one sentence a line.

    Blank and over-long lines keep their place. If the run is interrupted, the same command resumes it.
    """
    from synthlang.corpus.parsing import parse_file
    from synthlang.corpus.shards import Shard, rereadable
    from synthlang.corpus.source import Source
    from synthlang.corpus.tally import reasons

    path = options.input_or_stdin(path, "a text file with one sentence a line", _EXAMPLE)
    workers, shard = options.workers_from(given), Shard.parse(given["shard"])
    with rereadable(path, output) as file, progress_bar(quiet, "lines") as progress:
        source = Source(file, given["kind"], given["on_error"], options.parser_from(given), shown_as=path)
        tally, resumed_at = parse_file(source, output, workers, shard, restart, progress)
    if not quiet:
        unparsed = tally.passed_through
        resumed = f", resumed after line {resumed_at:,}" if resumed_at else ""
        click.echo(
            f"{tally.sentences:,} lines, {unparsed.total():,} unparsed{reasons(unparsed)}{resumed}", err=True
        )
