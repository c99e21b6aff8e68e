"""What a file to be scored holds, and how many source words it stands for."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from synthlang.corpus.kinds import RECORD_KINDS, kind_of_name
from synthlang.corpus.records import lines_of
from synthlang.corpus.source import Source
from synthlang.errors import InputError, SettingError
from synthlang.files.reading import PathLike, TextFile
from synthlang.minimal_pairs.reading import holds_pairs
from synthlang.training.lineup import place_of

KINDS = ("text", "ids", "pairs", *RECORD_KINDS)
_IDS = re.compile(r"\s*([0-9]{1,18}(\s+|\Z))*")


def read_input(path: PathLike, kind: str | None, table: Mapping[str, Any]) -> tuple[str, list[str]]:
    """Whether the file holds `text`, `ids` or `pairs`, and its lines or the field of each record.

    `table` has the options of `Source` that choose a field. Scored as text, any other kind of file would
    give a figure with no meaning.
    """
    name = TextFile(path).name
    if kind == "pairs" and table:
        raise SettingError(f"Pairs have their own keys. Leave out --{next(iter(table))}.")
    kind = kind or ("ids" if ".ids" in Path(name).suffixes[-2:] else None)
    records = kind if kind in RECORD_KINDS else None
    with _readable_twice(path) as file:
        if records or table or kind_of_name(name) == "parquet":
            texts = _fields(Source(file, records, shown_as=name, **table))
        else:
            texts = list(lines_of(file))
            if not kind and holds_pairs(texts, name):
                kind = "pairs"
            elif not kind and (source := Source(file, shown_as=name)).kind != "text":
                texts = _fields(source)
    if not (filled := list(filter(str.strip, texts))):
        raise InputError(name, None, "it is empty")
    if kind and not records:
        return kind, texts
    numeric = sum(bool(_IDS.fullmatch(line)) for line in filled)
    if len(filled) > numeric > len(filled) / 2:
        raise InputError(name, None, "most lines are ids, but not all", "Pass --from ids or --from text.")
    return "ids" if numeric == len(filled) else "text", texts


@contextmanager
def _readable_twice(path: PathLike) -> Iterator[PathLike]:
    if os.fspath(path) != "-" and os.path.isfile(path):
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        copy.write_bytes("".join(f"{line}\n" for line in lines_of(path)).encode())
        yield copy


def _fields(source: Source) -> list[str]:
    if not source.is_raw:
        advice = "Write its text with `synthlang transform`, and name this file as --source."
        raise InputError(source.file.name, None, "it is CoNLL-U, and a model scores text or ids", advice)
    return list(source.texts())


def ids_in(line: str, file: str, number: int) -> list[int]:
    if not _IDS.fullmatch(line):
        raise InputError(file, number, "this is not a line of ids", "Give whole numbers with spaces between.")
    return list(map(int, line.split()))


def words_in_manifest(path: PathLike) -> int | None:
    """The source's words behind a family's file, if it is still as it was built."""
    path = Path(path)
    if not (place := place_of(path)):
        return None
    size = place.manifest["corpora"][place.name]["size"]
    return place.manifest["words"].get(f"train-{size}" if path.stem == "train" else path.stem)


def words_in_source(path: PathLike, scored: Sequence[str], table: Mapping[str, Any]) -> tuple[int, str]:
    """Their number, and whether they are parsed words or stand between spaces."""
    # A broken tree still has its words, but a broken record has none.
    source = Source(path, **table) if kind_of_name(os.fspath(path)) else Source(path, on_error="keep")
    name = source.file.name
    if source.is_raw:
        counts = [len(text.split()) for text in source.texts()]
    else:
        counts = [sum(map(len, sentences)) for sentences in source.lines()]
    if len(counts) != len(scored):
        raise InputError(
            name, None, f"it has {len(counts):,} sentences, but {len(scored):,} lines are scored"
        )
    if lost := [number for number, line in enumerate(scored, 1) if counts[number - 1] and not line.strip()]:
        cause = (
            f"it has words for {len(lost):,} scored lines that are blank, and the first is line {lost[0]:,}"
        )
        raise InputError(name, None, cause, "They would cost no bits. Remove those lines from both files.")
    return sum(counts), "source-spaced" if source.is_raw else "source-parsed"
