"""Teachers, parsers and taggers, each scored on every treebank."""

import shlex
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import TypedDict

from synthlang.corpus.source import Source
from synthlang.experiments.cells import Cell, Row, Setup
from synthlang.experiments.grid import Grid
from synthlang.experiments.migrations import keyed_settings
from synthlang.experiments.preamble import CHECKED_WORDS, by_reason, confounds_of, parser_of
from synthlang.experiments.results import Result, Sample, numbers_in, packed
from synthlang.experiments.run_folders import run_folder
from synthlang.experiments.tables import Display
from synthlang.experiments.transfer.description import Transfer
from synthlang.experiments.transfer.table import LAYOUT, transfer_tables
from synthlang.experiments.transfer.treebanks import repeated_lines, rewritten
from synthlang.families.factors import Design
from synthlang.families.sampling import Placed, sampled
from synthlang.families.splitting.repeats import DUPLICATE
from synthlang.files.digests import file_digest, key_of
from synthlang.files.folders import OutputFolder
from synthlang.reorder.embeddings.vectors import IN_CONTEXT
from synthlang.reorder.evaluation import main_score, read_gold, scores_of
from synthlang.reorder.loading import load
from synthlang.reorder.network.model import METRICS
from synthlang.reorder.trainer import train, train_teacher
from synthlang.training.metrics import Metrics
from synthlang.trees.context import placed

_DROPPED = "data/dropped.tsv"


class _Saved(TypedDict):
    """The scores and the packed counts of each sentence are by treebank."""

    task: str
    steps: float
    seconds: float
    scores: dict[str, dict[str, float | None]]
    counts: dict[str, str]


