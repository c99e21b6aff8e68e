"""SHA-256 of files and of settings."""

import hashlib
import json

from synthlang.errors import InputError
from synthlang.files.reading import PathLike


def file_digest(path: PathLike) -> str:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(str(path), None, f"cannot read it ({error.strerror})") from None


def key_of(*settings: object) -> str:
    """Give a short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:20]
