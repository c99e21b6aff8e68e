"""What the cache keeps of each line: views of a variant, and views of the source. Each is one line."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from synthlang.corpus.families.tokens import output_tokens, source_pieces, source_text
from synthlang.trees.passage import Passage
from synthlang.trees.sentence import BLANK, MARKUP

View = Callable[[Passage], str]
_NEWDOC = re.compile(r"^#\s*newdoc(?![\w-])", re.MULTILINE)


class Fact(NamedTuple):
    """`unparsed` says why some sentence of the line has no tree, if so."""

    words: int
    sentences: int
    starts_document: bool
    has_breaks: bool
    unparsed: str

    @classmethod
    def read(cls, line: bytes) -> "Fact":
        words, sentences, starts_document, has_breaks, unparsed = line.decode().split("\t", 4)
        return cls(int(words), int(sentences), starts_document == "1", has_breaks == "1", unparsed)


def _facts(passage: Passage) -> str:
    sources = [out.source for out in passage.sentences]
    reasons = [source.unparsed for source in sources if source.unparsed not in (None, BLANK, MARKUP)]
    words = sum(len(source) for source in sources if source.unparsed != MARKUP)
    # A heading inside a document is no reason to drop the document.
    if not words and any(source.unparsed == MARKUP for source in sources):
        words, reasons = len(passage.line.split()), [MARKUP]
    starts_document = any(_NEWDOC.search(source.verbatim or source.comments) for source in sources[:1])
    has_breaks = passage.text != passage.line
    return f"{words}\t{len(sources)}\t{starts_document:d}\t{has_breaks:d}\t{reasons[0] if reasons else ''}"


def _flag(passage: Passage) -> str:
    return next((" ".join(out.flag.split()) or "flagged" for out in passage.sentences if out.flag), "")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


OF_VARIANT: dict[str, View] = {
    "text": lambda passage: passage.line,
    "flags": _flag,
    "ids": lambda passage: " ".join(map(str, passage.ids)) if passage.sentences[0].subwords else "",
    "breaks": lambda passage: "" if passage.text == passage.line else _json(passage.text),
    "trees": lambda passage: _json(passage.to_conllu()),
    "alignments": lambda passage: passage.to_pharaoh(),
    "positions": lambda passage: _json(output_tokens(passage)),
}
OF_SOURCE: dict[str, View] = {
    "facts": _facts,
    "spellings": lambda passage: _json([source_text(passage), source_pieces(passage)]),
}
