import click

from synthlang import registry
from synthlang.cli import options
from synthlang.cli.help_pages import argument


@click.command("export", epilog="Example: synthlang export family --to huggingface")
@argument(
    "path",
    "DIR|PAIRS.jsonl",
    "A built family, or one folder of {train,valid,test}.{src,tgt}. For lm-eval, it is a file of "
    "minimal pairs.",
)
@click.option(
    "--to", type=options.Registered(registry.exporters), required=True, help="The toolkit to write for."
)
@click.option("-o", "--output", metavar="DIR", help="Where to write.  [default: DIR/export/TOOLKIT]")
@options.plugin
def command(path: str, to: str, output: str | None) -> None:
    """Write corpora or pairs in the form that another toolkit expects.

    A ready config comes with them. The fairseq layout is untested. For lm-eval, name a folder with -o.
    """
    from synthlang.families.exporters import export

    click.echo(export(path, to, output))
