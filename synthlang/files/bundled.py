"""Files that ship with the package."""

import os
from importlib.resources import files
from pathlib import Path

from synthlang.errors import SettingError, suggestion
from synthlang.files.reading import PathLike


def bundled_file(name: str) -> Path:
    return Path(str(files("synthlang.grammars")), name)


def bundled_names(suffix: str, folder: str = "") -> list[str]:
    return sorted(path.stem for path in bundled_file(folder).glob(f"*{suffix}"))


def file_or_bundled(name: PathLike, suffix: str, folder: str = "") -> Path:
    """A bundled name wins, so that an output called `toy` cannot hide it. `./toy` is the file."""
    names = bundled_names(suffix, folder)
    if isinstance(name, str) and name in names:
        return bundled_file(folder) / f"{name}{suffix}"
    if not os.path.exists(name):
        raise SettingError(f"{name} is neither a file nor a bundled name. {suggestion(str(name), names)}")
    return Path(name)
