import click

from synthlang import registry
from synthlang.cli import options


@click.command("export")
@click.argument("directory", metavar="DIR")
@click.option("--to", type=options.Registered(registry.exporters), required=True)
@click.option("-o", "--output", metavar="DIR", help="Where to write.  [default: DIR/export/TOOLKIT]")
@options.plugin
def command(directory: str, to: str, output: str | None) -> None:
    """Write corpora for another toolkit, with a ready config.

    DIR is a built family, or one folder of {train,valid,test}.{src,tgt}. The fairseq layout is untested.
    """
    from synthlang.corpus.exporters import export

    click.echo(export(directory, to, output))
