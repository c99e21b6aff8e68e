"""The cells of an experiment, and the interface between the command and a kind of experiment."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from synthlang.families.building import Stage
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike
from synthlang.files.toml import Table
from synthlang.training.metrics import Report

Training = Callable[[str], AbstractContextManager[Report | None]]
# A line of a CSV file, by the names of its columns.
Row = dict[str, str | float | None]


class Cell(NamedTuple):
    """One run of a built-in kind of experiment. A factor that the kind does not have is empty."""

    model: str
    target: str
    size: str
    seed: int
    language: str
    # A training set stands where a size does.
    training: str = ""

    @property
    def corpus(self) -> str:
        """The last folder of its data."""
        return self.training or self.size

    @property
    def columns(self) -> Row:
        return {factor: level for factor, level in self._asdict().items() if level != ""}

    @property
    def path(self) -> str:
        """Its folder under `runs/`."""
        parts = (self.model, self.language, f"seed{self.seed}", self.target, self.corpus)
        return "/".join(filter(None, parts))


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

    def report(self) -> tuple[list[Row], dict[str, bytes]]:
        """Give the rows of `results.csv`, and a dict from the name of each file to write to its bytes."""
