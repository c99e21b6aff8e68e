"""CSV and TSV as records. Other cells keep their own quoting, since that can decide their type."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from synthlang.corpus.records import (
    FORMATS,
    Lines,
    RecordFile,
    Row,
    no_such_field,
    places_of_name,
    require_utf8,
)
from synthlang.corpus.records.cells import Cells, csv_cells, delimiter_of, tsv_cells
from synthlang.errors import InputError, SettingError

# How R, databases, spreadsheets and pandas write a missing value. In quotes, each is text.
_MISSING = frozenset(["NA", "\\N", "NULL", "N/A", "#N/A", "<NA>", "NaN", "nan"])
_LOOKED_AT = 20
_NUMBER = re.compile(r"[0-9]{1,9}")
_TEXT_COLUMN = re.compile(rb'"?text"?', re.IGNORECASE)
_TRANSCRIPT = re.compile(rb"(?:[*%@][\w ]+|[A-Z]{1,3}):\t|\t")


@dataclass
class Delimited(RecordFile):
    """A field is a column's name, or its number from 1. Only a name or `has_header` makes row 1 a header."""

    def __post_init__(self) -> None:
        wanted = [field for field in self.fields if not _NUMBER.fullmatch(field)]
        start = list(islice(self.lines, 1))
        if declared := start and re.fullmatch(r'sep=([^"])', start[0][1]):
            start.clear()
            self.heading = f"{declared[0]}\n"
            self.delimiter = self.delimiter or declared[1]
        self._mark, self._cells = self._cut(chain(start, self.lines), wanted)
        self._names: list[str] = []
        self._chosen: list[int] = []
        top = []
        for first in self._cells:
            top.append(first)
            if first.meant or first.fault:
                break
        else:
            self._cells = iter(top)
            return
        if first.fault:
            raise InputError(self.name, first.line, first.fault)
        names = [""] * len(first.meant)
        if self.has_header or wanted:
            require_utf8(first.text, self.name, first.line)
            names = [cell.strip() for cell in first.meant]
            self.heading += "".join(f"{cells.text}\n" for cells in top)
        else:
            self._cells = chain(top, self._cells)
        self._chosen = [self._column(field, names, first.line) for field in self.fields]
        self._names = _distinct(names)

    @abstractmethod
    def _cut(self, lines: Lines, wanted: Sequence[str]) -> tuple[str, Iterator[Cells]]:
        """Give the delimiter, and the cells of each row. The `wanted` names are expected in the first."""

    @abstractmethod
    def _advice_on_width(self) -> str: ...

    def field_names(self) -> list[str]:
        return [self._names[column] for column in self._chosen] or list(self.fields)

    def _column(self, field: str, names: list[str], line: int) -> int:
        if _NUMBER.fullmatch(field):
            if not 1 <= int(field) <= len(names):
                cause = f"there is no column {field}. The columns are numbered from 1 to {len(names)}"
                raise InputError(self.name, line, cause)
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
            raise no_such_field(self.name, line, field, names, advice)
        if len(found) > 1:
            advice = f"Give its number, as in --field {found[0] + 1} --header."
            raise InputError(self.name, line, f"two columns are called {field!r}", advice)
        return found[0]

    def rows(self) -> Iterator[Row]:
        heading, columns = self.heading, sorted(set(self._chosen))
        for cells in self._cells:
            record = heading + cells.text
            try:
                self._check(cells)
                yield self.row(cells.line, record, self._texts(cells, columns, len(heading)))
            except InputError as fault:
                yield self.broken_row(cells.line, record, fault)
            heading = ""

    def _texts(self, cells: Cells, columns: list[int], offset: int) -> list[tuple[str, str, int, int]]:
        if not cells.meant:
            return []
        texts = []
        for column in columns:
            text, (start, end) = cells.meant[column], cells.places[column]
            is_quoted = end - start > len(text)
            if is_quoted or text.strip() not in _MISSING:
                texts.append((text, "quoted" if is_quoted else self._mark, offset + start, offset + end))
        return texts

    def records(self, keep_broken: bool) -> Iterator[dict[str, str]]:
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
        require_utf8(cells.text, self.name, cells.line)
        if cells.fault:
            raise InputError(self.name, cells.line, cells.fault)
        if cells.meant and len(cells.meant) != len(self._names):
            cause = f"the row has {len(cells.meant)} columns, but the first has {len(self._names)}"
            raise InputError(self.name, cells.line, cause, self._advice_on_width())


