"""The grid that every built-in kind of experiment is: its cells, which are still valid, and its report.

The file of a translation or language-model experiment is a family file with valid and test sets. It has these
further keys.

Keys:
    kind: `translation`, `language-model`, `transfer` for parsers and taggers, or a plugin's kind. The default
        is `transfer` if the file has `treebanks`, and otherwise `translation`.
    models, models.NAME.preset: Each model's preset. Any training settings may stand beside it.
    models.NAME.sizes: A table `sizes.N` in a model's holds settings for the training size N alone.
    train_all: `false` trains only on the `sizes` or training sets, and skips the full one.
    control: One language that all the others are tested against. A file with factors cannot have it.
    controls: The same for some languages, as in `{ head-final = "sov" }`.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import Generic, TypeVar, cast

from synthlang.corpus.workers import Workers
from synthlang.display.escaping import code
from synthlang.experiments.cells import Cell, Row, Setup
from synthlang.experiments.migrations import named_points
from synthlang.experiments.plots import PICTURES, plots
from synthlang.experiments.preamble import (
    CHECKED_WORDS,
    cautions_of,
    confounds_of,
    data_of,
    design_of,
    parser_of,
    what_was_run,
)
from synthlang.experiments.report import (
    TABLES,
    comparisons,
    contrast_tables,
    report_files,
    score_tables,
    significance_rows,
    training_table,
)
from synthlang.experiments.results import Layout, Point, Result
from synthlang.experiments.run_folders import last_result, model_folder, run_folder, save_result
from synthlang.experiments.tables import Display
from synthlang.families import description as family_file
from synthlang.families.building import Build
from synthlang.families.description import Family
from synthlang.families.factors import Design, Factor
from synthlang.families.identical import identical
from synthlang.families.manifest import read_manifest
from synthlang.families.sampling import Built
from synthlang.families.splitting.selection import ALL
from synthlang.families.training_sets.treatments import FULL, scored_parts, sets_of
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import read_lines
from synthlang.files.toml import Table
from synthlang.training.metrics import Metrics
from synthlang.training.settings import LoopSettings
from synthlang.training.storage import METRICS

Saved = TypeVar("Saved", bound=Mapping[str, object])
FAMILY_KEYS = (*family_file.KEYS, "kind", "models", "train_all", "control", "controls")


class Grid(ABC, Generic[Saved]):
    """A `Runner` for which a kind says only how to train and score a cell.

    `Saved` is what the kind keeps in a cell's `result.json`.
    """

    reports: Sequence[str] = (*TABLES, "curves.csv", *PICTURES)
    layout = Layout({})
    cells: list[Cell]
    settings: Mapping[Cell, LoopSettings]
    # The control of each language. One that is its own is not tested.
    controls: Mapping[str, str]
    family: Family | None = None

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        # The paragraphs that results.md has between the design and the scores. `build` writes them.
        self.preamble: list[str] = []
        self._documents: dict[str, list[int]] = {}
        self._lines: Mapping[str, int] = {}
        self._identical: list[str] = []

    @abstractmethod
    def build(self, folder: OutputFolder) -> None:
        """Write the data that the cells share."""

    @abstractmethod
    def training_key(self, cell: Cell) -> str:
        """A digest of all that decides the cell's model."""

    @abstractmethod
    def scoring_key(self, cell: Cell) -> str:
        """A digest of all that decides its result, the training key included."""

    @abstractmethod
    def train_and_score(self, cell: Cell) -> Saved:
        """The cell's folder is held during the call."""

    @abstractmethod
    def results(self, cell: Cell, saved: Saved) -> Iterable[Result]:
        """The cell's rows of the report."""

    @abstractmethod
    def command(self, result: Result, figure: str, control: Cell | None) -> str:
        """What gives the figure again from the experiment's folder, and the control's too if there is one."""

    @property
    def design(self) -> Design:
        return self.family.design if self.family else Design()

    @cached_property
    def factors(self) -> list[Factor]:
        """Those of the file, or else `language`, and then `training` or `size`. One may have a single level.

        Cells that differ in model or target are separate studies, and those that differ in seed are repeats.
        """
        languages = tuple(dict.fromkeys(cell.language for cell in self.cells))
        factors = [*self.design.factors] or [Factor("language", languages, controls=self.controls)]
        corpora = tuple(dict.fromkeys(cell.corpus for cell in self.cells))
        if self.family and self.family.training:
            dosed = [each for each in sets_of(self.family.training) if each.dose is not None]
            doses = {each.name: each.dose or 0 for each in dosed}
            controls = {name: name for name in corpora} | {each.name: str(each.control) for each in dosed}
            series = {each.name: str(each.treatment) for each in dosed}
            factors.append(Factor("training", corpora, doses, controls, series))
        elif self.family and self.family.sizes:
            factors.append(Factor("size", corpora, {str(size): size.amount for size in self.family.sizes}))
        return factors

    def levels_of(self, cell: Cell) -> dict[str, str]:
        """The cell's level of each of the `factors`, by name."""
        levels = {**cell._asdict(), **self.design.levels.get(cell.language, {})}
        return {factor.name: levels[factor.name] for factor in self.factors}

    def columns_of(self, cell: Cell) -> Row:
        """What says which run a row is: the cell's fields, its level of each factor, and its dose."""
        columns: Row = {**cell.columns, **self.design.levels.get(cell.language, {})}
        if cell.training:
            dose = self.factors[-1].values.get(cell.training)
            columns["dose"] = None if dose is None else str(dose)
        return columns

    def control_of(self, cell: Cell) -> Cell:
        """A dosed training set has another set as its control, and any other cell another language."""
        sets = sets_of(self.family.training) if self.family else []
        if control := next((each.control for each in sets if each.name == cell.training), None):
            return cell._replace(training=control)
        return cell._replace(language=self.controls[cell.language])

    def tables(self, results: list[Result]) -> tuple[list[Display], str]:
        """The tables of `results.md`, and the text that follows them."""
        return score_tables(results, self.layout, self.command)

    def cautions(self, results: list[Result]) -> list[str]:
        """What undermines a comparison, in Markdown. It comes straight after the design."""
        return [f"{each} A comparison of them measures nothing." for each in self._identical]

    def folder(self, cell: Cell) -> Path:
        return self.setup.directory / "runs" / cell.path

    def build_family(self, family: Family) -> Built:
        """Build the corpora, and check a sample of them for confounds."""
        setup = self.setup
        family = family.with_parser(setup.model_dir, None if setup.device == "auto" else setup.device)
        built = Build(family, setup.directory / "data", Workers(), setup.stage).built()
        languages = {name: built.variants[name, self.cells[0].seed] for name in family.languages}
        sample = partial(built.sample, "train", CHECKED_WORDS)
        confounds = confounds_of(setup, built.key, sample, languages, self.controls)
        manifest, trained_on = built.manifest, dict.fromkeys(cell.corpus for cell in self.cells)
        self.preamble = [data_of(manifest, trained_on, family.held_out), confounds, parser_of(manifest)]
        self._lines = {name: manifest["counts"][f"train-{name}"] for name in trained_on}
        used = {name: entry for name, entry in manifest["corpora"].items() if entry["size"] in trained_on}
        self._identical = list(identical(used, manifest["outputs"], code))
        self._documents = built.documents_by_stem()
        return built

    def documents(self, stem: str) -> Sequence[int]:
        """The document of each line of the test set, or of a part of it. Toy data has none."""
        return self._documents[stem] if self.family else ()

    def train(self, cell: Cell, trainer: Callable[..., Metrics]) -> Metrics:
        """Train the cell's model, or resume it, and give the metrics of its best validation."""
        model = model_folder(self.folder(cell), self.training_key(cell))
        with self.setup.training(f"Training {cell.path}") as report:
            return trainer(folder=model, device=self.setup.device, report=report)

    def curve(self, cell: Cell, logged_as: Mapping[str, str] | None = None) -> list[Point]:
        """`logged_as` has the figures that go by another name in the model's metrics."""
        names = {name: name for name in ("step", "words", *self.layout.curve)} | dict(logged_as or {})
        log = map(json.loads, read_lines(self.folder(cell) / "model" / METRICS))
        validations = (entry for entry in log if entry.keys() & self.layout.curve)
        return [{name: entry[key] for name, key in names.items() if key in entry} for entry in validations]

    def finished(self, cell: Cell) -> Saved | None:
        """The cell's result, if the data and settings that gave it are unchanged."""
        saved = last_result(self.folder(cell))
        return cast(Saved, saved) if saved and saved.get("key") == self.scoring_key(cell) else None

    def run(self, cell: Cell) -> None:
        with run_folder(self.folder(cell)):
            saved = self.train_and_score(cell)
            save_result(self.folder(cell), self.scoring_key(cell), saved)

    def report(self) -> tuple[list[Row], dict[str, bytes]]:
        finished = {cell: saved for cell in self.cells if (saved := self.finished(cell))}
        if not finished:
            return [], {}
        results = [result for cell, saved in finished.items() for result in self.results(cell, saved)]
        self._place(results)
        compared = comparisons(results, self.factors)
        displays, text = self.tables(results)
        displays += contrast_tables(compared, self.layout)
        tests = list(significance_rows(compared, self.command))
        if self.family and self.family.training:
            displays.append(training_table(read_manifest(self.setup.directory / "data")))
        text += f"\n{len(finished)} of {len(self.cells)} runs are finished.\n"
        rows = [self.columns_of(result.cell) | result.row for result in results]
        opening = [design_of(self.factors, self.cells), *cautions_of(self.cautions(results))]
        opening += [*what_was_run(self.setup, self.settings), *self.preamble]
        head = "\n".join(f"{each}\n" for each in opening)
        files = report_files(rows, tests, displays, text, head)
        return rows, files | plots(results, self.layout, self.factors)

    def _place(self, results: list[Result]) -> None:
        """Give each result its levels, its control if that is finished, and its curve in today's form."""
        finished = {(result.cell, result.treebank) for result in results}
        for result in results:
            result.levels, control = self.levels_of(result.cell), self.control_of(result.cell)
            result.lines = self._lines.get(result.cell.corpus, 0)
            result.curve = named_points(result.curve, self.layout.curve)
            if control != result.cell and (control, result.treebank) in finished:
                result.control = control


