"""The report of `check` as Markdown, for a paper's appendix."""

from collections.abc import Callable

from synthlang.audit.ledger import Confound, Report, Summary
from synthlang.display.escaping import code, markdown
from synthlang.realization.colouring import printable

_LONGEST_EXAMPLE = 300


def appendix(report: Report) -> str:
    languages = report["languages"]
    opening = f"{_controls(report)} Role ambiguity runs from 0 (always told) to 1 (chance).".lstrip()
    if report["tokenizer"]:
        opening += f" Pieces are those of {_quoted(report['tokenizer'])}."
    parts = ["## Languages\n", f"{opening}\n", _table(report, _column)]
    parts += ["## How far each language is what it says\n", _table(report, _shape_column)]
    parts += [*_parser_error(report), "## Confounds\n"]
    for name in languages:
        if found := [_item(confound) for confound in report["confounds"] if confound["language"] == name]:
            parts += [f"In {_quoted(name)}:\n", "".join(found)]
    if not report["confounds"]:
        parts.append("None was found.\n")
    signatures = (
        f"- {_quoted(name)}: {_quoted(summary['signature'])}\n" for name, summary in languages.items()
    )
    return "\n".join([*parts, *_settings(report), "## Signatures\n", "".join(signatures)])


def _table(report: Report, column: Callable[[Summary], dict[str, str]]) -> str:
    columns = list(map(column, report["languages"].values()))
    rows = ([row, *(cells[row] for cells in columns)] for row in columns[0])
    return markdown([["", *map(_quoted, report["languages"])], *rows])


def _parser_error(report: Report) -> list[str]:
    if not (gold := report["gold"]):
        return []
    opening = (
        f"The text of the {gold['sentences']:,} sentences of {_quoted(gold['treebank'])} was parsed with "
        f"{_quoted(gold['parser'])}, which split {gold['split']:,} of them and found other words in "
        f"{gold['retokenized']:,}. Spaces are not compared.\n"
    )
    table = _table(report, lambda own: {"Same as from the gold tree": _percent(own["gold_agreement"])})
    return ["## Parser error\n", opening, table]


def _controls(report: Report) -> str:
    if set(report["controls"].values()) == {report["control"]}:
        return f"The control is {_quoted(report['control'])}."
    return " ".join(
        f"The control of {_quoted(name)} is {_quoted(control)}."
        for name, control in report["controls"].items()
        if name != control
    )


def _settings(report: Report) -> list[str]:
    """List the settings that differ from each control's. Only the reader can tell if they were meant."""
    own = {name: summary["signature"].split("|") for name, summary in report["languages"].items()}
    items = []
    for name, parts in own.items():
        if report["controls"][name] == name:
            continue
        control = own[report["controls"][name]]
        sides = [
            f"{verb} {', '.join(map(_quoted, only))}"
            for verb, ours, theirs in (("has", parts, control), ("lacks", control, parts))
            if (only := [part for part in ours if part not in theirs])
        ]
        items.append(f"- {_quoted(name)} {' and '.join(sides) or 'has the same rules'}.\n")
    return ["## Settings that differ from the control's\n", "".join(items)] if items else []


def _column(summary: Summary) -> dict[str, str]:
    def decimal(value: float | None, places: int) -> str:
        return "-" if value is None else f"{value:.{places}f}"

    return {
        "Sentences": f"{summary['sentences']:,}",
        "Tokens": f"{summary['tokens']:,}",
        "Types": f"{summary['types']:,}",
        "Tokens a sentence": decimal(summary["length"], 2),
        **({} if summary["pieces"] is None else {"Pieces a sentence": decimal(summary["pieces"], 2)}),
        "Sentences changed": f"{summary['changed']:,}",
        "Lines unparsed": f"{summary['unparsed']:,}",
        "Lines flagged": f"{summary['flagged']:,}",
        "Role ambiguity": decimal(summary["role_ambiguity"], 3),
        **{
            f"By {cue.replace('_', ' ')} alone": decimal(value, 3)
            for cue, value in summary["role_ambiguity_by_cue"].items()
        },
    }


def _shape_column(summary: Summary) -> dict[str, str]:
    return {
        "Transitive clauses": f"{summary['transitive_clauses']:,}",
        **{f"In the order {order}": _percent(share) for order, share in summary["orders"].items()},
        "Ending in their verb": _percent(summary["verb_final"]),
        "Sentences unchanged": _percent(summary["unchanged"]),
        "Sentences in the source's order": _percent(summary["same_order"]),
    }


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _item(confound: Confound) -> str:
    share = f"{confound['share']:.1%}" if confound["share"] >= 0.0005 else "under 0.1%"
    example = confound["example"]
    if len(example) > _LONGEST_EXAMPLE:
        example = f"{example[:_LONGEST_EXAMPLE]} ..."
    return (
        f"- {confound['description']}: {share} of sentences.\n"
        f"  Sentence {confound['line']:,}: {_quoted(example)}\n"
        f"  Closed by {confound['setting']}.\n"
    )


def _quoted(text: str) -> str:
    return code(printable(text))
