"""One file to one variant of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from synthlang.corpus.source import Chunk, Source
from synthlang.corpus.tally import Tally
from synthlang.files.compression import content_suffix
from synthlang.files.reading import PathLike
from synthlang.files.writing import Outputs
from synthlang.language import Language
from synthlang.trees.realization import Realization

# Each view gives one sentence's output, less its final newline.
VIEWS: dict[str, Callable[[Realization], str]] = {
    "text": attrgetter("text"),
    "conllu": lambda out: out.to_conllu()[:-1],
    "jsonl": Realization.to_json,
    "alignments": Realization.to_pharaoh,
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
        columns: list[tuple[Callable[[Realization], str], list[str]]] = [(VIEWS[v], []) for v in self.views]
        for index, sentence in enumerate(chunk.sentences(), chunk.first_index):
            out = self.language.apply(sentence, index)
            tally.count(out)
            for view, lines in columns:
                lines.append(view(out))
        return [("\n".join(lines) + "\n").encode() for _, lines in columns], tally


def transform_file(
    source: Source,
    targets: Sequence[tuple[PathLike, str]],
    language: Language,
    other_inputs: Sequence[PathLike | None] = (),
    progress: Progress | None = None,
) -> Tally:
    """Write each `(path, view)` of `targets`, all or none."""
    total = Tally()
    render = Render(language, [view for _, view in targets])
    with Outputs([source.file.path, *other_inputs]) as outputs:
        files = [outputs.open(path) for path, _ in targets]
        for rendered, tally in map(render, source.chunks()):
            for file, data in zip(files, rendered):
                file.write(data)
            total += tally
            if progress:
                progress(tally.sentences, source.file.fraction_read)
    return total
