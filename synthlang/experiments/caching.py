"""What an experiment works out before it trains, kept for its later runs and its other shards."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import msgspec

from synthlang.errors import InputError
from synthlang.files.digests import key_of
from synthlang.files.folders import OutputFolder
from synthlang.files.json_files import read_json, write_json
from synthlang.version import __version__

T = TypeVar("T")
_FORMAT, _VERSION = "synthlang experiment cache", 1


def cached(
    folder: OutputFolder,
    name: str,
    key: object,
    kind: type[T],
    make: Callable[[], T],
    is_intact: Callable[[T], bool] = bool,
) -> T:
    """Give what the file holds if it was made for this key, and otherwise make and store it."""
    key = key_of(key, __version__)
    folder.claim([name])
    with suppress(InputError, msgspec.ValidationError):
        stored = read_json(folder.path / name, _FORMAT, _VERSION)
        if stored.get("key") == key and is_intact(found := msgspec.convert(stored.get("content"), kind)):
            return found
    content = make()
    write_json(folder.path / name, {"format": _FORMAT, "version": _VERSION, "key": key, "content": content})
    return content