def cells_of(
    table: Table,
    models: Iterable[str],
    seeds: Iterable[int],
    languages: Iterable[str],
    targets: Iterable[str] = ("",),
    sizes: Iterable[str] = ("",),
    sets: Iterable[str] = ("",),
) -> list[Cell]:
    cells = [Cell(*levels) for levels in product(models, targets, sizes, seeds, languages, sets)]
    if not cells:
        raise table.error("models", "gives no runs", 'Add, say: [models] small = { preset = "cpu-small" }')
    return cells


def cells_of_family(table: Table, family: Family) -> list[Cell]:
    if not {"valid", "test"} <= {*family.parts, *family.held_out}:
        raise table.error("held_out", "must give valid and test sets, unless they come as files")
    languages, seeds = (dict.fromkeys(column) for column in zip(*family.variants))
    sizes, sets = [*map(str, family.sizes), ALL], [""]
    if family.training:
        sizes, sets = [""], [each.name for each in sets_of(family.training)]
    if not table.get("train_all", bool, True):
        if any(each.control == FULL for each in sets_of(family.training)):
            raise table.error("train_all", f"cannot be false, since {FULL} is the control of a training set")
        sizes, sets = [size for size in sizes if size != ALL], [name for name in sets if name != FULL]
    models = table.table("models").names()
    return cells_of(table, models, seeds, languages, family.targets or [""], sizes, sets)


def figure_of(metric: str, stem: str) -> str:
    """Give the column of a score on the test set or a part of it, such as `bleu_no-passive-rest`."""
    return metric if stem == "test" else f"{metric}_{stem.removeprefix('test-')}"


def parts_of_test(family: Family | None) -> dict[str, str]:
    """Give the stem and the title of the test sentences that match each pattern, and of the rest."""
    names = family.patterns if family else {}
    return {
        stem: title + f" ({name})" * (len(names) > 1)
        for name in names
        for stem, title in zip(scored_parts(name), ("test sentences that match", "other test sentences"))
    }


def model_settings(setup: Setup, cell: Cell, cells: list[Cell]) -> tuple[Table, dict[str, object]]:
    """The table of a cell's model, and the settings in it that hold for the cell's size."""
    table = setup.table.table("models").table(cell.model)
    own = {key: value for key, value in table.values.items() if key not in ("preset", "sizes")}
    sizes = table.table("sizes").allow(dict.fromkeys(each.corpus for each in cells))
    return table, own | sizes.table(cell.corpus).values
