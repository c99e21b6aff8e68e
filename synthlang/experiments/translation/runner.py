"""Build, train, translate and score each cell of a grid."""

import json
from pathlib import Path
from typing import Any

from synthlang import registry
from synthlang.analysis.roles import OUTCOMES
from synthlang.analysis.scores import score
from synthlang.corpus.families.building import Build
from synthlang.corpus.families.description import SPLITS
from synthlang.corpus.workers import Workers
from synthlang.experiments.cells import Setup, model_folder, run_folder, save_result, saved_result
from synthlang.experiments.results import TABLES, Result, result_tables
from synthlang.experiments.translation.description import Cell, Experiment
from synthlang.experiments.translation.plots import plots
from synthlang.files.digests import file_digest, key_of
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import count_lines, read_lines
from synthlang.files.writing import write_text
from synthlang.grammar.challenge_sets import challenge
from synthlang.grammar.toy_corpora import toy
from synthlang.nmt.trainer import train
from synthlang.nmt.translator import Translator
from synthlang.training import storage
from synthlang.training.settings import without_later_defaults


@registry.experiments.register("translation")
class TranslationRunner:
    reports = (*TABLES, "curves.png", "targets.png", "sizes.png")

    def __init__(self, setup: Setup) -> None:
        self.grid, self.setup = Experiment.from_table(setup.table, setup.settings), setup
        self.cells, self.directory, self.device = self.grid.cells, setup.directory, setup.device

    def build(self, folder: OutputFolder) -> None:
        if family := self.grid.family:
            Build(
                family.with_parser(self.setup.model_dir, None if self.device == "auto" else self.device),
                self.directory / "data",
                Workers(),
                self.setup.stage,
            ).run()
            return
        for cell in self.grid.cells:
            if not (self._data(cell) / "test.tgt").exists():
                toy(cell.language, self._data(cell), seed=cell.seed)

    def _data(self, cell: Cell) -> Path:
        return self.directory / "data" / cell.path.partition("/")[2]

    def _folder(self, cell: Cell) -> Path:
        return self.directory / "runs" / cell.path

    def _training_key(self, cell: Cell) -> str:
        files = [self._data(cell) / f"{split}.{side}" for split in SPLITS[:2] for side in ("src", "tgt")]
        return key_of(without_later_defaults(vars(self.grid.settings[cell])), list(map(file_digest, files)))

    def _scoring_key(self, cell: Cell) -> str:
        files = [str(self._data(cell) / f"test.{side}") for side in ("src", "tgt")]
        if grammar := self.grid.challenges.get(cell.target):
            files += grammar.definition.files
        return key_of(self._training_key(cell), self.grid.beam, list(map(file_digest, files)))

    def finished(self, cell: Cell) -> Result | None:
        saved = saved_result(self._folder(cell), lambda: self._scoring_key(cell))
        return Result(saved["row"], saved["curve"]) if saved else None

    def run(self, cell: Cell) -> None:
        with run_folder(self._folder(cell)):
            self._run(cell)

    def _run(self, cell: Cell) -> None:
        grid, data, folder = self.grid, self._data(cell), self._folder(cell)
        model = model_folder(folder, self._training_key(cell))
        with self.setup.training(f"Training {cell.path}") as report:
            best = train(data, model, settings=vars(grid.settings[cell]), device=self.device, report=report)
        translator = Translator(model, device=self.device)

        def scored(name: str, source: Path, reference: Path, roles: Path | None = None) -> Any:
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
        log = map(json.loads, read_lines(model / storage.METRICS))
        curve = [[entry["step"], entry["valid_accuracy"]] for entry in log if "valid_accuracy" in entry]
        save_result(folder, self._scoring_key(cell), {"row": row, "curve": curve, "scores": details})

    def report(self) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
        results = [result for cell in self.grid.cells if (result := self.finished(cell))]
        files = result_tables(results, len(self.grid.cells)) | plots(results) if results else {}
        return [result.row for result in results], files
