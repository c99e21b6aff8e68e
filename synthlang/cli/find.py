import sys
from typing import Unpack

import click
from click.core import ParameterSource

from synthlang.cli import options
from synthlang.cli.given import Given, inputs_from, workers_from
from synthlang.cli.help_pages import argument
from synthlang.cli.progress import progress_bar

_EXAMPLE = "synthlang find passive corpus.conllu"
_FORMATS = ("text", "conllu")


def _list_names(context: click.Context, option: click.Parameter, is_wanted: bool) -> None:
    if is_wanted:
        from synthlang.files.bundled import CONSTRUCTIONS
        from synthlang.files.reading import read_text

        width = max(map(len, CONSTRUCTIONS.names()))
        for name in CONSTRUCTIONS.names():
            comment = read_text(CONSTRUCTIONS.find(name)).partition("\n")[0].removeprefix("% ")
            click.echo(f"{name:{width}}  {comment}")
        context.exit()


@click.command("find", epilog=f"Example: {_EXAMPLE}")
@argument("request", "PATTERN", "A request in Grew's syntax, the name of a construction, or a .grew file.")
@options.inputs
@options.output
@click.option("--count", is_flag=True, help="Print only the number of sentences.")
@click.option("--invert", is_flag=True, help="Select the sentences that do not match.")
@click.option(
    "--to", type=options.choice(*_FORMATS), help="The output format.  [default: by the extension, else text]"
)
@click.option(
    "--list",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_names,
    help="List the named constructions, and exit.",
)
@options.input_kind
@options.on_error
@options.parser
@options.workers
@options.plugin
@options.quiet
def command(
    request: str,
    paths: list[str],
    output: str,
    count: bool,
    invert: bool,
    to: str | None,
    quiet: bool,
    **given: Unpack[Given],
) -> None:
    """Print the sentences that match a tree pattern.

    Each sentence gets a line of its own. A pattern that tests only `text` runs no parser, unless you name one
    or ask for CoNLL-U. In CoNLL-U output a sentence leaves its line or record behind, and stays under its
    `# newdoc`. On a terminal, the word X is red and the other named words are blue.
    """
    from synthlang.corpus.finding import find_in_files
    from synthlang.corpus.formats import format_for
    from synthlang.corpus.kinds import kind_of_name
    from synthlang.syntax.patterns import Pattern

    pattern = Pattern(request)
    if count and to:
        raise click.UsageError("--count prints a number, so --to has no effect. Leave one out.")
    if not count and not to:
        to = kind_of_name(output) or format_for(output)
        if to not in _FORMATS:
            raise click.UsageError(f"{output} is named as {to}, and find writes only text or conllu.")
    source_of = click.get_current_context().get_parameter_source
    is_parser_named = any(
        source_of(key) != ParameterSource.DEFAULT for key in ("parser", "model", "model_dir")
    )
    if not (pattern.needs_words or is_parser_named or to == "conllu"):
        given["parser"] = "none"
    inputs = inputs_from(paths, given, _EXAMPLE)
    # A bar would be drawn among the sentences.
    is_shared = not count and output == "-" and sys.stdout.isatty()
    with progress_bar(quiet or is_shared, "lines") as progress:
        findings = find_in_files(pattern, inputs, output, to, invert, workers_from(given), progress)
    if not quiet and not count:
        click.echo(findings.summary(), err=True)
