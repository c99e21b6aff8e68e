"""Output folders, in which a command replaces and removes only the files that it wrote.

Each command lists its files in a hidden record. Different commands can thus share a folder, but two runs of
one command cannot write there at once. An unlisted file that already has exactly the bytes to be written is
added to the record. A symbolic link is never replaced or written through, and a file that the run reads is
never replaced or removed.

In a folder with no record, synthlang knows its own files by their content, such as a manifest, a model's
`config.json` or a dataset card. Plain text from `generate` with a grammar that gives no trees cannot be told
from yours, so delete it before you write other sentences there.

Files:
    .synthlang-COMMAND.json: The record, which is JSON with the keys `format`, `version` (which is 1) and
        `files`.
    .synthlang-COMMAND.lock: Held while the command writes.
    .synthlang-signature: In a folder of `transform`, the signature of its one language.
    .NAME.XXXXXXXX.part: A draft, which is renamed only when all are complete. After a kill, the next run that
        writes the same folder or file clears it away.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from synthlang.errors import InputError, SynthlangError
from synthlang.files.json_files import read_json, write_json
from synthlang.files.migrations import unrecorded_files
from synthlang.files.names import is_inside
from synthlang.files.reading import PathLike
from synthlang.files.writing import Output, Outputs, cannot_write, clear_drafts

_FORMAT, _VERSION = "synthlang folder record", 1


class OutputFolder:
    """One command's hold on a folder. Names are relative to it, with forward slashes.

    Each command has its own record, so several can share a folder. With `wait`, a second run queues instead
    of failing.
    """

    def __init__(
        self, path: PathLike, command: str, inputs: Iterable[PathLike] = (), wait: bool = False
    ) -> None:
        self.path, self._command = Path(path), command
        self._record = self.path / f".synthlang-{command}.json"
        self._lock = FileLock(self._record.with_suffix(".lock"), timeout=-1 if wait else 0)
        self._refuse_input = Outputs(inputs, is_state=True).refuse_input
        self.own: set[str] = set()

    def __enter__(self) -> "OutputFolder":
        if self.path.exists() and not self.path.is_dir():
            raise SynthlangError(f"{self.path} is a file, and this command writes a folder.")
        with ExitStack() as held:
            try:
                self.path.mkdir(parents=True, exist_ok=True)
                held.enter_context(self._lock)
            except Timeout:
                raise SynthlangError(f"Another run is writing {self.path}.") from None
            except OSError as error:
                raise cannot_write(self.path, error) from None
            self._load()
            self._held = held.pop_all()
        return self

    def __exit__(self, kind: object, *details: object) -> None:
        with self._held:
            self._forget_unwritten()
            try:
                self._save()
            except SynthlangError:
                # An error that is already on its way says more.
                if kind is None:
                    raise
            if not self.own and self._lock.timeout == 0:
                with suppress(OSError):
                    os.unlink(self._lock.lock_file)

    def claim(self, names: Iterable[str]) -> None:
        """Take these names before writing them, so that even a killed run knows its files."""
        names = list(names)
        for name in names:
            self._refuse_input(self.path / name)
            if self._is_foreign(name):
                raise self._refusal(name)
        if fresh := set(names) - self.own:
            clear_drafts(self.path / name for name in fresh)
            self.own |= fresh
            self._save()

    def remove(self, names: Iterable[str]) -> None:
        """Remove those of them that are ours, and the folders that this leaves empty."""
        for name in self.own.intersection(names):
            self._refuse_input(self.path / name)
            (self.path / name).unlink(missing_ok=True)
            with suppress(OSError):
                for parent in PurePosixPath(name).parents[:-1]:
                    (self.path / parent).rmdir()

    @contextmanager
    def writing(
        self, names: Collection[str], outdated: Iterable[str] | None = None
    ) -> Iterator[Callable[[str], Output]]:
        """Give a function that opens each name. All appear together, in place of the `outdated` files.

        By default those are all our others. A file that already has the right bytes is left alone.
        """
        if not self._record.exists():
            self._load(names)
        outdated = (self.own if outdated is None else self.own.intersection(outdated)).difference(names)
        for name in (*names, *outdated):
            if not is_inside(name):
                raise SynthlangError(f"{name} is not inside {self.path}.")
            self._refuse_input(self.path / name)
        contested = list(filter(self._is_foreign, names))
        for name in contested:
            if (self.path / name).is_symlink() or not (self.path / name).is_file():
                raise self._refusal(name)
        clear_drafts(self.path / name for name in contested)
        self.claim(set(names).difference(contested))
        files: dict[str, Output] = {}

        def open_draft(name: str) -> Output:
            files[name] = Output(self.path / name)
            return files[name]

        try:
            yield open_draft
            changed = {name: file for name, file in files.items() if file.differs()}
            for name in contested:
                if name in changed or name not in files:
                    raise self._refusal(name)
            self.own.update(contested)
            # A kill from here on leaves gaps, but never an old test set beside a new training set.
            self.remove([*outdated, *changed])
            for file in changed.values():
                file.publish()
        finally:
            for file in files.values():
                file.discard()

    def write(
        self, contents: Mapping[str, Iterable[str] | bytes], outdated: Iterable[str] | None = None
    ) -> None:
        """Write files whose lines or bytes are at hand, as `writing` does. One is open at a time."""
        with self.writing(contents, outdated) as open_draft:
            for name, content in contents.items():
                file = open_draft(name)
                if isinstance(content, bytes):
                    file.write(content)
                else:
                    file.write_lines(content)
                file.finish()

    def _forget_unwritten(self) -> None:
        """A name that was claimed but never written is free for the user again."""
        self.own = {name for name in self.own if (self.path / name).is_file()}

    def _is_foreign(self, name: str) -> bool:
        return name not in self.own and os.path.lexists(self.path / name)

    def _refusal(self, name: str) -> SynthlangError:
        return SynthlangError(
            f"{self.path / name} exists, and this command has no record of writing it.\n"
            "Nothing was replaced. Move that file away, or write to another folder."
        )

    def _load(self, planned: Iterable[str] = ()) -> None:
        if self._record.exists():
            names = read_json(self._record, _FORMAT, _VERSION).get("files")
            if not isinstance(names, list) or not all(map(is_inside, names)):
                raise InputError(str(self._record), None, "'files' must list files inside the folder")
        else:
            names = unrecorded_files(self.path, self._command, planned)
        # We make no symbolic links, so one is somebody else's, whatever its name.
        self.own = {name for name in names if not (self.path / name).is_symlink()}
        clear_drafts(self.path / name for name in self.own)
        self._forget_unwritten()

    def _save(self) -> None:
        if self.own:
            write_json(self._record, {"format": _FORMAT, "version": _VERSION, "files": sorted(self.own)})
        else:
            self._record.unlink(missing_ok=True)
