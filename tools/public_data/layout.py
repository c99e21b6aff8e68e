"""Writes the folder, and the note that tells the tests what it lacks."""

import gzip
import json
import lzma
import sys
from collections.abc import Callable, Collection
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile

from public_data.repositories import GitError, Pin, Snapshot
from public_data.sources import SOURCES, UNAVAILABLE

NOTE = "not-supplied.json"
# The SHA-256 of each file's uncompressed content, in the copy that the tests and the figures rest on.
CHECKSUMS: dict[str, str] = json.loads(Path(__file__).with_name("checksums.json").read_text())


def group_of(name: str) -> str:
    return name.partition("/")[0]


def lay_out(folder: Path, groups: Collection[str], snapshot: Callable[[Pin], Snapshot]) -> list[str]:
    """Write what `folder` lacks of these groups, and give the files that could not be made."""
    missing = [name for name in SOURCES if not (folder / name).exists()]
    # A file that was asked for is never in the note, so that a failed download fails its tests.
    note = {name: reason for name, reason in UNAVAILABLE.items() if not (folder / name).exists()}
    note |= {group: "it was left out by --only" for group in map(group_of, missing) if group not in groups}
    _write(folder / NOTE, f"{json.dumps(note, indent=1)}\n".encode())
    failed = []
    for name in (name for name in missing if group_of(name) in groups):
        source = SOURCES[name]
        try:
            content = source.convert(snapshot(source.pin), source.path)
        except (GitError, BadZipFile, gzip.BadGzipFile, KeyError, ValueError) as error:
            print(f"Error: {name}, from {source.path} in {source.pin.repository}: {error}", file=sys.stderr)
            failed.append(name)
            continue
        _write(folder / name, _compressed(name, content))
        print(f"Wrote {name}", flush=True)
        if sha256(content).hexdigest() != CHECKSUMS[name]:
            print(f"Warning: {name} differs from the copy that the tests were written for.", file=sys.stderr)
    for name, reason in note.items():
        print(f"Tests that need {name} will skip: {reason}.")
    return failed


def _compressed(name: str, content: bytes) -> bytes:
    return gzip.compress(content, 1, mtime=0) if name.endswith(".gz") else lzma.compress(content, preset=1)


def _write(path: Path, content: bytes) -> None:
    """All or nothing, since a later run takes any file that exists to be whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=path.parent) as scratch:
        (partial := Path(scratch, "content")).write_bytes(content)
        partial.replace(path)
