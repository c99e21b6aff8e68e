"""Language models, scored in bits per source word.

The file has no `targets`. A learnt tokenizer is shared by the family, unless a model sets `tokenizer =
"own"`.

Stem and marker bits only break the whole down, and are not tested. A marker can replace a word's own
inflection, as in `guy.nsubj.pl` for `guys`, so the stems differ too.
"""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean
from typing import Literal, NotRequired, TypedDict

from synthlang.corpus.records import lines_of
from synthlang.experiments.cells import Cell, Row, Setup
from synthlang.experiments.earlier_training import keep_earlier_training
from synthlang.experiments.grid import (
    FAMILY_KEYS,
    Grid,
    cells_of_family,
    figure_of,
    model_settings,
    parts_of_test,
)
from synthlang.experiments.migrations import keyed_settings
from synthlang.experiments.preamble import listed
from synthlang.experiments.report import score_tables
from synthlang.experiments.results import Layout, Point, Result, Sample, numbers_in, packed, values_of
from synthlang.experiments.tables import Display
from synthlang.experiments.targeted import TargetedPairs
from synthlang.families.controls import controls_of
from synthlang.families.description import Family
from synthlang.families.planning import MONOLINGUAL
from synthlang.files.digests import file_digest, key_of
from synthlang.files.folders import OutputFolder
from synthlang.files.toml import Table
from synthlang.lm.accuracy import CREDIT
from synthlang.lm.data import Corpus
from synthlang.lm.inputs import words_in_manifest
from synthlang.lm.scoring import score
from synthlang.lm.settings import FAMILY, OWN, PRESETS, Settings, settings_for
from synthlang.lm.trainer import train
from synthlang.training.lineup import markers_file
from synthlang.training.settings import with_changes

_FIGURES = ("bits_per_word", "bits", "perplexity", "tokens", "source_words")
_STEMS, _MARKERS = "stem_bits_per_word", "marker_bits_per_word"
_BREAKDOWN = (
    "Stem and marker bits only break the whole down, and are not tested: a marker can replace a word's own "
    "inflection, so the stems are not alike in all languages. "
)


class _Pairs(TypedDict):
    credits: list[float]  # of each pair
    signature: str


class _Saved(TypedDict):
    row: Row
    curve: list[Point]
    bits: list[float]  # of each test line
    parts: NotRequired[dict[str, list[float]]]  # the same for each of `parts_of_test`
    pairs: NotRequired[dict[str, _Pairs]]  # by figure
    signature: str


