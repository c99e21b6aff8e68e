"""Markdown that shows any text as it is."""

import re


def code(name: str) -> str:
    """A name as Markdown that shows it as it is."""
    fence = "`" * (1 + max(map(len, re.findall("`+", name)), default=0))
    padding = " " * (len(fence) > 1)
    return f"{fence}{padding}{' '.join(name.splitlines())}{padding}{fence}"


def markdown(table: list[list[str]]) -> str:
    rows = [table[0], ["---"] * len(table[0]), *table[1:]]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n" for row in rows)
