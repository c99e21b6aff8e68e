from itertools import islice
from shutil import get_terminal_size
from typing import Unpack

import click

from synthlang.cli import options
from synthlang.cli.given import Given, inputs_from, language_from
from synthlang.cli.help_pages import argument

_EXAMPLE = "synthlang show corpus.conllu --language head-final --html page.html"


@click.command("show", epilog=f"Example: {_EXAMPLE}")
@argument("path", "[INPUT]", "The corpus. Without it, standard input is read.", required=False)
@options.language
@click.option(
    "-n", type=click.IntRange(min=1), default=5, show_default=True, help="How many sentences to show."
)
@click.option("--skip", type=click.IntRange(min=0), default=0, help="How many sentences to pass over first.")
@click.option("--html", metavar="FILE", help="Write a page with arcs and alignments instead.")
@click.option("--latex", is_flag=True, help="Print glossed examples for LaTeX's gb4e instead.")
@options.input_kind
@options.on_error
@options.parser
def command(
    path: str | None, n: int, skip: int, html: str | None, latex: bool, **given: Unpack[Given]
) -> None:
    """Show a few sentences before and after rewriting, with glosses.

    In a gloss, a stem has its source lemma and an affix its label. `<um>` is an infix, `~` follows a copy, a
    zero morph is the sign of the empty set, and both halves of a circumfix have its label.

    The HTML page loads nothing and runs no scripts, and a notebook shows it with `IPython.display.HTML`. In
    LaTeX the source sentence serves as the translation. For other scripts than Latin, use xelatex and a font
    that has them and small capitals.
    """
    from synthlang.display.interlinear import gb4e
    from synthlang.display.terminal import coloured, gloss_lines, legend
    from synthlang.files.writing import Outputs
    from synthlang.realization.arcs import html_page
    from synthlang.realization.colouring import needs_glosses
    from synthlang.realization.tree import Realization
    from synthlang.trees.context import placed

    if html and latex:
        raise click.UsageError("Choose one of --html and --latex.")
    language = language_from(given)
    inputs = inputs_from([path] if path else [], given, _EXAMPLE)
    source = inputs.source(inputs.paths[0])
    outs = [
        language.apply(sentence, index)
        for index, sentence in islice(placed(source.sentences()), skip, skip + n)
    ]
    if html:
        with Outputs([source.file.path, *language.files]) as outputs:
            outputs.open(html).write(html_page(outs, language.signature).encode())
        return
    if latex:
        # As bytes, since LaTeX would take a terminal's escape for a command.
        click.echo(gb4e(outs, language.signature).encode(), nl=False)
        return
    click.echo(legend())
    for out in outs:
        before = Realization(out.source, out.index, out.core)
        click.echo(f"\n{out.index + 1:>4}  {coloured(before)}\n      {coloured(out)}")
        if needs_glosses(out.tree):
            for at, line in enumerate(gloss_lines(out, get_terminal_size().columns - 6)):
                click.echo(f"      {line}" if at % 2 else f"\n      {line}")
