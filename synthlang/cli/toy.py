import click

from synthlang.cli import options


@click.command("toy")
@click.option("--variant", type=options.choice("vso", "vos", "mixed", "mixed-unmarked"), required=True)
@click.option("--seed", default=0, show_default=True, help="Decides the split, and the orders of mixed.")
@options.directory
@options.quiet
def command(variant: str, seed: int, output: str, quiet: bool) -> None:
    """Write a toy English-to-Dutch corpus.

    mixed is half VSO and half VOS, with #S and #O suffixes; mixed-unmarked is the same without
    them. All variants share one split, line for line.
    """
    from synthlang.grammar.toy_corpora import toy

    sizes = toy(variant, output, seed=seed)
    if not quiet:
        options.report_sizes(sizes)
