"""One input to one variant of it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from synthlang.corpus.chunks import Chunk
from synthlang.corpus.formats import Format
from synthlang.corpus.records import parquet
from synthlang.corpus.records.joining import SameRecord
from synthlang.corpus.shards import Shard
from synthlang.corpus.source import Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.workers import Workers
from synthlang.files.reading import split_lines
from synthlang.files.writing import Output
from synthlang.language.definition import Language
from synthlang.language.suitability import require_tree
from synthlang.plugins import is_ours
from synthlang.realization.passage import Passage
from synthlang.realization.tree import Realization

Progress = Callable[[int, float | None], None]


@dataclass(frozen=True)
class Render:
    """A pure function of a chunk: the bytes in each format, and the chunk's tally."""

    language: Language
    formats: Sequence[Format]

    def __call__(self, chunk: Chunk) -> tuple[list[bytes], Tally]:
        tally = Tally()
        columns: list[tuple[Format, list[str]]] = [(form, []) for form in self.formats]

        def count(out: Realization) -> None:
            if out.source.unparsed and not chunk.keep_broken:
                require_tree(out.source, out.index)
            tally.count(out)

        # Natural text has the white space around a line too.
        if chunk.has_parts or self.language.spacing == "natural":
            for some, index in chunk.lines():
                passages = self.language.apply_lines(some, index)
                for form, lines in columns:
                    lines += (_joined(form, passage) for passage in passages)
                for out in (out for passage in passages for out in passage.sentences):
                    count(out)
        else:
            for sentences, index in chunk.groups():
                passages = self.language.apply_lines([[sentence] for sentence in sentences], index)
                outs = [passage.sentences[0] for passage in passages]
                for form, lines in columns:
                    lines += map(form, outs)
                for out in outs:
                    count(out)
        tally.lines = len(columns[0][1])
        return [("\n".join(lines) + "\n").encode() for _, lines in columns], tally


def _joined(form: Callable[..., str], passage: Passage) -> str:
    """Our formats take a whole line. A user's is promised one sentence at a time."""
    return form(passage) if is_ours(form) else " ".join(map(form, passage.sentences))


def transform_source(
    source: Source,
    targets: Sequence[tuple[Output, Format]],
    language: Language,
    workers: Workers,
    shard: Shard,
    progress: Progress | None = None,
    parquet_file: str | None = None,
) -> Tally:
    """With `parquet_file`, the first target gets that file's rows."""
    total = Tally()
    span = source.span(shard) if shard.of > 1 else None
    render = Render(language, [form for _, form in targets])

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
        if parquet_file:
            lines = split_lines(first_column())
            parquet.write(parquet_file, source.fields, span.start if span else 0, lines, output, span is None)
        else:
            for data in first_column():
                output.write(data)
    is_header_alone = not total.lines and source.heading and (span is None or not source.count())
    if is_header_alone and shard.number == 1 and isinstance(targets[0][1], SameRecord):
        output.write(source.heading.encode())
    return total
