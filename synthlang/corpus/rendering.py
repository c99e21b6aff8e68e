"""The one function that puts a chunk into languages, for commands, families and Python alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

from synthlang.corpus.chunks import Chunk
from synthlang.corpus.formats import View
from synthlang.corpus.tally import Tally
from synthlang.language.definition import Language
from synthlang.language.suitability import require_tree
from synthlang.realization.passage import Passage
from synthlang.realization.tree import Realization
from synthlang.trees.sentence import Sentence

T = TypeVar("T")
_Lines = Sequence[Sequence[Sentence]]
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
            by_view = [_each(view, variants) for view in self.views]
            shown = list(chain(*zip(*by_view)))
            shown += [list(map(view, variants[-1])) for view in self.source_views]
            for column, cells in zip(columns, shown):
                column += cells
        return ["\n".join([*column, ""]).encode() for column in columns], tally

    def variants(self, chunk: Chunk, tally: Tally) -> Iterator[list[list[Passage]]]:
        """Give a few lines at a time, as each language has them. The tally counts the last language."""
        index = chunk.first_index
        apply_lines = _applying(self.languages)
        for lines in _groups(chunk.lines()):
            variants = apply_lines(lines, index)
            if self.trim:
                variants = _each(self.trim, variants)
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


def _applying(languages: Sequence[Language]) -> Callable[[_Lines, int], list[list[Passage]]]:
    if len(languages) == 1:
        return lambda lines, index: [languages[0].apply_lines(lines, index)]
    # One language does not pay for loading this.
    from synthlang.language.sharing import Ensemble

    return Ensemble(languages).apply_lines


def _each(function: Callable[[Passage], T], variants: list[list[Passage]]) -> list[list[T]]:
    """Give the function of each line of each variant. It is called once for a line that several share."""
    if len(variants) == 1:
        return [list(map(function, variants[0]))]
    found = {passage: function(passage) for passage in dict.fromkeys(chain(*variants))}
    return [list(map(found.__getitem__, passages)) for passages in variants]


def _groups(lines: Iterable[Sequence[Sentence]]) -> Iterator[_Lines]:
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
