import click

from synthlang.cli import options
from synthlang.cli.help_pages import argument


@click.command("fit", epilog="Example: synthlang fit ja_gsd-ud-train.conllu -o japanese.toml")
@argument("treebank", "TREEBANK", "The CoNLL-U file whose word order is learnt.")
@options.output
@options.on_error
def command(treebank: str, output: str, on_error: str) -> None:
    """Learn a treebank's word order as a language file."""
    from synthlang.audit.fitting import fit
    from synthlang.corpus.api import read
    from synthlang.files.writing import Outputs

    with Outputs([treebank]) as outputs:
        outputs.open(output).write(fit(read(treebank, on_error=on_error)).encode())