class LanguageModelGrid(Grid[_Saved]):
    family: Family
    settings: dict[Cell, Settings]
    layout = Layout(
        titles={"bits_per_word": "Bits per source word", "tokens_per_word": "Tokens per source word"},
        digits=3,
        note="Fewer bits are better. ",
        curve={"valid_bits_per_word": "Validation bits per source word"},
    )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        table = setup.table.allow((*FAMILY_KEYS, "pairs"))
        self.family = Family.from_table(table)
        if self.family.targets:
            raise table.error("targets", "are for translation, and a language model has none")
        self.cells = cells_of_family(table, self.family)
        self.settings = {cell: self._settings(cell) for cell in self.cells}
        self.controls = _controls(table, self.family)
        titles = {_STEMS: "Stem bits", _MARKERS: "Marker bits"}
        titles |= {_figure(stem): f"Bits, {title}" for stem, title in parts_of_test(self.family).items()}
        self.pairs, layout = TargetedPairs(table.table("pairs"), setup.directory), self.layout
        self.layout = replace(
            layout,
            titles={**layout.titles, **titles, **self.pairs.titles},
            note=layout.note + "On pairs, more is better and 50% is chance. " * bool(self.pairs.titles),
            curve={**layout.curve, **self.pairs.curves},
            costs=[*layout.titles, *titles],
            chance=dict.fromkeys(self.pairs.titles, 50),
            places=dict.fromkeys(self.pairs.titles, 1),
        )

    def _settings(self, cell: Cell) -> Settings:
        table, own = model_settings(self.setup, cell, self.cells)
        preset = table.get("preset", Literal[tuple(PRESETS)])
        if "tokenizer" not in own and PRESETS[preset].tokenizer == OWN:
            own["tokenizer"] = FAMILY
        elif own.get("tokenizer", OWN) not in (OWN, FAMILY) and (table.base / str(own["tokenizer"])).is_dir():
            own["tokenizer"] = str(table.base / str(own["tokenizer"]))
        with table.placing_errors():
            return settings_for(preset, {**with_changes(own, self.setup.settings), "seed": cell.seed})

    def _name(self, cell: Cell, split: str) -> str:
        """The file that is scored, within the experiment's folder."""
        ending = "ids" if self.family.variants[cell.language, cell.seed].subwords else "src"
        return f"data/{cell.language}/seed{cell.seed}/{MONOLINGUAL}/{cell.corpus}/{split}.{ending}"

    def _file(self, cell: Cell, split: str) -> Path:
        return self.setup.directory / self._name(cell, split)

    def build(self, folder: OutputFolder) -> None:
        built = self.build_family(self.family)
        self.preamble += self.pairs.build(built, self.setup.stage)
        keep_earlier_training(self, self.settings)

    def tables(self, results: list[Result]) -> tuple[list[Display], str]:
        note = self.layout.note + _BREAKDOWN * bool(values_of(results, _STEMS))
        return score_tables(results, replace(self.layout, note=note), self.command)

    def cautions(self, results: list[Result]) -> list[str]:
        cautions = super().cautions(results) + self.pairs.cautions
        learning = [
            cell.model
            for cell, own in self.settings.items()
            if own.tokenizer in (OWN, FAMILY) and not self.family.variants[cell.language, cell.seed].subwords
        ]
        if learning and len({cell.size for cell in self.cells}) > 1:
            cautions.append(
                f"In {listed(learning)}, each size learns its own tokenizer, so an effect of `size` includes "
                "a change of tokenizer. To hold it fixed, set `tokenizer` to the folder of one model."
            )
        return cautions

    def training_key(self, cell: Cell) -> str:
        settings, valid = self.settings[cell], self._file(cell, "valid")
        return key_of(
            keyed_settings(settings), Corpus(valid.parent, settings).digests, words_in_manifest(valid)
        )

    def _tests(self, cell: Cell) -> dict[str, Path]:
        """The test set, and each part of it that has a sentence, by stem."""
        parts = {stem: self._file(cell, stem) for stem in parts_of_test(self.family)}
        return {"test": self._file(cell, "test")} | {
            stem: path for stem, path in parts.items() if path.stat().st_size
        }

    def scoring_key(self, cell: Cell) -> str:
        tests = self._tests(cell).values()
        facts = (fact for test in tests for fact in (file_digest(test), words_in_manifest(test)))
        pairs = [(figure, file.digest) for figure, file in self.pairs.files(cell).items()]
        return key_of(self.training_key(cell), *facts, *parts_of_test(self.family), *pairs)

    def train_and_score(self, cell: Cell) -> _Saved:
        tests, files = self._tests(cell), self.pairs.files(cell)
        # The digest keeps a curve that was logged for other pairs from passing for that of these.
        names = {figure: f"{figure}_{file.digest[:8]}" for figure, file in files.items()}
        paths = {figure: self.setup.directory / file.path for figure, file in files.items()}
        watched, settings = {names[each]: paths[each] for each in files}, vars(self.settings[cell])
        best = self.train(cell, partial(train, tests["test"].parent, settings=settings, pairs=watched))
        curve = self.curve(cell, {figure: f"valid_{name}" for figure, name in names.items()})
        kind = "ids" if tests["test"].suffix == ".ids" else "text"
        model, device = self.folder(cell) / "model", self.setup.device
        scores = {
            stem: score(model, path, kind=kind, lines=True, device=device) for stem, path in tests.items()
        }
        bits = {stem: [line["bits"] for line in own["by_line"]] for stem, own in scores.items()}
        whole = scores.pop("test")
        row = cell.columns | {key: whole[key] for key in (*_FIGURES, _STEMS, _MARKERS) if key in whole}
        row |= {_figure(stem): own["bits_per_word"] for stem, own in scores.items()}
        pairs = {figure: _judged(model, path, device) for figure, path in paths.items()}
        row |= {figure: 100 * fmean(own["credits"]) for figure, own in pairs.items()}
        row |= {"best_step": best["step"], "steps": best["steps"], "seconds": best["seconds"]}
        return _Saved(
            row=row, curve=curve, pairs=pairs, bits=bits.pop("test"), parts=bits, signature=whole["signature"]
        )

    @cached_property
    def _has_markers(self) -> bool:
        return any(markers_file(self._file(cell, "test")) for cell in self.cells)

    def results(self, cell: Cell, saved: _Saved) -> Iterator[Result]:
        figures, signature = numbers_in(saved["row"]), saved["signature"]
        figures["tokens_per_word"] = figures["tokens"] / figures["source_words"]
        samples = {}
        parts = {"test": saved["bits"], **saved.get("parts", {})}
        if not self._has_markers:
            # Without markers, these would only repeat the whole in every table.
            figures = {name: value for name, value in figures.items() if name not in (_STEMS, _MARKERS)}
        for stem, bits in parts.items():
            # The family counts source words by the set. The control's line lengths share them out.
            file = self._file(cell._replace(language=self.controls[cell.language]), stem)
            lengths = [max(1, len(line.split())) for line in lines_of(file)]
            scale = (words_in_manifest(file) or figures["source_words"]) / sum(lengths)
            by_line = [(own, length * scale) for own, length in zip(bits, lengths, strict=True)]
            samples[_figure(stem)] = Sample(
                packed(by_line), lambda sums: sums[0] / sums[1], signature, items=self.documents(stem)
            )
        for figure, own in saved.get("pairs", {}).items():
            by_pair = packed([(100 * credit, 1) for credit in own["credits"]])
            items = self.pairs.files(cell)[figure].documents
            samples[figure] = Sample(by_pair, lambda sums: sums[0] / sums[1], own["signature"], items=items)
        yield Result(cell, saved["row"], figures, samples, saved["curve"], signatures={"bits": signature})

    def command(self, result: Result, figure: str, control: Cell | None) -> str:
        stem = next((stem for stem in parts_of_test(self.family) if _figure(stem) == figure), "test")

        def scored(cell: Cell) -> str:
            pairs = self.pairs.files(cell).get(figure)
            return pairs.path if pairs else self._name(cell, stem)

        return " && ".join(
            "synthlang lm score " + shlex.join([f"runs/{cell.path}/model", scored(cell)])
            for cell in filter(None, (result.cell, control))
        )


def _judged(model: Path, pairs: Path, device: str) -> _Pairs:
    found = score(model, pairs, kind="pairs", lines=True, device=device)
    return _Pairs(
        credits=[CREDIT[each["outcome"]] for each in found["by_line"]], signature=found["signature"]
    )


def _figure(stem: str) -> str:
    return figure_of("bits_per_word", stem)


def _controls(table: Table, family: Family) -> dict[str, str]:
    controls = controls_of(table, family.languages)
    has_ids = {name: bool(language.subwords) for name, language in family.languages.items()}
    for language, control in controls.items():
        if has_ids[language] != has_ids[control]:
            raise table.error(
                "controls" if language in table.table("controls").values else "control",
                f"sets {language} against {control}, but only one of them is a language over subwords",
                "Their tokenizers differ. Give each a control of its own sort under [controls].",
            )
    return controls
