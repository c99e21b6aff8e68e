"""The library's verbs over streams of sentences."""

import operator
import os
import warnings
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import chain, count, islice
from typing import Any, TypeVar

from synthlang.corpus.parsers import BATCH_LINES, ParserSettings
from synthlang.corpus.source import Chunk, Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.workers import Workers
from synthlang.errors import SynthlangWarning
from synthlang.files.fields import converted
from synthlang.files.reading import PathLike
from synthlang.language.definition import Language, as_language
from synthlang.language.minimal_pairs import VIOLATIONS, Pair, minimal_pairs
from synthlang.trees.blocks import Record
from synthlang.trees.convert import as_sentences
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import Sentence

T = TypeVar("T")


def read(path: PathLike, *, on_error: str = "stop") -> Iterator[Sentence]:
    """The sentences of a CoNLL-U file, compressed or not, one at a time."""
    return Source(path, "conllu", on_error).sentences()


def parse(
    lines: Iterable[str],
    *,
    lang: str = "en",
    model_dir: PathLike | None = None,
    device: str = "auto",
    pretokenized: bool = False,
    max_words: int = 300,
    parser: str = "stanza",
    workers: int = 1,
) -> Iterator[Sentence]:
    """One sentence for each line of raw text, blank and over-long lines included."""
    if isinstance(lines, str | os.PathLike):
        raise TypeError("parse takes an iterable of lines, such as a list or an open file, not one string")
    given = {"name": parser, "lang": lang, "model_dir": model_dir, "device": device}
    given |= {"pretokenized": bool(pretokenized), "max_words": operator.index(max_words)}  # type: ignore[dict-item]
    settings = converted(given, ParserSettings)
    chunks = (
        Chunk("the lines", at, list(map(_record, some, count(at + 1))), settings, False)
        for at, some in _batches(lines)
    )
    return chain.from_iterable(Workers(workers).map(_sentences_of, chunks))


def _batches(items: Iterable[T]) -> Iterator[tuple[int, list[T]]]:
    items = iter(items)
    return zip(count(0, BATCH_LINES), iter(lambda: list(islice(items, BATCH_LINES)), []))


def _record(line: object, number: int) -> Record:
    if not isinstance(line, str):
        raise TypeError(f"Line {number} is {line!r}, and parse takes strings")
    return Record(number, line.lstrip("\ufeff").encode(errors="surrogatepass"))


def _sentences_of(chunk: Chunk) -> list[Sentence]:
    return list(chunk.sentences())


def transform(sentences: Any, language: Language | PathLike, *, workers: int = 1) -> Iterator[Realization]:
    """Each sentence in `language`, lazily and in order. A sentence's place decides its draws.

    Takes the result of `read` or `parse`, a Stanza `Document` or its sentences, or `conllu.TokenList`s.
    """
    if (
        isinstance(sentences, list | tuple)
        and len(sentences) == 1
        and as_language(language).draws_for(sentences[0])
    ):
        advice = (
            "A list of one sentence always gets the draws of place 0. Row by row, use language(sentence)."
        )
        warnings.warn(advice, SynthlangWarning, stacklevel=2)
    return _transformed(as_sentences(sentences), as_language(language), Workers(workers))


def _transformed(
    sentences: Iterator[Sentence], language: Language, workers: Workers
) -> Iterator[Realization]:
    tally, outs = Tally(), map(language.apply, sentences, count())
    if workers.count != 1:
        chunks = (Chunk("the sentences", at, [], None, False, some) for at, some in _batches(sentences))
        outs = chain.from_iterable(workers.map(partial(_realizations_of, language), chunks))  # type: ignore[assignment]
    for out in outs:
        tally.count(out)
        yield out
    for message in tally.warnings(language):
        warnings.warn(message, SynthlangWarning, stacklevel=2)


def _realizations_of(language: Language, chunk: Chunk) -> list[Realization]:
    return language.apply_all(chunk.given, chunk.first_index)


def pairs(
    sentences: Any, language: Language | PathLike, *, violations: Collection[str] = VIOLATIONS
) -> Iterator[Pair]:
    """Minimal pairs in `language`, with BLiMP's keys. Takes the sentences that `transform` takes."""
    language, numbers = as_language(language), count()
    for index, sentence in enumerate(as_sentences(sentences)):
        for pair in minimal_pairs(
            language, sentence, index, [violations] if isinstance(violations, str) else violations
        ):
            yield pair | {"pairID": str(next(numbers))}
