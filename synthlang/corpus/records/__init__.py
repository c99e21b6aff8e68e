"""Files of records, of which some fields are transformed and everything else stays as it is."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from synthlang.errors import InputError
from synthlang.files.reading import PathLike, TextFile, decode, split_lines
from synthlang.realization.tree import json_line

DEFAULT_FIELD = "text"
MAX_RECORD_BYTES = 64 << 20
BROKEN = "broken record"
_MAX_LISTED = 20


class Row(NamedTuple):
    """A line of text, or a record's first field. `shell` is then the JSON of its `Shell`.

    `more` has the record's other chosen fields. A record with a `fault` is all shell.
    """

    line: int
    data: bytes
    shell: str = ""
    more: tuple["Row", ...] = ()
    fault: InputError | None = None

    @property
    def fields(self) -> tuple["Row", ...]:
        return (self, *self.more)


class Shell(NamedTuple):
    """What stands around a field. A record is the shells of its chosen fields, each filled, in a row.

    `style` says how the field was quoted, and is `null` if there is no text. For Parquet it names the
    chosen fields, one on each line.
    """

    kind: str
    style: str
    before: str = ""
    after: str = ""

    def around(self, line: int, text: str) -> Row:
        return Row(line, text.encode(), json.dumps(self))

    def filled(self, text: str) -> str:
        if self.style == "null":
            text = ""
        elif self.kind == "jsonl":
            text = json.dumps(text) if self.style == "ascii" else json_line(text)
        elif self.style == "quoted" or (self.kind == "csv" and any(c in text for c in f'"\r\n{self.style}')):
            text = '"' + text.replace('"', '""') + '"'
        return self.before + text + self.after


def record_row(line: int, kind: str, record: str, fields: Sequence[tuple[str, str, int, int]]) -> Row:
    """The row of a record as it is written. Each of its `fields` is a text, a style, a start and an end."""
    rows, done = [], 0
    for number, (text, style, start, end) in enumerate(fields, 1):
        after = record[end:] if number == len(fields) else ""
        rows.append(Shell(kind, style, record[done:start], after).around(line, text))
        done = end
    return rows[0]._replace(more=tuple(rows[1:])) if rows else Shell(kind, "null", record).around(line, "")


def broken_row(line: int, kind: str, record: str, fault: InputError) -> Row:
    readable = record.encode(errors="surrogateescape").decode(errors="replace")
    return record_row(line, kind, readable, ())._replace(fault=fault)


def rewritten(row: Row, texts: Iterable[str]) -> str:
    """A record of JSON Lines, CSV or TSV, with a new text for each of `row.fields`."""
    shells = (Shell(*json.loads(field.shell)) for field in row.fields)
    return "".join(shell.filled(text) for shell, text in zip(shells, texts, strict=True))


def require_utf8(record: str, name: str, line: int) -> None:
    """Readers get their lines with `surrogateescape`, so that one bad byte breaks one record only."""
    if not record.isascii():
        decode(record.encode(errors="surrogateescape"), name, line)


def loosely(name: str) -> str:
    return name.strip().casefold()


def places_of_name(name: str, names: Sequence[str]) -> list[int]:
    """Where it stands among the names. Letter case counts only if some name has the very same."""
    exact = [at for at, other in enumerate(names) if other == name]
    return exact or [at for at, other in enumerate(names) if loosely(other) == loosely(name)]


def lines_of(path: PathLike) -> Iterator[str]:
    """As `read_lines`, but a line may be a whole document."""
    file = TextFile(path, max_line_bytes=MAX_RECORD_BYTES)
    return (decode(line, file.name, number) for number, line in enumerate(split_lines(file.pieces()), 1))


def no_such_field(
    name: str, line: int | None, field: str, fields: Iterable[str], advice: str = ""
) -> InputError:
    listed = [repr(found[:40]) for found in fields]
    shown = ", ".join(listed[:_MAX_LISTED]) + ", ..." * (len(listed) > _MAX_LISTED)
    advice = advice or "Choose one with --field, or pass --from text to read whole lines."
    return InputError(name, line, f"there is no field {field!r}. The fields are: {shown or 'none'}", advice)
