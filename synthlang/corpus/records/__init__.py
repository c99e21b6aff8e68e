"""Files of records, of which some fields are transformed and everything else stays as it is.

Each format is one module here, with a subclass of `RecordFile` that is registered in `FORMATS`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from json.encoder import encode_basestring_ascii
from typing import Any, ClassVar, NamedTuple

from synthlang.errors import InputError
from synthlang.files.reading import PathLike, TextFile, decode, split_lines
from synthlang.files.writing import Output
from synthlang.registry import Registry

# The lines of a file, each with its number.
Lines = Iterator[tuple[int, str]]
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

    `kind` names the format. `style` is whatever that needs to write the field again, such as how it was
    quoted, and is `null` if there is no text. In a binary format it names the chosen fields, one a line.
    """

    kind: str
    style: str
    before: str = ""
    after: str = ""

    def around(self, line: int, text: str) -> Row:
        # The same as `json.dumps`, in a third of the time.
        return Row(line, text.encode(), f"[{', '.join(map(encode_basestring_ascii, self))}]")

    def filled(self, text: str) -> str:
        written = "" if self.style == "null" else FORMATS[self.kind].quoted(text, self.style)
        return self.before + written + self.after


@dataclass
class RecordFile(ABC):
    """One file of records, which is read once. A binary format has no `lines`, and opens `name` itself."""

    lines: Lines
    name: str
    kind: str
    fields: Sequence[str] = ()
    has_header: bool = False
    delimiter: str | None = None

    # What messages call the format.
    title: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]
    options: ClassVar[tuple[str, ...]] = ("--field",)
    # The first bytes of a binary format. One that is text has none.
    magic: ClassVar[bytes] = b""
    # What stands above the records. It goes out with the first one, or alone if there is none.
    heading = ""

    @staticmethod
    def likelihood(lines: list[bytes], has_field: bool) -> float:
        """Say from 0 to 1 how surely a file's first lines that are not blank show this format."""
        return 0

    @abstractmethod
    def rows(self) -> Iterator[Row]:
        """Give the chosen fields of each record."""

    @abstractmethod
    def records(self, keep_broken: bool) -> Iterator[dict[str, Any]]:
        """Give each whole record. A blank one is empty, and so is a broken one that is kept."""

    def field_names(self) -> list[str]:
        """Give the keys that the chosen fields have in `records`."""
        return list(self.fields)

    @staticmethod
    def quoted(text: str, style: str) -> str:
        """Give a field's new text as it stands in a record."""
        return text

    def rewrite(self, lines: Iterator[bytes], output: Output, first_row: int, whole: bool) -> None:
        """Write the rows of this binary file from `first_row` on, one for each of `lines`.

        A line is a JSON list. For each of the row's texts it has the old one, without white space, which
        shows that it is the right row, and the new one. With `whole`, no row may be left.
        """
        raise NotImplementedError

    def row(self, line: int, record: str, fields: Sequence[tuple[str, str, int, int]]) -> Row:
        """Give the row of a record as it is written. Each field is a text, a style, a start and an end."""
        if not fields:
            return Shell(self.kind, "null", record).around(line, "")
        rows, done = [], 0
        for number, (text, style, start, end) in enumerate(fields, 1):
            after = record[end:] if number == len(fields) else ""
            rows.append(Shell(self.kind, style, record[done:start], after).around(line, text))
            done = end
        return rows[0]._replace(more=tuple(rows[1:])) if len(rows) > 1 else rows[0]

    def broken_row(self, line: int, record: str, fault: InputError) -> Row:
        readable = record.encode(errors="surrogateescape").decode(errors="replace")
        return self.row(line, readable, ())._replace(fault=fault)


FORMATS: Registry[type[RecordFile]] = Registry("record format", "corpus.records")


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
    shown = ", ".join([*listed[:_MAX_LISTED], "..."] if len(listed) > _MAX_LISTED else listed)
    advice = advice or "Choose one with --field, or pass --from text to read whole lines."
    return InputError(name, line, f"there is no field {field!r}. The fields are: {shown or 'none'}", advice)
