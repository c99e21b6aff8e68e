"""Build, train, translate and score each cell of a grid."""

import json
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from filelock import FileLock

from synthlang.corpus.shards import Shard
from synthlang.corpus.workers import Workers
from synthlang.errors import SettingError, suggestion
from synthlang.experiments.description import Cell, Experiment
from synthlang.experiments.plots import draw_plots
from synthlang.experiments.tables import Result, write_tables
from synthlang.families.building import Build, Stage
from synthlang.families.description import SPLITS
from synthlang.files.digests import file_digest, key_of
from synthlang.files.reading import PathLike, count_lines, read_lines
from synthlang.files.settings import read_json, write_json
from synthlang.files.writing import write_text
from synthlang.generation.challenge import challenge
from synthlang.generation.toy import toy
from synthlang.metrics.roles import OUTCOMES
from synthlang.metrics.scores import score
from synthlang.nmt.trainer import train
from synthlang.nmt.translator import Translator
from synthlang.training import storage
from synthlang.training.loop import Report

_FORMAT, _VERSION = "synthlang experiment result", 1
Training = Callable[[str], AbstractContextManager[Report | None]]


def experiment(
    name: PathLike,
    directory: PathLike,
    *,
    data: PathLike | None = None,
    only: Mapping[str, Collection[object]] | None = None,
    settings: Mapping[str, object] | None = None,
    shard: str | None = None,
    device: str = "auto",
    model_dir: PathLike | None = None,
    stage: Stage | None = None,
    training: Training | None = None,
) -> list[dict[str, Any]]:
    """Run the cells that are not finished, write tables and plots, and give a row for each finished cell."""
    grid, directory = Experiment.load(name, data, settings or {}), Path(directory)
    part = Shard.parse(shard)
    chosen = _chosen(grid.cells, only or {})[part.number - 1 :: part.of]
    directory.mkdir(parents=True, exist_ok=True)
    runner = _Runner(grid, directory, device)
    # Shards share one build: the first makes it while the others wait.
    with FileLock(directory / ".lock"):
        runner.build(model_dir, stage)
    for cell in chosen:
        if not runner.finished(cell):
            with training(f"Training {cell.path}") if training else nullcontext() as report:
                runner.run(cell, report)
    with FileLock(directory / ".lock"):
        results = [result for cell in grid.cells if (result := runner.finished(cell))]
        if results:
            write_tables(directory, results, len(grid.cells))
            draw_plots(directory, results)
    return [result.row for result in results]


def _chosen(cells: list[Cell], only: Mapping[str, Collection[object]]) -> list[Cell]:
    for key, values in only.items():
        if key not in Cell._fields:
            raise SettingError(f"Cells have no {key!r}. {suggestion(key, Cell._fields)}")
        known = dict.fromkeys(str(getattr(cell, key)) for cell in cells)
        for value in map(str, values):
            if value not in known:
                raise SettingError(f"The experiment has no {key} {value!r}. {suggestion(value, known)}")
    return [cell for cell in cells if all(str(getattr(cell, key)) in map(str, only[key]) for key in only)]


class _Runner:
    def __init__(self, grid: Experiment, directory: Path, device: str) -> None:
        self._grid, self._directory, self._device = grid, directory, device

    def build(self, model_dir: PathLike | None, stage: Stage | None) -> None:
        if family := self._grid.family:
            Build(family.with_parser(model_dir, None), self._directory / "data", Workers(), stage).run()
            return
        for cell in self._grid.cells:
            if not (self._data(cell) / "test.tgt").exists():
                toy(cell.language, self._data(cell), seed=cell.seed)

    def _data(self, cell: Cell) -> Path:
        return self._directory / "data" / cell.path.partition("/")[2]

    def _folder(self, cell: Cell) -> Path:
        return self._directory / "runs" / cell.path

    def _training_key(self, cell: Cell) -> str:
        files = [self._data(cell) / f"{split}.{side}" for split in SPLITS[:2] for side in ("src", "tgt")]
        return key_of(vars(self._grid.settings[cell]), list(map(file_digest, files)))

    def _scoring_key(self, cell: Cell) -> str:
        files = [str(self._data(cell) / f"test.{side}") for side in ("src", "tgt")]
        if grammar := self._grid.challenges.get(cell.target):
            files += grammar.definition.files
        return key_of(self._training_key(cell), self._grid.beam, list(map(file_digest, files)))

    def finished(self, cell: Cell) -> Result | None:
        """A result counts only while the data and settings that gave it are unchanged."""
        path = self._folder(cell) / "result.json"
        if not path.exists():
            return None
        saved = read_json(path, _FORMAT, _VERSION)
        return Result(saved["row"], saved["curve"]) if saved["key"] == self._scoring_key(cell) else None

    def run(self, cell: Cell, report: Report | None) -> None:
        grid, data, folder = self._grid, self._data(cell), self._folder(cell)
        stamp, key = folder / "training-key", self._training_key(cell)
        if not stamp.exists() or stamp.read_text() != key:
            for name in (storage.CHECKPOINT, storage.WEIGHTS):
                (folder / "model" / name).unlink(missing_ok=True)
            write_text(stamp, key)
        best = train(
            data, folder / "model", settings=vars(grid.settings[cell]), device=self._device, report=report
        )
        translator = Translator(folder / "model", device=self._device)

        def scored(name: str, source: Path, reference: Path, roles: Path | None = None) -> dict[str, Any]:
            lines = list(translator.translate(read_lines(source), beam=grid.beam))
            write_text(folder / f"{name}.hyp", "".join(f"{line}\n" for line in lines))
            return score(lines, read_lines(reference), lowercase=True, tokenize=True, challenge=roles)

        test = scored("test", data / "test.src", data / "test.tgt")
        row = cell._asdict() | {"pairs": count_lines(data / "train.src"), "steps": best["steps"]}
        row |= {"seconds": best["seconds"]} | {metric: test[metric] for metric in test["signatures"]}
        details = {"test": test}
        if grid.family and (grammar := grid.challenges.get(cell.target)):
            language = grid.family.variants[cell.language, cell.seed]
            source, reference, *_, roles = challenge(folder / "challenge", language, grammar=grammar)
            details["challenge"] = found = scored("challenge", source, reference, roles)
            row["challenge_ribes"] = found["ribes"]
            row |= {f"roles_{name}": found["roles"]["all"][name] for name in OUTCOMES}
        log = map(json.loads, read_lines(folder / "model" / storage.METRICS))
        curve = [[entry["step"], entry["valid_accuracy"]] for entry in log if "valid_accuracy" in entry]
        content = {"key": self._scoring_key(cell), "row": row, "curve": curve, "scores": details}
        write_json(folder / "result.json", {"format": _FORMAT, "version": _VERSION, **content})
