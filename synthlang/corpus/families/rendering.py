"""Every variant of one source file, line for line, kept in the build's cache."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from synthlang.corpus.source import Chunk, Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.transforming import Progress
from synthlang.corpus.workers import Workers
from synthlang.errors import InputError
from synthlang.files.digests import key_of
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import count_lines, read_lines
from synthlang.language.definition import Language

CACHE = "cache"
# Each holds two open files and their compressors. With this many, reading again costs little.
_LANGUAGES_A_PASS = 32


def is_whole(path: Path) -> bool:
    """A cached file can be cut short by a copy or a full disk. Its compression has a checksum."""
    try:
        count_lines(path)
    except InputError:
        return False
    # Anything shorter has lost the mark by which compression is told.
    return path.stat().st_size >= 9


@dataclass(frozen=True)
class _RenderAll:
    """For each language its text and its flags, and last each sentence's length and state."""

    languages: list[Language]

    def __call__(self, chunk: Chunk) -> tuple[list[bytes], Tally]:
        tally = Tally()
        columns: list[tuple[Language, list[str], list[str]]] = [
            (language, [], []) for language in self.languages
        ]
        facts: list[str] = []
        for sentences, first_index in chunk.groups():
            for language, texts, flags in columns:
                outs = language.apply_all(sentences, first_index)
                texts += [out.text for out in outs]
                for out in outs if language.files or language.core.keep_together else ():
                    tally.count_matches(out)
                flags += [f"{out.index}\t{' '.join(out.flag.split())}\n" for out in outs if out.flag]
            for out in outs:
                tally.count(out)
                facts.append(f"{len(out.source)}\t{out.source.unparsed or ''}\n")
        rendered = [text for _, texts, flags in columns for text in ("\n".join(texts) + "\n", "".join(flags))]
        return [text.encode() for text in (*rendered, "".join(facts))], tally


class Renderings:
    """Files are named by a hash of what decides them, so one that is whole is up to date."""

    def __init__(self, folder: OutputFolder, source_key: str, languages: list[Language]) -> None:
        self._folder, self._source_key = folder, source_key
        self._languages = {language.signature: language for language in languages}
        self._facts = f"{CACHE}/{source_key}.facts.zst"

    def text(self, language: Language) -> Path:
        return self._folder.path / self._pair(language)[0]

    def _pair(self, language: Language) -> list[str]:
        key = key_of(self._source_key, language.signature)
        return [f"{CACHE}/{key}.text.zst", f"{CACHE}/{key}.flags.zst"]

    @property
    def names(self) -> list[str]:
        return [
            self._facts,
            *(name for language in self._languages.values() for name in self._pair(language)),
        ]

    def missing(self) -> list[Language]:
        has_facts = is_whole(self._folder.path / self._facts)
        return [
            language
            for language in self._languages.values()
            if not (has_facts and all(is_whole(self._folder.path / name) for name in self._pair(language)))
        ]

    def render(
        self,
        languages: list[Language],
        read: Callable[[], Source],
        workers: Workers,
        progress: Progress | None,
    ) -> Tally:
        """Make these languages, and give the tally of one reading of the source."""
        self._folder.claim(self.names)
        starts = range(0, len(languages), _LANGUAGES_A_PASS)
        matched = Counter[str]()
        for done, start in enumerate(starts):
            some, source, total = languages[start : start + _LANGUAGES_A_PASS], read(), Tally()
            names = [*(name for language in some for name in self._pair(language)), self._facts]
            results = workers.map(_RenderAll(some), source.chunks(workers.chunk_size))
            with self._folder.writing(names, outdated=()) as open_draft, closing(results):
                files = list(map(open_draft, names))
                for rendered, tally in results:
                    for file, data in zip(files, rendered):
                        file.write(data)
                    total += tally
                    if progress:
                        progress(tally.sentences, (done + (source.file.fraction_read or 0)) / len(starts))
            matched += total.matched
        return replace(total, matched=matched)

    def facts(self) -> Iterator[tuple[int, str]]:
        """Each sentence's number of words, and why it has no tree, if so."""
        for line in read_lines(self._folder.path / self._facts):
            words, _, unparsed = line.partition("\t")
            yield int(words), unparsed

    def flags(self) -> Iterator[tuple[int, str]]:
        for language in self._languages.values():
            for line in read_lines(self._folder.path / self._pair(language)[1]):
                index, _, reason = line.partition("\t")
                yield int(index), reason
