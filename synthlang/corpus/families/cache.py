"""The files under a build's `cache/`, and the parses among them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from synthlang.corpus.families.manifest import (
    DIGESTS,
    Digests,
    cache_digests,
    read_manifest,
    write_cache_digests,
)
from synthlang.errors import InputError
from synthlang.files.compression import DAMAGE, decompressed
from synthlang.files.digests import file_digest, key_of
from synthlang.files.folders import OutputFolder

CACHE = "cache"
PARSE_ENDING = ".conllu.gz"
_OLD_DEVICES = ("auto", "cpu", "cuda", "mps", *(f"cuda:{number}" for number in range(16)))


class Cache:
    """Knows each file's digest, so that one that was damaged or took another's name is made again."""

    def __init__(self, folder: OutputFolder) -> None:
        self.folder, self._digests = folder, cache_digests(folder.path)

    def has(self, name: str) -> bool:
        path = self.folder.path / name
        # A parse is too dear to make again only because an earlier release kept no digest of it.
        if name.endswith(PARSE_ENDING) and name not in self._digests and is_whole(path):
            self.record([name])
        return name in self._digests and Digests().of(path) == self._digests[name]

    def record(self, names: Iterable[str]) -> None:
        self._digests |= {name: file_digest(self.folder.path / name) for name in names}
        self.folder.claim([DIGESTS])
        write_cache_digests(
            self.folder.path, {n: d for n, d in self._digests.items() if n in self.folder.own}
        )


def cached_lines(path: Path) -> Iterator[bytes]:
    """Unlike a user's lines they have no limit of length, since one may hold the trees of a whole book."""
    try:
        with ExitStack() as cleanup:
            for line in decompressed(cleanup.enter_context(path.open("rb")), str(path), cleanup):
                yield line[:-1]
    except DAMAGE as error:
        raise InputError(str(path), None, f"it is damaged or gone ({error})", "Build again.") from None


def is_whole(path: Path) -> bool:
    """A cached file can be cut short by a copy or a full disk. Its compression has a checksum."""
    try:
        with ExitStack() as cleanup:
            raw = cleanup.enter_context(path.open("rb"))
            # Without the mark by which compression is told, the file would pass for plain text.
            if not raw.read(4).startswith((b"\x1f\x8b", b"\x28\xb5\x2f\xfd")):
                return False
            raw.seek(0)
            stream = decompressed(raw, str(path), cleanup)
            while stream.read(1 << 18):
                pass
    except DAMAGE:
        return False
    return True


def parse_name(key: str) -> str:
    return f"{CACHE}/{key}{PARSE_ENDING}"


def adopt_old_parse(
    folder: OutputFolder, digest: str, parser: Mapping[str, Any], on_error: str, device: str
) -> None:
    """Release 0.1.0 had the device in a parse's key. Such a parse is given the name that it has now."""
    name = parse_name(key_of(digest, parser, on_error))
    devices = [device, *_OLD_DEVICES]
    with suppress(InputError, KeyError, TypeError):
        devices.insert(0, (read_manifest(folder.path)["parser"] or {})["device"])
    for old in (parse_name(key_of(digest, {**parser, "device": each}, on_error)) for each in devices):
        if old in folder.own and is_whole(folder.path / old):
            folder.claim([name])
            os.replace(folder.path / old, folder.path / name)
            return
