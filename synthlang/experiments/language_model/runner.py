"""Build, train and score each cell of a grid."""

import json
from pathlib import Path
from typing import Any

from synthlang import registry
from synthlang.corpus.workers import Workers
from synthlang.experiments.cells import Setup, model_folder, run_folder, save_result, saved_result
from synthlang.experiments.language_model.description import Cell, Experiment, Result
from synthlang.experiments.language_model.plots import curves
from synthlang.experiments.language_model.report import tables
from synthlang.experiments.results import TABLES
from synthlang.families.building import Build
from synthlang.files.digests import file_digest, key_of
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import read_lines
from synthlang.lm.data import Corpus
from synthlang.lm.inputs import words_in_manifest
from synthlang.lm.scoring import score
from synthlang.lm.trainer import train
from synthlang.training import storage
from synthlang.training.settings import without_later_defaults

_FIGURES = ("bits_per_word", "bits", "perplexity", "tokens", "source_words")


@registry.experiments.register("language-model")
class LanguageModelRunner:
    reports = (*TABLES, "curves.csv", "curves.png")

    def __init__(self, setup: Setup) -> None:
        self.grid, self.setup = Experiment.from_table(setup.table, setup.settings), setup
        self.cells, self._data = self.grid.cells, setup.directory / "data"

    def build(self, folder: OutputFolder) -> None:
        setup = self.setup
        family = self.grid.family.with_parser(
            setup.model_dir, None if setup.device == "auto" else setup.device
        )
        Build(family, self._data, Workers(), setup.stage).run()

    def _folder(self, cell: Cell) -> Path:
        return self.setup.directory / "runs" / cell.path

    def _training_key(self, cell: Cell) -> str:
        settings = self.grid.settings[cell]
        words = words_in_manifest(self._data / self.grid.file(cell, "valid"))
        return key_of(
            without_later_defaults(vars(settings)), Corpus(self._data / cell.corpus, settings).digests, words
        )

    def _scoring_key(self, cell: Cell) -> str:
        test = self._data / self.grid.file(cell, "test")
        return key_of(self._training_key(cell), file_digest(test), words_in_manifest(test))

    def finished(self, cell: Cell) -> Result | None:
        saved = saved_result(self._folder(cell), lambda: self._scoring_key(cell))
        return Result(*(saved[field] for field in Result._fields)) if saved else None

    def run(self, cell: Cell) -> None:
        folder, device, settings = self._folder(cell), self.setup.device, vars(self.grid.settings[cell])
        with run_folder(folder):
            model = model_folder(folder, self._training_key(cell))
            with self.setup.training(f"Training {cell.path}") as report:
                best = train(self._data / cell.corpus, model, settings=settings, device=device, report=report)
            test = self._data / self.grid.file(cell, "test")
            kind = "ids" if test.suffix == ".ids" else "text"
            scores = score(model, test, kind=kind, lines=True, device=device)
            log = map(json.loads, read_lines(model / storage.METRICS))
            curve = [[entry["step"], entry["valid_bits_per_word"]] for entry in log if "valid_bits" in entry]
            row = cell._asdict() | {key: scores[key] for key in _FIGURES}
            row |= {"best_step": best["step"], "steps": best["steps"], "seconds": best["seconds"]}
            result = Result(row, curve, [line["bits"] for line in scores["by_line"]], scores["signature"])
            save_result(folder, self._scoring_key(cell), result._asdict())

    def report(self) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
        results = [result for cell in self.cells if (result := self.finished(cell))]
        if not results:
            return [], {}
        files = tables(results, self.grid, self._data) | curves(results, self.grid.controls)
        return [result.row for result in results], files
