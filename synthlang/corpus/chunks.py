"""Consecutive lines as bytes, which are cheaper to send to a worker than parsed sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from math import ceil

from synthlang.corpus.records import BROKEN, Row
from synthlang.corpus.records.joining import as_parts
from synthlang.errors import InputError
from synthlang.files.reading import decode
from synthlang.language.suitability import not_english
from synthlang.parsers import BATCH_BYTES, BATCH_LINES, AssumingEnglish, ParserSettings
from synthlang.parsers.text.lines import MAX_PARAGRAPH, Line, paragraph_size
from synthlang.syntax.english import looks_foreign
from synthlang.trees.blocks import MAX_WORDS, Record, too_long
from synthlang.trees.long_lists import packed
from synthlang.trees.reader import read_sentence
from synthlang.trees.sentence import Sentence

# Past these, the sentences of a line are kept packed.
_LONG_LINE_BYTES, _LONG_LINE_SENTENCES = 1 << 18, 5000


@dataclass(frozen=True)
class Chunk:
    """Consecutive lines: the CoNLL-U `records` of each, or `rows` for a `parser`, or `given` sentences."""

    name: str
    first_index: int
    records: Sequence[Sequence[Record]] = ()
    rows: Sequence[Row] = ()
    given: Sequence[Sequence[Sentence]] = ()
    parser: ParserSettings | None = None
    keep_broken: bool = False
    scheme: str | None = None

    def lines(self) -> Iterator[Sequence[Sentence]]:
        """Give the sentences of each line."""
        yield from self.given
        if self.parser:
            yield from self._parsed(self.parser)
        for records in self.records:
            read = (read_sentence(one, self.name, self.keep_broken, False, self.scheme) for one in records)
            yield list(read) if len(records) < _LONG_LINE_SENTENCES else packed(read)

    def _parsed(self, parser: ParserSettings) -> Iterator[Sequence[Sentence]]:
        index = self.first_index
        for batch in batches(self.rows, parser):
            # A long row always ends its batch.
            long = batch.pop() if parser.split_sentences and _weight(batch[-1]) > _LONG_LINE_BYTES else None
            fields = [field for row in batch for field in row.fields]
            parsed = iter(self._parsed_fields(parser, fields, index))
            for row in batch:
                index += 1
                sentences = list(chain.from_iterable(islice(parsed, len(row.fields))))
                # The parser numbered each field as a line of its own.
                yield as_parts(sentences, index, 0, len(sentences)) if len(fields) > len(batch) else sentences
            if long:
                index += 1
                yield self._parsed_in_sections(parser, long, index)

    def _parsed_in_sections(self, parser: ParserSettings, row: Row, number: int) -> Sequence[Sentence]:
        groups = batches((section for field in row.fields for section in _sections(field)), parser)
        found = packed(
            sentence for group in groups for own in self._parsed_fields(parser, group, 0) for sentence in own
        )
        return found.through(lambda sentences, first: as_parts(sentences, number, first, len(found)))

    def _parsed_fields(self, parser: ParserSettings, rows: list[Row], index: int) -> list[list[Sentence]]:
        lines = []
        for row in rows:
            try:
                lines.append(
                    Line(decode(row.data, self.name, row.line), row.shell, BROKEN if row.fault else "")
                )
            except InputError:
                if not self.keep_broken:
                    raise
                lines.append(Line(row.data.decode(errors="replace"), row.shell, "invalid UTF-8"))
            is_long = len(row.data) > MAX_WORDS and not parser.split_sentences
            if is_long and any(len(part.split()) > MAX_WORDS for part in row.data.split(b"\n")):
                raise too_long(self.name, row.line)
        parsed = parser.sentences(lines, index)
        for row, sentences in zip(rows, parsed):
            for sentence in sentences:
                sentence.place = self.name, row.line
        return parsed


def raw_chunks(
    name: str,
    rows: Iterable[Row],
    parser: ParserSettings,
    size: int | None = None,
    start: int = 0,
    keep_broken: bool = False,
) -> Iterator[Chunk]:
    """Give chunks of about `size` rows. Each is a whole number of the parser's batches."""
    groups = batches(rows, parser)
    is_in_doubt = isinstance(parser, AssumingEnglish) and parser.name != "none"
    while some := list(chain.from_iterable(islice(groups, ceil((size or 1) / BATCH_LINES)))):
        if is_in_doubt:
            sample = b" ".join(row.data[:BATCH_BYTES] for row in some[:BATCH_LINES]).decode(errors="replace")
            if looks_foreign(Counter(re.findall(r"[^\W\d_]+", sample.lower()))):
                raise not_english(name)
            is_in_doubt = False
        yield Chunk(name, start, rows=some, parser=parser, keep_broken=keep_broken)
        start += len(some)


def _weight(row: Row) -> int:
    return sum(len(field.data) for field in row.fields) if row.more else len(row.data)


def _sections(field: Row) -> Iterator[Row]:
    """A long text in pieces that end where a sentence does. The first has the field's shell."""
    text, start = field.data.decode(errors="surrogateescape"), 0
    while not start or start < len(text):
        section = text[start : start + MAX_PARAGRAPH + 1]
        section = section[: paragraph_size(section)] if len(section) > MAX_PARAGRAPH else section
        yield Row(field.line, section.encode(errors="surrogateescape"), "" if start else field.shell)
        start += len(section) or 1


def batches(rows: Iterable[Row], parser: ParserSettings) -> Iterator[list[Row]]:
    """The groups in which lines are parsed. They are the same from whichever group's start one begins."""
    batch, weight = [], 0
    for row in rows:
        batch.append(row)
        weight += _weight(row)
        if len(batch) == BATCH_LINES or (
            weight >= BATCH_BYTES and (row.shell or not parser.takes_lines_whole)
        ):
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
