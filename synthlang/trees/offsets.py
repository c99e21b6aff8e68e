"""A sentence's own text, and the place of each word in it, from UD's spacing keys."""

import re
from functools import lru_cache

from synthlang.trees.sentence import Sentence, parse_features

Offset = tuple[int, int]

_ESCAPES = {" ": "\\s", "\t": "\\t", "\r": "\\r", "\n": "\\n"}
_LETTERS = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}
_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|([strnp\\]))")
_TEXT = re.compile(r"^# text = (.*)$", re.MULTILINE)


@lru_cache(maxsize=1024)
def space_after(misc: str) -> str:
    if "Space" not in misc:
        return " "
    items = parse_features(misc)
    if "SpacesAfter" in items:
        return _ESCAPE.sub(
            lambda found: _LETTERS.get(found[2]) or chr(int(found[1], 16)), items["SpacesAfter"]
        )
    return "" if items.get("SpaceAfter") == "No" else " "


def with_space_after(misc: str, space: str) -> str:
    items = [
        item
        for item in misc.split("|")
        if item != "_" and not item.startswith(("SpaceAfter=", "SpacesAfter="))
    ]
    if not space:
        items.append("SpaceAfter=No")
    elif space != " ":
        items.append(
            "SpacesAfter=" + "".join(_ESCAPES.get(letter) or f"\\u{ord(letter):04X}" for letter in space)
        )
    return "|".join(items) or "_"


def _tokens(sentence: Sentence) -> tuple[list[str], list[str]]:
    """Give each word's text and the space after it. A multiword token's text is all with its first word."""
    forms = sentence.forms.copy()
    spaces = list(map(space_after, sentence.misc))
    for first, last, form, misc in sentence.ranges:
        forms[first : last + 1] = [form, *[""] * (last - first)]
        spaces[first : last + 1] = [*[""] * (last - first), space_after(misc)]
    return forms, [*spaces[:-1], ""]


def written(sentence: Sentence) -> str:
    if not sentence.ranges and sentence.misc.count("_") == len(sentence.misc):
        return " ".join(sentence.forms)
    return "".join(map(str.__add__, *_tokens(sentence)))


def raw_text(sentence: Sentence) -> str:
    """Give its `# text`, or without one its words as their spacing keys join them."""
    text = _TEXT.search(sentence.comments)
    return text[1] if text and text[1].strip() else written(sentence)


def word_offsets(sentence: Sentence, start: int = 0) -> list[Offset] | None:
    """Give each word's place in the `# text`, or None if they do not spell it. Those of *du* share one."""
    text = _TEXT.search(sentence.comments)
    if len(sentence) and (not text or text[1].split() != written(sentence).split()):
        return None
    offsets = []
    for form, space in zip(*_tokens(sentence)):
        offsets.append((start, start + len(form)))
        start += len(form) + len(space)
    for first, last, form, _ in sentence.ranges:
        start, end = offsets[first]
        is_plain = "".join(sentence.forms[first : last + 1]) == form
        for word in range(first, last + 1):
            if is_plain:
                offsets[word] = (start, start + len(sentence.forms[word]))
                start += len(sentence.forms[word])
            else:
                offsets[word] = (start, end)
    return offsets
