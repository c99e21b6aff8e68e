"""One input to one variant of it."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import cast

from synthlang.corpus.chunks import Chunk
from synthlang.corpus.formats import Format
from synthlang.corpus.records import Shell, delimited, json_lines, parquet
from synthlang.corpus.shards import Shard
from synthlang.corpus.source import Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.workers import Workers
from synthlang.errors import InputError
from synthlang.files.reading import split_lines
from synthlang.files.writing import Output
from synthlang.language.definition import Language
from synthlang.plugins import is_ours
from synthlang.trees.context import context_of
from synthlang.trees.offsets import written
from synthlang.trees.passage import Passage

Progress = Callable[[int, float | None], None]


def _same_record(passage: Passage) -> str:
    """The record that a line came from, with its field replaced."""
    contexts = [context_of(out.source) for out in passage.sentences]
    try:
        shell = Shell(*json.loads(contexts[0].record))
    except (ValueError, TypeError):
        raise InputError("the parse", None, f"record {passage.index + 1} has no whole '# record'") from None
    if shell.kind == "parquet":
        old = (c.before + written(out.source) + c.after for c, out in zip(contexts, passage.sentences))
        return parquet.filled("".join("".join(old).split()), passage.text)
    return (json_lines.filled if shell.kind == "jsonl" else delimited.filled)(shell, passage.text)


# Records always have parts, so it is never given a lone sentence.
same_record = cast(Format, _same_record)


@dataclass(frozen=True)
class Render:
    """A pure function of a chunk: the bytes in each format, and the chunk's tally."""

    language: Language
    formats: Sequence[Format]

    def __call__(self, chunk: Chunk) -> tuple[list[bytes], Tally]:
        tally = Tally()
        columns: list[tuple[Format, list[str]]] = [(form, []) for form in self.formats]
        # Natural text has the white space around a line too.
        if chunk.has_parts or self.language.spacing == "natural":
            for some, index in chunk.lines():
                passages = self.language.apply_lines(some, index)
                for form, lines in columns:
                    lines += (_joined(form, passage) for passage in passages)
                for out in (out for passage in passages for out in passage.sentences):
                    tally.count(out)
        else:
            for sentences, index in chunk.groups():
                outs = self.language.apply_all(sentences, index)
                for form, lines in columns:
                    lines += map(form, outs)
                for out in outs:
                    tally.count(out)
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
            parquet.write(parquet_file, source.field, span.start if span else 0, lines, output, span is None)
        else:
            for data in first_column():
                output.write(data)
    is_header_alone = not total.lines and source.header and (span is None or not source.count())
    if is_header_alone and shard.number == 1 and targets[0][1] is same_record:
        output.write(source.header.encode())
    return total
