"""Every variant of one source, line for line, kept in the build's cache."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import accumulate, compress
from pathlib import Path

from synthlang.corpus.chunks import Chunk
from synthlang.corpus.rendering import Progress, Render
from synthlang.corpus.source import Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.workers import Workers
from synthlang.families.cache import CACHE, Cache, cached_lines
from synthlang.families.cache.omissions import Omissions, without
from synthlang.families.cache.views import OF_SOURCE, OF_VARIANT, VERSION, Fact, faults_in
from synthlang.families.side_reader import SideReader
from synthlang.files.digests import key_of
from synthlang.language.definition import Language
from synthlang.realization.passage import Passage

# The most files that are open at once, each with a compressor. More take another pass over the source.
_FILES_A_PASS = 64


def _trimmed(omitted: Mapping[tuple[str, int], Collection[int]], file: str, passage: Passage) -> Passage:
    """Give the line without its omitted sentences. `omitted` goes by file and line."""
    places = omitted.get((file, passage.index))
    return without(passage, places) if places else passage


class Renderings:
    """The cached views of one source and of its variants, with `views` besides those that every build needs.

    A file is named by a hash of what decides it, so one that is as it was written is up to date.
    """

    def __init__(
        self,
        cache: Cache,
        source_key: str,
        languages: list[Language],
        views: Collection[str] = (),
        omitted: Omissions | None = None,
    ) -> None:
        self._cache, self._folder = cache, cache.folder
        self.omitted = omitted or {}
        # The same with no sentence omitted.
        self.whole = self
        self._source_key = key_of(source_key, VERSION, self.omitted)
        self._languages = {language.signature: language for language in languages}
        self._of_variant = [view for view in OF_VARIANT if view in ("text", "flags", "breaks", *views)]
        self._of_source = [view for view in OF_SOURCE if view in ("facts", *views)]

    def without(self, omitted: Omissions) -> "Renderings":
        views = [*self._of_variant, *self._of_source]
        trimmed = Renderings(self._cache, self.whole._source_key, [*self._languages.values()], views, omitted)
        trimmed.whole = self.whole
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
        if not all(map(self._cache.has, self._names(None))):
            return list(self._languages.values())
        return [each for each in self._languages.values() if not all(map(self._cache.has, self._names(each)))]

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
        trim = partial(_trimmed, self._by_file(readers, source.counts)) if self.omitted else None
        views = [OF_VARIANT[view] for view in self._of_variant]
        source_views = [OF_SOURCE[view] for view in self._of_source]
        self._folder.claim(self.names)
        step = _FILES_A_PASS // len(self._of_variant)
        starts = range(0, len(languages), step)
        where = str(source.side)
        fraction = 0.0

        def chunks() -> Iterator[Chunk]:
            nonlocal fraction
            for number, read in enumerate(readers):
                opened = read()
                for chunk in opened.chunks(workers.chunk_size):
                    fraction = (number + (opened.file.fraction_read or 0)) / len(readers)
                    yield chunk

        for done, start in enumerate(starts):
            some = languages[start : start + step]
            total = Tally()
            names = [name for language in (*some, None) for name in self._names(language)]
            results = workers.map(Render(some, views, source_views, trim=trim), chunks())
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

    def _by_file(
        self, readers: Sequence[Callable[[], Source]], counts: Sequence[int]
    ) -> dict[tuple[str, int], Collection[int]]:
        names = [read().file.name for read in readers]
        starts = [0, *accumulate(counts)]
        files = {line: bisect_right(starts, line) - 1 for line in self.omitted}
        return {(names[file], line - starts[file]): list(self.omitted[line]) for line, file in files.items()}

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
