"""The files under a build's `cache/`, and the parses among them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from synthlang.errors import InputError
from synthlang.families.manifest import DIGESTS, Digests, cache_digests, write_cache_digests
from synthlang.files.compression import DAMAGE, zstd
from synthlang.files.digests import file_digest
from synthlang.files.folders import OutputFolder

CACHE = "cache"
PARSE_ENDING = ".conllu.gz"


class Cache:
    """The cached files with their digests, so that one that is damaged or replaced is made again."""

    def __init__(self, folder: OutputFolder) -> None:
        self.folder = folder
        self._digests = cache_digests(folder.path)

    def has(self, name: str) -> bool:
        return name in self._digests and Digests().of(self.folder.path / name) == self._digests[name]

    def record(self, names: Iterable[str]) -> None:
        self._digests |= {name: file_digest(self.folder.path / name) for name in names}
        self.folder.claim([DIGESTS])
        own = {name: digest for name, digest in self._digests.items() if name in self.folder.own}
        write_cache_digests(self.folder.path, own)


def cached_lines(path: Path) -> Iterator[bytes]:
    """Give a view's lines. They have no limit of length, since one may hold the trees of a whole book."""
    try:
        with zstd.ZstdFile(path) as file:
            for line in file:
                yield line[:-1]
    except DAMAGE as error:
        raise InputError(str(path), None, f"it is damaged or gone ({error})", "Build again.") from None
