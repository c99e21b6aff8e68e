"""Several input files, and folders of them."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from synthlang.errors import InputError
from synthlang.files.reading import PathLike

# Hidden files, what systems and editors leave behind, and what describes a corpus.
_NOT_CORPUS = re.compile(
    r"\..*|.*~|~\$.*|__MACOSX|__pycache__|_SUCCESS|dataset_(infos?|dict)\.json|(?i:thumbs\.db|desktop\.ini)"
    r"|((?i:readme)|LICEN[CS]E|COPYING|CITATION|CONTRIBUTING|CHANGELOG)(\.\w+)?"
)


def input_files(paths: Iterable[PathLike]) -> dict[str, Path]:
    """By the name that each has in an output folder. A folder's README and the like are left out."""
    files: dict[str, Path] = {}
    for path in map(Path, paths):
        found = {path.name: path}
        if path.is_dir():
            found = {file.relative_to(path).as_posix(): file for file in sorted(_files_in(path))}
            if not found:
                raise InputError(str(path), None, "the folder has no files of a corpus")
        for name, file in found.items():
            if name in files:
                raise InputError(
                    str(file), None, f"it has the same name as {files[name]}", "Name their folder."
                )
            files[name] = file
    return files


def _files_in(folder: Path) -> Iterable[Path]:
    for home, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not _NOT_CORPUS.fullmatch(name)]
        yield from (Path(home, name) for name in names if not _NOT_CORPUS.fullmatch(name))
