"""One file to one variant of it."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass

from synthlang.corpus.formats import Format
from synthlang.corpus.shards import Shard
from synthlang.corpus.source import Chunk, Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.workers import Workers
from synthlang.files.reading import PathLike
from synthlang.files.writing import Outputs
from synthlang.language.definition import Language

Progress = Callable[[int, float | None], None]


@dataclass(frozen=True)
class Render:
    """A pure function of a chunk: the bytes in each format, and the chunk's tally."""

    language: Language
    formats: Sequence[Format]

    def __call__(self, chunk: Chunk) -> tuple[list[bytes], Tally]:
        tally = Tally()
        columns: list[tuple[Format, list[str]]] = [(written, []) for written in self.formats]
        for sentences, index in chunk.groups():
            outs = self.language.apply_all(sentences, index)
            for written, lines in columns:
                lines += map(written, outs)
            for out in outs:
                tally.count(out)
        return [("\n".join(lines) + "\n").encode() for _, lines in columns], tally


def transform_file(
    source: Source,
    targets: Sequence[tuple[PathLike, Format]],
    language: Language,
    workers: Workers,
    shard: Shard,
    progress: Progress | None = None,
) -> Tally:
    """Write each `(path, format)` of `targets`, all or none."""
    total = Tally()
    render = Render(language, [written for _, written in targets])
    span = source.span(shard) if shard.of > 1 else None
    results = workers.map(render, source.chunks(workers.chunk_size, span))
    with Outputs([source.file.path, *language.files]) as outputs, closing(results):
        files = [outputs.open(path) for path, _ in targets]
        for rendered, tally in results:
            for file, data in zip(files, rendered):
                file.write(data)
            total += tally
            if progress:
                progress(tally.sentences, total.sentences / len(span) if span else source.file.fraction_read)
    return total
