from collections import Counter
from typing import Any

import click

from synthlang.cli import options

_EXAMPLE = "synthlang pairs corpus.conllu --order SOV --case overt -o pairs.jsonl"
_VIOLATIONS = ("case", "verb-marking", "order")


@click.command("pairs", epilog=f"Example: {_EXAMPLE}")
@click.argument("path", metavar="[INPUT]", required=False)
@options.output
@options.language
@click.option(
    "--violation", "violations", multiple=True, type=options.choice(*_VIOLATIONS), help="[default: all]"
)
@options.input_kind
@options.on_error
@options.parser
@options.quiet
def command(path: str | None, output: str, violations: list[str], quiet: bool, **given: Any) -> None:
    """Write minimal pairs in a language, as JSON Lines.

    A twin is never something that the language could say for that meaning, so a shuffled language
    gives no order pairs, and one without case no case pairs.
    """
    from synthlang.corpus.streams import pairs
    from synthlang.files.writing import Outputs
    from synthlang.trees.realization import json_line

    language, source = options.language_from(given), options.source_from(path, given, _EXAMPLE)
    counts = Counter(dict.fromkeys(violations or _VIOLATIONS, 0))
    with Outputs([source.file.path, *language.files]) as outputs:
        file = outputs.open(output)
        for pair in pairs(source.sentences(), language, violations=list(counts)):
            file.write_lines([json_line(pair)])
            counts[pair["UID"]] += 1
    if not quiet:
        summary = ", ".join(f"{name}: {count:,} pairs" for name, count in counts.items())
        click.echo(f"{summary}\nSignature: {language.signature}", err=True)
