"""Small tables, read as spreadsheets save them."""

import csv
import re
from collections.abc import Iterator

from synthlang.errors import InputError
from synthlang.files.reading import PathLike, read_text

Row = tuple[int, list[str]]


def read_table(path: PathLike, *, spaces: bool = False) -> list[Row]:
    """Each row that is not empty, with its line number and its cells stripped.

    With `spaces`, a file that has no other delimiter is split at white space.
    """
    lines = re.split("\r|\n", read_text(path))
    if declared := re.fullmatch(r'sep=([^"])', lines[0]):
        lines[0] = ""
    delimiter = declared[1] if declared else _delimiter(lines)
    rows = []
    for number, line in enumerate(lines, 1):
        if delimiter is None and spaces:
            cells = line.split()
        else:
            cells = [cell.strip() for cell in _cells(line, delimiter or ",", str(path), number)]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append((number, cells))
    margin = min((next(i for i, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    return [(number, cells[margin:]) for number, cells in rows]


def _delimiter(lines: list[str]) -> str | None:
    sample = [line for line in lines[:200] if line.strip()]
    rows_with = {delimiter: sum(delimiter in line for line in sample) for delimiter in "\t;,|"}
    best = max(rows_with, key=rows_with.__getitem__)
    return best if rows_with[best] * 2 >= len(sample) else None


def _cells(line: str, delimiter: str, name: str, number: int) -> Iterator[str]:
    try:
        yield from next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True), [])
    except csv.Error as error:
        # Tab-separated word lists are seldom quoted, and a quotation mark is a word in them.
        if delimiter != "\t":
            fault = (
                "a cell is too long" if "field limit" in str(error) else "a quotation mark is out of place"
            )
            raise InputError(name, number, f"{fault} ({error})") from None
        yield from line.split("\t")
