"""Where a sentence stood in a line or record of raw text. A saved parse keeps this in comments."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from synthlang.trees.sentence import Sentence

PART_KEY = "# line_part = "
_NOT_LETTERS = re.compile(r"[\W\u02bc]+")
_JSON_STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-f]{4})*+"'
_COMMENT = re.compile(
    rf"^# (?:line_part = (\d{{1,9}})/(\d{{1,9}})|text_(before|after) = ({_JSON_STRING})|record = (\[.*\]))$",
    re.MULTILINE,
)


class Context(NamedTuple):
    """A sentence's place in its line: it is number `part` of `parts`, from 1, or alone if `parts` is 0.

    `before` is the text since the last sentence, and `after` ends the line. The first sentence has
    `record`, the JSON of what stood around the field.
    """

    part: int = 1
    parts: int = 0
    before: str = ""
    after: str = ""
    record: str = ""

    def comments(self, line: int) -> str:
        text = f"# line = {line}\n{PART_KEY}{self.part}/{self.parts}\n" if self.parts else ""
        if self.before != (" " if self.part > 1 else ""):
            text += f"# text_before = {json.dumps(self.before)}\n"
        if self.after:
            text += f"# text_after = {json.dumps(self.after)}\n"
        return f"{text}# record = {self.record}\n" if self.record else text


_PLAIN = Context()


def context_of(sentence: Sentence) -> Context:
    if sentence.context is None:
        is_noted = PART_KEY in sentence.comments or "# text_" in sentence.comments
        sentence.context = _read(sentence) if is_noted else _PLAIN
    return sentence.context


def _read(sentence: Sentence) -> Context:
    part, parts, record, around = 1, 0, "", {}
    for number, total, side, text, shell in _COMMENT.findall(sentence.comments):
        if number:
            part, parts = int(number), int(total)
        elif side:
            around[side] = json.loads(text)
        else:
            record = shell
    before = around.get("before", " " if part > 1 else "")
    return Context(part, parts, before, around.get("after", ""), record if parts else "")


def draw_key(sentence: Sentence, index: int) -> str:
    """Give the text that a sentence's draws are a hash of: its place and its letters.

    The letters set apart the first lines of many small files, and the place sets apart repeated lines.
    """
    return f"{index}.{context_of(sentence).part} {sentence.derived(_letters)}"


def _letters(sentence: Sentence) -> str:
    """Give the letters and digits alone, so that tokenizing, quotes and normal form change nothing."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFC", "".join(sentence.forms)))


def placed(sentences: Iterable[Sentence]) -> Iterator[tuple[int, Sentence]]:
    """Number sentences as `enumerate` does, except that those of one line share its index."""
    index = -1
    for sentence in sentences:
        if index < 0 or context_of(sentence).part == 1:
            index += 1
        yield index, sentence
