"""Parquet, through pyarrow, a batch at a time."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from synthlang.corpus.records import Row, Shell, no_such_field
from synthlang.errors import InputError, require_extra
from synthlang.files.writing import Output

_BATCH_ROWS = 256
_GROUP_BYTES = 16 << 20


@contextmanager
def _opened(path: str) -> Iterator[Any]:
    require_extra("parquet", "pyarrow")
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            yield file
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(path, None, f"cannot read it as Parquet ({str(error)[:200]})") from None


def _leaves(fields: Any, above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    import pyarrow

    for field in fields:
        path = (*above, field.name)
        yield from _leaves(field.type, path) if pyarrow.types.is_struct(field.type) else [(path, field.type)]


def _path_of(file: Any, name: str, field: str) -> tuple[str, ...]:
    leaves = {".".join(path): (path, kind) for path, kind in _leaves(file.schema_arrow)}
    if field not in leaves:
        raise no_such_field(name, None, field, leaves, "Choose one with --field.")
    path, kind = leaves[field]
    if "string" not in str(kind) or "list" in str(kind) or "map" in str(kind):
        raise InputError(name, None, f"the field {field!r} holds {kind}, not text")
    return path


def _values(batch: Any, path: tuple[str, ...]) -> list[str | None]:
    column = batch.column(path[0])
    for key in path[1:]:
        column = column.flatten()[column.type.get_field_index(key)]
    return list(column.to_pylist())


def rows(name: str, field: str) -> Iterator[Row]:
    with _opened(name) as file:
        path, numbers = _path_of(file, name, field), count(1)
        for batch in file.iter_batches(_BATCH_ROWS, columns=[path[0]], use_threads=False):
            yield from (
                Shell("parquet", field).around(next(numbers), text or "") for text in _values(batch, path)
            )


def records(name: str) -> Iterator[dict[str, Any]]:
    with _opened(name) as file:
        for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
            yield from batch.to_pylist()


def filled(old: str, new: str) -> str:
    """For `write`, which checks that each text goes back to the row that it came from."""
    return json.dumps([old, new])


def write(name: str, field: str, first_row: int, lines: Iterator[bytes], output: Output, whole: bool) -> None:
    """The rows of a file from `first_row` on, one for each of `lines`. With `whole`, none may be left."""
    with _opened(name) as file:
        import pyarrow.parquet

        path, schema = _path_of(file, name, field), file.schema_arrow
        codec = file.metadata.row_group(0).column(0).compression if file.num_row_groups else "SNAPPY"
        with pyarrow.parquet.ParquetWriter(
            _Sink(output), schema, compression=codec.replace("UNCOMPRESSED", "NONE")
        ) as writer:
            group, passed = [], 0
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                skipped, passed = min(len(batch), max(0, first_row - passed)), passed + len(batch)
                pairs = list(zip(_values(batch, path)[skipped:], map(json.loads, lines)))
                if any("".join((old or "").split()) != seen for old, (seen, _) in pairs) or (
                    whole and len(pairs) < len(batch)
                ):
                    raise _other_file(name)
                texts = [None if old is None else new for old, (_, new) in pairs]
                batch, at = batch.slice(skipped, len(texts)), schema.get_field_index(path[0])
                group.append(
                    batch.set_column(at, schema.field(at), _replaced(batch.column(at), path[1:], texts))
                )
                if sum(part.nbytes for part in group) > _GROUP_BYTES:
                    writer.write_table(pyarrow.Table.from_batches(group))
                    group.clear()
            if next(lines, None) is not None:
                raise _other_file(name)
            if any(map(len, group)):
                writer.write_table(pyarrow.Table.from_batches(group))


def _other_file(name: str) -> InputError:
    return InputError(name, None, "its rows are not those that were parsed")


def _replaced(column: Any, path: tuple[str, ...], texts: list[str | None]) -> Any:
    import pyarrow

    if not path:
        return pyarrow.array(texts, column.type)
    children = [
        _replaced(child, path[1:], texts) if field.name == path[0] else child
        for field, child in zip(column.type, column.flatten())
    ]
    return pyarrow.StructArray.from_arrays(children, fields=list(column.type), mask=column.is_null())


class _Sink(io.RawIOBase):
    def __init__(self, output: Output) -> None:
        self._output = output

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._output.write(bytes(data))
        return len(data)
