"""Cut a CoNLL-U stream into one block of bytes a sentence, without parsing any."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from synthlang.errors import InputError
from synthlang.files.reading import count_newlines

MAX_WORDS = 100_000
# Version 2 added lines of several sentences. A parse that has none is still written as version 1.
PARSE_VERSION = 3
COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_MAX_BLOCK_LINES = 2 * MAX_WORDS
_MAX_BLOCK_BYTES = 64 << 20
_SEPARATOR = re.compile(rb"\n[ \t\r]*\n")
_STARTS_SENTENCE = re.compile(rb"^(?:[^#]|#\s*(?:sent_id|text)\s*=)", re.MULTILINE)
_DECLARATION = re.compile(rb"^#\s*global\.columns\s*=(.*)$", re.MULTILINE)
_VERSION = re.compile(rb"^# global\.synthlang = (\d{1,9})$", re.MULTILINE)
_KEY = re.compile(rb"^#[ \t]*(sent_id|text)[ \t]*=", re.MULTILINE)
_EMPTY_TEXT = re.compile(rb"# ?text ?= *\Z")
_PLAIN = re.compile(rb"(?:#.*+\n)*+(?:1-\d+\t.*+\n)?1\t")
_ID = re.compile(rb"(\d{1,9})(?:([-.])\d+)?")
_FIRST_ID = re.compile(rb"1|1-\d+|0\.1")
_RESTART = re.compile(rb"\n *1[-\t ]")


class Record(NamedTuple):
    """A sentence as bytes, from line `line` on. `columns` are the file's, where it declares others."""

    line: int
    data: bytes
    columns: tuple[str, ...] | None = None


def too_long(name: str, line: int) -> InputError:
    cause = f"the sentence is longer than the limit of {MAX_WORDS:,} words"
    return InputError(name, line, cause, "Are the blank lines between sentences missing?")


def conllu_records(pieces: Iterable[bytes], name: str) -> Iterator[Record]:
    """Yield a record for each sentence, once the next shows that the blank line between them ends it."""
    columns = None
    header = b""
    held: Record | None = None
    held_is_plain = False
    joined: _Fragments | None = None
    for line, block in _blocks(pieces, name):
        if block[0] == 35 and b"global." in block:  # "#"
            if declared := _DECLARATION.search(block):
                columns = _declared_columns(declared[1], name, line)
            if (version := _VERSION.search(block)) and int(version[1]) > PARSE_VERSION:
                raise InputError(name, line, "a later release wrote this parse", "Upgrade synthlang.")
        is_plain = _PLAIN.match(block) is not None and (columns is None or columns[0] == "ID")
        if not is_plain and not _STARTS_SENTENCE.search(block):
            # Comments on their own, such as a licence, are no sentence and must not take a line.
            header = (header + block + b"\n") if len(header) < 1 << 16 else header
            continue
        if header:
            line, block, header = line - header.count(b"\n"), header + block, b""
        if held:
            if not (is_plain and held_is_plain) and held.columns == columns:
                joined = joined or _Fragments(held, name)
                if joined.take(line, block):
                    held_is_plain = held_is_plain or is_plain
                    continue
            yield joined.record() if joined else held
        held, held_is_plain, joined = Record(line, block, columns), is_plain, None
    if held:
        yield joined.record() if joined else held


