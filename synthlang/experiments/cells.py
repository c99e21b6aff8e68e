"""What every kind of experiment does with its cells: choose some, and know which are still valid."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from synthlang.corpus.families.building import Stage
from synthlang.corpus.shards import Shard
from synthlang.errors import SettingError, SynthlangError, suggestion
from synthlang.files import unrecorded
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike
from synthlang.files.stored import read_json, write_json
from synthlang.files.toml import Table
from synthlang.files.writing import write_text
from synthlang.training.loop import Report
from synthlang.training.resuming import model_files

C = TypeVar("C", bound=NamedTuple)
Training = Callable[[str], AbstractContextManager[Report | None]]
_FORMAT, _VERSION = "synthlang experiment result", 1


@dataclass(frozen=True)
class Setup:
    """An experiment's file and folder, and what the command line adds."""

    table: Table
    directory: Path
    settings: Mapping[str, object]
    device: str
    model_dir: PathLike | None
    stage: Stage | None
    training: Training


class Runner(Protocol):
    """A kind of experiment, made from a `Setup`. A cell is one run, as a named tuple."""

    @property
    def cells(self) -> Sequence[Any]: ...
    @property
    def reports(self) -> Sequence[str]:
        """The name of every file that `report` may give."""

    def build(self, folder: OutputFolder) -> None: ...
    def finished(self, cell: Any) -> object: ...
    def run(self, cell: Any) -> None: ...
    def report(self) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
        """The rows of results.csv, and the files to write."""


def chosen_cells(cells: Sequence[C], only: Mapping[str, Collection[object]], shard: Shard) -> list[C]:
    for key, values in only.items():
        if key not in cells[0]._fields:
            raise SettingError(f"Cells have no {key!r}. {suggestion(key, cells[0]._fields)}")
        known = dict.fromkeys(str(getattr(cell, key)) for cell in cells)
        for value in map(str, values):
            if value not in known:
                raise SettingError(f"The experiment has no {key} {value!r}. {suggestion(value, known)}")
    wanted = [cell for cell in cells if all(str(getattr(cell, key)) in map(str, only[key]) for key in only)]
    return wanted[shard.number - 1 :: shard.of]


@contextmanager
def run_folder(path: Path, wait: bool = True) -> Iterator[None]:
    """Hold a cell's folder. Where shards want one teacher, the first trains it while the others wait."""
    with OutputFolder(path, "run", unrecorded.of_run, wait=wait) as folder:
        folder.claim(["training-key", "result.json", "test.hyp", "challenge.hyp"])
        yield


@contextmanager
def run_folder_if_free(path: Path) -> Iterator[bool]:
    with ExitStack() as held:
        try:
            held.enter_context(run_folder(path, wait=False))
        except SynthlangError:
            is_free = False
        else:
            is_free = True
        yield is_free


def model_folder(folder: Path, key: str) -> Path:
    """A cell's model, emptied if it was trained on other data or settings."""
    stamp = folder / "training-key"
    if not stamp.exists() or stamp.read_text() != key:
        with model_files(folder / "model") as files:
            files.remove(files.own)
        write_text(stamp, key)
    return folder / "model"


def save_result(folder: Path, key: str, content: Mapping[str, object]) -> None:
    write_json(folder / "result.json", {"format": _FORMAT, "version": _VERSION, "key": key, **content})


def last_result(folder: Path) -> dict[str, Any] | None:
    """Whatever data and settings gave it."""
    path = folder / "result.json"
    return read_json(path, _FORMAT, _VERSION) if path.exists() else None


def saved_result(folder: Path, key: Callable[[], str]) -> dict[str, Any] | None:
    """A result counts only while the data and settings that gave it are unchanged."""
    saved = last_result(folder)
    return saved if saved and saved["key"] == key() else None