class TransferGrid(Grid[_Saved]):
    layout = LAYOUT

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.file = Transfer.from_table(setup.table, setup.settings)
        self.cells = self.file.cells
        self.settings = {cell: self.file.entries[cell.model].settings for cell in self.cells}
        self.controls = dict.fromkeys((cell.language for cell in self.cells), self.cells[0].language)
        self._digest = cache(file_digest)
        self._vector_cache = setup.directory / "vectors"

    @property
    def design(self) -> Design:
        return self.file.design

    def build(self, folder: OutputFolder) -> None:
        file = self.file
        # A missing treebank is reported before anything is trained.
        for path in (*file.splits.values(), *file.targets.values()):
            self._digest(path)
        repeated = repeated_lines(file.splits) if file.duplicates == "drop" else {}
        outputs = {}
        for cell in self.cells:
            language = file.languages[cell.language].with_seed(cell.seed) if file.languages else None
            for split, name in self._written(cell).items():
                outputs[name] = rewritten(file.splits[split], language, repeated.get(split, ()))
        if repeated:
            outputs[_DROPPED] = (
                f"{split}\t{line + 1}\t{DUPLICATE}" for split in repeated for line in sorted(repeated[split])
            )
        folder.write(outputs, outdated=[_DROPPED])
        lost = by_reason({f"of {split}": len(lines) for split, lines in repeated.items()})
        dropped = f"Sentences that a later split has too were dropped: {lost}. `{_DROPPED}` lists them."
        self.preamble = [f"**Data.** {dropped if lost else 'Nothing was dropped.'}"]
        self.preamble += [self._confounds(), parser_of(None)] if file.languages else [parser_of(None)]

    def _confounds(self) -> str:
        path, seed = self.file.splits["train"], self.cells[0].seed
        languages = {name: each.with_seed(seed) for name, each in self.file.languages.items()}
        key = [self._digest(path), {name: each.signature for name, each in languages.items()}]

        def sample() -> Placed:
            return sampled(list(placed(Source(path, "conllu").sentences())), CHECKED_WORDS, seed=0)

        return confounds_of(self.setup, key, sample, languages, self.controls)

    def _written(self, cell: Cell) -> dict[str, str]:
        """The files of the splits that are not used as they are, within the experiment's folder."""
        if not self.file.languages and self.file.duplicates != "drop":
            return {}
        splits = self.file.splits if self.file.languages else ("train", "dev")
        return {split: f"data/{cell.language}/seed{cell.seed}/{split}.conllu" for split in splits}

    def splits(self, cell: Cell) -> dict[str, Path]:
        written = self._written(cell)
        return self.file.splits | {split: self.setup.directory / name for split, name in written.items()}

    def _treebanks(self, cell: Cell) -> dict[str, Path]:
        return {self.file.lang: self.splits(cell)["test"], **self.file.targets}

    def _vector_key(self, cell: Cell, lang: str) -> str | None:
        name = self.file.embeddings(cell.model, lang)
        return self._digest(name) if name and Path(name).is_file() else name

    def training_key(self, cell: Cell) -> str:
        entry, splits = self.file.entries[cell.model], self.splits(cell)
        return key_of(
            keyed_settings(entry.settings, always=["word_dropout"]),
            [self._digest(path) for path in (splits["train"], splits["dev"], *entry.extra)],
            [language.signature for language in entry.augment],
            self._vector_key(cell, self.file.lang),
            entry.teacher and self.training_key(cell._replace(model=entry.teacher)),
        )

    def scoring_key(self, cell: Cell) -> str:
        treebanks = self._treebanks(cell).items()
        tests = {name: [self._digest(path), self._vector_key(cell, name)] for name, path in treebanks}
        return key_of(self.training_key(cell), tests)

    def _trained(self, cell: Cell) -> Metrics:
        entry, splits = self.file.entries[cell.model], self.splits(cell)
        if entry.task == "order":
            trainer = partial(train_teacher, [splits["train"], *entry.extra], dev=splits["dev"])
        else:
            trainer = partial(train, splits["train"], splits["dev"], augment=entry.augment, extra=entry.extra)
        if entry.teacher:
            teacher = cell._replace(model=entry.teacher)
            with run_folder(self.folder(teacher)):
                self._trained(teacher)
            trainer = partial(trainer, teacher=self.folder(teacher) / "model")
        settings = vars(entry.settings) | {"seed": cell.seed}
        embeddings = self.file.embeddings(cell.model, self.file.lang)
        trainer = partial(trainer, settings=settings, embeddings=embeddings, vector_cache=self._vector_cache)
        return self.train(cell, trainer)

    def train_and_score(self, cell: Cell) -> _Saved:
        best, task = self._trained(cell), self.file.entries[cell.model].task
        saved = _Saved(task=task, steps=best["steps"], seconds=best["seconds"], scores={}, counts={})
        model, opened = self.folder(cell) / "model", {}
        for name, path in self._treebanks(cell).items():
            # A path without {lang} says nothing about this treebank, so the model's own vectors are assumed.
            is_named = "{lang}" in (self.file.embeddings(cell.model, "{lang}") or "")
            embeddings = self.file.embeddings(cell.model, name) if is_named else None
            # Only the last vectors stay in memory.
            if embeddings not in opened:
                opened = {embeddings: load(model, None, embeddings, self.setup.device, self._vector_cache)}
            loaded, sentences = opened[embeddings], read_gold(path, task)
            loaded.require_own_language(sentences, path)
            counts = loaded.counts(sentences)
            saved["scores"][name] = scores_of(loaded, sentences, counts, loaded.teacher)
            saved["counts"][name] = packed(counts)
        return saved

    def results(self, cell: Cell, saved: _Saved) -> Iterator[Result]:
        task = saved["task"]
        # A teacher on vectors in context only copies its input's order, so its scores say nothing.
        is_shown = task != "order" or self.file.entries[cell.model].embeddings != IN_CONTEXT
        training: Row = {"task": task, "steps": saved["steps"], "seconds": saved["seconds"]}
        for name, scores in saved["scores"].items():
            sample = Sample(saved["counts"][name], partial(main_score, task))
            samples = {next(iter(METRICS[task])): sample} if is_shown else {}
            row = {**cell.columns, **training, "treebank": name, **scores}
            yield Result(cell, row, numbers_in(scores), samples, treebank=name)

    def control_of(self, cell: Cell) -> Cell:
        return cell._replace(model=self.file.control_of(cell.model))

    def tables(self, results: list[Result]) -> tuple[list[Display], str]:
        return transfer_tables([result for result in results if result.samples], self.file)

    def command(self, result: Result, figure: str, control: Cell | None) -> str:
        """Empty if the two models need different vectors for this treebank, which one command cannot give."""
        cell, name = result.cell, result.treebank
        written = self._written(cell).get("test") if name == self.file.lang else None
        words = [f"runs/{cell.path}/model", written or str(self._treebanks(cell)[name].absolute())]
        if control:
            words += ["--compare", f"runs/{control.path}/model"]
        vectors = {self.file.embeddings(run.model, "{lang}") or "" for run in (cell, control or cell)}
        if any("{lang}" in path for path in vectors):
            if len(vectors) > 1:
                return ""
            words += ["--embeddings", str(Path(vectors.pop().replace("{lang}", name)).absolute())]
        return f"synthlang reorder evaluate {shlex.join(words)}"
