"""What the cache keeps of each line: views of a variant, and views of the source. Each is one line."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from synthlang.families.splitting.repeats import text_key
from synthlang.families.tokens import output_tokens, source_pieces, source_text
from synthlang.parsers.text.masking import starts_document
from synthlang.realization.marker_spans import written_spans
from synthlang.realization.passage import Passage
from synthlang.trees.context import context_of
from synthlang.trees.sentence import BLANK, MARKUP

# Raise this when a view changes, so that cached ones are made again.
VERSION = 4
View = Callable[[Passage], str]
# For each sentence at fault, its place in the line and the reason.
Faults = list[tuple[int, str]]
_NEWDOC = re.compile(r"^#\s*newdoc(?![\w-])", re.MULTILINE)


class Fact(NamedTuple):
    """What the choice of lines needs to know about one line of the source.

    `sentences` counts neither blanks nor markup, and `unparsed` has those with no tree.
    `sentence_keys` has the place in the line and the `text_key` of each.
    """

    words: int
    sentences: int
    text_key: int
    starts_document: bool
    ends_document: bool
    has_breaks: bool
    unparsed: Faults
    sentence_keys: list[tuple[int, int]]

    @classmethod
    def read(cls, line: bytes) -> "Fact":
        words, sentences, key, marks, unparsed, several = line.split(b"\t")
        starts, ends, breaks = (mark == "1" for mark in marks.decode())
        keys = json.loads(several) if several else [(0, int(key))]
        return cls(int(words), int(sentences), int(key), starts, ends, breaks, faults_in(unparsed), keys)


class Pieces(NamedTuple):
    """Each sentence of a variant's line by itself, as text and as ids, and the markup around them."""

    texts: list[str]
    ids: list[str]
    markup: str

    @classmethod
    def read(cls, line: bytes) -> "Pieces":
        return cls(*json.loads(line))


def _pieces(passage: Passage) -> str:
    outs = passage.sentences
    texts = [out.text.replace("\n", " ") for out in outs]
    ids = [" ".join(map(str, out.ids)) for out in outs if out.subwords]
    contexts = (context_of(out.source) for out in outs)
    markup = " ".join(word for context in contexts for word in f"{context.before} {context.after}".split())
    return _json(Pieces(texts, ids, markup))


def faults_in(written: bytes) -> Faults:
    return json.loads(written) if written else []


def _written(faults: Faults) -> str:
    return json.dumps(faults) if faults else ""


def _facts(passage: Passage) -> str:
    sources = [out.source for out in passage.sentences]
    own = {at: source for at, source in enumerate(sources) if source.unparsed not in (BLANK, MARKUP)}
    unparsed = [(at, source.unparsed) for at, source in own.items() if source.unparsed]
    words = sum(len(source) for source in sources if source.unparsed != MARKUP)
    # A heading inside a document is no reason to drop the document.
    if not words and any(source.unparsed == MARKUP for source in sources):
        words, unparsed = len(passage.line.split()), [(0, MARKUP)]
    contexts = list(map(context_of, sources))
    starts = _NEWDOC.search(sources[0].verbatim or sources[0].comments) or any(
        starts_document(context.before) for context in contexts if context.before
    )
    has_breaks = "\n" in passage.text
    marks = f"{bool(starts):d}{starts_document(contexts[-1].after):d}{has_breaks:d}"
    keys = json.dumps([(at, text_key([source])) for at, source in own.items()]) if len(own) > 1 else ""
    return f"{words}\t{len(own)}\t{text_key(own.values())}\t{marks}\t{_written(unparsed)}\t{keys}"


def _flags(passage: Passage) -> str:
    flags = enumerate(out.flag for out in passage.sentences)
    return _written([(at, " ".join(flag.split()) or "flagged") for at, flag in flags if flag])


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


OF_VARIANT: dict[str, View] = {
    "text": lambda passage: passage.line,
    "flags": _flags,
    "ids": lambda passage: " ".join(map(str, passage.ids)) if passage.sentences[0].subwords else "",
    "breaks": lambda passage: _json(text) if "\n" in (text := passage.text) else "",
    "trees": lambda passage: _json(passage.to_conllu()),
    "alignments": lambda passage: passage.to_pharaoh(),
    "markers": written_spans,
    "pieces": _pieces,
    "positions": lambda passage: _json(output_tokens(passage)),
}
OF_SOURCE: dict[str, View] = {
    "facts": _facts,
    "spellings": lambda passage: _json([source_text(passage), source_pieces(passage)]),
}
