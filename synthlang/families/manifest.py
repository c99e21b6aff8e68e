"""The record of a build, and checking a folder against it."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, NotRequired, TypedDict, cast

from synthlang.errors import InputError
from synthlang.files.digests import file_digest
from synthlang.files.json_files import read_json, write_json
from synthlang.files.names import is_inside
from synthlang.files.reading import PathLike

NAME = "manifest.json"
DIGESTS = "cache/digests.json"
_FORMAT, _VERSION = "synthlang manifest", 1
_CACHE_FORMAT, _CACHE_VERSION = "synthlang cache digests", 1


class Manifest(TypedDict):
    format: str
    version: int
    synthlang: str
    parser: dict[str, Any] | None
    seeds: list[int]
    split_seed: int
    filter: dict[str, Any]
    counts: dict[str, int]
    read: dict[str, int]
    dropped: dict[str, dict[str, int]]
    corpora: dict[str, dict[str, Any]]
    inputs: dict[str, dict[str, str]]
    outputs: dict[str, dict[str, Any]]
    # Release 0.1.0 wrote none of these.
    words: NotRequired[dict[str, int]]
    sources: NotRequired[dict[str, dict[str, Any]]]
    whole: NotRequired[str | dict[str, str]]
    synthetic_side: NotRequired[str]
    # Nor did release 0.2.0 write these.
    duplicates: NotRequired[str]
    dropped_sentences: NotRequired[dict[str, dict[str, int]]]


def write_manifest(directory: Path, content: dict[str, Any]) -> Manifest:
    manifest = {"format": _FORMAT, "version": _VERSION, **content}
    write_json(directory / NAME, manifest)
    return cast(Manifest, manifest)


def read_manifest(directory: PathLike) -> Manifest:
    path = Path(directory, NAME)
    if not path.exists():
        raise InputError(str(directory), None, f"there is no {NAME}, so this is not a finished build")
    manifest = read_json(path, _FORMAT, _VERSION)
    for key in ("inputs", "outputs", "corpora"):
        if not isinstance(manifest.get(key), dict):
            raise InputError(str(path), None, f"{key!r} is missing")
    for name in (*manifest["outputs"], *manifest["corpora"]):
        if not is_inside(name):
            raise InputError(str(path), None, f"{name!r} is not inside the folder")
    return cast(Manifest, manifest)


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
    """Empty if the list is gone or damaged, since the cache can always be made again."""
    with suppress(InputError):
        if isinstance(
            files := read_json(directory / DIGESTS, _CACHE_FORMAT, _CACHE_VERSION).get("files"), dict
        ):
            return {name: digest for name, digest in files.items() if is_inside(name)}
    return {}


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
        if found != entry.get("sha256"):
            problems.append(f"{name}: {'changed' if found else 'missing'}")
    if inputs:
        for name, entry in manifest["inputs"].items():
            if digests.of(Path(directory, name)) not in (None, entry.get("sha256")):
                problems.append(f"{name}: this input changed after the build")
        for name, digest in cache_digests(Path(directory)).items():
            if digests.of(Path(directory, name)) not in (None, digest):
                problems.append(f"{name}: changed, so the next build makes it again")
    return problems


class Digests:
    """Reads a file once, however many hard links it has."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, int], str] = {}

    def of(self, path: Path) -> str | None:
        if not path.is_file():
            return None
        status = path.stat()
        if (identity := (status.st_dev, status.st_ino)) not in self._known:
            self._known[identity] = file_digest(path)
        return self._known[identity]
