"""CSV and TSV. Other cells keep their own quoting, since that can decide their type."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from synthlang.corpus.records import MAX_RECORD_BYTES, Row, Shell, no_such_field
from synthlang.errors import InputError

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


class _Cells(NamedTuple):
    """A record's cells as they were written, and as they are meant."""

    line: int
    written: list[str]
    meant: list[str]


class Delimited:
    """Has a header, unless the field is a column's number."""

    def __init__(self, lines: Iterator[tuple[int, str]], name: str, kind: str, field: str) -> None:
        self._name, self._kind, self._delimiter = name, kind, "\t"
        self.header = ""
        head = list(islice(lines, 1))
        # R quotes every name in a table's header, and then its cells too.
        is_quoted = kind == "csv" or any(f'"{field}"' in line.split("\t") for _, line in head)
        self._records = self._csv(chain(head, lines)) if is_quoted else _tsv(chain(head, lines))
        first = next(self._records, None)
        while first and not first.written:
            first, self.header = next(self._records, None), self.header + "\n"
        self._names = [cell.strip() for cell in first.meant] if first else [field]
        if first and field in self._names:
            self.header += self._delimiter.join(first.written) + "\n"
        elif first:
            numbers = [str(number) for number in range(1, len(self._names) + 1)]
            if field not in numbers:
                advice = (
                    f"Choose one with --field. If that row is no header, give a column's number, from 1 to "
                    f"{numbers[-1]}.\nOr pass --from text to read whole lines."
                )
                raise no_such_field(name, first.line, field, self._names, advice)
            blanks = (
                [_Cells(line, [], []) for line in range(1, first.line)] if not self.header.strip() else []
            )
            self._names, self._records = numbers, chain(blanks, [first], self._records)
            self.header = "" if blanks else self.header
        if self._names.count(field) > 1:
            raise InputError(name, 1, f"two columns are called {field!r}")
        self._column = self._names.index(field)

    def rows(self) -> Iterator[Row]:
        at, delimiter, header = self._column, self._delimiter, self.header
        for line, written, meant in self._checked():
            if written:
                before = header + "".join(cell + delimiter for cell in written[:at])
                after = "".join(delimiter + cell for cell in written[at + 1 :])
                style = "quoted" if written[at] != meant[at] else delimiter
                yield Shell(self._kind, style, before, after).around(line, meant[at])
            else:
                yield Shell(self._kind, delimiter, header).around(line, "")
            header = ""

    def records(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self._names, cells.meant)) for cells in self._checked())

    def _checked(self) -> Iterator[_Cells]:
        for cells in self._records:
            if cells.written and len(cells.written) != len(self._names):
                cause = f"the row has {len(cells.written)} columns, but the first has {len(self._names)}"
                advice = "If a cell holds a tab or a newline, save the table as CSV." * (self._kind == "tsv")
                raise InputError(self._name, cells.line, cause, advice)
            # With one column, no count of columns can show that a cell runs on to the next line.
            if (
                len(cells.written) == 1
                and cells.written[0].startswith('"')
                and cells.written[0].count('"') % 2
            ):
                cause = "a quoted cell may run on to the next line"
                raise InputError(self._name, cells.line, cause, "Save the table as CSV, or pass --from text.")
            yield cells

    def _csv(self, lines: Iterator[tuple[int, str]]) -> Iterator[_Cells]:
        if (first := next(lines, None)) is None:
            return
        if declared := re.fullmatch(r'sep=([^"])', first[1]):
            self._delimiter, self.header = declared[1], first[1] + "\n"
        else:
            delimiters = ",;\t" if self._kind == "csv" else "\t"
            self._delimiter, lines = (
                max(delimiters, key=_QUOTED.sub("", first[1]).count),
                chain([first], lines),
            )
        taken: list[tuple[int, str]] = []

        def taking() -> Iterator[str]:
            for line in lines:
                taken.append(line)
                yield line[1] + "\n"

        try:
            for meant in _with_long_cells(csv.reader(taking(), delimiter=self._delimiter, strict=True)):
                text, at, written = "\n".join(line for _, line in taken), 0, []
                for cell in meant:
                    size = len(cell) + (cell.count('"') + 2) * text.startswith('"', at)
                    written.append(text[at : at + size])
                    at += size + 1
                yield _Cells(taken[0][0], written, meant)
                taken.clear()
        except csv.Error as error:
            cause = f"a quotation mark or a line break is out of place ({str(error).partition(' - ')[0]})"
            raise InputError(self._name, taken[0][0], cause) from None


def _tsv(lines: Iterator[tuple[int, str]]) -> Iterator[_Cells]:
    """Most such files have no quoting, so a cell counts as quoted only if it has doubled quotes too."""
    for number, line in lines:
        written = line.split("\t") if line else []
        meant = [
            cell[1:-1].replace('""', '"') if '""' in cell and _QUOTED.fullmatch(cell) else cell
            for cell in written
        ]
        yield _Cells(number, written, meant)


def filled(shell: Shell, text: str) -> str:
    needs_quotes = shell.kind == "csv" and any(letter in text for letter in f'"\r\n{shell.style}')
    if shell.style == "quoted" or needs_quotes:
        text = '"' + text.replace('"', '""') + '"'
    return shell.before + text + shell.after


def _with_long_cells(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """The limit on a cell belongs to the whole process, so it is raised only while a row is read."""
    while True:
        usual = csv.field_size_limit(MAX_RECORD_BYTES)
        try:
            row = next(rows, None)
        finally:
            csv.field_size_limit(usual)
        if row is None:
            return
        yield row
