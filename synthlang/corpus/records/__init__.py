"""Files of records, of which one field is transformed and everything else stays as it is."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from synthlang.errors import InputError
from synthlang.files.reading import PathLike, TextFile, decode, split_lines

DEFAULT_FIELD = "text"
MAX_RECORD_BYTES = 64 << 20
_MAX_LISTED = 20


class Row(NamedTuple):
    """A line of text, or a record's field. `shell` is then the JSON of the record's `Shell`."""

    line: int
    data: bytes
    shell: str = ""


class Shell(NamedTuple):
    """A record without its field. `style` says how the field was quoted, or for Parquet which it is."""

    kind: str
    style: str
    before: str = ""
    after: str = ""

    def around(self, line: int, text: str) -> Row:
        return Row(line, text.encode(errors="surrogatepass"), json.dumps(self))


def lines_of(path: PathLike) -> Iterator[str]:
    """As `read_lines`, but a line may be a whole document."""
    file = TextFile(path, max_line_bytes=MAX_RECORD_BYTES)
    return (decode(line, file.name, number) for number, line in enumerate(split_lines(file.pieces()), 1))


def field_names(record: Mapping[str, Any], above: str = "") -> Iterable[str]:
    for key, value in record.items():
        yield from field_names(value, f"{above}{key}.") if isinstance(value, Mapping) else [above + key]


def no_such_field(
    name: str, line: int | None, field: str, fields: Iterable[str], advice: str = ""
) -> InputError:
    listed = [repr(found[:40]) for found in fields]
    shown = ", ".join(listed[:_MAX_LISTED]) + ", ..." * (len(listed) > _MAX_LISTED)
    advice = advice or "Choose one with --field, or pass --from text to read whole lines."
    return InputError(name, line, f"there is no field {field!r}. The fields are: {shown or 'none'}", advice)
