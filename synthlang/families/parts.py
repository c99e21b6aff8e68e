"""The input files of a family: for each split a source, and the targets that are aligned with it.

Files are read in the order given, and must have one format. A folder's files are read in the order of their
names, without the hidden ones. Each is parsed and transformed as it would be alone, so its sentence ids and
its random draws start afresh.

A target needs one file for each of the source's, with as many lines. When both are folders, matching files
must have one name apart from their extensions. Both sides may come from one file, as in `source = { path =
"pairs.tsv", field = 1 }` with `targets.cs = { path = "pairs.tsv", field = 2 }`.

Keys:
    path: A file, a folder, or a list of them.
    field: The field to read from JSON Lines, Parquet, CSV or TSV, which is `text` by default. Use dots for a
        nested field, or a number from 1 for a column with no header.
    from: The format, so that it is not guessed: `conllu`, `text`, `jsonl`, `csv`, `tsv` or `parquet`. A
        target is read as plain lines, unless it has a `field` or the extension of a record file.
    header, delimiter: For a table, as the options of those names.
    links: For a target, a file of word links in the Pharaoh format of word aligners. Each pair has a line of
        `SOURCE-TARGET` positions, counted from 0.
    links_count: What the links count in the source. The default is `tokens` between white space, which for
        CoNLL-U are those of its `# text`. With `words` they count the words of its trees.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from synthlang.corpus.inputs import input_files
from synthlang.corpus.kinds import KINDS
from synthlang.errors import one_of
from synthlang.files.fields import Positive, blaming
from synthlang.files.toml import Table

SPLITS = ("train", "valid", "test")
_Paths = Annotated[list[Path], Meta(min_length=1)]
_SIDE_KEYS = ("path", "field", "from", "header", "delimiter")


@dataclass(frozen=True)
class Side:
    """Files that are read one after another. `links` has one file for each of a target's."""

    files: tuple[Path, ...]
    field: str | None = None
    kind: str | None = None
    folders: tuple[Path, ...] = ()
    links: "Side | None" = None
    links_count: Literal["tokens", "words"] = "tokens"
    header: bool = False
    delimiter: str | None = None

    def __str__(self) -> str:
        more = len(self.files) - 1
        return f"{self.files[0]} and {more:,} more" if more else str(self.files[0])


@dataclass(frozen=True)
class Part:
    source: Side
    targets: dict[str, Side]

    def sides(self) -> Iterator[Side]:
        yield self.source
        for target in self.targets.values():
            yield from filter(None, (target, target.links))


def parts_in(table: Table) -> dict[str, Part]:
    if "splits" not in table.values:
        return {"train": part_in(table)}
    for key in ("source", "targets"):
        if key in table.values:
            raise table.error(key, "cannot stand beside 'splits'", "Move it under [splits.train].")
    splits = table.table("splits").allow(SPLITS)
    splits.get("train", dict)
    parts = {
        name: part_in(splits.table(name).allow(("source", "targets")))
        for name in SPLITS
        if name in splits.values
    }
    for name, part in parts.items():
        if part.targets.keys() != parts["train"].targets.keys():
            raise splits.error(name, "must have the same targets as 'train'")
    return parts


def part_in(table: Table) -> Part:
    source = _side(table, "source", _SIDE_KEYS)
    entries = table.table("targets")
    targets = {name: _side(entries, name, (*_SIDE_KEYS, "links", "links_count")) for name in entries.names()}
    for name, target in targets.items():
        if target.kind == "conllu":
            raise entries.error(name, "cannot be CoNLL-U", "Give its text, with one line for each sentence.")
        for side in filter(None, (target, target.links)):
            if cause := _unpaired(source, side):
                advice = "List the files of each side, in the same order."
                raise entries.error(name, cause, advice)
    return Part(source, targets)


def _side(table: Table, key: str, allowed: tuple[str, ...]) -> Side:
    if not isinstance(table.values.get(key), dict):
        files, folders = _files(table, key)
        return Side(files, folders=folders)
    entry = table.table(key).allow(allowed)
    files, folders = _files(entry, "path")
    is_number = isinstance(entry.values.get("field"), int)
    field = str(entry.get("field", Positive)) if is_number else entry.get("field", str, None)
    if "*" in (field or "").split("."):
        advice = "Name one, as in messages.0.content, or run transform once for each language."
        raise entry.error("field", "names several texts of a record, and a family takes one", advice)
    links = None
    if "links" in entry.values:
        link_files, link_folders = _files(entry, "links")
        links = Side(link_files, folders=link_folders)
    elif "links_count" in entry.values:
        raise entry.error("links_count", "needs 'links'")
    counted = entry.get("links_count", Literal["tokens", "words"], "tokens")
    header, delimiter = entry.get("header", bool, False), entry.get("delimiter", str, None)
    kind = entry.get("from", str, None)
    if kind is not None:
        with entry.placing_errors(), blaming("from"):
            kind = one_of("input format", kind, KINDS)
    return Side(files, field, kind, folders, links, counted, header, delimiter)


def _files(table: Table, key: str) -> tuple[tuple[Path, ...], tuple[Path, ...]]:
    """Give the files in the order given, with each folder's in its place, and the folders."""
    paths: list[Path] = table.get(key, _Paths)
    folders = tuple(filter(_is_folder, paths))
    files = tuple(
        file for path in paths for file in (input_files([path]).values() if path in folders else [path])
    )
    if not files:
        raise table.error(key, "is a folder with no files")
    if len(files) > 1 or folders:
        places = {file.resolve() for file in files}
        if len(places) < len(files):
            raise table.error(key, "has a file twice")
        if table.file.resolve() in places:
            raise table.error(key, "holds the family file itself", "Give the corpus a folder of its own.")
    return files, folders


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False


def _unpaired(source: Side, other: Side) -> str:
    """Say why two sides' files do not pair up. Nobody chose a folder's order, so its names must match."""
    if len(other.files) != len(source.files):
        return f"has {len(other.files):,} files ({other}), but the source has {len(source.files):,}"
    if len(source.files) > 1 and (source.folders or other.folders):
        for ours, theirs in zip(source.files, other.files):
            if _stem(ours) != _stem(theirs):
                return f"would pair {theirs} with {ours}, and their names differ"
    return ""


def _stem(path: Path) -> str:
    """Give `news.2019` for both `news.2019.en.gz` and `news.2019.fr`."""
    return re.sub(r"(\.[A-Za-z][\w-]*)+$", "", path.name)
