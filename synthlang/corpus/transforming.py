"""One file to one variant of it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from synthlang.corpus.shards import Shard
from synthlang.corpus.source import Chunk, Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.workers import Workers
from synthlang.files.compression import content_suffix
from synthlang.files.reading import PathLike
from synthlang.files.writing import Outputs
from synthlang.language import Language
from synthlang.trees.realization import Realization

View = Callable[[list[Realization]], Iterable[str]]


# Each view gives each sentence's output, less its final newline.
VIEWS: dict[str, View] = {
    "text": lambda outs: [out.text for out in outs],
    "conllu": lambda outs: (out.to_conllu()[:-1] for out in outs),
    "jsonl": partial(map, Realization.to_json),
    "jsonl with arguments": lambda outs: (out.to_json(arguments=True) for out in outs),
    "alignments": partial(map, Realization.to_pharaoh),
}
Progress = Callable[[int, float | None], None]


def view_for(path: PathLike) -> str:
    return {".conllu": "conllu", ".conll": "conllu", ".jsonl": "jsonl"}.get(content_suffix(str(path)), "text")


@dataclass(frozen=True)
class Render:
    """A pure function of a chunk: the bytes of each view, and the chunk's tally."""

    language: Language
    views: Sequence[str]

    def __call__(self, chunk: Chunk) -> tuple[list[bytes], Tally]:
        tally = Tally()
        columns: list[tuple[View, list[str]]] = [(VIEWS[name], []) for name in self.views]
        for sentences, index in chunk.groups():
            outs = self.language.apply_all(sentences, index)
            for view, lines in columns:
                lines += view(outs)
            for out in outs:
                tally.count(out)
        return [("\n".join(lines) + "\n").encode() for _, lines in columns], tally


def transform_file(
    source: Source,
    targets: Sequence[tuple[PathLike, str]],
    language: Language,
    workers: Workers,
    shard: Shard,
    progress: Progress | None = None,
) -> Tally:
    """Write each `(path, view)` of `targets`, all or none."""
    total = Tally()
    render = Render(language, [view for _, view in targets])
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
