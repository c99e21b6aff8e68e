"""Reads a docstring in Google's style. `Keys` and `Files` are sections of our own."""

import inspect
import re
from typing import NamedTuple


class Docstring(NamedTuple):
    paragraphs: list[str]
    args: dict[str, str]
    attributes: dict[str, str]
    returns: str
    keys: dict[str, str]
    files: dict[str, str]


def parsed(docstring: str | None) -> Docstring:
    text, *rest = re.split(
        r"^(Args|Attributes|Returns|Keys|Files):\n", inspect.cleandoc(docstring or ""), flags=re.M
    )
    sections = dict(zip(rest[::2], rest[1::2]))
    return Docstring(
        [_one_line(paragraph) for paragraph in text.split("\n\n") if paragraph.strip()],
        _entries(sections.get("Args", "")),
        _entries(sections.get("Attributes", "")),
        _one_line(sections.get("Returns", "")),
        _entries(sections.get("Keys", "")),
        _entries(sections.get("Files", "")),
    )


def _entries(section: str) -> dict[str, str]:
    _, *parts = re.split(r"^ {4}(\S+(?:, \S+)*): ", section, flags=re.M)
    return dict(zip(parts[::2], map(_one_line, parts[1::2])))


def _one_line(text: str) -> str:
    return " ".join(text.split())
