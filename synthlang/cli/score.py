import json
from typing import Any, cast

import click

from synthlang.cli import options


@click.command("score")
@click.argument("hypotheses", metavar="HYP")
@click.argument("references", metavar="REF")
@click.option("--lowercase", is_flag=True, help="Ignore letter case.")
@click.option("--tokenize", is_flag=True, help="Split punctuation from words first.")
@click.option("--challenge", metavar="FILE.jsonl", help="Also report role accuracy on this challenge set.")
@click.option("--compare", metavar="HYP2", help="Test against a second system by paired bootstrap.")
@click.option(
    "--samples", type=click.IntRange(min=1), default=1000, show_default=True, help="Bootstrap samples."
)
@click.option("--seed", default=0, show_default=True, help="Decides the bootstrap samples.")
@options.as_json
def command(hypotheses: str, references: str, compare: str | None, as_json: bool, **given: Any) -> None:
    """Score translations: BLEU, chrF, RIBES and sentence accuracy, from 0 to 100."""
    from synthlang.analysis.scores import score
    from synthlang.errors import InputError
    from synthlang.files.reading import read_lines

    wanted = list(read_lines(references))

    def system(path: str) -> list[str]:
        lines = list(read_lines(path))
        if len(lines) != len(wanted):
            raise InputError(path, None, f"it has {len(lines):,} lines, but {references} has {len(wanted):,}")
        return lines

    result = score(system(hypotheses), wanted, compare=system(compare) if compare else None, **given)
    if as_json:
        click.echo(json.dumps(result, indent=1))
        return
    for name, signature in result["signatures"].items():
        click.echo(f"{name:6}{cast(Any, result)[name]:7.2f}  {signature}")
    if "roles" in result:
        click.echo(f"\n{'roles':12}  right  swapped  undecidable")
        for group, shares in result["roles"].items():
            click.echo(
                f"{group:12}{shares['right']:7.1f}{shares['swapped']:9.1f}{shares['undecidable']:13.1f}"
            )
    if "comparison" in result:
        click.echo("\n        other  difference  95% interval")
        for name, test in result["comparison"].items():
            interval = f"{test['low']:+.2f} to {test['high']:+.2f}"
            click.echo(
                f"{name:6}{test['other']:7.2f}{test['difference']:+12.2f}  {interval}  p = {test['p']:.3f}"
            )
