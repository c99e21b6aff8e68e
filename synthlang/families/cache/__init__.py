"""The files under a build's `cache/`, and the parses among them."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from synthlang.errors import InputError
from synthlang.families.manifest import (
    DIGESTS,
    Digests,
    cache_digests,
    write_cache_digests,
)
from synthlang.files.compression import DAMAGE, decompressed
from synthlang.files.digests import file_digest
from synthlang.files.folders import OutputFolder

CACHE = "cache"
PARSE_ENDING = ".conllu.gz"


class Cache:
    """Knows each file's digest, so that one that was damaged or took another's name is made again."""

    def __init__(self, folder: OutputFolder) -> None:
        self.folder, self._digests = folder, cache_digests(folder.path)

    def has(self, name: str) -> bool:
        return name in self._digests and Digests().of(self.folder.path / name) == self._digests[name]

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


def parse_name(key: str) -> str:
    return f"{CACHE}/{key}{PARSE_ENDING}"
