"""Raw lines and records to sentences that know their place, so that the text can be put together again."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from synthlang.parsers.text.boundaries import plain_stops, strongest_cut
from synthlang.parsers.text.masking import Markup, Rules
from synthlang.parsers.text.unmasking import Masked
from synthlang.parsers.text.wrapping import rows_of
from synthlang.realization.writer import source_rows
from synthlang.trees.context import Context
from synthlang.trees.offsets import with_space_after
from synthlang.trees.sentence import BLANK, CHANGED, MARKUP, NOT_ONE, TOO_LONG, Sentence

# A parser's memory grows with its text, so a longer paragraph is first cut where a sentence seems to end.
MAX_PARAGRAPH = 20_000
_LAST_WORD_END = re.compile(r"(?s).*\S(?=\s)|.*")
# Parsers learnt from text with plain marks. In other languages, curly double quotes may be the usual ones.
_PLAIN_APOSTROPHES, _PLAIN_ENGLISH = str.maketrans("’‘", "''"), str.maketrans("’‘ʼ“”", "'''\"\"")
_WORD_AND_SPACE = re.compile(r"(\S+)(\s*)")


class Line(NamedTuple):
    """`record` is what stood around the text, if it is a field. With a `fault`, the line is not parsed."""

    text: str
    record: str = ""
    fault: str = ""


class _Part(NamedTuple):
    start: int
    end: int
    sentence: Sentence


class _Stretch(NamedTuple):
    """Text that is the parser's to read, from `start` in its line."""

    start: int
    masked: Masked
    rules: Rules


_Piece = _Part | _Stretch


