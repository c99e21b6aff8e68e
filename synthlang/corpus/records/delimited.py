"""CSV and TSV as records. Other cells keep their own quoting, since that can decide their type."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from synthlang.corpus.records import (
    Row,
    broken_row,
    no_such_field,
    places_of_name,
    record_row,
    require_utf8,
)
from synthlang.corpus.records.cells import Cells, Lines, csv_cells, delimiter_of, tsv_cells
from synthlang.errors import InputError, SettingError

# How R, databases, spreadsheets and pandas write a missing value. In quotes, each is text.
_MISSING = frozenset(["NA", "\\N", "NULL", "N/A", "#N/A", "<NA>", "NaN", "nan"])
_LOOKED_AT = 20
_NUMBER = re.compile(r"[0-9]{1,9}")


class Delimited:
    """A field is a column's name, or its number from 1. Only a name or `has_header` makes row 1 a header."""

    def __init__(
        self,
        lines: Lines,
        name: str,
        kind: str,
        fields: Sequence[str],
        has_header: bool,
        delimiter: str | None,
    ) -> None:
        self._name, self._kind = name, kind
        self.heading = ""
        wanted = [field for field in fields if not _NUMBER.fullmatch(field)]
        self._cells = self._cut(lines, wanted, delimiter)
        top = []
        for first in self._cells:
            top.append(first)
            if first.meant or first.fault:
                break
        else:
            self._cells, self._names, self._columns, self.field_names = iter(top), [], [], list(fields)
            return
        if first.fault:
            raise InputError(name, first.line, first.fault)
        names = [""] * len(first.meant)
        if has_header or wanted:
            require_utf8(first.text, name, first.line)
            names = [cell.strip() for cell in first.meant]
            self.heading += "".join(f"{cells.text}\n" for cells in top)
        else:
            self._cells = chain(top, self._cells)
        columns = [self._column(field, names, first.line) for field in fields]
        self._names, self._columns = _distinct(names), sorted(set(columns))
        self.field_names = [self._names[column] for column in columns]

    def _cut(self, lines: Lines, wanted: Sequence[str], delimiter: str | None) -> Iterator[Cells]:
        top = list(islice(lines, 1))
        if declared := top and re.fullmatch(r'sep=([^"])', top[0][1]):
            self.heading, delimiter, top = f"{declared[0]}\n", delimiter or declared[1], []
        lines = chain(top, lines)
        if self._kind == "tsv":
            self._delimiter, top = "\t", list(islice(lines, _LOOKED_AT))
            self._refuse_misnamed([line for _, line in top if line.strip()])
            return tsv_cells(chain(top, lines))
        if delimiter is None:
            delimiter, lines = delimiter_of(lines, self._name, wanted)
        self._delimiter = "\t" if delimiter.lower() in ("tab", "\\t") else delimiter
        if len(self._delimiter) != 1 or self._delimiter in '"\r\n':
            raise SettingError(f"{delimiter!r} cannot part cells. Give one character, such as ';', or tab.")
        return csv_cells(lines, self._delimiter)

    def _refuse_misnamed(self, lines: list[str]) -> None:
        for mark in ",;":
            if lines[1:] and all(mark in line and "\t" not in line for line in lines):
                cause = f"it has no tabs, but {mark!r} on every line"
                raise InputError(self._name, None, cause, "Pass --from csv, or --from text for whole lines.")

    def _column(self, field: str, names: list[str], line: int) -> int:
        if _NUMBER.fullmatch(field):
            if not 1 <= int(field) <= len(names):
                cause = f"there is no column {field}. The columns are numbered from 1 to {len(names)}"
                raise InputError(self._name, line, cause)
            return int(field) - 1
        if not (found := places_of_name(field, names)):
            advice = (
                f"Choose one with --field. If that row is no header, give a column's number, from 1 to "
                f"{len(names)}.\nOr pass --from text to read whole lines."
            )
            for cells in islice(self._cells, _LOOKED_AT):
                if places_of_name(field, re.split(r'[,;|\t"]', cells.text)):
                    advice = f"If line {cells.line} is the header, delete the lines above it."
                    break
            raise no_such_field(self._name, line, field, names, advice)
        if len(found) > 1:
            advice = f"Give its number, as in --field {found[0] + 1} --header."
            raise InputError(self._name, line, f"two columns are called {field!r}", advice)
        return found[0]

    def rows(self) -> Iterator[Row]:
        heading = self.heading
        for cells in self._cells:
            record = heading + cells.text
            try:
                self._check(cells)
                yield record_row(cells.line, self._kind, record, list(self._texts(cells, len(heading))))
            except InputError as fault:
                yield broken_row(cells.line, self._kind, record, fault)
            heading = ""

    def _texts(self, cells: Cells, offset: int) -> Iterator[tuple[str, str, int, int]]:
        if not cells.meant:
            return
        for column in self._columns:
            text, (start, end) = cells.meant[column], cells.places[column]
            is_quoted = end - start > len(text)
            if is_quoted or text.strip() not in _MISSING:
                yield text, "quoted" if is_quoted else self._delimiter, offset + start, offset + end

    def records(self, keep_broken: bool) -> Iterator[dict[str, Any]]:
        """A column with no name of its own has its number."""
        for cells in self._cells:
            try:
                self._check(cells)
            except InputError:
                if not keep_broken:
                    raise
                yield {}
                continue
            yield dict(zip(self._names, cells.meant))

    def _check(self, cells: Cells) -> None:
        require_utf8(cells.text, self._name, cells.line)
        if cells.fault:
            raise InputError(self._name, cells.line, cells.fault)
        if cells.meant and len(cells.meant) != len(self._names):
            cause = f"the row has {len(cells.meant)} columns, but the first has {len(self._names)}"
            advice = (
                "If a cell holds a tab or a newline, save the table as CSV."
                if self._kind == "tsv"
                else f"If {self._delimiter!r} is not what parts the cells, pass --delimiter."
            )
            raise InputError(self._name, cells.line, cause, advice)


def _distinct(names: list[str]) -> list[str]:
    given, found = set(names), {}
    for number, name in enumerate(names, 1):
        if not name or name in found:
            name = str(number)
            while name in given:
                name += "_"
        found[name] = number
    return list(found)
