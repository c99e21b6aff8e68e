"""Reads a docstring in Google's style."""

import inspect
import re
from typing import NamedTuple


class Docstring(NamedTuple):
    paragraphs: list[str]
    args: dict[str, str]
    attributes: dict[str, str]
    returns: str


def parsed(docstring: str | None) -> Docstring:
    text, *rest = re.split(r"^(Args|Attributes|Returns):\n", inspect.cleandoc(docstring or ""), flags=re.M)
    sections = dict(zip(rest[::2], rest[1::2]))
    return Docstring(
        [_one_line(paragraph) for paragraph in text.split("\n\n") if paragraph.strip()],
        _entries(sections.get("Args", "")),
        _entries(sections.get("Attributes", "")),
        _one_line(sections.get("Returns", "")),
    )


def _entries(section: str) -> dict[str, str]:
    _, *parts = re.split(r"^ {4}(\**\w+): ", section, flags=re.M)
    return dict(zip(parts[::2], map(_one_line, parts[1::2])))


def _one_line(text: str) -> str:
    return " ".join(text.split())
