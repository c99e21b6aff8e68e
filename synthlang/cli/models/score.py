import json
from typing import TYPE_CHECKING, Any, cast

import click

from synthlang.cli import options
from synthlang.cli.help_pages import argument
from synthlang.realization.colouring import printable
from synthlang.scores.bootstrap import SAMPLES, shown_p
from synthlang.scores.tokenizers import DEFAULT, TOKENIZERS

if TYPE_CHECKING:
    from synthlang.scores.scoring import Scores
    from synthlang.trees.sentence import Sentence


@click.command("score", epilog="Example: synthlang score test.hyp test.tgt --lowercase")
@argument("hypotheses", "HYP", "The system's translations, one a line.")
@argument("references", "REF", "The right translations, line for line, as text or CoNLL-U.")
@click.option("--by-rule", is_flag=True, help="Also say how often each rule was obeyed. REF must be CoNLL-U.")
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
    from synthlang.scores.by_rule.references import as_lines
    from synthlang.scores.scoring import score

    wanted = list(read_lines(references))
    trees = _trees_in(wanted, references)
    if given["by_rule"] and not trees:
        advice = "Give the items.conllu of describe, or what transform writes with --to conllu."
        raise InputError(references, None, "--by-rule needs trees, and this is not CoNLL-U", advice)
    size = len(as_lines(trees) if trees else wanted)

    def system(path: str) -> list[str]:
        lines = list(read_lines(path))
        if len(lines) != size:
            cause = f"it has {len(lines):,} lines, but {references} has {size:,}{' items' if trees else ''}"
            raise InputError(path, None, cause)
        return lines

    ours, others = system(hypotheses), {path: system(path) for path in dict.fromkeys(compare)}
    compared = others[compare[0]] if len(compare) == 1 else others or None
    result = score(ours, trees or wanted, compare=compared, **given)
    if as_json:
        click.echo(json.dumps(result, indent=1))
        return
    for name, signature in result["signatures"].items():
        if name != "overall":
            click.echo(f"{name:6}{cast(Any, result)[name]:7.2f}  {signature}")
    for name, value in result.items():
        if value is None:
            click.echo(f"{name:6}   none  The references have markers, whose letters would inflate it.")
    if "rules" in result:
        _show_rules(result)
    if "roles" in result:
        _show_roles(result["roles"])
    if "comparison" in result:
        _show_comparison("", result["comparison"])
    for path, comparison in result.get("comparisons", {}).items():
        _show_comparison(f"Against {printable(path)}\n", comparison)


def _trees_in(lines: list[str], name: str) -> "list[Sentence]":
    """Give the sentences of a file that is CoNLL-U, and none of one that is text."""
    from synthlang.trees.blocks import conllu_records
    from synthlang.trees.reader import read_sentence

    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    if not (first.startswith("1") and first.count("\t") == 9):
        return []
    records = conllu_records(["\n".join([*lines, ""]).encode()], name)
    return [read_sentence(record, name) for record in records]


def _show_rules(result: "Scores") -> None:
    width = max(len(printable(name)) for name in ["free, so not counted", *result["counts"]])
    for title, scores in (("rule", result["rules"]), ("free, so not counted", result["free_orders"])):
        if scores:
            click.echo(f"\n{title:{width}}      %   right      of")
        for name, value in scores.items():
            count = result["counts"][name]
            click.echo(f"{printable(name):{width}}{value:7.1f}{count['right']:8}{count['of']:8}")
    parts = ", ".join(f"{name} {value:.1f}" for name, value in result["parts"].items())
    click.echo(f"\nparts: {parts}\noverall {result['overall']:.2f}  {result['signatures']['overall']}")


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
