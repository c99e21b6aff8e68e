"""Outputs that appear whole or not at all."""

import filecmp
import os
import re
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO

from synthlang.errors import SynthlangError
from synthlang.files.compression import compressing
from synthlang.files.reading import PathLike
from synthlang.reads import files_read, identity

_DRAFT = re.compile(r"\.(.+)\.[0-9a-f]{8}\.part", re.DOTALL)
_NAME_IN_DRAFT = 100


class Output:
    """One file being written, as a hidden draft beside its place. `-` is standard output."""

    def __init__(self, path: PathLike) -> None:
        self.name = os.fspath(path)
        self._target = Path(os.path.realpath(path))
        self._draft: Path | None = None
        try:
            self._raw = self._open()
        except OSError as error:
            raise self._failure(error) from None
        self._stream = compressing(self._raw, Path(path))

    def _open(self) -> IO[bytes]:
        if self.name == "-":
            return sys.stdout.buffer
        if is_stream(self.name):
            return open(self.name, "ab")
        self._target.parent.mkdir(parents=True, exist_ok=True)
        name = self._target.name[:_NAME_IN_DRAFT]
        self._draft = self._target.with_name(f".{name}.{os.urandom(4).hex()}.part")
        file = open(self._draft, "xb")  # noqa: SIM115
        with suppress(OSError):
            _hold(file)
        with suppress(OSError):
            self._draft.chmod(stat.S_IMODE(self._target.stat().st_mode))
        return file

    def write(self, data: bytes) -> None:
        try:
            self._stream.write(data)
        except OSError as error:
            raise self._failure(error) from None

    def write_lines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(f"{line}\n".encode())

    @property
    def is_terminal(self) -> bool:
        return self._raw.isatty()

    def flush(self) -> None:
        """Let whoever reads a pipe or a terminal see what there is so far."""
        try:
            self._raw.flush()
        except OSError as error:
            raise self._failure(error) from None

    def finish(self) -> None:
        if self._raw.closed:
            return
        try:
            if self._stream is not self._raw:
                self._stream.close()
                # A closed compressor keeps its megabytes of tables.
                self._stream = self._raw
            self._raw.flush()
            if self._draft:
                os.fsync(self._raw.fileno())
            if self.name != "-":
                self._raw.close()
        except OSError as error:
            raise self._failure(error) from None

    def differs(self) -> bool:
        """Finish, and say whether publishing would change anything."""
        self.finish()
        return not (self._draft and self._target.is_file() and filecmp.cmp(self._draft, self._target, False))

    def publish(self) -> None:
        if self._draft:
            self._draft.replace(self._target)

    def discard(self) -> None:
        if self.name != "-":
            for stream in (self._stream, self._raw):
                with suppress(OSError, ValueError):
                    stream.close()
        if self._draft:
            self._draft.unlink(missing_ok=True)

    def _failure(self, error: OSError) -> Exception:
        if isinstance(error, BrokenPipeError):
            return error
        return cannot_write("standard output" if self.name == "-" else self.name, error)


class Outputs:
    """Files that belong together: none replaces its old version until all are written.

    None may be among the `inputs`, or a file that the run has read. `is_state` lifts the second rule, for
    what a run keeps for itself, reads back and rewrites, such as a checkpoint.
    """

    def __init__(self, inputs: Iterable[PathLike] = (), is_state: bool = False) -> None:
        self._inputs = {identity(0 if path == "-" else path) for path in inputs} - {None}
        self._read = {} if is_state else files_read()
        self._files: list[Output] = []
        self._places: set[str] = set()

    def open(self, path: PathLike) -> Output:
        self.refuse_input(path)
        place = os.path.realpath(path)
        if place in self._places and place != os.devnull:
            raise SynthlangError(f"{path} is named for two outputs. Give each its own file.")
        self._places.add(place)
        clear_drafts([Path(place)])
        self._files.append(Output(path))
        return self._files[-1]

    def refuse_input(self, path: PathLike) -> None:
        if os.path.basename(path) in ("", ".", ".."):
            raise SynthlangError(f"{os.fspath(path)!r} names a folder, and this output is one file.")
        found = identity(1 if path == "-" else path)
        if found in self._inputs or found in self._read:
            name = "Standard output" if path == "-" else path
            raise SynthlangError(f"{name} is also an input of this run. Write to another file.")

    def __enter__(self) -> "Outputs":
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        try:
            if error is None:
                for file in self._files:
                    file.finish()
                    # A model may have been loaded after the output was opened.
                    self.refuse_input(file.name)
                for file in self._files:
                    file.publish()
        finally:
            for file in self._files:
                file.discard()


def cannot_write(path: PathLike, error: OSError) -> SynthlangError:
    in_the_way = isinstance(error, FileExistsError | NotADirectoryError)
    cause = "a file stands where a folder should be" if in_the_way else error.strerror or error
    return SynthlangError(f"{path}: cannot write it ({cause}).")


def is_stream(path: PathLike) -> bool:
    """Is it standard output, a device or a pipe? Those cannot be renamed over."""
    is_descriptor = path == "-" or os.fspath(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/"))
    return is_descriptor or (os.path.exists(path) and not os.path.isfile(path))


def clear_drafts(targets: Iterable[Path]) -> None:
    """Remove what killed runs left of these files."""
    names: dict[Path, set[str]] = {}
    for target in targets:
        names.setdefault(target.parent, set()).add(target.name[:_NAME_IN_DRAFT])
    for folder, wanted in names.items():
        for draft in folder.glob(".*.part"):
            if (found := _DRAFT.fullmatch(draft.name)) and found[1] in wanted and draft.is_file():
                with suppress(OSError):
                    with draft.open("r+b") as file:
                        _hold(file)
                    draft.unlink()


def _hold(draft: IO[bytes]) -> None:
    """Lock a draft, or fail if a living run has it. Windows needs none, as it deletes no open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(draft, fcntl.LOCK_EX | fcntl.LOCK_NB)


def write_text(path: PathLike, text: str) -> None:
    with Outputs(is_state=True) as outputs:
        outputs.open(path).write(text.encode())


def refuse_overwriting(output: PathLike, inputs: Iterable[PathLike]) -> None:
    Outputs(inputs).refuse_input(output)
