"""Translation models, scored on a test set and a challenge set.

Scores are computed in lower case, with punctuation split off. Translations are kept for as long as the model,
the beam and the source sentences are the same, so a change in the scoring alone neither trains nor translates
again.

Keys:
    beam: The width of the search, which is 5 by default.
    tokenizer: For each target, the tokenizer for scoring it. By default its script chooses one.
    challenge: For each target, a challenge set to score in every language too. Its sentences are kept out of
        training.
    challenge.TARGET.grammar: A file or a bundled name, by default `challenge`. Its target side must be called
        `TARGET`.
    challenge.TARGET.vocabulary: A file or a bundled name, with other words for that grammar.
    toy: A list of toy variants, in place of a family's keys. Only `version`, `kind`, `seeds`, `models`,
        `beam`, `control` and `controls` may stand beside it.
"""

import shlex
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypedDict

import sacrebleu

from synthlang.display.escaping import code
from synthlang.errors import SynthlangWarning
from synthlang.experiments.cells import Cell, Row, Setup
from synthlang.experiments.earlier_training import keep_earlier_training
from synthlang.experiments.grid import (
    FAMILY_KEYS,
    Grid,
    cells_of,
    cells_of_family,
    figure_of,
    model_settings,
    parts_of_test,
)
from synthlang.experiments.migrations import add_translation_keys, keyed_settings, named_points
from synthlang.experiments.preamble import OF_TOY_DATA, counted, listed
from synthlang.experiments.results import Layout, Point, Result, Sample, grouped, numbers_in, packed
from synthlang.experiments.run_folders import (
    has_log,
    last_result,
    run_folder_if_free,
    save_result,
    translation_key,
)
from synthlang.families.controls import controls_of
from synthlang.families.description import Family, Seeds
from synthlang.families.splitting.selection import ALL
from synthlang.files.digests import file_digest, key_of
from synthlang.files.fields import Positive, distinct
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import count_lines, read_lines
from synthlang.files.writing import write_text
from synthlang.grammar.sets.challenge_sets import challenge, coverage, lexical_items, shared_sources
from synthlang.grammar.sets.toy_corpora import Variant, toy
from synthlang.nmt.corpus import Corpus
from synthlang.nmt.settings import Settings, settings_for
from synthlang.nmt.skipping import skipped_in_family
from synthlang.nmt.trainer import train
from synthlang.nmt.translator import Translator
from synthlang.scores.metrics import Scorer
from synthlang.scores.roles.accuracy import OUTCOMES
from synthlang.scores.scoring import Scores, measured
from synthlang.scores.tokenizers import DEFAULT, TOKENIZERS
from synthlang.training.settings import with_changes

# Raise this when a figure is computed in another way. Stored translations are then scored again.
_SCORING = 4
# For each figure that is tested against the control, its test set and the name that `score` gives it.
TESTED = {
    **{name: ("test", name) for name in ("bleu", "chrf", "ribes", "exact")},
    "challenge_ribes": ("challenge", "ribes"),
    "roles_right": ("challenge", "roles"),
}


class _Saved(TypedDict):
    """All but the row and the curve are by test set."""

    row: Row
    curve: list[Point]
    translations: dict[str, str | None]  # each file's `translation_key`
    scores: dict[str, Scores]
    references: dict[str, str]  # each file's digest
    statistics: dict[str, dict[str, str]]  # each tested metric's, packed


class _TestSet(NamedTuple):
    source: Path
    reference: Path
    roles: Path | None


