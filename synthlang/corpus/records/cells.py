"""The lines of a CSV or TSV file, cut into cells: which delimiter it has, and whether its quotes quote."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from synthlang.corpus.records import MAX_RECORD_BYTES, Lines, places_of_name
from synthlang.errors import InputError

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_SAMPLE_LINES, _SAMPLE_SIZE = 1000, 1 << 20
_INSIDE_QUOTES = r'(?:[^"]++|"")*+'
_CELL = rf'(?:"{_INSIDE_QUOTES}"|[^"\t]*+)'
# A line of a quoted TSV. Its last cell may run on, and is then the group.
_QUOTED_LINE = re.compile(rf'(?:{_CELL}\t)*+(?:{_CELL}|("{_INSIDE_QUOTES}))')


class Cells(NamedTuple):
    """A record as it is written, and its cells as they are meant, with the place of each.

    A blank line has no cells. Nor has a line with a `fault`.
    """

    line: int
    text: str
    meant: list[str]
    places: list[tuple[int, int]]
    fault: str = ""


def csv_cells(lines: Lines, delimiter: str) -> Iterator[Cells]:
    waiting: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def taking() -> Iterator[str]:
        while line := waiting.popleft() if waiting else next(lines, None):
            taken.append(line)
            yield line[1] + "\n"

    reader = csv.reader(taking(), delimiter=delimiter, strict=True)
    while True:
        try:
            if (meant := _next_row(reader)) is None:
                return
            text = taken[0][1] if len(taken) == 1 else "\n".join(line for _, line in taken)
            yield _placed(taken[0][0], text, meant, delimiter, True)
        except csv.Error as error:
            cause = f"a quotation mark or a line break is out of place ({str(error).partition(' - ')[0]})"
            yield Cells(*taken[0], [], [], cause)
            # The lines that an open quotation mark swallowed are records of their own.
            waiting.extendleft(reversed(taken[1:]))
            reader = csv.reader(taking(), delimiter=delimiter, strict=True)
        taken.clear()


def _next_row(reader: Iterator[list[str]]) -> list[str] | None:
    """The limit on a cell belongs to the whole process, so it is raised only while a row is read."""
    usual = csv.field_size_limit(MAX_RECORD_BYTES)
    try:
        return next(reader, None)
    finally:
        csv.field_size_limit(usual)


def _placed(line: int, text: str, meant: list[str], delimiter: str, has_quoting: bool) -> Cells:
    if not text.strip() and delimiter not in text:
        return Cells(line, text, [], [])
    places, at = [], 0
    for cell in meant:
        size = len(cell) + (cell.count('"') + 2 if has_quoting and text.startswith('"', at) else 0)
        places.append((at, at + size))
        at += size + 1
    return Cells(line, text, meant, places)


def tsv_cells(lines: Lines) -> Iterator[Cells]:
    """Quotes are text, unless every one in the file stands where a spreadsheet would put it."""
    tabs = None
    for number, line in lines:
        if '"' in line:
            break
        tabs = line.count("\t") if tabs is None and line.strip() else tabs
        yield _placed(number, line, line.split("\t"), "\t", False)
    else:
        return
    # The answer may lie at the end of the file, and a pipe can be read only once.
    with SpooledTemporaryFile(_SAMPLE_SIZE) as seen:

        def keeping() -> Iterator[str]:
            for _, text in chain([(number, line)], lines):
                seen.write(f"{text}\n".encode(errors="surrogateescape"))
                yield text

        is_quoted = _is_quoted(keeping(), tabs)
        seen.seek(0)
        again = chain(enumerate((kept[:-1].decode(errors="surrogateescape") for kept in seen), number), lines)
        if is_quoted:
            yield from csv_cells(again, "\t")
        else:
            yield from (_placed(number, line, line.split("\t"), "\t", False) for number, line in again)


def _is_quoted(lines: Iterable[str], tabs: int | None) -> bool:
    """`tabs` is how many the first row has, if that came before."""
    runs_on = is_whole_row = False
    for line in lines:
        if not (found := _QUOTED_LINE.fullmatch('"' + line if runs_on else line)):
            return False
        tabs = line.count("\t") if tabs is None else tabs
        # Two whole rows are not one cell, though the first opens a quotation and the second closes it.
        if runs_on and is_whole_row and line.count("\t") == tabs:
            return False
        runs_on, is_whole_row = found[1] is not None, line.count("\t") == tabs > 0
    return not runs_on


def delimiter_of(lines: Lines, name: str, names: Sequence[str]) -> tuple[str, Lines]:
    """The one delimiter that makes a table of a CSV file's start, and all its lines.

    `names` are expected in the first row.
    """
    sample: list[tuple[int, str]] = []
    size = 0
    while len(sample) < _SAMPLE_LINES and size < _SAMPLE_SIZE and (line := next(lines, None)):
        sample.append(line)
        size += len(line[1])
    tables = {mark: [row for row in csv_cells(iter(sample), mark) if row.meant] for mark in _DELIMITERS}
    tables = {mark: rows for mark, rows in tables.items() if rows and len(rows[0].meant) > 1}

    fits = {mark: _fit(rows, names) for mark, rows in tables.items()}
    best = [mark for mark in fits if fits[mark] == max(fits.values())] or [","]
    if len(best) > 1:
        readings = (
            f"{tables[mark][0].meant[0][:40]!r} if {_DELIMITERS[mark]} part the cells" for mark in best
        )
        options = (f"--delimiter {'tab' if mark.isspace() else repr(mark)}" for mark in best)
        cause = f"the first cell is {', and '.join(readings)}"
        raise InputError(name, tables[best[0]][0].line, cause, f"Choose with {' or '.join(options)}.")
    return best[0], chain(sample, lines)


def _fit(rows: list[Cells], names: Sequence[str]) -> tuple[bool, bool, bool]:
    """Has this reading the names? Are its rows of one width, but for a few? Are its quotes around cells?"""
    first = rows[0]
    unquoted = (cell for cell, (start, end) in zip(first.meant, first.places) if len(cell) == end - start)
    return (
        all(places_of_name(name, first.meant) for name in names),
        sum(len(row.meant) == len(first.meant) for row in rows) > 0.9 * len(rows),
        not any('"' in cell for cell in unquoted),
    )
