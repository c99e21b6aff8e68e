"""The files and folders that a user names, and how to read them."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from synthlang.corpus.source import Fields, Source
from synthlang.errors import InputError, SettingError
from synthlang.files.reading import PathLike
from synthlang.parsers import ParserSettings
from synthlang.trees.sentence import Sentence

# Hidden files, what systems and editors leave behind, and what describes a corpus.
_NOT_CORPUS = re.compile(
    r"\..*|.*~|~\$.*|__MACOSX|__pycache__|_SUCCESS|dataset_(infos?|dict)\.json|(?i:thumbs\.db|desktop\.ini)"
    r"|((?i:readme)|LICEN[CS]E|COPYING|CITATION|CONTRIBUTING|CHANGELOG)(\.\w+)?"
)
_DEFAULT_PARSER = ParserSettings()


@dataclass(frozen=True)
class Inputs:
    """Files or folders, and how to read them."""

    paths: Sequence[PathLike]
    kind: str | None = None
    on_error: str = "stop"
    parser: ParserSettings = _DEFAULT_PARSER
    field: Fields = None
    header: bool = False
    delimiter: str | None = None
    # Whether the parser has other text to parse, so that its options count even if these are parsed.
    shares_parser: bool = False

    def source(self, path: PathLike, shown_as: PathLike | None = None) -> Source:
        source = self._open(path, shown_as)
        has_options = self.parser.options_for_raw_text and not self.shares_parser
        if not source.is_raw and has_options and not self._has_raw_text:
            self.parser.refuse_for_parsed(source.file.name)
        return source

    @cached_property
    def _has_raw_text(self) -> bool:
        """Is one of the files raw? A pipe is not asked, since it can be read only once."""
        return any(self._open(file).is_raw for file in self.files() if file.is_file())

    def files(self) -> Iterator[Path]:
        return chain.from_iterable(input_files([path]).values() for path in self.paths)

    def _open(self, path: PathLike, shown_as: PathLike | None = None) -> Source:
        return Source(
            path, self.kind, self.on_error, self.parser, shown_as, self.field, self.header, self.delimiter
        )

    def sentences(self) -> Iterator[Sentence]:
        return (sentence for file in self.files() for sentence in self.source(file).sentences())

    def for_folder(self, output: PathLike) -> dict[str, Path] | None:
        """The files by their names in the output, or None if that is one file."""
        is_several = len(self.paths) > 1 or os.path.isdir(self.paths[0])
        if not is_several and not (os.path.isdir(output) or os.fspath(output).endswith(("/", os.sep))):
            return None
        if output == "-" or "-" in self.paths:
            raise SettingError(
                "Several files go to a folder, and a folder needs named files. Pass both, with -o DIR."
            )
        for path in self.paths:
            if os.path.isdir(path) and Path(output).resolve().is_relative_to(Path(path).resolve()):
                raise SettingError(f"{output} is inside the input {path}, so a second run would read it.")
        return {name.removesuffix(".zip"): path for name, path in input_files(self.paths).items()}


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
