"""What every kind of experiment does with its cells: choose some, and know which are still valid."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from synthlang.corpus.shards import Shard
from synthlang.errors import SettingError, SynthlangError, suggestion
from synthlang.families.building import Stage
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
    """A kind of experiment is made from this record of its file, its folder and the command's options.

    Attributes:
        table: The experiment's file. `table.values` is its content, as a dict.
        directory: The folder to write to.
        settings: The training settings that `--set` and `--max-steps` give.
        device: The value of `--device`.
        model_dir: The value of `--model-dir`, or `None`.
        stage: A function that takes a title and gives a context manager that shows a step's progress, or
            `None`.
        training: A function that takes a title and gives a context manager, whose value is the `report` for
            one training run.
    """

    table: Table
    directory: Path
    settings: Mapping[str, object]
    device: str
    model_dir: PathLike | None
    stage: Stage | None
    training: Training


class Runner(Protocol):
    """A kind of experiment has these members. A cell is one run in the experiment's grid."""

    @property
    def cells(self) -> Sequence[Any]:
        """Every cell, as a named tuple. `--only` chooses among them by their fields."""

    @property
    def reports(self) -> Sequence[str]:
        """The name of every file that `report` may give."""

    def build(self, folder: OutputFolder) -> None:
        """Prepare the data that the cells share. It is called before any cell is run.

        Args:
            folder: The experiment's output folder, which is locked during the call. `folder.path` is its
                path.
        """

    def finished(self, cell: Any) -> object:
        """Give a true value if a cell has a result that is still valid, so that it is skipped.

        Args:
            cell: One of `cells`.
        """

    def run(self, cell: Any) -> None:
        """Train and score one cell, and save its result.

        Args:
            cell: One of `cells`.
        """

    def report(self) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
        """Give the rows of `results.csv`, and a dict from the name of each file to write to its bytes."""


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
    """Whatever data and settings gave it. One that was cut short counts as none, and is made again."""
    path = folder / "result.json"
    try:
        json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    return read_json(path, _FORMAT, _VERSION)


def saved_result(folder: Path, key: Callable[[], str]) -> dict[str, Any] | None:
    """A result counts only while the data and settings that gave it are unchanged."""
    saved = last_result(folder)
    return saved if saved and saved.get("key") == key() else None
