"""The library's verbs over streams of sentences."""

import os
import warnings
from collections.abc import Collection, Iterable, Iterator
from itertools import count, islice
from typing import Any

from synthlang.adapters.stanza_parser import BATCH_LINES, Parser
from synthlang.corpus.source import Chunk, Source
from synthlang.corpus.tally import Tally
from synthlang.errors import SynthlangWarning
from synthlang.files.reading import PathLike
from synthlang.language import Language
from synthlang.minimal_pairs import VIOLATIONS, minimal_pairs
from synthlang.trees.blocks import Record
from synthlang.trees.convert import as_sentence
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import Sentence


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
) -> Iterator[Sentence]:
    """One sentence for each line of raw text, blank and over-long lines included."""
    if isinstance(lines, str):
        raise TypeError("parse takes an iterable of lines, such as a list or an open file, not one string")
    folder = None if model_dir is None else os.fspath(model_dir)
    return _parsed(iter(lines), Parser(lang, folder, device, pretokenized, max_words))


def _parsed(lines: Iterator[str], parser: Parser) -> Iterator[Sentence]:
    for first in count(0, BATCH_LINES):
        batch = enumerate(islice(lines, BATCH_LINES), first + 1)
        records: list[Record] = [(number, line.lstrip("\ufeff").encode(), None) for number, line in batch]
        if not records:
            return
        yield from Chunk("the lines", first, records, parser, keep_broken=False).sentences()


def transform(sentences: Any, language: Language) -> Iterator[Realization]:
    """Each sentence in `language`, lazily and in order.

    Takes the result of `read` or `parse`, a Stanza `Document` or its sentences, or `conllu.TokenList`s.
    """
    if isinstance(sentences, str | os.PathLike):
        raise TypeError("transform takes sentences. For a file, pass synthlang.read(path)")
    return _transformed(getattr(sentences, "sentences", sentences), language)


def _transformed(sentences: Iterable[Any], language: Language) -> Iterator[Realization]:
    tally = Tally()
    for index, sentence in enumerate(sentences):
        out = language.apply(sentence, index)
        tally.count(out)
        yield out
    for message in tally.warnings(language):
        warnings.warn(message, SynthlangWarning, stacklevel=2)


def pairs(
    sentences: Any, language: Language, *, violations: Collection[str] = VIOLATIONS
) -> Iterator[dict[str, Any]]:
    """Minimal pairs in `language`, with BLiMP's keys. Takes the sentences that `transform` takes."""
    numbers = count()
    for index, item in enumerate(getattr(sentences, "sentences", sentences)):
        for pair in minimal_pairs(language, as_sentence(item, index), index, violations):
            yield pair | {"pairID": str(next(numbers))}
