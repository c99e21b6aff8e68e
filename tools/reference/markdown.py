"""Markdown that GitHub and Python-Markdown read alike."""

import html
import re
from collections.abc import Iterable, Sequence


def prose(text: str) -> str:
    """Plain text in which only backticks mean anything, on one line."""
    parts = " ".join(text.split()).split("`")
    return "".join(code(part) if at % 2 else _escaped(part) for at, part in enumerate(parts))


def code(text: str) -> str:
    # The two disagree on how to write a bar between backticks in a table.
    return f"<code>{_escaped(text)}</code>" if "|" in text else f"`{text}`"


def _escaped(text: str) -> str:
    return re.sub(r"[\\*_\[\]]", r"\\\g<0>", html.escape(text, quote=False)).replace("|", "&#124;")


def fenced(text: str) -> str:
    return f"```text\n{text}\n```"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """It is empty if there are no rows."""
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([f"| {' | '.join(header)} |", "|---" * len(header) + "|", *lines]) if lines else ""


def link(heading: str) -> str:
    """A link to a heading of the same page, which is a name in backticks."""
    anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    return f"[`{heading}`](#{anchor})"


def either(options: Iterable[str]) -> str:
    *others, last = options
    return f"{', '.join(others)} or {last}" if others else last
