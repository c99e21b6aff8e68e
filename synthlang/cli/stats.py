import json
from pathlib import Path

import click

from synthlang.cli import options
from synthlang.cli.help_pages import argument
from synthlang.errors import InputError, require_extra


@click.command("stats", epilog="Example: synthlang stats english.conllu sov.conllu --plot stats.png")
@argument("paths", "INPUT...", "The CoNLL-U files to measure.", nargs=-1, required=True)
@options.as_json
@click.option("--plot", metavar="FILE", help="Also draw the measures, as .png, .svg or .pdf.")
@options.on_error
@options.lang
def command(paths: list[str], as_json: bool, plot: str | None, on_error: str, lang: str | None) -> None:
    """Measure the word order of treebanks, side by side."""
    from synthlang.audit.measures import order_distance, statistics
    from synthlang.corpus.source import Source
    from synthlang.display.terminal import statistics_table
    from synthlang.files.writing import Outputs

    if plot:
        require_extra("plot", "matplotlib")
    corpora = {}
    for path in dict.fromkeys(paths):
        source = Source(path, on_error=on_error)
        if source.is_raw:
            advice = "Use synthlang parse, or synthlang transform --to conllu."
            raise InputError(source.file.name, None, "statistics need trees, and this is not CoNLL-U", advice)
        corpora[path] = statistics(source.sentences(), lang=lang or "en")
    if plot:
        from synthlang.display.plots import statistics_plot

        with Outputs(paths) as outputs:
            outputs.open(plot).write(statistics_plot(corpora, Path(plot)))
    if as_json:
        distances = {a: {b: order_distance(corpora[a], corpora[b]) for b in corpora} for a in corpora}
        click.echo(json.dumps({"corpora": corpora, "distances": distances}, indent=1))
    else:
        click.echo(statistics_table(corpora))
