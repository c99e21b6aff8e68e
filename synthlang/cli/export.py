import click

from synthlang import registry
from synthlang.cli import options

_FOR_PAIRS = "lm-eval"


class _Toolkits(options.Registered):
    """Those for corpora, and the one for pairs."""

    @property
    def choices(self) -> list[str]:  # type: ignore[override]
        return [*super().choices, _FOR_PAIRS]


@click.command("export")
@click.argument("path", metavar="DIR|PAIRS.jsonl")
@click.option("--to", type=_Toolkits(registry.exporters), required=True)
@click.option("-o", "--output", metavar="DIR", help="Where to write.  [default: DIR/export/TOOLKIT]")
@options.plugin
def command(path: str, to: str, output: str | None) -> None:
    """Write corpora or pairs for another toolkit, with a ready config.

    DIR is a built family, or one folder of {train,valid,test}.{src,tgt}. The fairseq layout is untested.
    For lm-eval, name a file of minimal pairs, and a folder with -o.
    """
    if to != _FOR_PAIRS:
        from synthlang.corpus.exporters import export

        click.echo(export(path, to, output))
    elif output is None:
        raise click.UsageError("Name a folder for the task with -o.")
    else:
        from synthlang.corpus.exporters.lm_eval import export_pairs

        click.echo(export_pairs(path, output))
