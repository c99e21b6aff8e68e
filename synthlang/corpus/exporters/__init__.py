"""A build, or any one corpus folder, in the form that another toolkit expects."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Protocol

from synthlang import registry
from synthlang.corpus.families.description import SPLITS
from synthlang.corpus.families.manifest import NAME, read_manifest, verify
from synthlang.errors import InputError, one_of
from synthlang.files import unrecorded
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike, read_lines, require_parallel

# By the corpus's folder, its files by split and side.
Corpora = Mapping[str, Mapping[str, Mapping[str, Path]]]
Contents = Iterable[tuple[str | Path, Iterable[str]]]


class Exporter(Protocol):
    def __call__(self, corpora: Corpora, home: Path, /) -> Contents:
        """Each file to write, as its path within `home` and its lines."""


def export(directory: PathLike, to: str, output: PathLike | None = None) -> Path:
    """Write every corpus for a toolkit such as `eole`, and give the folder that holds them."""
    to = one_of("toolkit", to, registry.exporters.names())
    home = Path(directory, "export", to) if output is None else Path(output)
    corpora = {name: _files(Path(directory, name)) for name in _corpus_names(Path(directory))}
    inputs = [path for files in corpora.values() for sides in files.values() for path in sides.values()]
    contents = {Path(path).as_posix(): lines for path, lines in registry.exporters[to](corpora, home)}
    with OutputFolder(home, f"export-{to}", partial(unrecorded.of_export, toolkit=to), inputs) as folder:
        folder.write(contents)
    return home


def _corpus_names(directory: Path) -> list[str]:
    if not (directory / NAME).exists():
        return ["."]
    if problems := verify(directory, inputs=False):
        raise InputError(
            str(directory), None, f"it no longer matches its manifest ({problems[0]})", "Build it again."
        )
    return list(read_manifest(directory)["corpora"])


def _files(folder: Path) -> dict[str, dict[str, Path]]:
    sides = [side for side in ("src", "tgt") if (folder / f"train.{side}").exists()]
    if "src" not in sides:
        raise InputError(str(folder), None, f"it has neither a {NAME} nor a train.src")
    files = {}
    for split in SPLITS:
        if (folder / f"{split}.src").exists():
            files[split] = {side: folder / f"{split}.{side}" for side in sides}
            require_parallel(*files[split].values())
    return files


def parallel_text(corpora: Corpora) -> Contents:
    """Eole takes the gap between two spaces for a word, and then refuses its own vocabulary."""
    for name, files in corpora.items():
        for split, sides in files.items():
            if "tgt" not in sides:
                raise InputError(
                    str(sides["src"].parent), None, "this toolkit needs a target side, and there is none"
                )
            for side, path in sides.items():
                yield f"{name}/{split}.{side}", (" ".join(line.split()) for line in read_lines(path))
