"""Coloured sentences and aligned tables for a terminal."""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any

import click

from synthlang.audit.measures import Statistics, order_distance
from synthlang.realization.colouring import glossed, printable, shown_words, width_of
from synthlang.realization.tree import Realization
from synthlang.trees.offsets import word_offsets, written
from synthlang.trees.sentence import Sentence

_COLOURS = {"S": "blue", "V": "red", "O": "green", "": None}
_MARKER = "magenta"


def legend() -> str:
    names = {"subject": _COLOURS["S"], "verb": _COLOURS["V"], "object": _COLOURS["O"], "marker": _MARKER}
    return "  ".join(click.style(name, fg=colour) for name, colour in names.items())


def coloured(out: Realization) -> str:
    return " ".join(
        "".join(
            click.style(text, fg=colour)
            for text, colour in (
                (word.prefix, _MARKER),
                (word.stem, _COLOURS[word.role]),
                (word.suffix, _MARKER),
            )
            if text
        )
        for word in shown_words(out.tree, out.written_order())
    )


def gloss_lines(out: Realization, width: int) -> list[str]:
    """Give the segments with their glosses under them, in pairs of lines that fit in `width` columns."""
    lines: list[str] = []
    for column in glossed(out):
        cells = list(map(printable, column))
        size = max(map(width_of, cells))
        if not lines or width_of(lines[-1]) + size > width:
            lines += ["", ""]
        lines[-2:] = (
            line + cell + " " * (size - width_of(cell) + 2) for line, cell in zip(lines[-2:], cells)
        )
    return [line.rstrip() for line in lines]


def highlighted(sentence: Sentence, matches: Iterable[Mapping[str, int]]) -> str:
    """Give a sentence with the word `X` of each match in red, and the other named words in blue."""
    colours: dict[int, str] = {}
    for match in matches:
        for name, word in match.items():
            colours[word] = "red" if name == "X" else colours.get(word, "blue")
    if offsets := word_offsets(sentence):
        text = written(sentence)
    else:
        text, ends = " ".join(sentence.forms), accumulate(len(form) + 1 for form in sentence.forms)
        offsets = [(end - len(form) - 1, end - 1) for form, end in zip(sentence.forms, ends)]
    text = text.replace("\n", " ")
    pieces, done = [], 0
    for word, (start, end) in enumerate(offsets):
        if word in colours and start >= done:
            pieces += [printable(text[done:start]), click.style(printable(text[start:end]), fg=colours[word])]
            done = end
    return "".join(pieces) + printable(text[done:])


def statistics_table(corpora: Mapping[str, Statistics]) -> str:
    """Lay out the statistics of corpora, with a column for each."""
    others = corpora if len(corpora) > 1 else {}
    columns = [_column(measured, others) for measured in corpora.values()]
    rows = [[label, *(_cell(column[label]) for column in columns)] for label in columns[0]]
    return aligned([["", *corpora], *rows])


def _column(measured: Statistics, others: Mapping[str, Statistics]) -> dict[str, float | None]:
    lengths, by_cue = measured["dependency_length"], measured["role_ambiguity_by_cue"]
    return {
        "sentences": measured["sentences"],
        "tokens": measured["tokens"],
        "types": measured["types"],
        "transitive clauses": measured["transitive_clauses"],
        **measured["orders"],
        "order entropy": measured["order_entropy"],
        "direction entropy": measured["direction_entropy"],
        "role ambiguity": measured["role_ambiguity"],
        **{f"  by {cue.replace('_', ' ')} alone": value for cue, value in by_cue.items()},
        "dependency length": lengths["actual"],
        "  if random": lengths["random"],
        "  at least": lengths["least"],
        **{f"distance to {name}": order_distance(measured, other) for name, other in others.items()},
    }


def evaluation_table(report: Mapping[str, Any]) -> str:
    """Lay out a parser's or tagger's scores, with a row for each file."""
    rows = {}
    for name, row in report["files"].items():
        compared = row.get("comparison", {})
        rows[name] = {key: value for key, value in row.items() if key != "comparison"}
        if compared:
            rows[name] |= {key: compared[key] for key in ("difference", "p")}
    keys = list(next(iter(rows.values())))
    if len(rows) > 1:
        rows["(mean)"] = report["mean"]
    if report["correlations"]:
        rows["(correlation)"] = report["correlations"]
    header = ["", *(key.replace("_with_punctuation", "+punct").replace("_", " ") for key in keys)]
    return aligned([header, *([name, *(_cell(row.get(key)) for key in keys)] for name, row in rows.items())])


def _cell(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"


def aligned(table: list[list[str]]) -> str:
    table = [list(map(printable, row)) for row in table]
    widths = [max(map(len, column)) for column in zip(*table)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in table
    )
