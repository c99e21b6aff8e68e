"""The one function that puts a chunk into languages, for commands, families and Python alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from synthlang.corpus.chunks import Chunk
from synthlang.corpus.formats import View
from synthlang.corpus.tally import Tally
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
    sentence that has no tree is an error. `trim` may change a line before it is shown.
    """

    languages: Sequence[Language]
    views: Sequence[View] = ()
    source_views: Sequence[View] = ()
    stops: bool = False
    trim: Callable[[Passage], Passage] | None = None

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
                variants = [list(map(self.trim, passages)) for passages in variants]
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
