"""Markdown, spreadsheets and LaTeX that show any text as it is."""

import re
from collections.abc import Iterable

from synthlang.realization.colouring import printable

_ESCAPES = str.maketrans(
    {letter: f"\\{letter}" for letter in "{}$&#_%"}
    # Braces keep these from starting an optional argument or a ligature.
    | {letter: f"{{{letter}}}" for letter in "[]*`"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\symbol{34}",
    }
)


def code(name: str) -> str:
    """Write a name as Markdown code, which shows it as it is."""
    fence = "`" * (1 + max(map(len, re.findall("`+", name)), default=0))
    padding = " " if len(fence) > 1 else ""
    return f"{fence}{padding}{' '.join(name.splitlines())}{padding}{fence}"


def fenced(lines: Iterable[str]) -> str:
    """Write lines as a block of Markdown code."""
    text = "\n".join(map(printable, lines))
    fence = "`" * (1 + max(map(len, re.findall("``+", text)), default=2))
    return f"{fence}text\n{text}\n{fence}"


def markdown_text(text: str) -> str:
    return re.sub(r"[][\\`*_<>&~#$]", r"\\\g<0>", printable(text))


def spreadsheet_text(text: str) -> str:
    """Keep a spreadsheet from running a cell as a formula. Some split at semicolons too."""
    return re.sub(r"(^|;)(?=\s*[-=+@])", r"\1'", " ".join(text.splitlines()))


def markdown(table: list[list[str]]) -> str:
    rows = [table[0], ["---"] * len(table[0]), *table[1:]]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n" for row in rows)


def latex_text(text: str) -> str:
    return printable(text).translate(_ESCAPES).replace("--", "-{}-").replace("--", "-{}-")
