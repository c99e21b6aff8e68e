"""An input file, told apart by content and cut into chunks that can be worked on anywhere."""

import json
import re
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import accumulate, chain, islice
from typing import Any

from synthlang.corpus.chunks import Chunk, batches, raw_chunks
from synthlang.corpus.kinds import (
    KINDS,
    RECORD_KINDS,
    binary_kind_of,
    is_binary,
    kind_of,
    kind_of_name,
    refuse_idle_options,
)
from synthlang.corpus.records import DEFAULT_FIELD, FORMATS, MAX_RECORD_BYTES, RecordFile, Row
from synthlang.corpus.shards import Shard
from synthlang.corpus.text_rows import text_rows
from synthlang.errors import InputError, one_of
from synthlang.files.reading import MAX_LINE_BYTES, PathLike, TextFile, cr_line_ends, decode, split_lines
from synthlang.parsers import ParserSettings
from synthlang.trees.blocks import Record, conllu_records, split_joined
from synthlang.trees.context import PART_KEY
from synthlang.trees.schemes import scheme_of
from synthlang.trees.sentence import Sentence

CHUNK_SENTENCES = 2000
_CHUNK_BYTES = 4 << 20
_PART_KEY = PART_KEY.encode()
_PART = re.compile(rb"^%b(\d{1,9})/(\d{1,9})$" % _PART_KEY, re.MULTILINE)
_RECORD = re.compile(rb'^# record = \["(\w+)", ("(?:[^"\\]|\\.)*")', re.MULTILINE)
_LATER_FIELD = re.compile(rb"^%b(?!1/).*\n(?:# text_.*\n)*# record = " % _PART_KEY, re.MULTILINE)
_NUMBER = re.compile(rb"-?\d+([.,]\d+)?")
# A name or a column's number, or several.
Fields = str | int | Sequence[str | int] | None


