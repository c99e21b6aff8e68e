"""A treebank's text, put through a parser, so that its trees can be set beside the gold ones."""

from collections.abc import Iterator, Sequence
from itertools import tee

from synthlang.audit.parser_error import Reparsed
from synthlang.corpus.chunks import raw_chunks
from synthlang.corpus.records import Row
from synthlang.corpus.source import Source
from synthlang.errors import InputError, SettingError
from synthlang.files.reading import PathLike
from synthlang.parsers import ParserSettings
from synthlang.trees.offsets import raw_text
from synthlang.trees.sentence import Sentence


def reparsed(treebank: PathLike, parser: ParserSettings) -> Reparsed:
    if parser.name == "none":
        raise SettingError("The parser 'none' gives no trees to compare with a treebank's.")
    source = Source(treebank)
    if source.is_raw:
        raise InputError(source.file.name, None, "it is not CoNLL-U, so it has no gold trees")
    return Reparsed(source.file.name, parser.signature, _pairs(source, parser))


def _pairs(source: Source, parser: ParserSettings) -> Iterator[tuple[Sentence, Sequence[Sentence]]]:
    gold, ahead = tee(sentence for sentence in source.sentences() if not sentence.unparsed)
    rows = (Row(number, _text(sentence, parser).encode()) for number, sentence in enumerate(ahead, 1))
    lines = (line for chunk in raw_chunks(source.file.name, rows, parser) for line in chunk.lines())
    return zip(gold, lines, strict=True)


def _text(sentence: Sentence, parser: ParserSettings) -> str:
    if parser.pretokenized:
        return " ".join("_".join(form.split()) for form in sentence.forms)
    return " ".join(raw_text(sentence).split())
