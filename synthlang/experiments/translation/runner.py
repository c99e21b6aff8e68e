"""Build, train, translate and score each cell of a grid."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import sacrebleu

from synthlang import registry
from synthlang.corpus.workers import Workers
from synthlang.experiments.cells import (
    Setup,
    model_folder,
    run_folder,
    run_folder_if_free,
    save_result,
    saved_result,
)
from synthlang.experiments.results import TABLES
from synthlang.experiments.translation.description import Cell, Experiment
from synthlang.experiments.translation.figures import Result, figures_of, packed
from synthlang.experiments.translation.plots import plots
from synthlang.experiments.translation.report import translation_tables
from synthlang.experiments.translation.stored import StoredTranslations
from synthlang.families.building import Build
from synthlang.families.description import SPLITS
from synthlang.families.splitting.repeats import text_key
from synthlang.files.digests import file_digest, key_of
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import count_lines, read_lines
from synthlang.files.writing import write_text
from synthlang.grammar.sets.challenge_sets import challenge
from synthlang.grammar.sets.toy_corpora import toy
from synthlang.nmt.skipping import skipped_in_family
from synthlang.nmt.trainer import train
from synthlang.nmt.translator import Translator
from synthlang.scores.roles.accuracy import OUTCOMES
from synthlang.scores.scoring import measured
from synthlang.training import storage
from synthlang.training.settings import without_later_defaults

# Raise this when a figure is computed in another way. Stored translations are then scored again.
_SCORING = 4


class _TestSet(NamedTuple):
    source: Path
    reference: Path
    roles: Path | None


@registry.experiments.register("translation")
class TranslationRunner:
    reports = (*TABLES, "curves.png", "targets.png", "sizes.png")

    def __init__(self, setup: Setup) -> None:
        self.grid, self.setup = Experiment.from_table(setup.table, setup.settings), setup
        self.cells, self.directory, self.device = self.grid.cells, setup.directory, setup.device

    def build(self, folder: OutputFolder) -> None:
        if family := self.grid.family:
            tested = (d.sentence() for grammar in self.grid.challenges.values() for d in grammar.enumerate())
            if family.duplicates == "drop":
                family = replace(family, reserved=frozenset(text_key([sentence]) for sentence in tested))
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
        settings = self.grid.settings[cell]
        # Another language can change which pairs this one trains on.
        skipped = [skipped_in_family(self._data(cell), split, settings.max_length) for split in SPLITS[:2]]
        digests = list(map(file_digest, files))
        return key_of(without_later_defaults(vars(settings)), digests, *skipped * any(skipped))

    def _scoring_key(self, cell: Cell) -> str:
        files = [str(self._data(cell) / f"test.{side}") for side in ("src", "tgt")]
        if grammar := self.grid.challenges.get(cell.target):
            files += grammar.definition.files
        method = [_SCORING, sacrebleu.__version__, OUTCOMES, self.grid.scorers[cell.target].tokenizer]
        return key_of(self._training_key(cell), self.grid.beam, list(map(file_digest, files)), method)

    def finished(self, cell: Cell) -> Result | None:
        saved = saved_result(self._folder(cell), lambda: self._scoring_key(cell))
        return Result(*(saved[field] for field in Result._fields)) if saved else None

    def run(self, cell: Cell) -> None:
        with run_folder(self._folder(cell)):
            self._run(cell, may_translate=True)

    def _run(self, cell: Cell, may_translate: bool) -> None:
        """Translations that are still valid are only scored again, with no need of the model."""
        grid, data, folder = self.grid, self._data(cell), self._folder(cell)
        grammar = grid.challenges.get(cell.target)
        stored = StoredTranslations(folder, self._training_key(cell), grid.beam)
        stored.adopt_unkeyed(data, grammar)
        sets = {"test": _TestSet(data / "test.src", data / "test.tgt", None)}
        if not (may_translate or stored.has("test", sets["test"].source)):
            return
        if grid.family and grammar:
            language = grid.family.variants[cell.language, cell.seed]
            source, reference, *_, roles = challenge(folder / "challenge", language, grammar=grammar)
            sets["challenge"] = _TestSet(source, reference, roles)
        missing = {name: files.source for name, files in sets.items() if not stored.has(name, files.source)}
        if missing and not may_translate:
            return
        trained = self._translate(cell, missing) if missing else stored.result
        row = cell._asdict() | {key: trained["row"][key] for key in ("pairs", "steps", "seconds")}
        details: dict[str, Any] = {}
        statistics = {}
        for name, (_, reference, table) in sets.items():
            ours, theirs = list(read_lines(folder / f"{name}.hyp")), list(read_lines(reference))
            details[name], found = measured(grid.scorers[cell.target].suited_to(theirs), ours, theirs, table)
            statistics[name] = packed(found, name)
        keys = {name: stored.key(name, files.source) for name, files in sets.items()}
        references = {name: file_digest(files.reference) for name, files in sets.items()}
        result = Result(row | figures_of(details), trained["curve"], details, references, statistics)
        save_result(folder, self._scoring_key(cell), {"translations": keys, **result._asdict()})

    def _translate(self, cell: Cell, sources: dict[str, Path]) -> dict[str, Any]:
        """Finish the training first. Gives what a result says about that."""
        grid, data, folder = self.grid, self._data(cell), self._folder(cell)
        model = model_folder(folder, self._training_key(cell))
        with self.setup.training(f"Training {cell.path}") as report:
            best = train(data, model, settings=vars(grid.settings[cell]), device=self.device, report=report)
        translator = Translator(model, device=self.device)
        for name, source in sources.items():
            lines = translator.translate(read_lines(source), beam=grid.beam)
            write_text(folder / f"{name}.hyp", "".join(f"{line}\n" for line in lines))
        log = map(json.loads, read_lines(model / storage.METRICS))
        curve = [[entry["step"], entry["valid_accuracy"]] for entry in log if "valid_accuracy" in entry]
        return {"row": best | {"pairs": count_lines(data / "train.src")}, "curve": curve}

    def _reported(self, cell: Cell) -> Result | None:
        """A cell that this run did not choose keeps its place in the tables if scoring is all it needs."""
        if (result := self.finished(cell)) or not (self._folder(cell) / "result.json").exists():
            return result
        # Another shard may hold the folder for hours, and will then report the cell itself.
        with run_folder_if_free(self._folder(cell)) as is_free:
            if is_free:
                self._run(cell, may_translate=False)
        return self.finished(cell)

    def report(self) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
        results = [result for cell in self.grid.cells if (result := self._reported(cell))]
        files = translation_tables(results, self.grid) | plots(results) if results else {}
        return [result.row for result in results], files
