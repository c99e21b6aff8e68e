"""What a file to be scored holds, and how many source words it stands for."""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from synthlang.corpus.families.manifest import Manifest, read_manifest
from synthlang.corpus.source import Source
from synthlang.errors import InputError, SynthlangWarning
from synthlang.files.digests import file_digest
from synthlang.files.reading import PathLike, TextFile

KINDS = ("text", "ids", "pairs")
_IDS = re.compile(r"\s*([0-9]{1,18}(\s+|\Z))*")
_CONLLU_WORD = re.compile(r"([0-9]+)(\t[^\t]*){9}")


def kind_of(path: PathLike, lines: Sequence[str]) -> str:
    """By name, or else by content. Scored as text, any other kind would give a figure with no meaning."""
    filled = [line for line in lines if line.strip()]
    endings = Path(path).suffixes[-2:]
    if ".ids" in endings:
        return "ids"
    if ".jsonl" in endings or re.match(r'\s*\{\s*".*\}\s*\Z', filled[0]):
        return "pairs"
    name = TextFile(path).name
    if any(map(_CONLLU_WORD.fullmatch, filled[:100])):
        advice = "Write its text with `synthlang transform`, and name this file as --source."
        raise InputError(name, None, "it is CoNLL-U, and a model scores text or ids", advice)
    numeric = sum(bool(_IDS.fullmatch(line)) for line in filled)
    if len(filled) > numeric > len(filled) / 2:
        raise InputError(name, None, "most lines are ids, but not all", "Pass --from ids or --from text.")
    return "ids" if numeric == len(filled) else "text"


def ids_in(line: str, file: str, number: int) -> list[int]:
    if not _IDS.fullmatch(line):
        raise InputError(file, number, "this is not a line of ids", "Give whole numbers with spaces between.")
    return list(map(int, line.split()))


class Place(NamedTuple):
    """A corpus folder in the family at `root`, where the manifest calls it `name`."""

    root: Path
    name: str
    manifest: Manifest


def place_in_family(folder: PathLike) -> Place | None:
    folder = Path(folder).resolve()
    with suppress(IndexError, InputError):
        root = folder.parents[3]
        place = Place(root, folder.relative_to(root).as_posix(), read_manifest(root))
        return place if place.name in place.manifest["corpora"] else None
    return None


def words_in_manifest(path: PathLike) -> int | None:
    """The source's words behind a family's file, if it is still as it was built."""
    path = Path(path)
    if not (path.is_file() and (place := place_in_family(path.parent))):
        return None
    if place.manifest["outputs"].get(f"{place.name}/{path.name}", {}).get("sha256") != file_digest(path):
        return None
    size = place.manifest["corpora"][place.name]["size"]
    return place.manifest.get("words", {}).get(f"train-{size}" if path.stem == "train" else path.stem)


def words_in_source(path: PathLike, scored: Sequence[str]) -> tuple[int, str]:
    """Their number, and whether they are parsed words or stand between spaces."""
    source = Source(path, on_error="keep")
    name = source.file.name
    if source.record_kind and source.is_raw:
        advice = "Give the field's text with one line for each, or score a file of a built family."
        raise InputError(name, None, "it holds records, whose keys and other fields are not words", advice)
    if source.is_raw:
        counts = [len(text.split()) for text in source.texts()]
    else:
        lines = (line for chunk in source.chunks() for group, _ in chunk.lines() for line in group)
        counts = [sum(map(len, sentences)) for sentences in lines]
    if len(counts) != len(scored):
        raise InputError(
            name, None, f"it has {len(counts):,} sentences, but {len(scored):,} lines are scored"
        )
    if lost := [number for number, line in enumerate(scored, 1) if counts[number - 1] and not line.strip()]:
        message = (
            f"{len(lost):,} lines are blank where {name} has words, and the first is line {lost[0]:,}. "
            "Their words count but cost no bits, so the bits per word are too few."
        )
        warnings.warn(message, SynthlangWarning, stacklevel=2)
    return sum(counts), "source-spaced" if source.is_raw else "source-parsed"
