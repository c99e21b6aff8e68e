"""Treebanks, and sentences that need have no tree."""

from collections.abc import Iterator
from typing import Any

from synthlang.corpus.source import Source
from synthlang.errors import InputError
from synthlang.files.reading import PathLike, decode
from synthlang.parsers import unparsed_block
from synthlang.trees.blocks import Record
from synthlang.trees.labels import UPOS
from synthlang.trees.reader import read_sentence
from synthlang.trees.sentence import BLANK, Sentence

MAX_WORDS = 2000


def as_list(given: Any) -> list[Any]:
    """For arguments that take one file or several."""
    return list(given) if isinstance(given, list | tuple) else [given]


def read_input(
    path: PathLike, *, trees: bool = False, tags: bool = False, labelled: bool = False
) -> Iterator[tuple[Record, Sentence]]:
    """CoNLL-U, or unless something is required of it, text that is already split into words."""
    source = Source(path)
    name = source.file.name
    advice = "Give CoNLL-U. For English text, synthlang parse writes it."
    for index, record in enumerate(source.records()):
        if source.is_raw:
            if trees or tags or labelled:
                raise InputError(name, None, "this is plain text, with no tags or trees", advice)
            record = _as_conllu(decode(record.data, name, record.line).split(), record.line, index)
        sentence = read_sentence(record, name, ignore_heads=not trees, scheme=source.scheme)
        if len(sentence) > MAX_WORDS and not sentence.unparsed:
            raise InputError(
                name, record.line, f"the sentence has more than the limit of {MAX_WORDS:,} words"
            )
        if tags and not sentence.unparsed and (unknown := set(sentence.upos) - UPOS):
            cause = f"the sentence has the tag {min(unknown)!r}, and this model needs UPOS tags"
            raise InputError(
                name, record.line, cause, "Tag it first, as with a model trained with --task upos."
            )
        yield record, sentence


def read_usable(path: PathLike, **required: bool) -> list[Sentence]:
    """Without the placeholders that stand for blank and unparsed lines."""
    sentences = [sentence for _, sentence in read_input(path, **required) if not sentence.unparsed]
    if not sentences:
        raise InputError(str(path), None, "it has no sentences")
    return sentences


def read_labelled(path: PathLike, task: str, trees: bool = False) -> list[Sentence]:
    return read_usable(path, trees=trees or task == "dep", tags=task != "morph", labelled=True)


def _as_conllu(words: list[str], line: int, index: int) -> Record:
    if not words:
        return Record(line, unparsed_block("", BLANK, index).encode()[:-2])
    rows = [f"# sent_id = {index + 1}", f"# text = {' '.join(words)}"]
    rows += [f"{at}\t{word}" + "\t_" * 8 for at, word in enumerate(words, 1)]
    return Record(line, "\n".join(rows).encode())