class _Fragments:
    """One sentence, put together across the blank lines inside it."""

    def __init__(self, first: Record, name: str) -> None:
        self.line, block, self.declared = first
        self.name, self.columns = name, self.declared or COLUMNS
        self.text = bytearray()
        self.last_line, self.last_word = self.line, 0
        self.last_row: list[bytes] = []
        self.keys: set[bytes] = set()
        self.has_root = False
        self._add(self.line, block, self._rows(block))

    def record(self) -> Record:
        return Record(self.line, bytes(self.text), self.declared)

    def take(self, line: int, block: bytes) -> bool:
        """Add the next block, if it is more of this sentence."""
        rows = self._rows(block)
        if not self._goes_on(line, block, rows):
            return False
        if line - self.line > _MAX_BLOCK_LINES or len(self.text) > _MAX_BLOCK_BYTES:
            raise too_long(self.name, self.line)
        self._add(line, block, rows)
        return True

    def _goes_on(self, line: int, block: bytes, rows: list[list[bytes]]) -> bool:
        keys = set(_KEY.findall(block))
        if block.startswith(b"\t") and self.text[-10:].rpartition(b"\n")[2].isdigit():
            return True
        if not self.last_row:
            # A sentence has each key once, and one whose text is empty expects no words.
            is_empty = block.startswith((b"#", b"1\t")) and _EMPTY_TEXT.search(self.text[-80:])
            return self.text.startswith(b"#") and not keys & self.keys and not is_empty
        if keys:
            return False
        first = _ID.fullmatch(_cell(rows[0], self.columns, "ID")) if rows else None
        # After a row whose id cannot be read, word 1 starts a sentence.
        is_counting = self.last_word or _ID.fullmatch(_cell(self.last_row, self.columns, "ID"))
        if first and is_counting and int(first[1]) >= self.last_word + (first[2] != b"."):
            # Ids that run on through a whole file look the same, but for a root in each part.
            if self.has_root and self._any_root(rows):
                raise self._unclear(line)
            return True
        # A newline in a cell cuts its row short, and the next row then has the missing cells.
        missing = len(self.columns) - len(self.last_row)
        if rows and not self.last_row[-1] and len(rows[0]) == missing + 1:
            return True
        if missing > 0:
            return not (first and int(first[1]) <= 1)
        if not rows and self.last_row[-1] != b"_":
            raise self._unclear(line)
        return False

    def _add(self, line: int, block: bytes, rows: list[list[bytes]]) -> None:
        # The blank lines stay, so that errors name the right line.
        self.text += b"\n" * (line - self.last_line) + block
        self.last_line = line + count_newlines(block)
        self.keys.update(_KEY.findall(block))
        self.has_root = self.has_root or self._any_root(rows)
        for cells in rows:
            self.last_row = cells
            if (word := _ID.fullmatch(_cell(cells, self.columns, "ID"))) and not word[2]:
                self.last_word = int(word[1])

    def _rows(self, block: bytes) -> list[list[bytes]]:
        return [cells for content in block.split(b"\n") if (cells := _row(content, self.columns))]

    def _any_root(self, rows: list[list[bytes]]) -> bool:
        return any(_cell(cells, self.columns, "HEAD") == b"0" for cells in rows)

    def _unclear(self, line: int) -> InputError:
        cause = "it is unclear whether this starts a sentence or goes on with the one before the blank line"
        return InputError(self.name, line, cause, "Remove the blank line, or number the words from 1.")


def _row(content: bytes, columns: tuple[str, ...]) -> list[bytes]:
    """Give the cells of a row, however broken. A comment has none, nor has the overflow of a `# text`."""
    cells = content.split(b"\t")
    if content.startswith(b"#") and (columns[0] == "ID" or len(cells) < len(columns)):
        return []
    if len(cells) > 1:
        return cells
    cells = content.split()
    return cells if b"_" in cells or _cell(cells, columns, "HEAD").isdigit() else []


def _cell(cells: list[bytes], columns: tuple[str, ...], column: str) -> bytes:
    at = columns.index(column)
    return cells[at].strip() if at < len(cells) else b""


def _blocks(pieces: Iterable[bytes], name: str) -> Iterator[tuple[int, bytes]]:
    line, rest = 1, b""
    for piece in pieces:
        *blocks, rest = _SEPARATOR.split(rest + piece)
        for block in blocks:
            if sentence := _without_blank_start(block):
                yield line + (sentence is not block), sentence
            line += count_newlines(block) + 2
        if rest.count(b"\n") > _MAX_BLOCK_LINES or len(rest) > _MAX_BLOCK_BYTES:
            raise too_long(name, line)
    if sentence := _without_blank_start(rest):
        yield line + (sentence is not rest), sentence.removesuffix(b"\n")


def _without_blank_start(block: bytes) -> bytes:
    """Strip the blank line that is left at a block's start, since they go two to a separator."""
    if block[:1].isspace():
        first, _, others = block.partition(b"\n")
        if not first.strip():
            return others if others.strip() else b""
    return block


def _declared_columns(declaration: bytes, name: str, line: int) -> tuple[str, ...] | None:
    columns = tuple(declaration.decode(errors="replace").upper().split())
    missing = [column for column in ("ID", "FORM", "HEAD", "DEPREL") if column not in columns]
    if missing:
        raise InputError(name, line, f"global.columns lacks {', '.join(missing)}, so there are no trees")
    return None if columns == COLUMNS else columns


def split_joined(records: Iterable[Record]) -> Iterator[Record]:
    """Give each of several sentences that lack a separator its own record, marked as unparsed.

    Kept as one, they would move every later sentence up a line.
    """
    for line, block, columns in records:
        if columns is None and (plain := _PLAIN.match(block)) and not _RESTART.search(block, plain.end()):
            yield Record(line, block, columns)
            continue
        parts: list[list[bytes]] = [[]]
        has_words = False
        for row in block.split(b"\n"):
            word = _cell(_row(row, columns or COLUMNS), columns or COLUMNS, "ID")
            if has_words and _FIRST_ID.fullmatch(word):
                comments = []
                while not _row(parts[-1][-1], columns or COLUMNS):
                    comments.append(parts[-1].pop())
                parts.append(comments[::-1])
                has_words = False
            has_words = has_words or word.isdigit()
            parts[-1].append(row)
        if len(parts) == 1:
            yield Record(line, block, columns)
            continue
        for part in parts:
            yield Record(line, b"\n".join([b"# unparsed = no blank line between sentences", *part]), columns)
            line += len(part)
