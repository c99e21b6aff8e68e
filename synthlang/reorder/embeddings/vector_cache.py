"""A folder of tensors that are costly to make, which several runs can fill at once."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from safetensors.torch import save
from torch import Tensor

from synthlang.errors import InputError
from synthlang.files.folders import OutputFolder
from synthlang.files.writing import cannot_write
from synthlang.training.storage import read_tensors

Maker = Callable[[], Tensor]


class VectorCache:
    """One file a key. A file appears whole or not at all, so reading needs no lock."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def fetch(self, makers: Mapping[str, Maker]) -> dict[str, Tensor]:
        """Each key's tensor, made only if no run has made it or is making it."""
        found: dict[str, Tensor] = {}
        # The first pass skips what another run is making. The second waits for it, or takes over if it died.
        for timeout in (0, -1):
            for key, make in makers.items():
                if key not in found:
                    with suppress(Timeout):
                        stored = self._read(key)
                        found[key] = self._make(key, make, timeout) if stored is None else stored
        return found

    def _folder(self) -> OutputFolder:
        return OutputFolder(self._path, "vectors", wait=True)

    def _read(self, key: str) -> Tensor | None:
        """A damaged file counts as missing."""
        try:
            return read_tensors(self._path / f"{key}.safetensors")[0].get("vectors")
        except InputError:
            return None

    def _make(self, key: str, make: Maker, timeout: int) -> Tensor:
        lock = FileLock(self._path / f".{key}.lock", timeout=timeout)
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise
        except OSError as error:
            raise cannot_write(self._path, error) from None
        try:
            if (tensor := self._read(key)) is None:
                tensor = make()
                # The folder is held only for the write, so that others can encode meanwhile.
                with self._folder() as folder:
                    folder.write({f"{key}.safetensors": save({"vectors": tensor})}, outdated=())
        finally:
            lock.release()
        # Whoever takes this lock from now on finds the file, so it no longer guards anything.
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        return tensor
