"""Any user file as a stream of UTF-8 lines."""

import codecs
import os
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import IO

from synthlang.errors import InputError
from synthlang.files.compression import DAMAGE, decompressed

PathLike = str | os.PathLike[str]
MAX_LINE_BYTES = 1 << 20
_PIECE_BYTES = 1 << 18
_WIDE_ENCODINGS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


class TextFile:
    """A path, or `-` for standard input, read once."""

    def __init__(
        self, path: PathLike, shown_as: PathLike | None = None, max_line_bytes: int = MAX_LINE_BYTES
    ) -> None:
        self.path, self.max_line_bytes = os.fspath(path), max_line_bytes
        name = os.fspath(shown_as or path)
        self.name = "standard input" if name == "-" else name
        self.fraction_read: float | None = None
        self._lines_read = 0

    def pieces(self, *, allow_cr: bool = False) -> Iterator[bytes]:
        """Give runs of whole lines, each ending in one `\\n`, with no byte-order marks.

        A file with CR for its line ends would be one line, so it is refused unless `allow_cr`.
        """
        rest = b""
        for data in self._utf8():
            data = rest + data
            first_end = data.find(b"\n")
            # Reads are shorter than the limit, so only a line that spans them can be over it.
            if (len(data) if first_end < 0 else first_end) > self.max_line_bytes:
                if data.count(b"\r", 0, MAX_LINE_BYTES) > 1:
                    raise cr_line_ends(self.name, self._lines_read + 1)
                raise self.line_too_long(self._lines_read + 1)
            cut = data.rfind(b"\n") + 1
            rest = data[cut:]
            if cut:
                self._lines_read += count_newlines(data)
                yield _normalised(data[:cut])
        # After lines that end in LF, a CR is a stray one unless the last line ends in one too.
        if not allow_cr and b"\r" in rest[:-1] and (not self._lines_read or rest.endswith(b"\r")):
            raise cr_line_ends(self.name, self._lines_read + 1)
        if rest.replace(codecs.BOM_UTF8, b""):
            yield _normalised(rest + b"\n")

    def line_too_long(self, line: int) -> InputError:
        cause = f"the line is longer than the limit of {self.max_line_bytes >> 20} MB"
        return InputError(self.name, line, cause, "Divide it into several.")

    def _utf8(self) -> Iterator[bytes]:
        with ExitStack() as cleanup:
            raw = self._open(cleanup)
            size = os.path.getsize(self.path) if os.path.isfile(self.path) else 0
            try:
                stream = decompressed(raw, self.name, cleanup)
                data = stream.read(_PIECE_BYTES)
                decoder = self._wide_decoder(data)
                while data:
                    self.fraction_read = raw.tell() / size if size else None
                    yield decoder.decode(data).encode() if decoder else data
                    data = stream.read(_PIECE_BYTES)
                if decoder:
                    decoder.decode(b"", final=True)
            except UnicodeDecodeError as error:
                before = error.object[: error.start].decode(error.encoding, "ignore").count("\n")
                cause = f"invalid {error.encoding.upper()} ({error.reason})"
                raise InputError(self.name, self._lines_read + before + 1, cause) from None
            except DAMAGE as error:
                cause = f"the file is truncated or damaged at or after this line ({error})"
                raise InputError(self.name, self._lines_read + 1, cause, "Get a whole copy.") from None

    def _open(self, cleanup: ExitStack) -> IO[bytes]:
        if self.path == "-":
            return sys.stdin.buffer
        try:
            return cleanup.enter_context(open(self.path, "rb"))
        except OSError as error:
            raise InputError(self.name, None, f"cannot read it ({error.strerror})") from None

    def _wide_decoder(self, head: bytes) -> codecs.IncrementalDecoder | None:
        for mark, encoding in _WIDE_ENCODINGS.items():
            if head.startswith(mark):
                return codecs.getincrementaldecoder(encoding)()
        if head.count(0, 0, 400) * 10 > len(head[:400]):
            cause = "this is a binary file, or UTF-16 with no byte-order mark"
            raise InputError(self.name, 1, cause, "Save it as UTF-8.")
        return None


def cr_line_ends(name: str, line: int) -> InputError:
    cause = "its lines end in a carriage return alone"
    return InputError(name, line, cause, "Save it with LF or CRLF line ends.")


def _normalised(data: bytes) -> bytes:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    if b"\xef" in data and codecs.BOM_UTF8 in data:
        data = (b"\n" + data).replace(b"\n" + codecs.BOM_UTF8, b"\n")[1:]
    return data


def count_newlines(data: bytes) -> int:
    # Several times faster than `count` before Python 3.12.
    return len(data) - len(data.replace(b"\n", b""))


def split_lines(pieces: Iterable[bytes]) -> Iterator[bytes]:
    for piece in pieces:
        yield from piece[:-1].split(b"\n")


def decode(data: bytes, name: str, first_line: int) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        cause = f"invalid UTF-8 (byte 0x{data[error.start]:02x})"
        raise InputError(name, line, cause, "Save the file as UTF-8.") from None


def read_lines(path: PathLike) -> Iterator[str]:
    """Give the lines. Only `\\n` ends one, so their numbers agree with `wc -l` and with parallel files."""
    file = TextFile(path)
    for number, line in enumerate(split_lines(file.pieces()), 1):
        yield decode(line, file.name, number)


def read_text(path: PathLike) -> str:
    """Read a whole file. Any lone CR is left in it, for the reader of its format to judge."""
    file = TextFile(path)
    return decode(b"".join(file.pieces(allow_cr=True)), file.name, 1)


def count_lines(path: PathLike, max_line_bytes: int = MAX_LINE_BYTES) -> int:
    return sum(map(count_newlines, TextFile(path, max_line_bytes=max_line_bytes).pieces()))


def require_parallel(first: PathLike, *others: PathLike, max_line_bytes: int = MAX_LINE_BYTES) -> int:
    """Give the number of lines that all the files have."""
    expected = count_lines(first, max_line_bytes)
    for other in others:
        if (found := count_lines(other, max_line_bytes)) != expected:
            raise InputError(str(other), None, f"it has {found:,} lines, but {first} has {expected:,}")
    return expected


def composed(text: str) -> str:
    """Give the text in NFC, so that a look-up finds *é* whether it is one character or two."""
    return unicodedata.normalize("NFC", text)
