import json
from typing import Any, cast

import click

from synthlang.cli import options
from synthlang.cli.help_pages import argument
from synthlang.realization.colouring import printable
from synthlang.scores.bootstrap import SAMPLES, shown_p
from synthlang.scores.tokenizers import DEFAULT, TOKENIZERS


@click.command("score", epilog="Example: synthlang score test.hyp test.tgt --lowercase")
@argument("hypotheses", "HYP", "The system's translations, one a line.")
@argument("references", "REF", "The right translations, line for line.")
@click.option("--lowercase", is_flag=True, help="Ignore letter case.")
@click.option("--tokenize", is_flag=True, help="Split punctuation from words first.")
@click.option(
    "--tokenizer",
    default=DEFAULT,
    show_default=True,
    metavar="NAME",
    help=f"sacreBLEU's tokenizer: {', '.join(TOKENIZERS[1:])}. auto chooses by the references' script.",
)
@click.option("--challenge", metavar="FILE.jsonl", help="Also report role accuracy on this challenge set.")
@click.option(
    "--compare",
    metavar="HYP2",
    multiple=True,
    help="Test against another system by paired bootstrap. Repeat it for several.",
)
@click.option(
    "--samples",
    type=click.IntRange(min=1),
    default=SAMPLES,
    show_default=True,
    help="The number of bootstrap samples.",
)
@click.option("--seed", default=0, show_default=True, help="The seed of the bootstrap samples.")
@options.as_json
def command(hypotheses: str, references: str, compare: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Score translations against their references.

    The scores are BLEU, chrF, RIBES and sentence accuracy, each from 0 to 100.
    """
    from synthlang.errors import InputError
    from synthlang.files.reading import read_lines
    from synthlang.scores.scoring import score

    wanted = list(read_lines(references))

    def system(path: str) -> list[str]:
        lines = list(read_lines(path))
        if len(lines) != len(wanted):
            raise InputError(path, None, f"it has {len(lines):,} lines, but {references} has {len(wanted):,}")
        return lines

    ours, others = system(hypotheses), {path: system(path) for path in dict.fromkeys(compare)}
    result = score(ours, wanted, compare=others[compare[0]] if len(compare) == 1 else others or None, **given)
    if as_json:
        click.echo(json.dumps(result, indent=1))
        return
    for name, signature in result["signatures"].items():
        click.echo(f"{name:6}{cast(Any, result)[name]:7.2f}  {signature}")
    for name, value in result.items():
        if value is None:
            click.echo(f"{name:6}   none  The references have markers, whose letters would inflate it.")
    if "roles" in result:
        _show_roles(result["roles"])
    if "comparison" in result:
        _show_comparison("", result["comparison"])
    for path, comparison in result.get("comparisons", {}).items():
        _show_comparison(f"Against {printable(path)}\n", comparison)


def _show_roles(groups: dict[str, dict[str, float]]) -> None:
    from synthlang.scores.roles.accuracy import OUTCOMES

    width = max(12, *(len(printable(group)) for group in groups))
    columns = {outcome: max(len(outcome), len("100.0")) + 2 for outcome in OUTCOMES}
    click.echo(f"\n{'roles':{width}}" + "".join(outcome.rjust(size) for outcome, size in columns.items()))
    for group, shares in groups.items():
        figures = "".join(f"{shares[outcome]:{size}.1f}" for outcome, size in columns.items())
        click.echo(f"{printable(group):{width}}{figures}")


def _show_comparison(title: str, comparison: dict[str, dict[str, float]]) -> None:
    click.echo(f"\n{title}        other  difference  95% interval")
    for name, test in comparison.items():
        interval = f"{test['low']:+.2f} to {test['high']:+.2f}"
        click.echo(
            f"{name:6}{test['other']:7.2f}{test['difference']:+12.2f}  {interval}  p = {shown_p(test['p'])}"
        )
