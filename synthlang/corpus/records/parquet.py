"""Parquet, through pyarrow, a batch at a time."""

import io
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, chain, count, islice
from typing import Any

from synthlang.corpus.records import FORMATS, RecordFile, Row, Shell, no_such_field, places_of_name
from synthlang.errors import InputError, require_extra
from synthlang.files.writing import Output

# The keys that lead to a field. None stands for every item of a list.
FieldPath = tuple[str | None, ...]
_BATCH_ROWS = 256
_GROUP_BYTES = 16 << 20
# In microseconds, the furthest time that 64 bits of nanoseconds can hold.
_FURTHEST = 2**63 // 1000


@FORMATS.register("parquet")
class Parquet(RecordFile):
    title = "Parquet"
    suffixes = (".parquet", ".pq")
    magic = b"PAR1\x15"

    def rows(self) -> Iterator[Row]:
        with _opened(self.name) as file:
            paths, numbers = _paths_of(file, self.name, self.fields), count(1)
            shell, columns = Shell(self.kind, "\n".join(paths)), list({path[0]: 0 for path in paths.values()})
            for batch in file.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
                for texts, number in zip(_texts_of_rows(batch, list(paths.values())), numbers):
                    first, *more = (shell.around(number, text) for text in list(chain(*texts)) or [""])
                    yield first._replace(more=tuple(more))

    def records(self, keep_broken: bool) -> Iterator[dict[str, Any]]:
        with _opened(self.name) as file:
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                yield from batch.to_pylist()

    def field_names(self) -> list[str]:
        with _opened(self.name) as file:
            return list(_paths_of(file, self.name, self.fields))

    def rewrite(self, lines: Iterator[bytes], output: Output, first_row: int, whole: bool) -> None:
        with _opened(self.name, _old_time_unit(self.name)) as file:
            import pyarrow.parquet

            paths, schema = list(_paths_of(file, self.name, self.fields).values()), file.schema_arrow
            for at in {schema.get_field_index(path[0]) for path in paths}:
                if pyarrow.types.is_dictionary(kind := schema.field(at).type):
                    # Equal texts may come out differently, and so outgrow a narrow index.
                    wide = pyarrow.dictionary(pyarrow.int32(), kind.value_type)
                    schema = schema.set(at, schema.field(at).with_type(wide))
            codec = file.metadata.row_group(0).column(0).compression if file.num_row_groups else "SNAPPY"
            has_new_times = any(column.logical_type.type == "TIMESTAMP" for column in file.schema)
            with pyarrow.parquet.ParquetWriter(
                _Sink(output),
                schema,
                compression=codec.replace("UNCOMPRESSED", "NONE"),
                use_deprecated_int96_timestamps=not has_new_times,
            ) as writer:
                group, passed = [], 0
                for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                    skipped, passed = min(len(batch), max(0, first_row - passed)), passed + len(batch)
                    made = list(map(json.loads, islice(lines, len(batch) - skipped)))
                    if whole and len(made) < len(batch):
                        raise _other_file(self.name)
                    group.append(_with_texts(batch.slice(skipped, len(made)), schema, paths, made, self.name))
                    if sum(part.nbytes for part in group) > _GROUP_BYTES:
                        writer.write_table(pyarrow.Table.from_batches(group))
                        group.clear()
                if next(lines, None) is not None:
                    raise _other_file(self.name)
                if any(map(len, group)):
                    writer.write_table(pyarrow.Table.from_batches(group))


@contextmanager
def _opened(path: str, old_time_unit: str = "us") -> Iterator[Any]:
    require_extra("parquet", "pyarrow")
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(
            path, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit=old_time_unit
        ) as file:
            yield file
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(path, None, f"cannot read it as Parquet ({str(error)[:200]})") from None


def _leaves(kind: Any, path: FieldPath) -> Iterator[tuple[FieldPath, Any]]:
    from pyarrow import Schema, types

    if isinstance(kind, Schema) or types.is_struct(kind):
        for field in kind:
            yield from _leaves(field.type, (*path, field.name))
    elif types.is_list(kind) or types.is_large_list(kind):
        yield from _leaves(kind.value_type, (*path, None))
    else:
        yield path, kind.value_type if types.is_dictionary(kind) else kind


