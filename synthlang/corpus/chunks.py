"""Consecutive lines as bytes, which are cheaper to send to a worker than parsed sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from operator import itemgetter

from synthlang.corpus.records import BROKEN, Row
from synthlang.corpus.records.joining import as_parts
from synthlang.errors import InputError
from synthlang.files.reading import decode
from synthlang.parsers import BATCH_BYTES, BATCH_LINES, ParserSettings
from synthlang.parsers.text.lines import MAX_PARAGRAPH, Line, paragraph_size, unparsed_line
from synthlang.trees.blocks import MAX_WORDS, Record, too_long
from synthlang.trees.context import placed
from synthlang.trees.long_lists import packed
from synthlang.trees.reader import read_sentence
from synthlang.trees.sentence import Sentence

# As many as stay in the processor's cache.
_GROUP_SENTENCES = 24
# Past these, the sentences of a line are kept packed.
_LONG_LINE_BYTES, _LONG_LINE_SENTENCES = 1 << 18, 5000


@dataclass(frozen=True)
class Chunk:
    """Holds CoNLL-U `records`, or `rows` for its `parser`, or sentences that are `given`.

    With `has_parts`, a line may be several sentences, markup or a record's field.
    """

    name: str
    first_index: int
    records: Sequence[Record] = ()
    parser: ParserSettings | None = None
    keep_broken: bool = False
    given: Sequence[Sentence] = ()
    scheme: str | None = None
    rows: Sequence[Row] = ()
    has_parts: bool = False

    def sentences(self) -> Iterator[Sentence]:
        if self.parser:
            return chain.from_iterable(self.parsed())
        name, keep_broken = self.name, self.keep_broken
        read = (read_sentence(record, name, keep_broken, False, self.scheme) for record in self.records)
        return iter(self.given) if self.given else read

    def groups(self) -> Iterator[tuple[list[Sentence], int]]:
        """A few sentences at a time, with the first one's index. Only for a chunk without parts."""
        sentences, index = self.sentences(), self.first_index
        while group := list(islice(sentences, _GROUP_SENTENCES)):
            yield group, index
            index += len(group)

    def lines(self) -> Iterator[tuple[list[Sequence[Sentence]], int]]:
        """A few lines at a time, each as its sentences, with the first one's index."""
        group: list[Sequence[Sentence]] = []
        index, size = self.first_index, 0
        for line in self.parsed() if self.parser else self._read_lines():
            group.append(line)
            if (size := size + len(line)) >= _GROUP_SENTENCES:
                yield group, index
                group, index, size = [], index + len(group), 0
        if group:
            yield group, index

    def _read_lines(self) -> Iterator[Sequence[Sentence]]:
        numbered = placed(self.sentences()) if self.has_parts else enumerate(self.sentences())
        for _, line in groupby(numbered, itemgetter(0)):
            sentences = map(itemgetter(1), line)
            first = list(islice(sentences, _LONG_LINE_SENTENCES))
            yield first if len(first) < _LONG_LINE_SENTENCES else packed(chain(first, sentences))

    def parsed(self) -> Iterator[Sequence[Sentence]]:
        """The sentences of each raw line."""
        assert self.parser
        index = self.first_index
        for batch in batches(self.rows, self.has_parts):
            # A long row always ends its batch.
            long = (
                batch.pop() if self.parser.split_sentences and _weight(batch[-1]) > _LONG_LINE_BYTES else None
            )
            fields = [field for row in batch for field in row.fields]
            parsed = iter(self._parsed_fields(fields, index))
            for row in batch:
                own, index = list(islice(parsed, len(row.fields))), index + 1
                if len(fields) > len(batch):
                    sentences = list(chain.from_iterable(own))
                    own = [as_parts(sentences, index, 0, len(sentences))]
                yield own[0]
            if long:
                yield self._parsed_in_sections(long, index := index + 1)

    def _parsed_in_sections(self, row: Row, number: int) -> Sequence[Sentence]:
        groups = batches((section for field in row.fields for section in _sections(field)), True)
        found = packed(
            sentence for group in groups for own in self._parsed_fields(group, 0) for sentence in own
        )
        return found.through(lambda sentences, first: as_parts(sentences, number, first, len(found)))

    def _parsed_fields(self, rows: list[Row], index: int) -> list[list[Sentence]]:
        assert self.parser
        lines, broken = [], {}
        for at, row in enumerate(rows):
            try:
                lines.append(Line(decode(row.data, self.name, row.line), row.shell))
            except InputError:
                if not self.keep_broken:
                    raise
                lines.append(Line(""))
                line = Line(row.data.decode(errors="replace"), row.shell)
                broken[at] = [unparsed_line(line, "invalid UTF-8", index + at, self.has_parts)]
            if row.fault:
                broken[at] = [unparsed_line(lines[-1], BROKEN, index + at, self.has_parts)]
            is_long = len(row.data) > MAX_WORDS and not self.parser.split_sentences
            if is_long and any(len(part.split()) > MAX_WORDS for part in row.data.split(b"\n")):
                raise too_long(self.name, row.line)
        parsed = self.parser.sentences(lines, index, self.has_parts)
        for row, sentences in zip(rows, parsed):
            for sentence in sentences:
                sentence.place = self.name, row.line
        return [broken.get(at, sentences) for at, sentences in enumerate(parsed)]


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


def batches(rows: Iterable[Row], has_parts: bool) -> Iterator[list[Row]]:
    """The groups in which lines are parsed. They are the same from whichever group's start one begins."""
    batch, weight = [], 0
    for row in rows:
        batch.append(row)
        weight += _weight(row)
        if len(batch) == BATCH_LINES or (has_parts and weight >= BATCH_BYTES):
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
