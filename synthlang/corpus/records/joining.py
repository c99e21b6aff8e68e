"""A record's fields are parsed apart. This makes one line of their sentences, and a record of that line."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from synthlang.corpus.records import FORMATS, Shell
from synthlang.errors import InputError
from synthlang.realization.passage import Passage
from synthlang.trees.context import context_of
from synthlang.trees.sentence import Sentence

_PLACE = re.compile(r"^(?:# (?:line|line_part|text_before|text_after|record) = .*\n)+", re.MULTILINE)


def as_parts(sentences: list[Sentence], number: int, earlier: int, parts: int) -> list[Sentence]:
    """Sentences that were parsed apart, as those parts of line `number` that follow the `earlier`."""
    for part, sentence in enumerate(sentences, earlier + 1):
        sentence.context = context_of(sentence)._replace(part=part, parts=parts)
        place = _PLACE.search(sentence.comments)
        assert place
        before, after = (
            sentence.comments[: place.start()].partition("\n")[2],
            sentence.comments[place.end() :],
        )
        sentence.comments = f"# sent_id = {number}-{part}\n{before}{sentence.context.comments(number)}{after}"
    return sentences


@dataclass(frozen=True)
class SameRecord:
    """The format that gives the record which a line came from, with new text or ids in its fields."""

    as_ids: bool = False

    def __call__(self, passage: Passage) -> str:
        fields = list(_fields(passage))
        texts = [" ".join(map(str, own.ids)) if self.as_ids else own.text for _, own in fields]
        if FORMATS[fields[0][0].kind].magic:
            # As `RecordFile.rewrite` takes it.
            return json.dumps([[_unspaced_source(own), text] for (_, own), text in zip(fields, texts)])
        return "".join(shell.filled(text) for (shell, _), text in zip(fields, texts))


def _fields(passage: Passage) -> Iterator[tuple[Shell, Passage]]:
    """The first sentence of each field has its shell."""
    outs = passage.sentences
    starts = [at for at, out in enumerate(outs) if not at or context_of(out.source).record]
    for start, stop in zip(starts, [*starts[1:], len(outs)]):
        try:
            shell = Shell(*json.loads(context_of(outs[start].source).record))
        except (ValueError, TypeError):
            raise InputError(
                "the parse", None, f"record {passage.index + 1} has no whole '# record'"
            ) from None
        yield shell, Passage(outs[start:stop])


def _unspaced_source(passage: Passage) -> str:
    return "".join(passage.source_text.split())
