"""Raw lines and records to sentences that know their place, so that the text can be put together again."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from synthlang.corpus.parsers.masking import Markup
from synthlang.corpus.parsers.unmasking import Masked
from synthlang.trees.context import Context
from synthlang.trees.offsets import with_space_after
from synthlang.trees.sentence import BLANK, MARKUP, Sentence
from synthlang.trees.writer import source_rows

# A parser's memory grows with its text, so a longer paragraph is first cut where a sentence seems to end.
MAX_PARAGRAPH = 20_000
_CUTS = [
    re.compile(rf"(?s).*{end}") for end in (r"(?:\w{3} ?[.?!][\"'”’]?(?=\s)|[。？！])", r"\S(?=\s)", ".")
]
_WORD_AND_SPACE = re.compile(r"(\S+)(\s*)")
_NOT_ONE = "not tokenized as one sentence"


class Line(NamedTuple):
    """`record` is what stood around the text, if it is a field."""

    text: str
    record: str = ""


class _Part(NamedTuple):
    start: int
    end: int
    sentence: Sentence


class _Stretch(NamedTuple):
    """Text that is the parser's to read, from `start` in its line."""

    start: int
    masked: Masked


class LineParser(NamedTuple):
    """`has_parts` is false where every line is one sentence and nothing else."""

    parse: Callable[[list[str]], list[list[Sentence]]]
    markup: Markup
    has_parts: bool
    splits: bool
    max_words: int

    def __call__(self, lines: Sequence[Line], first_index: int) -> list[list[Sentence]]:
        cut = [list(self._cut(line.text)) for line in lines]
        stretches = [found for line in cut for found in line if isinstance(found, _Stretch)]
        fitting = [found.masked for found in stretches if self.splits or self._fits(found.masked.seen)]
        fitting.sort(key=lambda masked: len(masked.seen))
        parsed = dict(zip(fitting, self.parse([masked.seen for masked in fitting]) if fitting else ()))
        results = []
        for index, (line, pieces) in enumerate(zip(lines, cut), first_index):
            parts: list[_Part] = []
            for found in pieces:
                parts += [found] if isinstance(found, _Part) else self._parts(found, parsed.get(found.masked))
            results.append(self._with_context(line, parts, index + 1))
        return results

    def _fits(self, text: str) -> bool:
        # The second bound catches scripts that are written without spaces.
        return text.count(" ") < self.max_words >= len(text) / 200

    def _cut(self, text: str) -> Iterator[_Part | _Stretch]:
        start = 0
        for row in text.split("\n") if self.has_parts else [text]:
            end = start + len(row)
            rest = row[self.markup.prefix_length(row) :].lstrip() if self.has_parts else row.lstrip()
            if self.has_parts and row.strip() and (not rest or self.markup.passes(row)):
                yield _Part(end, end, Sentence.without_tree([], MARKUP))
                rest = ""
            while rest:
                size = len(rest)
                if self.splits and size > MAX_PARAGRAPH:
                    size = next(found.end() for cut in _CUTS if (found := cut.match(rest, 0, MAX_PARAGRAPH)))
                own = rest[:size].rstrip()
                yield _Stretch(end - len(rest), Masked(own, self.markup.masks(own)))
                rest = rest[size:].lstrip()
            start = end + 1

    def _parts(self, stretch: _Stretch, sentences: list[Sentence] | None) -> list[_Part]:
        start, masked = stretch
        given, too_long = masked.given, f"over {self.max_words} words"

        def whole(reason: str) -> list[_Part]:
            return [_Part(start, start + len(given), _unparsed(given, reason))]

        if sentences is None:
            return whole(too_long)
        if not sentences or (len(sentences) > 1 and not self.splits):
            return whole(too_long if any(len(found) > self.max_words for found in sentences) else _NOT_ONE)
        taken = [masked.take(sentence) for sentence in sentences]
        if None in taken or not masked.is_finished:
            if self.splits or masked.seen != " ".join(given.split()):
                return whole("the parser changed the text")
            taken = [(sentences[0], (0, len(given)))]
        parts = []
        for sentence, (first, last) in filter(None, taken):
            if len(sentence) > self.max_words or sentence.unparsed:
                reason = too_long if len(sentence) > self.max_words else _NOT_ONE
                sentence = _unparsed(given[first:last], reason)
            parts.append(_Part(start + first, start + last, sentence))
        return parts

    def _with_context(self, line: Line, parts: list[_Part], number: int) -> list[Sentence]:
        text, done = line.text, 0
        parts = parts or [_Part(len(text), len(text), Sentence.without_tree([], BLANK))]
        for part, (start, end, sentence) in enumerate(parts, 1):
            after, record = text[end:] if part == len(parts) else "", line.record if part == 1 else ""
            context = Context(part, len(parts) * self.has_parts, text[done:start], after, record)
            name = f"{number}-{part}" if self.has_parts else number
            own = text[start:end]
            own = " ".join(own.split()) or "_" if "  " in own or not own.isprintable() or not own else own
            protected = sentence.comments if sentence.comments == "# Protected = Yes\n" else ""
            sentence.comments = f"# sent_id = {name}\n# text = {own}\n{context.comments(number)}{protected}"
            sentence.context, done = context, end
        return [part.sentence for part in parts]


def _unparsed(text: str, reason: str) -> Sentence:
    found = _WORD_AND_SPACE.findall(text)
    sentence = Sentence.without_tree([word for word, _ in found], reason)
    sentence.misc = [with_space_after("_", space or " ") for _, space in found]
    return sentence


def unparsed_line(line: Line, reason: str, index: int, has_parts: bool) -> Sentence:
    sentence = _unparsed(line.text, reason)
    name = f"{index + 1}-1" if has_parts else index + 1
    context = Context(1, int(has_parts), record=line.record).comments(index + 1)
    sentence.comments = f"# sent_id = {name}\n# text = {' '.join(sentence.forms) or '_'}\n{context}"
    return sentence


def block_of(sentence: Sentence) -> str:
    """As a saved parse has it. CoNLL-U has no empty sentence, so a placeholder stands for one."""
    reason = f"# unparsed = {sentence.unparsed}\n" if sentence.unparsed else ""
    rows = source_rows(sentence) or "1\t_\t_\tX\t_\t_\t0\troot\t_\t_\n"
    return f"{sentence.comments}{reason}{rows}\n"
