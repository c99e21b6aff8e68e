"""New columns in a block of CoNLL-U that otherwise stays as it is."""

from collections.abc import Mapping, Sequence

from synthlang.trees.blocks import COLUMNS, Record
from synthlang.trees.reader import cells_of, is_comment


def with_columns(record: Record, values: Mapping[str, Sequence[str]]) -> str:
    """Replace columns in a block that reads without error. New heads outdate DEPS and empty nodes."""
    columns, rows = record.columns or COLUMNS, []
    for row, content in enumerate(record.data.decode().split("\n")):
        if not content:
            continue
        if is_comment(content, columns):
            if "global.columns" not in content.partition("=")[0]:
                rows.append(content)
            continue
        cells = dict(zip(COLUMNS, cells_of(content, columns, row)))
        if "HEAD" in values:
            if "." in cells["ID"]:
                continue
            cells["DEPS"] = "_"
        if cells["ID"].isdigit():
            cells |= {column: found[int(cells["ID"]) - 1] for column, found in values.items()}
        rows.append("\t".join(cells.values()))
    return "\n".join(rows) + "\n\n"
