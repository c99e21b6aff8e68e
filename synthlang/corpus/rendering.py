"""The one function that puts a chunk into languages, and a run of it over one input."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import product

from synthlang.corpus.chunks import Chunk
from synthlang.corpus.formats import View
from synthlang.corpus.records import RecordFile
from synthlang.corpus.records.joining import SameRecord
from synthlang.corpus.shards import Shard
from synthlang.corpus.source import Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.workers import Workers
from synthlang.files.reading import split_lines
from synthlang.files.writing import Output
from synthlang.language.definition import Language
from synthlang.language.suitability import require_tree
from synthlang.realization.passage import Passage
from synthlang.realization.tree import Realization
from synthlang.trees.sentence import Sentence

Progress = Callable[[int, float | None], None]
# As many as stay in the processor's cache.
_GROUP_SENTENCES = 24


@dataclass(frozen=True)
class Render:
    """A pure function of a chunk. It gives the bytes of each view of each language, and the chunk's tally.

    The `source_views` show what all languages share, and come once, after the others. With `stops`, a
    sentence that has no tree is an error. `trim` may change a line of the named file before it is shown.
    """

    languages: Sequence[Language]
    views: Sequence[View] = ()
    source_views: Sequence[View] = ()
    stops: bool = False
    trim: Callable[[str, Passage], Passage] | None = None

    def __call__(self, chunk: Chunk) -> tuple[list[bytes], Tally]:
        tally = Tally()
        width = len(self.languages) * len(self.views) + len(self.source_views)
        columns: list[list[str]] = [[] for _ in range(width)]
        for variants in self.variants(chunk, tally):
            shown = [*product(variants, self.views), *product(variants[-1:], self.source_views)]
            for column, (passages, view) in zip(columns, shown):
                column += map(view, passages)
        return ["\n".join([*column, ""]).encode() for column in columns], tally

    def variants(self, chunk: Chunk, tally: Tally) -> Iterator[list[list[Passage]]]:
        """Give a few lines at a time, as each language has them. The tally counts the last language."""
        index = chunk.first_index
        for lines in _groups(chunk.lines()):
            variants = [language.apply_lines(lines, index) for language in self.languages]
            if self.trim:
                variants = [[self.trim(chunk.name, line) for line in passages] for passages in variants]
            for language, passages in zip(self.languages[:-1], variants):
                if language.files or language.core.keep_together:
                    for out in _sentences(passages):
                        tally.survey.add_matches(out)
            for out in _sentences(variants[-1]):
                if self.stops and out.source.unparsed:
                    require_tree(out.source, out.index)
                tally.count(out)
            tally.lines += len(lines)
            index += len(lines)
            yield variants


def _groups(lines: Iterable[Sequence[Sentence]]) -> Iterator[list[Sequence[Sentence]]]:
    group, size = [], 0
    for line in lines:
        group.append(line)
        size += len(line)
        if size >= _GROUP_SENTENCES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _sentences(passages: list[Passage]) -> Iterator[Realization]:
    return (out for passage in passages for out in passage.sentences)


def transform_source(
    source: Source,
    targets: Sequence[tuple[Output, View]],
    language: Language,
    workers: Workers,
    shard: Shard,
    progress: Progress | None = None,
    original: RecordFile | None = None,
) -> Tally:
    """Write a source to each target. With a binary `original`, the first target gets that file's rows."""
    total = Tally()
    span = source.span(shard) if shard.of > 1 else None
    render = Render([language], [view for _, view in targets], stops=not source.keep_broken)

    def first_column() -> Iterator[bytes]:
        nonlocal total
        for (first, *others), tally in results:
            total += tally
            total.survey.judge_start([language], source.file.name)
            for (file, _), data in zip(targets[1:], others):
                file.write(data)
            if progress:
                progress(tally.lines, total.lines / len(span) if span else source.file.fraction_read)
            yield first

    with closing(workers.map(render, source.chunks(workers.chunk_size, span))) as results:
        output = targets[0][0]
        if original:
            original.rewrite(split_lines(first_column()), output, span.start if span else 0, span is None)
        else:
            for data in first_column():
                output.write(data)
    is_header_alone = not total.lines and source.heading and (span is None or not source.count())
    if is_header_alone and shard.number == 1 and isinstance(targets[0][1], SameRecord):
        output.write(source.heading.encode())
    return total
