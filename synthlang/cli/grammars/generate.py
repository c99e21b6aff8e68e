from typing import Any

import click

from synthlang.cli import options
from synthlang.cli.help_pages import argument


@click.command("generate", epilog="Example: synthlang generate recursive -n 1000 --split 80/10/10 -o corpus")
@argument(
    "grammar", "GRAMMAR", "A grammar file, or a bundled grammar: challenge, constructions, recursive or toy."
)
@click.option(
    "-n", type=click.IntRange(min=0), help="Sample this many sentences, by the weights of the rules."
)
@click.option("--all", "everything", is_flag=True, help="List the whole language.")
@click.option("--count", is_flag=True, help="Only print the number of derivations.")
@click.option("--unique", is_flag=True, help="With -n, sample uniformly and without repeats.")
@click.option("--depth", type=int, help="Allow at most this many rules between the root and a word.")
@click.option("--seed", default=0, show_default=True, help="The seed of the sample and the split.")
@click.option(
    "--split", metavar="80/10/10", help="The shares of the training, validation and test sets. It needs -o."
)
@click.option(
    "--switch",
    "switches",
    multiple=True,
    metavar="NAME",
    help="Reverse the rules with this tag. Repeat it for several.",
)
@click.option("--switch-side", metavar="SIDE", help="The side that is switched.  [default: the first]")
@click.option("--vocabulary", metavar="FILE", help="A table of words to use in place of the grammar's own.")
@click.option("-o", "--output", metavar="DIR", help="Where to write.  [default: standard output]")
@options.quiet
def command(
    grammar: str, everything: bool, count: bool, output: str | None, quiet: bool, **given: Any
) -> None:
    """Write sentences from a synchronous grammar.

    With neither -n nor --all, ten sentences are sampled.
    """
    from synthlang.grammar.engine import Grammar
    from synthlang.grammar.sets.corpora import generate

    if everything + count + (given["n"] is not None) > 1:
        raise click.UsageError("Give only one of -n, --all and --count.")
    loaded = Grammar.load(grammar, vocabulary=given.pop("vocabulary"))
    if count:
        click.echo(str(loaded.count(given["depth"])).replace("inf", "infinite"))
        return
    if given["n"] is None and not everything:
        given["n"] = 10
    given["switch_side"] = given["switch_side"] or 0
    sizes = generate(loaded, output, **given)
    if output and not quiet:
        options.report_sizes(sizes)
