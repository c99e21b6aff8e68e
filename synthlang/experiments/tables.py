"""Tables, written as Markdown, LaTeX or CSV."""

import csv
import io
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from synthlang.display.escaping import code, latex_text, markdown, spreadsheet_text
from synthlang.experiments.cells import Row

LATEX_START = "% Made with synthlang. These tables need \\usepackage{booktabs}.\n"
_SYMBOLS = str.maketrans({"±": r"$\pm$", "↑": r"$\uparrow$", "↓": r"$\downarrow$", "†": r"$\dagger$"})
# In letters and in rows.
_PAGE_WIDTH, _PAGE_ROWS = 110, 50


class Name(str):
    """Text that a user chose, which is shown as it is."""


Text = str | tuple[str, ...]


class Display(NamedTuple):
    """The first row is the header. The first `labels` columns name a row, and the rest hold figures."""

    title: str
    rows: list[list[Text]]
    labels: int
    caption: Text

    def markdown(self) -> str:
        table = markdown([list(map(_as_markdown, row)) for row in self.rows])
        return f"## {self.title}\n\n{table}\n{_as_markdown(self.caption)}\n"

    def latex(self) -> str:
        """A table that is too wide or too long for a page is continued in others."""
        widths = [max(len("".join(_parts(text))) for text in column) + 2 for column in zip(*self.rows)]
        blocks: list[list[int]] = [[]]
        for at in range(self.labels, len(widths)):
            if blocks[-1] and sum(widths[: self.labels]) + sum(widths[blocks[-1][0] : at + 1]) > _PAGE_WIDTH:
                blocks.append([])
            blocks[-1].append(at)
        header, *body = self.rows
        tables: list[str] = []
        for block, start in product(blocks, range(0, len(body) or 1, _PAGE_ROWS)):
            rows = [header, *body[start : start + _PAGE_ROWS]]
            part = self._replace(rows=[[*row[: self.labels], *(row[at] for at in block)] for row in rows])
            tables.append((part._replace(caption="Continued.") if tables else part)._one_table())
        return "\n".join(tables)

    def _one_table(self) -> str:
        header, *body = (" & ".join(map(_as_latex, row)) + r" \\" for row in self.rows)
        lines = [
            r"\begin{table*}",
            r"\centering\small",
            rf"\begin{{tabular}}{{{('l' * self.labels).ljust(len(self.rows[0]), 'r')}}}",
            r"\toprule",
            header,
            r"\midrule",
            *body,
            r"\bottomrule",
            r"\end{tabular}",
            rf"\caption{{{_as_latex(self.title)}. {_as_latex(self.caption)}}}",
            r"\end{table*}",
        ]
        return "".join(f"{line}\n" for line in lines)


def _parts(text: Text) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else text


def _as_markdown(text: Text) -> str:
    return "".join(code(part) if isinstance(part, Name) else part for part in _parts(text))


def _as_latex(text: Text) -> str:
    return "".join(
        rf"\texttt{{{latex_text(part)}}}" if isinstance(part, Name) else latex_text(part).translate(_SYMBOLS)
        for part in _parts(text)
    )


def as_csv(rows: Sequence[Row], digits: int = 3) -> str:
    table = io.StringIO()
    columns = list(dict.fromkeys(key for row in rows for key in row))
    writer = csv.DictWriter(table, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _csv_cell(value, digits) for key, value in row.items()} for row in rows)
    return table.getvalue()


def _csv_cell(value: object, digits: int) -> object:
    if isinstance(value, str):
        return spreadsheet_text(value)
    return round(value, digits) if isinstance(value, float) else value
