"""Compressed streams: told by content on reading, and by extension on writing."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, cast

from synthlang.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

SUFFIXES = (".gz", ".xz", ".bz2", ".zst")
DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)
_BZIP2 = re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)")
_ZSTANDARD = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")


class _Rewound(io.RawIOBase):
    """A pipe whose first bytes were already read."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = head, rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = len(buffer)
        data, self._head = self._head[:size], self._head[size:]
        data = data or self._rest.read(size)
        buffer[: len(data)] = data
        return len(data)


def decompressed(raw: IO[bytes], name: str, cleanup: ExitStack) -> IO[bytes]:
    head = raw.read(10)
    stream = io.BufferedReader(_Rewound(head, raw))
    opened: Any = stream
    if head.startswith(b"\x1f\x8b"):
        opened = gzip.GzipFile(fileobj=stream)
    elif head.startswith(b"\xfd7zXZ\x00"):
        opened = lzma.LZMAFile(stream)  # noqa: SIM115
    elif _BZIP2.match(head):
        opened = bz2.BZ2File(stream)
    elif _ZSTANDARD.match(head):
        opened = zstd.ZstdFile(stream)
    elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        opened = _only_member(stream, name, cleanup)
    return cast(IO[bytes], cleanup.enter_context(opened))


def _only_member(stream: IO[bytes], name: str, cleanup: ExitStack) -> IO[bytes]:
    # A zip's index is at its end, and a pipe cannot seek there.
    copy = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    archive = cleanup.enter_context(zipfile.ZipFile(copy))
    members = [m for m in archive.infolist() if not m.is_dir() and not m.filename.startswith("__MACOSX/")]
    if len(members) != 1:
        cause = f"the zip archive holds {len(members)} files, not one"
        raise InputError(name, None, cause, "Unpack it and name the file that you mean.")
    try:
        return archive.open(members[0])
    except (RuntimeError, NotImplementedError) as error:
        raise InputError(name, None, f"cannot unpack it ({error})") from None


def compressing(raw: IO[bytes], path: Path) -> IO[bytes]:
    opened: Any = raw
    match path.suffix.lower():
        case ".gz":
            # No name and no time in the header: the same seed must give the same bytes.
            opened = gzip.GzipFile("", "wb", compresslevel=6, fileobj=raw, mtime=0)
        case ".xz":
            # The default preset takes 94 MB for its dictionary.
            opened = lzma.LZMAFile(raw, "wb", preset=3)  # noqa: SIM115
        case ".bz2":
            opened = bz2.BZ2File(raw, "wb")
        case ".zst":
            opened = zstd.ZstdFile(raw, "wb", options={zstd.CompressionParameter.checksum_flag: 1})
    return cast(IO[bytes], opened)


def content_suffix(path: str | Path) -> str:
    """Give `.conllu` for both `a.conllu` and `a.conllu.gz`."""
    name = Path(str(path).lower())
    return Path(name.stem).suffix if name.suffix in SUFFIXES else name.suffix