class LineParser(NamedTuple):
    """With `whole`, each line is one sentence and nothing else, so its comments give no place in it."""

    parse: Callable[[list[str]], list[list[Sentence]]]
    markup: Markup
    whole: bool
    splits: bool
    max_words: int
    unwrap: bool | None
    is_english: bool

    def __call__(self, lines: Sequence[Line], first_index: int) -> list[list[Sentence]]:
        parts = self._parsed([[] if line.fault else list(self._pieces(line.text)) for line in lines])
        return [
            [self._broken(line, number)] if line.fault else self._with_context(line, own, number)
            for number, (line, own) in enumerate(zip(lines, parts), first_index + 1)
        ]

    def _parsed(self, lines: list[list[_Piece]]) -> list[list[_Part]]:
        """A sentence that proves too long, or runs past a plain stop, is cut, and parsed again."""
        while stretches := [piece for line in lines for piece in line if isinstance(piece, _Stretch)]:
            fitting = [found.masked for found in stretches if self.splits or self._fits(found.masked.seen)]
            fitting.sort(key=lambda masked: len(masked.seen))
            parsed = dict(zip(fitting, self.parse([masked.seen for masked in fitting]) if fitting else ()))
            lines = [
                [
                    found
                    for old in line
                    for found in (
                        [old] if isinstance(old, _Part) else self._read(old, parsed.get(old.masked))
                    )
                ]
                for line in lines
            ]
        return cast(list[list[_Part]], lines)

    def _fits(self, text: str) -> bool:
        # The second bound catches scripts that are written without spaces.
        return text.count(" ") < self.max_words >= len(text) / 200

    def _pieces(self, text: str) -> Iterator[_Piece]:
        for start, end in [(0, len(text))] if self.whole else rows_of(text, self.unwrap):
            rules = self.markup.rules_in(row := text[start:end])
            spans = list(rules.prose(row))
            if not spans and row.strip():
                yield _Part(end, end, Sentence.without_tree([], MARKUP))
            for first, last in spans:
                while self.splits and last - first > MAX_PARAGRAPH:
                    size = paragraph_size(row[first : first + MAX_PARAGRAPH])
                    yield from self._stretch(start + first, row[first : first + size], rules)
                    first += size
                yield from self._stretch(start + first, row[first:last], rules)

    def _stretch(self, start: int, text: str, rules: Rules) -> Iterator[_Stretch]:
        if own := text.strip():
            masked = Masked(own, rules.masks(own), _PLAIN_ENGLISH if self.is_english else _PLAIN_APOSTROPHES)
            yield _Stretch(start + len(text) - len(text.lstrip()), masked, rules)

    def _read(self, stretch: _Stretch, sentences: list[Sentence] | None) -> list[_Piece]:
        start, masked, rules = stretch
        given, too_long = masked.given, f"{TOO_LONG} {self.max_words} words"

        def whole(reason: str) -> list[_Piece]:
            end = start + len(given)
            # Stray marks and control characters are in no language, so they need no tree.
            if not self.whole and not any(map(str.isalnum, masked.seen)):
                return [_Part(end, end, Sentence.without_tree([], MARKUP))]
            return [_Part(start, end, _unparsed(given, reason))]

        if sentences is None:
            return whole(too_long)
        if not sentences or (len(sentences) > 1 and not self.splits):
            return whole(too_long if any(len(found) > self.max_words for found in sentences) else NOT_ONE)
        taken = [masked.take(sentence) for sentence in sentences]
        if None in taken or not masked.is_finished:
            if len(sentences) > 1 or masked.seen != " ".join(given.split()):
                return whole(CHANGED)
            taken = [(sentences[0], (0, len(given)))]
        pieces: list[_Piece] = []
        for sentence, (first, last) in filter(None, taken):
            text, is_long = given[first:last], len(sentence) > self.max_words
            if cuts := self._cuts(text, rules, is_long or bool(sentence.unparsed)):
                for left, right in pairwise([0, *cuts, len(text)]):
                    pieces += self._stretch(start + first + left, text[left:right], rules)
                continue
            if is_long or sentence.unparsed:
                sentence = _unparsed(text, too_long if is_long else NOT_ONE)
            pieces.append(_Part(start + first, start + last, sentence))
        return pieces

    def _cuts(self, text: str, rules: Rules, has_no_tree: bool) -> list[int]:
        """Where to cut what the parser took for one sentence."""
        if not self.splits:
            return []
        if stops := plain_stops(text, self.is_english):
            masks = rules.masks(text)
            stops = [stop for stop in stops if not any(mask.start < stop < mask.end for mask in masks)]
        return stops or list(filter(None, [strongest_cut(text, len(text) // 2)] if has_no_tree else []))

    def _with_context(self, line: Line, parts: list[_Part], number: int) -> list[Sentence]:
        text, done = line.text, 0
        parts = parts or [_Part(len(text), len(text), Sentence.without_tree([], BLANK))]
        for part, (start, end, sentence) in enumerate(parts, 1):
            after, record = text[end:] if part == len(parts) else "", line.record if part == 1 else ""
            context = Context(part, 0 if self.whole else len(parts), text[done:start], after, record)
            name = number if self.whole else f"{number}-{part}"
            own = text[start:end]
            own = " ".join(own.split()) or "_" if "  " in own or not own.isprintable() or not own else own
            protected = sentence.comments if sentence.comments == "# Protected = Yes\n" else ""
            sentence.comments = f"# sent_id = {name}\n# text = {own}\n{context.comments(number)}{protected}"
            sentence.context, done = context, end
        return [part.sentence for part in parts]

    def _broken(self, line: Line, number: int) -> Sentence:
        sentence = _unparsed(line.text, line.fault)
        name = number if self.whole else f"{number}-1"
        context = Context(1, 0 if self.whole else 1, record=line.record).comments(number)
        sentence.comments = f"# sent_id = {name}\n# text = {' '.join(sentence.forms) or '_'}\n{context}"
        return sentence


def paragraph_size(text: str) -> int:
    """How much of the start of a long paragraph goes to the parser at once."""
    half = len(text) // 2
    cut = strongest_cut(text[half:], half)
    return half + cut if cut else next(_LAST_WORD_END.finditer(text)).end()


def _unparsed(text: str, reason: str) -> Sentence:
    found = _WORD_AND_SPACE.findall(text)
    sentence = Sentence.without_tree([word for word, _ in found], reason)
    sentence.misc = [with_space_after("_", space or " ") for _, space in found]
    return sentence


def block_of(sentence: Sentence) -> str:
    """As a saved parse has it. CoNLL-U has no empty sentence, so a placeholder stands for one."""
    reason = f"# unparsed = {sentence.unparsed}\n" if sentence.unparsed else ""
    rows = source_rows(sentence) or "1\t_\t_\tX\t_\t_\t0\troot\t_\t_\n"
    return f"{sentence.comments}{reason}{rows}\n"
