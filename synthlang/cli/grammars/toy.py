import click

from synthlang.cli import options


@click.command("toy", epilog="Example: synthlang toy --variant vso -o toy-vso")
@click.option(
    "--variant",
    type=options.choice("vso", "vos", "mixed", "mixed-unmarked"),
    required=True,
    help="The order of the English side. The variant mixed is half VSO and half VOS, with the suffixes "
    "#S and #O, and mixed-unmarked is the same without them.",
)
@click.option("--seed", default=0, show_default=True, help="The seed of the split, and of the mixed orders.")
@options.directory
@options.quiet
def command(variant: str, seed: int, output: str, quiet: bool) -> None:
    """Write a toy English-to-Dutch corpus.

    These are the toy corpora of Bisazza et al. (2021). All variants share one split, line for line.
    """
    from synthlang.grammar.sets.toy_corpora import toy

    sizes = toy(variant, output, seed=seed)
    if not quiet:
        options.report_sizes(sizes)