def _paths_of(file: Any, name: str, fields: Sequence[str]) -> dict[str, FieldPath]:
    """The fields as the file spells them, and in its order."""
    leaves = list(_leaves(file.schema_arrow, ()))
    names = [".".join("*" if key is None else key for key in path) for path, _ in leaves]
    chosen = set()
    for field in fields:
        if len(found := places_of_name(field, names)) != 1:
            raise no_such_field(name, None, field, names, "Choose one with --field.")
        if str(kind := leaves[found[0]][1]) not in ("string", "large_string", "string_view", "null"):
            raise InputError(name, None, f"the field {field!r} holds {kind}, not text")
        chosen.add(found[0])
    return {names[at]: leaves[at][0] for at in sorted(chosen)}


def _texts(column: Any, path: FieldPath) -> list[list[str]]:
    """For each item of a column or batch, the texts at that path which are not null."""
    if not path:
        return [[] if text is None else [text] for text in column.to_pylist()]
    if path[0] is None:
        inner = iter(_texts(column.flatten(), path[1:]))
        return [list(chain(*islice(inner, size or 0))) for size in column.value_lengths().to_pylist()]
    return _texts(column.flatten()[column.type.get_field_index(path[0])], path[1:])


def _texts_of_rows(batch: Any, paths: Sequence[FieldPath]) -> list[tuple[list[str], ...]]:
    return list(zip(*(_texts(batch.column(path[0]), path[1:]) for path in paths)))


def _with_texts(batch: Any, schema: Any, paths: Sequence[FieldPath], made: list[Any], name: str) -> Any:
    import pyarrow

    texts_of_paths: list[list[str]] = [[] for _ in paths]
    for olds, pairs in zip(_texts_of_rows(batch, paths), made):
        if (["".join(old.split()) for old in chain(*olds)] or [""]) != [seen for seen, _ in pairs]:
            raise _other_file(name)
        news = (new for _, new in pairs)
        for texts, old in zip(texts_of_paths, olds):
            texts += islice(news, len(old))
    columns = batch.columns
    for path, texts in zip(paths, texts_of_paths):
        at = schema.get_field_index(path[0])
        columns[at] = _replaced(columns[at], schema.field(at).type, path[1:], iter(texts))
    return pyarrow.RecordBatch.from_arrays(columns, schema=schema)


def _other_file(name: str) -> InputError:
    return InputError(name, None, "its rows are not those that were parsed")


def _replaced(column: Any, kind: Any, path: FieldPath, texts: Iterator[str]) -> Any:
    import pyarrow

    if not path:
        return pyarrow.array([None if old is None else next(texts) for old in column.to_pylist()], kind)
    if path[0] is None:
        offsets = [0, *accumulate(size or 0 for size in column.value_lengths().to_pylist())]
        items = _replaced(column.flatten(), kind.value_type, path[1:], texts)
        return type(column).from_arrays(offsets, items, kind, mask=column.is_null())
    children = [
        _replaced(child, field.type, path[1:], texts) if field.name == path[0] else child
        for field, child in zip(kind, column.flatten())
    ]
    return pyarrow.StructArray.from_arrays(children, fields=list(kind), mask=column.is_null())


def _old_time_unit(name: str) -> str:
    """The unit that holds the file's INT96 timestamps, as Spark writes them. Arrow has only 64 bits."""
    with _opened(name, "us") as coarse, _opened(name, "ns") as fine:
        from pyarrow import compute

        has_nanoseconds = has_far_years = False
        for column in (column.path for column in coarse.schema if column.physical_type == "INT96"):
            for micro, nano in zip(_numbers(coarse, column), _numbers(fine, column)):
                # Both sides overflow alike.
                has_nanoseconds |= not compute.multiply(micro, 1000).equals(nano)
                has_far_years |= (compute.max(compute.abs(micro)).as_py() or 0) > _FURTHEST
    if has_nanoseconds and has_far_years:
        cause = "its INT96 timestamps have nanoseconds and years outside 1678 to 2261, so some would change"
        raise InputError(name, None, cause, "Save them in microseconds.")
    return "ns" if has_nanoseconds else "us"


def _numbers(file: Any, column: str) -> Iterator[Any]:
    for batch in file.iter_batches(columns=[column], use_threads=False):
        values = batch.column(0)
        while values.type.num_fields:
            values = values.values if hasattr(values, "values") else values.field(0)
        yield values.cast("int64")


class _Sink(io.RawIOBase):
    def __init__(self, output: Output) -> None:
        self._output = output

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._output.write(bytes(data))
        return len(data)
