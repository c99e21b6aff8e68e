"""The record of a build, and checking a folder against it."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import msgspec

from synthlang.errors import InputError
from synthlang.families.migrations import upgraded_manifest
from synthlang.files.digests import file_digest
from synthlang.files.json_files import read_json, write_json
from synthlang.files.names import is_inside
from synthlang.files.reading import PathLike

NAME = "manifest.json"
DIGESTS = "cache/digests.json"
FORMAT, VERSION = "synthlang manifest", 2
# Beside training sets, the stem of the file with the training sentences that match no pattern.
UNMATCHED = "unmatched"
_CACHE_FORMAT, _CACHE_VERSION = "synthlang cache digests", 1


class CorpusEntry(TypedDict):
    language: str
    seed: int
    target: str | None
    size: str
    signature: str


class SourceEntry(TypedDict):
    format: str
    field: str | None
    lines: dict[str, int]


class InputEntry(TypedDict):
    sha256: str


class OutputEntry(TypedDict):
    lines: int
    sha256: str
    recipe: str


class TreatmentEntry(TypedDict):
    """A `[training]` table. `matching` counts the sentences of each whole split that it would remove."""

    remove: str | None
    signature: str | None
    matching: dict[str, int]


class TrainingEntry(TypedDict):
    """A training set. `mean_length_removed` is of the matches, or of a control's stand-ins for them."""

    treatment: str | None
    dose: int | float | None
    control: str | None
    sentences: int
    removed: dict[str, int]
    share_removed: float
    injected: int
    matches_left: dict[str, int]
    mean_length: float
    mean_length_removed: float | None


class Manifest(TypedDict):
    format: str
    version: int
    synthlang: str
    # A parser's own account of itself, so its keys are not ours.
    parser: dict[str, Any] | None
    # Each factor's levels, with the control first, and each language's level of each factor.
    factors: dict[str, list[str]]
    levels: dict[str, dict[str, str]]
    seeds: list[int]
    split_seed: int
    whole: str | dict[str, str]
    duplicates: str
    synthetic_side: str
    filter: dict[str, int | bool | None]
    counts: dict[str, int]
    words: dict[str, int]
    read: dict[str, int]
    dropped: dict[str, dict[str, int]]
    dropped_sentences: dict[str, dict[str, int]]
    treatments: dict[str, TreatmentEntry]
    training: dict[str, TrainingEntry]
    corpora: dict[str, CorpusEntry]
    sources: dict[str, SourceEntry]
    inputs: dict[str, InputEntry]
    outputs: dict[str, OutputEntry]


def read_manifest(directory: PathLike) -> Manifest:
    path = Path(directory, NAME)
    if not path.exists():
        raise InputError(str(directory), None, f"there is no {NAME}, so this is not a finished build")
    try:
        manifest = msgspec.convert(upgraded_manifest(read_json(path, FORMAT, VERSION)), Manifest)
    except msgspec.ValidationError as error:
        raise InputError(str(path), None, f"it is damaged ({error})", "Delete it, and build again.") from None
    for name in (*manifest["outputs"], *manifest["corpora"]):
        if not is_inside(name):
            raise InputError(str(path), None, f"{name!r} is not inside the folder")
    return manifest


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


def write_cache_digests(directory: Path, digests: dict[str, str]) -> None:
    write_json(directory / DIGESTS, {"format": _CACHE_FORMAT, "version": _CACHE_VERSION, "files": digests})


def cache_digests(directory: Path) -> dict[str, str]:
    """Give each cached file's digest. A lost or damaged list is empty, since all can be made again."""
    try:
        stored = read_json(directory / DIGESTS, _CACHE_FORMAT, _CACHE_VERSION)
        files = msgspec.convert(stored.get("files"), dict[str, str])
    except (InputError, msgspec.ValidationError):
        return {}
    return {name: digest for name, digest in files.items() if is_inside(name)}


def verify(directory: PathLike, *, inputs: bool = True) -> list[str]:
    """Check the files of a built family against the digests in its manifest.

    Args:
        directory: The family's folder.
        inputs: Whether to check the input files and the cache too, where they still exist.

    Returns:
        One message for each file that is changed or missing. The list is empty if all is well.
    """
    manifest = read_manifest(directory)
    digests = Digests()
    problems = []
    for name, entry in manifest["outputs"].items():
        found = digests.of(Path(directory, name))
        if found != entry["sha256"]:
            problems.append(f"{name}: {'changed' if found else 'missing'}")
    if inputs:
        for name, given in manifest["inputs"].items():
            if digests.of(Path(directory, name)) not in (None, given["sha256"]):
                problems.append(f"{name}: this input changed after the build")
        for name, digest in cache_digests(Path(directory)).items():
            if digests.of(Path(directory, name)) not in (None, digest):
                problems.append(f"{name}: changed, so the next build makes it again")
    return problems


class Digests:
    """The digests of files, or None for a missing one. A file with several hard links is read once."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, int], str] = {}

    def of(self, path: Path) -> str | None:
        if not path.is_file():
            return None
        status = path.stat()
        if (identity := (status.st_dev, status.st_ino)) not in self._known:
            self._known[identity] = file_digest(path)
        return self._known[identity]
