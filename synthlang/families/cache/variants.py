"""Every variant of one source, line for line, kept in the build's cache."""

import os
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, compress
from pathlib import Path

from synthlang.corpus.chunks import Chunk
from synthlang.corpus.rendering import Progress, Render
from synthlang.corpus.source import Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.workers import Workers
from synthlang.families.cache import CACHE, Cache, cached_lines
from synthlang.families.cache.omissions import Omissions, Removal, without
from synthlang.families.cache.views import OF_SOURCE, OF_VARIANT, VERSION, Fact, View, faults_in
from synthlang.families.side_reader import SideReader
from synthlang.files.digests import key_of
from synthlang.language.definition import Language
from synthlang.realization.passage import Passage

_MOST_COMPRESSORS = 128


def _files_a_pass() -> int:
    """Give the most files to hold open. More take another pass over the source."""
    allowed = -1 if sys.platform == "win32" else os.sysconf("SC_OPEN_MAX")
    return min(_MOST_COMPRESSORS, allowed // 2) if allowed > 0 else _MOST_COMPRESSORS


@dataclass(frozen=True)
class _TrimmedChunk(Chunk):
    """It brings the places of the sentences that go, so that no worker needs those of the whole source."""

    omitted: Mapping[int, Collection[int]] = field(default_factory=dict)

    def trim(self, passage: Passage) -> Passage:
        places = self.omitted.get(passage.index)
        return without(passage, places) if places else passage


def _rendered(render: Render, chunk: Chunk) -> tuple[list[bytes], Tally]:
    return (replace(render, trim=chunk.trim) if isinstance(chunk, _TrimmedChunk) else render)(chunk)


class Renderings:
    """The cached views of one source and of its variants, with `views` besides those that every build needs.

    `of_source` has views of the caller's own, by name. They and `pieces` are kept only of the whole source.
    A file is named by a hash of what decides it, so one that is as it was written is up to date.
    """

    def __init__(
        self,
        cache: Cache,
        source_key: str,
        languages: list[Language],
        views: Collection[str] = (),
        of_source: Mapping[str, View] | None = None,
    ) -> None:
        self._cache, self._folder = cache, cache.folder
        self.omitted: Omissions = {}
        self.removal: Removal | None = None
        # The same with no sentence omitted.
        self.whole = self
        self._source_key = key_of(source_key, VERSION, self.omitted)
        self._languages = {language.signature: language for language in languages}
        self._of_variant = [view for view in OF_VARIANT if view in ("text", "flags", "breaks", *views)]
        self._of_source = {name: view for name, view in OF_SOURCE.items() if name in ("facts", *views)}
        self._of_source |= of_source or {}

    def without(self, omitted: Omissions, removal: Removal | None = None) -> "Renderings":
        trimmed = copy(self.whole)
        trimmed.omitted, trimmed.removal = omitted, removal
        trimmed._source_key = key_of(self.whole._source_key, VERSION, omitted)
        if removal:
            trimmed._source_key = key_of(trimmed._source_key, removal.digest)
        trimmed._of_variant = [view for view in self._of_variant if view != "pieces"]
        trimmed._of_source = {name: view for name, view in self._of_source.items() if name in OF_SOURCE}
        return trimmed

    def sentence_keys(self, mask: bytes) -> Iterator[tuple[int, dict[int, int]]]:
        """Give each line of the mask, with the text keys of its remaining sentences by their first places."""
        for line, fact in compress(enumerate(self.whole.facts()), mask):
            yield line, {at: key for at, key in fact.sentence_keys if at not in self.omitted.get(line, ())}

    def path(self, view: str, language: Language | None = None) -> Path:
        return self._folder.path / self._name(view, language)

    def _name(self, view: str, language: Language | None) -> str:
        key = key_of(self._source_key, language.signature) if language else self._source_key
        return f"{CACHE}/{key}.{view}.zst"

    def _names(self, language: Language | None) -> list[str]:
        return [self._name(view, language) for view in (self._of_variant if language else self._of_source)]

    @property
    def names(self) -> list[str]:
        return [name for language in (None, *self._languages.values()) for name in self._names(language)]

    def missing(self) -> list[Language]:
        languages = list(self._languages.values())
        missing = [each for each in languages if not all(map(self._cache.has, self._names(each)))]
        # Any one language brings the views of the source with it.
        return missing if missing or all(map(self._cache.has, self._names(None))) else languages[:1]

    def render(
        self,
        languages: list[Language],
        source: SideReader,
        readers: Sequence[Callable[[], Source]],
        workers: Workers,
        progress: Progress | None,
        is_training: bool,
    ) -> None:
        """Make these languages from the source's files. A small test set may lack what a language needs."""
        file_starts = [0, *accumulate(source.counts)] if self.omitted or self.removal else [0] * len(readers)
        views = [OF_VARIANT[view] for view in self._of_variant]
        source_views = list(self._of_source.values())
        self._folder.claim(self.names)
        step = max(1, _files_a_pass() // len(self._of_variant))
        starts = range(0, len(languages), step)
        where = str(source.side)
        fraction = 0.0

        def chunks() -> Iterator[Chunk]:
            nonlocal fraction
            for number, read in enumerate(readers):
                opened = read()
                for chunk in opened.chunks(workers.chunk_size):
                    fraction = (number + (opened.file.fraction_read or 0)) / len(readers)
                    yield self._trimmed(chunk, file_starts[number])

        for done, start in enumerate(starts):
            some = languages[start : start + step]
            total = Tally()
            names = [name for language in (*some, None) for name in self._names(language)]
            results = workers.map(partial(_rendered, Render(some, views, source_views)), chunks())
            with self._folder.writing(names, outdated=()) as open_draft, closing(results):
                files = list(map(open_draft, names))
                for rendered, tally in results:
                    for file, data in zip(files, rendered, strict=True):
                        file.write(data)
                    total += tally
                    total.survey.judge_start(some, where)
                    if progress:
                        progress(tally.sentences, (done + fraction) / len(starts))
                # Before the files appear, or the next build would find them and ask nothing.
                if is_training:
                    total.survey.judge(some, where)
                else:
                    total.survey.require_english(some, where)
            self._cache.record(names)

    def _trimmed(self, chunk: Chunk, file_start: int) -> Chunk:
        if not (self.omitted or self.removal):
            return chunk
        omitted = {}
        for index in range(chunk.first_index, chunk.first_index + len(chunk.records)):
            line = file_start + index
            if places := {*self.omitted.get(line, ()), *(self.removal.places(line) if self.removal else ())}:
                omitted[index] = places
        return _TrimmedChunk(**vars(chunk), omitted=omitted)

    def facts(self) -> Iterator[Fact]:
        return map(Fact.read, cached_lines(self.path("facts")))

    def faults(self, unparsed: bool, flagged: bool) -> Iterator[tuple[int, int, str]]:
        """Give the line, the place in it and the reason, for each faulty sentence of these kinds."""
        if unparsed:
            for line, fact in enumerate(self.facts()):
                yield from ((line, at, f"unparsed: {reason}") for at, reason in fact.unparsed)
        if flagged:
            for language in self._languages.values():
                for line, flags in enumerate(cached_lines(self.path("flags", language))):
                    if flags:
                        yield from ((line, at, f"flagged: {reason}") for at, reason in faults_in(flags))