class TranslationGrid(Grid[_Saved]):
    """Its data is a `family`, or without one the toy variants that its cells name."""

    settings: dict[Cell, Settings]
    layout = Layout(
        titles={
            "bleu": "BLEU",
            "chrf": "chrF",
            "ribes": "RIBES",
            "exact": "Exact",
            "challenge_ribes": "Challenge RIBES",
            **{f"roles_{name}": name.replace("_", " ").capitalize() for name in OUTCOMES},
            "roles_right": "Roles right",
        },
        curve={"valid_accuracy": "Validation sentence accuracy", "valid_loss": "Validation loss"},
        plotted=("bleu", "ribes", "challenge_ribes", "roles_right"),
    )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        table = setup.table
        if "toy" in table.values:
            table.allow(("version", "kind", "toy", "seeds", "models", "beam", "control", "controls"))
            variants, targets = table.get("toy", Annotated[list[Variant], distinct]), ["nl"]
            seeds = table.get("seeds", Seeds, [0])
            self.cells = cells_of(table, table.table("models").names(), seeds, variants, targets, [ALL])
        else:
            self.family = Family.from_table(
                table.allow((*FAMILY_KEYS, "challenge", "beam", "tokenizer", "toy"))
            )
            if not (targets := list(self.family.targets)):
                raise table.error("targets", "must be given")
            self.cells = cells_of_family(table, self.family)
        self.settings = {cell: self._settings(cell) for cell in self.cells}
        self.challenges = self.family.challenges if self.family else {}
        self._lexical_items = cache(lambda target: lexical_items(self.challenges[target]))
        self._unseen: dict[tuple[str, str], str] = {}
        self.controls = controls_of(table, self.family.languages if self.family else dict.fromkeys(variants))
        tokenizers = table.table("tokenizer").allow(targets)
        scorer = partial(Scorer, lowercase=True, tokenize=True)
        self.scorers = {
            target: scorer(tokenizer=tokenizers.get(target, Literal[TOKENIZERS], DEFAULT))
            for target in targets
        }
        self.beam: int = table.get("beam", Positive, 5)
        self.parts = parts_of_test(self.family)
        metrics = {metric: self.layout.titles[metric] for metric in ("bleu", "chrf")}
        self.tested = TESTED | {
            figure_of(name, stem): (stem, name) for stem in self.parts for name in metrics
        }
        titles = {
            figure_of(name, stem): f"{metrics[name]}, {title}"
            for stem, title in self.parts.items()
            for name in metrics
        }
        selected_by = [f"valid_{each.select_by}" for each in self.settings.values()]
        self.layout = replace(self.layout, titles={**self.layout.titles, **titles}, drawn=selected_by)

    def _settings(self, cell: Cell) -> Settings:
        table, own = model_settings(self.setup, cell, self.cells)
        with table.placing_errors():
            return settings_for(
                table.get("preset", str), {**with_changes(own, self.setup.settings), "seed": cell.seed}
            )

    def data(self, cell: Cell) -> Path:
        return self.setup.directory / _corpus(cell)

    def build(self, folder: OutputFolder) -> None:
        if self.family:
            self.build_family(self.family)
        else:
            self.preamble = [OF_TOY_DATA]
            for cell in self.cells:
                if not (self.data(cell) / "test.tgt").exists():
                    toy(cell.language, self.data(cell), seed=cell.seed)
        keep_earlier_training(self, self.settings)

    def training_key(self, cell: Cell) -> str:
        data, settings, splits = self.data(cell), self.settings[cell], ("train", "valid")
        digests = [file_digest(data / f"{split}.{side}") for split in splits for side in ("src", "tgt")]
        # Another language can change which pairs this one trains on.
        skipped = [skipped_in_family(data, split, settings.max_length) for split in splits]
        digests += Corpus(data, settings).family_digests().values()
        return key_of(keyed_settings(settings), digests, *(skipped if any(skipped) else []))

    def scoring_key(self, cell: Cell) -> str:
        files = [
            str(self.data(cell) / f"{stem}.{side}")
            for stem in ("test", *self.parts)
            for side in ("src", "tgt")
        ]
        if grammar := self.challenges.get(cell.target):
            files += grammar.definition.files
        method = [_SCORING, sacrebleu.__version__, OUTCOMES, self.scorers[cell.target].tokenizer]
        return key_of(self.training_key(cell), self.beam, list(map(file_digest, files)), method, *self.parts)

    def train_and_score(self, cell: Cell) -> _Saved:
        """Translations that are still valid are only scored again, with no need of the model."""
        sets = self._test_sets(cell)
        if missing := self._untranslated(cell, sets):
            if (cell.target, cell.corpus) not in self._unseen and (unseen := self._unseen_words(cell)):
                warnings.warn(unseen, SynthlangWarning, stacklevel=1)
            return self._scored(cell, sets, *self._translate(cell, missing))
        saved = last_result(self.folder(cell))
        return self._scored(cell, sets, saved["row"], named_points(saved["curve"], self.layout.curve))

    def report(self) -> tuple[list[Row], dict[str, bytes]]:
        """A cell that this run did not choose keeps its place in the tables if scoring is all it needs."""
        for cell in self.cells:
            if last_result(self.folder(cell)) and not self.finished(cell):
                # Another shard may hold the folder for hours, and will then report the cell itself.
                with run_folder_if_free(self.folder(cell)) as is_free:
                    if is_free and not self._untranslated(cell, self._test_sets(cell)):
                        save_result(self.folder(cell), self.scoring_key(cell), self.train_and_score(cell))
        return super().report()

    def cautions(self, results: list[Result]) -> list[str]:
        cautions = super().cautions(results)
        for run, *_ in grouped(results, "target", "language").values():
            if (files := self._challenge_files(run.cell)) and (shared := shared_sources(*files)):
                cautions.append(f"{_challenge_name(run.cell, code)}: {shared}")
        return cautions + list(dict.fromkeys(filter(None, (self._unseen_words(run.cell) for run in results))))

    def _challenge_files(self, cell: Cell) -> list[Path]:
        """The source and the reference of the cell's challenge set, if that has been written."""
        sides = grammar.sides[:2] if (grammar := self.challenges.get(cell.target)) else ()
        files = [self.folder(cell) / f"challenge/challenge.{side}" for side in sides]
        return files if all(map(Path.exists, files)) else []

    def _unseen_words(self, cell: Cell) -> str:
        """Name any challenge words that training lacks. One language stands for all that have its lines."""
        key = cell.target, cell.corpus
        if key not in self._unseen and (files := self._challenge_files(cell)):
            corpora = (self.data(cell) / f"train.{side}" for side in ("src", "tgt"))
            words = [word for side in map(coverage, files, corpora) for word in side if not side[word]]
            self._unseen[key] = bool(words) * (
                f"The challenge set into {code(cell.target)} has {counted(len(words), 'word')} that the "
                f"training set {code(cell.corpus)} of {code(cell.language)} lacks: {listed(words)}. "
                "A model may fail on those whatever their roles, so choose commoner words."
            )
        return self._unseen.get(key, "")

    def _test_sets(self, cell: Cell) -> dict[str, _TestSet]:
        """Write the cell's challenge set, if it has one, and give the files of each set."""
        data, folder, grammar = self.data(cell), self.folder(cell), self.challenges.get(cell.target)
        add_translation_keys(folder, data, (self.training_key(cell), self.beam), grammar)
        stems = ["test", *(stem for stem in self.parts if (data / f"{stem}.src").stat().st_size)]
        sets = {stem: _TestSet(data / f"{stem}.src", data / f"{stem}.tgt", None) for stem in stems}
        if self.family and grammar:
            language = self.family.variants[cell.language, cell.seed]
            with warnings.catch_warnings(record=True, action="always") as caught:
                source, reference, *_, roles = challenge(folder / "challenge", language, grammar=grammar)
            for each in caught:
                warnings.warn(f"{_challenge_name(cell)}: {each.message}", each.category, stacklevel=1)
            sets["challenge"] = _TestSet(source, reference, roles)
        return sets

    def _translation_keys(self, cell: Cell, sets: dict[str, _TestSet]) -> dict[str, str | None]:
        model, folder = (self.training_key(cell), self.beam), self.folder(cell)
        return {name: translation_key(model, sets[name].source, folder / f"{name}.hyp") for name in sets}

    def _untranslated(self, cell: Cell, sets: dict[str, _TestSet]) -> dict[str, Path]:
        """The sources for which the stored translations are not what the model would give."""
        stored = last_result(self.folder(cell)).get("translations", {})
        keys = self._translation_keys(cell, sets)
        return {name: sets[name].source for name, key in keys.items() if not key or key != stored.get(name)}

    def _translate(self, cell: Cell, sources: dict[str, Path]) -> tuple[Row, list[Point]]:
        """Finish the training and translate. Gives the training's figures and its curve."""
        data, folder = self.data(cell), self.folder(cell)
        best = self.train(cell, partial(train, data, settings=vars(self.settings[cell])))
        translator = Translator(folder / "model", device=self.setup.device)
        for name, source in sources.items():
            lines = translator.translate(read_lines(source), beam=self.beam)
            write_text(folder / f"{name}.hyp", "".join(f"{line}\n" for line in lines))
        return {**best, "pairs": count_lines(data / "train.src")}, self.curve(cell)

    def _scored(self, cell: Cell, sets: dict[str, _TestSet], trained: Row, curve: list[Point]) -> _Saved:
        scores, statistics = {}, {}
        for name, (_, reference, roles) in sets.items():
            ours, theirs = list(read_lines(self.folder(cell) / f"{name}.hyp")), list(read_lines(reference))
            scores[name], found = measured(self.scorers[cell.target].suited_to(theirs), ours, theirs, roles)
            statistics[name] = {
                key: packed(found[key]) for key in found if (name, key) in self.tested.values()
            }
        row = cell.columns | {key: trained[key] for key in ("pairs", "steps", "seconds")}
        row |= {metric: scores["test"][metric] for metric in scores["test"]["signatures"]}  # type: ignore[literal-required]
        for figure, (stem, metric) in self.tested.items():
            if stem in self.parts and stem in scores:
                row[figure] = scores[stem][metric]  # type: ignore[literal-required]
        if "challenge" in scores:
            row["challenge_ribes"] = scores["challenge"]["ribes"]
            row |= {f"roles_{name}": scores["challenge"]["roles"]["all"][name] for name in OUTCOMES}
        return _Saved(
            row=row,
            curve=curve,
            translations=self._translation_keys(cell, sets),
            scores=scores,
            references={name: file_digest(files.reference) for name, files in sets.items()},
            statistics=statistics,
        )

    def results(self, cell: Cell, saved: _Saved) -> Iterator[Result]:
        row, scores = saved["row"], saved["scores"]
        samples = {
            figure: Sample(
                saved["statistics"][test_set][metric],
                self.scorers[cell.target].metric(metric),
                scores[test_set]["signatures"].get(metric, ""),
                saved["references"][test_set],
                self._lexical_items(cell.target) if test_set == "challenge" else self.documents(test_set),
            )
            for figure, (test_set, metric) in self.tested.items()
            if figure in row
        }
        # An older result has only the accuracy, and the model's log has the loss too.
        curve = self.curve(cell) if has_log(self.folder(cell), self.training_key(cell)) else saved["curve"]
        yield Result(cell, row, numbers_in(row), samples, curve, signatures=scores["test"]["signatures"])

    def command(self, result: Result, figure: str, control: Cell | None) -> str:
        cell, test_set = result.cell, self.tested[figure][0]
        words = [f"runs/{cell.path}/{test_set}.hyp"]
        if test_set == "challenge":
            stem = f"runs/{cell.path}/challenge/challenge"
            words += [f"{stem}.{cell.target}", "--challenge", f"{stem}.jsonl"]
        else:
            words.append(f"{_corpus(cell)}/{test_set}.tgt")
        words += ["--lowercase", "--tokenize"]
        if (tokenizer := self.scorers[cell.target].tokenizer) != DEFAULT:
            words += ["--tokenizer", tokenizer]
        if control:
            words += ["--compare", f"runs/{control.path}/{test_set}.hyp"]
        return f"synthlang score {shlex.join(words)}"


def _challenge_name(cell: Cell, shown: Callable[[str], str] = str) -> str:
    return f"The challenge set of {shown(cell.language)} into {shown(cell.target)}, seed {cell.seed}"


def _corpus(cell: Cell) -> str:
    return f"data/{cell.language}/seed{cell.seed}/{cell.target}/{cell.corpus}"