@FORMATS.register("csv")
class Csv(Delimited):
    title = "CSV"
    suffixes = (".csv",)
    options = ("--field", "--header", "--delimiter")

    @staticmethod
    def likelihood(lines: list[bytes], has_field: bool) -> float:
        if _names_text(lines[0], b",") or _names_text(lines[0], b";"):
            return 0.6
        # Prose has commas too, but not on every line.
        sample = re.sub(rb'"[^"]*"', b"_", b"\n".join(lines[:200])).split(b"\n")
        is_delimited = any(sum(mark in line for line in sample) >= 0.9 * len(sample) for mark in b",;|")
        return 0.2 if (has_field and is_delimited) or _has_columns(sample[:-1] or sample) else 0

    @staticmethod
    def quoted(text: str, style: str) -> str:
        return _in_quotes(text) if style == "quoted" or any(c in text for c in f'"\r\n{style}') else text

    def _cut(self, lines: Lines, wanted: Sequence[str]) -> tuple[str, Iterator[Cells]]:
        given = self.delimiter
        if given is None:
            given, lines = delimiter_of(lines, self.name, wanted)
        mark = "\t" if given.lower() in ("tab", "\\t") else given
        if len(mark) != 1 or mark in '"\r\n':
            raise SettingError(f"{given!r} cannot part cells. Give one character, such as ';', or tab.")
        return mark, csv_cells(lines, mark)

    def _advice_on_width(self) -> str:
        return f"If {self._mark!r} is not what parts the cells, pass --delimiter."


@FORMATS.register("tsv")
class Tsv(Delimited):
    title = "TSV"
    suffixes = (".tsv",)
    options = ("--field", "--header")

    @staticmethod
    def likelihood(lines: list[bytes], has_field: bool) -> float:
        if _names_text(lines[0], b"\t"):
            return 0.8
        tabbed = [line for line in lines if b"\t" in line.rstrip() and not _TRANSCRIPT.match(line)]
        return 0.4 if len(tabbed) >= 0.9 * len(lines) and (has_field or len(lines) > 1) else 0

    @staticmethod
    def quoted(text: str, style: str) -> str:
        return _in_quotes(text) if style == "quoted" else text

    def _cut(self, lines: Lines, wanted: Sequence[str]) -> tuple[str, Iterator[Cells]]:
        top = list(islice(lines, _LOOKED_AT))
        filled = [line for _, line in top if line.strip()]
        for mark in ",;":
            if filled[1:] and all(mark in line and "\t" not in line for line in filled):
                cause = f"it has no tabs, but {mark!r} on every line"
                raise InputError(self.name, None, cause, "Pass --from csv, or --from text for whole lines.")
        return "\t", tsv_cells(chain(top, lines))

    def _advice_on_width(self) -> str:
        return "If a cell holds a tab or a newline, save the table as CSV."


def _in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _names_text(line: bytes, mark: bytes) -> bool:
    """Is this a header that has the default field?"""
    cells = line[:2000].split(mark)
    return len(cells) > 1 and any(map(_TEXT_COLUMN.fullmatch, cells)) and not cells[1].startswith(b" ")


def _has_columns(lines: list[bytes]) -> bool:
    """Every line has as many commas, or semicolons, and no space follows any, as one would in prose."""
    lines = [re.sub(rb"(?<=\d),\d{3}\b|&#?\w+;", b"", line) for line in lines]
    return len(lines) > 1 and any(
        len({line.count(mark) for line in lines}) == 1
        and mark in lines[0].rstrip().rstrip(mark)
        and not any(mark + b" " in line for line in lines)
        for mark in (b",", b";")
    )


def _distinct(names: list[str]) -> list[str]:
    given, found = set(names), {}
    for number, name in enumerate(names, 1):
        if not name or name in found:
            name = str(number)
            while name in given:
                name += "_"
        found[name] = number
    return list(found)