class Source:
    """CoNLL-U, raw text or a file of records, read once. It counts in lines, of which a record is one."""

    def __init__(
        self,
        path: PathLike,
        kind: str | None = None,
        on_error: str = "stop",
        parser: ParserSettings | None = None,
        shown_as: PathLike | None = None,
        field: Fields = None,
        header: bool = False,
        delimiter: str | None = None,
    ) -> None:
        self.file = TextFile(path, shown_as, MAX_RECORD_BYTES)
        self.keep_broken = one_of("on_error", on_error, ("stop", "keep")) == "keep"
        self.parser = parser or ParserSettings()
        chosen = [field] if isinstance(field, str | int) else field or []
        self.fields = list(dict.fromkeys(map(str, chosen))) or [DEFAULT_FIELD]
        self.has_header, self.delimiter = header, delimiter
        given = {"--field": bool(chosen), "--header": header, "--delimiter": delimiter is not None}
        wants_records = any(given.values())
        # A table's header, which goes out with its first record, or alone if there is none.
        self.heading = ""
        kind = one_of("input format", kind, KINDS) if kind else binary_kind_of(self.file.path)
        pieces = iter(()) if is_binary(kind) else self.file.pieces()
        head = next(pieces, b"")
        self._pieces: Iterator[bytes] = chain([head] if head else [], pieces)
        kind = kind or ("csv" if delimiter and not kind_of_name(self.file.name) else None)
        self.kind = kind or kind_of(self.file.name, head, wants_records)
        refuse_idle_options(self.file.name, self.kind, [option for option in given if given[option]])
        self.is_raw = self.kind != "conllu"
        is_old = not self.is_raw and b"\tobj\t" not in head
        self.scheme = scheme_of(head.decode(errors="replace")) if is_old else None
        if kind != "text" and head.count(b"\n") == 1 and re.search(rb"\r\d+\t[^\t\r]+\t", head):
            raise cr_line_ends(self.file.name, 1)
        # What the records were, for a saved parse too.
        self.record_kind = self.kind if self.kind in RECORD_KINDS else None
        self.has_several_texts = len(self.fields) > 1 or "*" in self.fields[0].split(".")
        if not self.is_raw:
            self._look_at_parse(head)
        # Elsewhere a line may be a whole document.
        is_one_sentence = self.parser.takes_lines_whole if self.is_raw else _PART_KEY not in head
        if is_one_sentence and not self.record_kind:
            self.file.max_line_bytes = MAX_LINE_BYTES
        if head.find(b"\n") > self.file.max_line_bytes:
            raise self.file.line_too_long(1)

    def _look_at_parse(self, head: bytes) -> None:
        if _PART_KEY in head and (found := _RECORD.search(head)):
            self.record_kind = found[1].decode()
            self.has_several_texts = _LATER_FIELD.search(head) is not None
            if is_binary(self.record_kind):
                self.fields = json.loads(found[2]).split("\n")

    def rows(self) -> Iterator[Row]:
        """Of raw input."""
        if self.kind == "text":
            return text_rows(split_lines(self._pieces), self.file.name, self.parser)
        opened = self.record_file()
        self.heading = opened.heading
        return opened.rows() if opened.magic else self._judged(opened.rows())

    def record_file(self) -> RecordFile:
        lines = enumerate((line.decode(errors="surrogateescape") for line in split_lines(self._pieces)), 1)
        name = self.file.path if is_binary(self.kind) else self.file.name
        return FORMATS[self.kind](lines, name, self.kind, self.fields, self.has_header, self.delimiter)

    def _judged(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Broken records pass only if asked for, and not if all are broken, as with a mistyped field."""
        first_fault, has_text, texts, numbers = None, False, 0, 0
        for row in rows:
            if row.fault and not self.keep_broken:
                fault, advice = row.fault, "To copy such records unchanged, pass --on-error keep."
                if has_text:
                    fault = InputError(
                        fault.file, fault.line, fault.cause, f"{fault.advice}\n{advice}".lstrip()
                    )
                raise fault
            first_fault, has_text = first_fault or row.fault, has_text or bool(row.data)
            texts += bool(row.data)
            numbers += bool(_NUMBER.fullmatch(row.data))
            yield row
        if texts == numbers > 1:
            cause = f"the field {self.fields[0]!r} holds only numbers"
            raise InputError(
                self.file.name, None, cause, "Choose the one with the text. Columns count from 1."
            )
        if first_fault and not has_text:
            raise first_fault

    @property
    def field(self) -> str:
        """The chosen fields as one value, for a key or a message."""
        return "\n".join(self.fields)

    def field_names(self) -> list[str]:
        """The keys that the chosen fields have in `other_fields`."""
        return self.again().record_file().field_names()

    def texts(self) -> Iterator[str]:
        """The one text of each line or record."""
        for row in self.rows():
            if row.more:
                raise InputError(
                    self.file.name, row.line, "the record has several texts, and one is needed here"
                )
            yield decode(row.data, self.file.name, row.line)

    def other_fields(self) -> Iterator[dict[str, Any]]:
        """Each whole record. A blank one is empty, and so is a broken one that is kept."""
        return self.record_file().records(self.keep_broken)

    def records(self) -> Iterator[Record]:
        if self.is_raw:
            return (Record(row.line, row.data) for row in self.rows())
        records = conllu_records(self._pieces, self.file.name)
        return split_joined(records) if self.keep_broken else records

    def _lines_of_parse(self) -> Iterator[list[Record]]:
        line: list[Record] = []
        for record in self.records():
            found = _PART_KEY in record.data and _PART.search(record.data)
            part, parts = map(int, found.groups()) if found else (1, 1)
            if part != len(line) + 1:
                cause = f"this is sentence {part} of its line, where sentence {len(line) + 1} is due"
                raise InputError(self.file.name, record.line, cause, "Were sentences removed from the parse?")
            line.append(record)
            if part >= parts:
                yield line
                line = []
        if line:
            raise InputError(self.file.name, line[-1].line, "the parse ends before its last line does")

    def lines(self) -> Iterator[Sequence[Sentence]]:
        """Give the sentences of each line."""
        return (line for chunk in self.chunks(200) for line in chunk.lines())

    def sentences(self) -> Iterator[Sentence]:
        return chain.from_iterable(self.lines())

    def again(self) -> "Source":
        """For a separate reading of the file."""
        again = copy(self)
        again.file = TextFile(self.file.path, self.file.name, self.file.max_line_bytes)
        again._pieces = again.file.pieces()
        return again

    def count(self) -> int:
        again = self.again()
        return sum(1 for _ in (again.rows() if self.is_raw else again._lines_of_parse()))

    def span(self, shard: Shard) -> range:
        if not self.is_raw:
            return shard.span(self.count())
        starts = [0, *accumulate(map(len, batches(self.again().rows(), self.parser)))]
        own = shard.span(len(starts) - 1)
        return range(starts[own.start], starts[own.stop])

    def chunks(self, size: int | None = None, span: range | None = None) -> Iterator[Chunk]:
        start, stop = (0, None) if span is None else (span.start, span.stop)
        if self.is_raw:
            rows = islice(self.rows(), start, stop)
            return raw_chunks(self.file.name, rows, self.parser, size, start, self.keep_broken)
        return self._parsed_chunks(size or CHUNK_SENTENCES, start, stop)

    def _parsed_chunks(self, size: int, start: int, stop: int | None) -> Iterator[Chunk]:
        lines = islice(self._lines_of_parse(), start, stop)
        while True:
            some: list[list[Record]] = []
            sentences = weight = 0
            for line in lines:
                some.append(line)
                sentences += len(line)
                weight += len(line[0].data)
                if sentences >= size or weight > _CHUNK_BYTES:
                    break
            if not some:
                return
            yield Chunk(self.file.name, start, some, keep_broken=self.keep_broken, scheme=self.scheme)
            start += len(some)
