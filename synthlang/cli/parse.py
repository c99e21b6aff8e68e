from typing import Unpack

import click

from synthlang.cli import options
from synthlang.cli.given import Given, inputs_from, workers_from
from synthlang.cli.progress import progress_bar

_EXAMPLE = "synthlang parse corpus.en -o corpus.conllu.gz"


@click.command("parse", epilog=f"Example: {_EXAMPLE}")
@options.inputs
@options.output
@options.parser
@options.input_kind
@options.on_error
@options.workers
@options.shard
@click.option("--restart", is_flag=True, help="Discard an unfinished parse instead of resuming it.")
@options.plugin
@options.quiet
def command(
    paths: list[str], output: str, shard: str | None, restart: bool, quiet: bool, **given: Unpack[Given]
) -> None:
    """Parse raw text, or a field of records, to CoNLL-U.

    Every line keeps its place, even one that is blank or gets no tree. If the run is interrupted, the same
    command resumes it.
    """
    from synthlang.corpus.saved_parses import parse_inputs
    from synthlang.corpus.shards import Shard
    from synthlang.corpus.tally import reasons

    inputs = inputs_from(paths, given, _EXAMPLE)
    workers, part = workers_from(given), Shard.parse(shard)
    with progress_bar(quiet, "lines") as progress:
        tally, resumed_at = parse_inputs(inputs, output, workers, part, restart, progress)
    if not quiet:
        unparsed = tally.passed_through
        resumed = f", resumed after line {resumed_at:,}" if resumed_at else ""
        click.echo(
            f"{tally.sentences:,} lines, {unparsed.total():,} unparsed{reasons(unparsed)}{resumed}", err=True
        )
