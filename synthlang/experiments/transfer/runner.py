"""Train each teacher, parser and tagger of a grid, and score it on every treebank."""

from functools import cache
from pathlib import Path
from typing import Any

from synthlang import registry
from synthlang.errors import require_extra
from synthlang.experiments.cells import Setup, model_folder, run_folder, save_result, saved_result
from synthlang.experiments.results import TABLES
from synthlang.experiments.transfer.description import Cell, Transfer
from synthlang.experiments.transfer.report import transfer_tables
from synthlang.experiments.transfer.treebanks import repeated_lines, rewritten
from synthlang.families.splitting.repeats import DUPLICATE
from synthlang.files.digests import file_digest, key_of
from synthlang.files.folders import OutputFolder
from synthlang.reorder.evaluation import read_gold, scores_of
from synthlang.reorder.loading import load
from synthlang.reorder.settings import TeacherSettings
from synthlang.reorder.trainer import train, train_teacher
from synthlang.training.settings import without_later_defaults

_DROPPED = "data/dropped.tsv"


@registry.experiments.register("transfer")
class TransferRunner:
    reports = TABLES

    def __init__(self, setup: Setup) -> None:
        require_extra("train", "transformers", "scipy", "ufal")
        self.grid = Transfer.from_table(setup.table, setup.settings)
        self.cells, self._directory = self.grid.cells, setup.directory
        self._device, self._training = setup.device, setup.training
        self._digest = cache(file_digest)
        self._vector_cache = setup.directory / "vectors"

    def build(self, folder: OutputFolder) -> None:
        for path in (*self.grid.splits.values(), *self.grid.targets.values()):
            self._digest(path)
        grid, variants = self.grid, {}
        repeated = repeated_lines(grid.splits) if grid.duplicates == "drop" else {}
        for cell in grid.cells:
            language = grid.languages[cell.language].with_seed(cell.seed) if grid.languages else None
            for split, path in self._splits(cell).items():
                if path != grid.splits[split]:
                    name = path.relative_to(self._directory).as_posix()
                    variants[name] = rewritten(grid.splits[split], language, repeated.get(split, ()))
        listed = [
            f"{split}\t{line + 1}\t{DUPLICATE}" for split in repeated for line in sorted(repeated[split])
        ]
        folder.write({**variants, **({_DROPPED: listed} if repeated else {})}, outdated=[_DROPPED])

    def _splits(self, cell: Cell) -> dict[str, Path]:
        grid, folder = self.grid, self._directory / "data" / cell.path.partition("/")[2]
        made = grid.splits if grid.languages else ("train", "dev") if grid.duplicates == "drop" else ()
        return grid.splits | {split: folder / f"{split}.conllu" for split in made}

    def _tests(self, cell: Cell) -> dict[str, Path]:
        return {self.grid.lang: self._splits(cell)["test"], **self.grid.targets}

    def _folder(self, cell: Cell) -> Path:
        return self._directory / "runs" / cell.path

    def _embeddings(self, cell: Cell, lang: str) -> str | None:
        entry = self.grid.entries[cell.model]
        if not entry.embeddings and entry.teacher:
            entry = self.grid.entries[entry.teacher]
        return entry.embeddings and entry.embeddings.replace("{lang}", lang)

    def _vector_key(self, cell: Cell, lang: str) -> str | None:
        name = self._embeddings(cell, lang)
        return self._digest(name) if name and Path(name).is_file() else name

    def _training_key(self, cell: Cell) -> str:
        entry, splits = self.grid.entries[cell.model], self._splits(cell)
        return key_of(
            # Only translation gained `word_dropout` later. These models' keys have always held it.
            without_later_defaults(vars(entry.settings)) | {"word_dropout": entry.settings.word_dropout},
            [self._digest(path) for path in (splits["train"], splits["dev"], *entry.extra)],
            [language.signature for language in entry.augment],
            self._vector_key(cell, self.grid.lang),
            entry.teacher and self._training_key(cell._replace(model=entry.teacher)),
        )

    def _scoring_key(self, cell: Cell) -> str:
        tests = {
            name: [self._digest(path), self._vector_key(cell, name)]
            for name, path in self._tests(cell).items()
        }
        return key_of(self._training_key(cell), tests)

    def finished(self, cell: Cell) -> dict[str, Any] | None:
        return saved_result(self._folder(cell), lambda: self._scoring_key(cell))

    def _train(self, cell: Cell) -> dict[str, Any]:
        entry, splits, folder = self.grid.entries[cell.model], self._splits(cell), self._folder(cell)
        options: dict[str, Any] = {
            "settings": vars(entry.settings) | {"seed": cell.seed},
            "embeddings": self._embeddings(cell, self.grid.lang),
            "vector_cache": self._vector_cache,
            "device": self._device,
        }
        if entry.teacher:
            self._train(teacher := cell._replace(model=entry.teacher))
            options["teacher"] = self._folder(teacher) / "model"
        with run_folder(folder), self._training(f"Training {cell.path}") as options["report"]:
            model = model_folder(folder, self._training_key(cell))
            if isinstance(entry.settings, TeacherSettings):
                return train_teacher([splits["train"], *entry.extra], model, dev=splits["dev"], **options)
            return train(
                splits["train"], splits["dev"], model, augment=entry.augment, extra=entry.extra, **options
            )

    def run(self, cell: Cell) -> None:
        best, scores, counts = self._train(cell), {}, {}
        opened = {}
        for name, path in self._tests(cell).items():
            if (embeddings := self._embeddings(cell, name)) not in opened:
                model = self._folder(cell) / "model"
                opened = {embeddings: load(model, None, embeddings, self._device, self._vector_cache)}
            loaded = opened[embeddings]
            sentences = read_gold(path, loaded.task)
            found = loaded.counts(sentences)
            scores[name] = scores_of(loaded, sentences, found)
            if loaded.teacher:
                scores[name]["perplexity"] = loaded.teacher.perplexity(sentences)
            # As text, or each number would take a line of the file.
            counts[name] = ",".join(" ".join(map(str, row)) for row in found)
        content = {"task": loaded.task, "steps": best["steps"], "seconds": best["seconds"]}
        with run_folder(self._folder(cell)):
            save_result(
                self._folder(cell), self._scoring_key(cell), content | {"scores": scores, "counts": counts}
            )

    def report(self) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
        results = {cell: result for cell in self.grid.cells if (result := self.finished(cell))}
        return transfer_tables(results, self.grid) if results else ([], {})
