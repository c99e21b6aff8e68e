"""An input file, told apart by content and cut into chunks that can be worked on anywhere."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import chain, islice

from synthlang.corpus.parsers import BATCH_LINES, ParserSettings, unparsed_block
from synthlang.corpus.shards import Shard
from synthlang.errors import InputError, one_of
from synthlang.files.compression import content_suffix
from synthlang.files.reading import PathLike, TextFile, cr_line_ends, decode, split_lines
from synthlang.trees.blocks import MAX_WORDS, PARSE_VERSION, Record, conllu_records, split_joined, too_long
from synthlang.trees.reader import read_sentence
from synthlang.trees.schemes import scheme_of
from synthlang.trees.sentence import Sentence

CHUNK_SENTENCES = 2000
_GROUP_SENTENCES = 24
_CHUNK_BYTES = 4 << 20
_CONLLU_COMMENT = re.compile(rb"#\s*(sent_id|text|global\.columns)\s*=")
_CONLLU_ROW = re.compile(
    rb"\d+([-.]\d+)?\t[^\t]*\t[^\t]*\t"  # at least four tab-separated cells
    rb"|\s*\d+([-.]\d+)?(\s+\S+){2,3}\s+([A-Z$]+|_)\s.*\s(\d+\s+[A-Za-z:]+|_\s+_)\s+(_|\d+:\S+)(\s|$)"
)


@dataclass(frozen=True)
class Chunk:
    """Consecutive sentences as bytes, which are cheaper to send than parsed ones."""

    name: str
    first_index: int
    records: list[Record]
    parser: ParserSettings | None
    keep_broken: bool
    given: Sequence[Sentence] = ()
    scheme: str | None = None

    def sentences(self) -> Iterator[Sentence]:
        if self.given:
            return iter(self.given)
        records = self.records
        if self.parser:
            records = [Record(raw.line, block.encode()[:-2]) for raw, block in zip(records, self.parsed())]
        name, keep_broken = self.name, self.keep_broken
        return (read_sentence(record, name, keep_broken, False, self.scheme) for record in records)

    def groups(self) -> Iterator[tuple[list[Sentence], int]]:
        """A few sentences at a time, as many as stay in the processor's cache, with the first one's index."""
        sentences, index = self.sentences(), self.first_index
        while group := list(islice(sentences, _GROUP_SENTENCES)):
            yield group, index
            index += len(group)

    def parsed(self) -> list[str]:
        """Raw lines as CoNLL-U blocks."""
        assert self.parser
        lines, broken = [], {}
        for at, (line, data, _) in enumerate(self.records):
            try:
                lines.append(decode(data, self.name, line))
            except InputError:
                if not self.keep_broken:
                    raise
                lines.append("")
                broken[at] = unparsed_block(
                    data.decode(errors="replace"), "invalid UTF-8", self.first_index + at
                )
            if len(data) > MAX_WORDS and len(data.split()) > MAX_WORDS:
                raise too_long(self.name, line)
        blocks = []
        for start in range(0, len(lines), BATCH_LINES):
            blocks += self.parser.blocks(lines[start : start + BATCH_LINES], self.first_index + start)
        blocks = [broken.get(at, block) for at, block in enumerate(blocks)]
        if self.first_index == 0:
            blocks[0] = f"# global.synthlang = {PARSE_VERSION}\n{blocks[0]}"
        return blocks


class Source:
    """CoNLL-U or raw text, read once."""

    def __init__(
        self,
        path: PathLike,
        kind: str | None = None,
        on_error: str = "stop",
        parser: ParserSettings | None = None,
        shown_as: PathLike | None = None,
    ) -> None:
        self.file = TextFile(path, shown_as)
        self.keep_broken = one_of("on_error", on_error, ("stop", "keep")) == "keep"
        self.parser = parser or ParserSettings()
        pieces = self.file.pieces()
        head = next(pieces, b"")
        self._pieces: Iterator[bytes] = chain([head] if head else [], pieces)
        self.is_raw = (
            one_of("input format", kind, ("conllu", "text")) == "text" if kind else not self._is_conllu(head)
        )
        is_old = not self.is_raw and b"\tobj\t" not in head
        self.scheme = scheme_of(head.decode(errors="replace")) if is_old else None
        if kind != "text" and head.count(b"\n") == 1 and re.search(rb"\r\d+\t[^\t\r]+\t", head):
            raise cr_line_ends(self.file.name, 1)

    def _is_conllu(self, head: bytes) -> bool:
        if content_suffix(self.file.path) in (".conllu", ".conllup") and not head.strip():
            return True
        lines = [line for line in head.split(b"\n", 2000)[:2000] if line.strip()]
        rows = [line for line in lines if not line.startswith(b"#")][:5]
        if lines and any(map(_CONLLU_COMMENT.match, lines[: lines.index(rows[0])] if rows else lines)):
            return True
        return any(_CONLLU_ROW.match(row[:2000]) for row in rows)

    def records(self) -> Iterator[Record]:
        if self.is_raw:
            return (Record(number, line) for number, line in enumerate(split_lines(self._pieces), 1))
        records = conllu_records(self._pieces, self.file.name)
        return split_joined(records) if self.keep_broken else records

    def sentences(self) -> Iterator[Sentence]:
        return (sentence for chunk in self.chunks(200) for sentence in chunk.sentences())

    def count(self) -> int:
        """The number of sentences, from a separate reading of the file."""
        again = copy(self)
        again._pieces = TextFile(self.file.path, self.file.name).pieces()
        return sum(1 for _ in again.records())

    def span(self, shard: Shard) -> range:
        return shard.span(self.count(), BATCH_LINES if self.is_raw else 1)

    def chunks(self, size: int | None = None, span: range | None = None) -> Iterator[Chunk]:
        if self.is_raw:
            size = -(-(size or 1) // BATCH_LINES) * BATCH_LINES
        size = size or CHUNK_SENTENCES
        start, stop = (0, None) if span is None else (span.start, span.stop)
        index, weight = start, 0
        records: list[Record] = []
        for record in islice(self.records(), start, stop):
            records.append(record)
            weight += len(record.data)
            if len(records) == size or (weight > _CHUNK_BYTES and not self.is_raw):
                yield self._chunk(index, records)
                index, weight, records = index + len(records), 0, []
        if records:
            yield self._chunk(index, records)

    def _chunk(self, index: int, records: list[Record]) -> Chunk:
        parser = self.parser if self.is_raw else None
        return Chunk(self.file.name, index, records, parser, self.keep_broken, scheme=self.scheme)
