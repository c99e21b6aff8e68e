"""Every variant of one source file, line for line, kept in the build's cache."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from synthlang.corpus.source import Chunk, Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.transforming import Progress
from synthlang.corpus.workers import Workers
from synthlang.files.digests import key_of
from synthlang.files.reading import read_lines
from synthlang.files.writing import Outputs
from synthlang.language import Language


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
                flags += [f"{out.index}\t{' '.join(out.flag.split())}\n" for out in outs if out.flag]
            for out in outs:
                tally.count(out)
                facts.append(f"{len(out.source)}\t{out.source.unparsed or ''}\n")
        rendered = [text for _, texts, flags in columns for text in ("\n".join(texts) + "\n", "".join(flags))]
        return [text.encode() for text in (*rendered, "".join(facts))], tally


class Renderings:
    """Files are named by a hash of what decides them, so one that exists is up to date."""

    def __init__(self, cache: Path, source_key: str, languages: list[Language]) -> None:
        self._cache, self._source_key = cache, source_key
        self._languages = {language.signature: language for language in languages}
        self._facts = cache / f"{source_key}.facts.zst"

    def text(self, language: Language) -> Path:
        return self._cache / f"{key_of(self._source_key, language.signature)}.text.zst"

    def _pair(self, language: Language) -> list[Path]:
        text = self.text(language)
        return [text, text.with_name(text.name.replace(".text", ".flags"))]

    @property
    def files(self) -> list[Path]:
        return [
            self._facts,
            *(path for language in self._languages.values() for path in self._pair(language)),
        ]

    @property
    def missing(self) -> list[Language]:
        return [
            language
            for language in self._languages.values()
            if not all(path.exists() for path in (self._facts, *self._pair(language)))
        ]

    def render(self, source: Source, workers: Workers, progress: Progress | None) -> Tally:
        """Make what is missing, in one read of the source."""
        languages, total = self.missing, Tally()
        results = workers.map(_RenderAll(languages), source.chunks(workers.chunk_size))
        with Outputs() as outputs, closing(results):
            paths = [*(path for language in languages for path in self._pair(language)), self._facts]
            files = [outputs.open(path) for path in paths]
            for rendered, tally in results:
                for file, data in zip(files, rendered):
                    file.write(data)
                total += tally
                if progress:
                    progress(tally.sentences, source.file.fraction_read)
        return total

    def facts(self) -> Iterator[tuple[int, str]]:
        """Each sentence's number of words, and why it has no tree, if so."""
        for line in read_lines(self._facts):
            words, _, unparsed = line.partition("\t")
            yield int(words), unparsed

    def flags(self) -> Iterator[tuple[int, str]]:
        for language in self._languages.values():
            for line in read_lines(self._pair(language)[1]):
                index, _, reason = line.partition("\t")
                yield int(index), reason
