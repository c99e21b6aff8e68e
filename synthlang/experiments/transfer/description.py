"""An experiment file for parsers and taggers, read and checked.

The file of a parsing experiment takes `version`, `kind`, `languages`, `language`, `factors` and `controlled`
as other experiments do. The source's three files are rewritten in each language, and with no language they
are used as they are.

On each treebank, a model is tested against the control with the same language, in the task's main score. A †
marks a model that is above the runner-up by the same test. The mean over targets is not tested. The commands
in `significance.csv` use `synthlang reorder evaluate --compare`, and there is none where two models need
different vectors for a treebank.

Keys:
    treebanks, treebanks.train, treebanks.dev, treebanks.test: The CoNLL-U files of the source language.
    treebanks.lang: That language's name, which is `en` by default.
    treebanks.targets: Other languages to test on, as a table of files or as a pattern. With a pattern, each
        is named by its file's name up to the first dot.
    seeds: The seeds, which are `[1]` by default.
    duplicates: By default, sentences of `test` go from `dev` and `train`, and those of `dev` from `train`.
        `keep` leaves them in.
    teachers, teachers.NAME.preset, models, models.NAME.preset: Each teacher's or model's preset. Any settings
        may stand beside it, such as a model's `task` and `model`.
    teachers.NAME.embeddings, models.NAME.embeddings: As `--embeddings`, where `{lang}` stands for each
        treebank's name. A model with none has its teacher's.
    teachers.NAME.extra, models.NAME.extra: A list of further training files.
    models.NAME.teacher: The name of the model's teacher.
    models.NAME.augment: A list of languages, whose versions of the training set are added to it.
    control: The model that the others are tested against. By default, and in the table of another task, it is
        the first model for the task.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from glob import escape, glob
from pathlib import Path
from typing import Literal, NamedTuple

from synthlang.experiments.cells import Cell
from synthlang.experiments.grid import cells_of
from synthlang.families.crossing import design_in
from synthlang.families.description import Duplicates, Seeds
from synthlang.families.factors import Design
from synthlang.families.named_languages import languages_in
from synthlang.files.toml import Table
from synthlang.language.definition import Language
from synthlang.language.file_format import language_file
from synthlang.reorder.embeddings.vectors import IN_CONTEXT, STATIC
from synthlang.reorder.settings import (
    INHERITED,
    TAUGHT_MODELS,
    EncoderSettings,
    settings_for,
    teacher_settings,
)
from synthlang.reorder.trainer import augmenting_language

SOURCE = "source"
_KEYS = (
    "version", "kind", "seeds", "treebanks", "languages", "controlled", "duplicates", "teachers", "models",
    "control", "language", "factors",
)  # fmt: skip
_OWN_KEYS = ("preset", "teacher", "augment", "extra", "embeddings")


class Entry(NamedTuple):
    """A teacher or a model. In `embeddings`, `{lang}` stands for the name of the treebank at hand."""

    settings: EncoderSettings
    teacher: str | None
    augment: list[Language]
    extra: list[Path]
    embeddings: str | None

    @property
    def task(self) -> str:
        return getattr(self.settings, "task", "order")


@dataclass(frozen=True)
class Transfer:
    """`splits` are the source language's, and `lang` is its name."""

    lang: str
    splits: dict[str, Path]
    targets: dict[str, Path]
    languages: dict[str, Language]
    entries: dict[str, Entry]
    cells: list[Cell]
    control: str | None
    duplicates: Duplicates
    design: Design

    @classmethod
    def from_table(cls, table: Table, changes: Mapping[str, object]) -> "Transfer":
        table.allow(_KEYS)
        treebanks = table.table("treebanks").allow(("lang", "train", "dev", "test", "targets"))
        lang = treebanks.get("lang", str, "en")
        splits = {split: treebanks.get(split, Path) for split in ("train", "dev", "test")}
        teachers, models = table.table("teachers"), table.table("models")
        entries = {name: _entry(teachers.table(name), None, changes) for name in teachers.names()}
        known = dict(entries)
        for name in models.names():
            if name in entries:
                raise models.error(name, "is also the name of a teacher")
            entries[name] = _entry(models.table(name), known, changes)
        languages = languages_in(table, lang=lang)
        if "controlled" in table.values and not languages:
            raise table.error("controlled", "needs 'languages'")
        cells = cells_of(table, entries, table.get("seeds", Seeds, [1]), languages or [SOURCE])
        targets = {name: path for name, path in _targets(treebanks).items() if name != lang}
        control = table.get("control", Literal[tuple(entries)], None)
        duplicates = table.get("duplicates", Duplicates, "drop")
        return cls(lang, splits, targets, languages, entries, cells, control, duplicates, design_in(table))

    def embeddings(self, model: str, lang: str) -> str | None:
        """A model's vectors for one treebank. Without any of its own, it has its teacher's."""
        entry = self.entries[model]
        if not entry.embeddings and entry.teacher:
            entry = self.entries[entry.teacher]
        return entry.embeddings and entry.embeddings.replace("{lang}", lang)

    def control_of(self, model: str) -> str:
        """The file's control. If that is a model for another task, the first model for this one."""
        peers = [name for name, entry in self.entries.items() if entry.task == self.entries[model].task]
        return self.control if self.control in peers else peers[0]


def _targets(treebanks: Table) -> dict[str, Path]:
    if not isinstance(pattern := treebanks.values.get("targets"), str):
        named = treebanks.table("targets")
        return {name: named.get(name, Path) for name in named.names()}
    paths = [Path(path) for path in sorted(glob(str(Path(escape(str(treebanks.base)), pattern))))]
    targets = {path.name.partition(".")[0]: path for path in paths}
    if not paths or len(targets) < len(paths):
        raise treebanks.error("targets", "must match some files, no two with one name", "Is --data right?")
    return targets


def _entry(table: Table, teachers: Mapping[str, Entry] | None, changes: Mapping[str, object]) -> Entry:
    """`teachers` is None if the entry is itself one."""
    own = _OWN_KEYS if teachers is not None else ("preset", "extra", "embeddings")
    values = {**{key: value for key, value in table.values.items() if key not in own}, **changes}
    with table.placing_errors():
        settings = (teacher_settings if teachers is None else settings_for)(table.get("preset", str), values)
        augment = [
            augmenting_language(language_file(table, name)) for name in table.get("augment", list[str], [])
        ]
    is_taught = getattr(settings, "model", None) in TAUGHT_MODELS
    teacher = (
        table.get("teacher", Literal[tuple(teachers or [""])])
        if is_taught or "teacher" in table.values
        else None
    )
    if teachers and teacher:
        given = {key.replace("-", "_") for key in values}
        taught = teachers[teacher].settings
        settings = settings.overridden({key: getattr(taught, key) for key in INHERITED if key not in given})
    embeddings = table.get("embeddings", str, None)
    if embeddings not in (None, STATIC, IN_CONTEXT):
        embeddings = str(table.get("embeddings", Path))
    return Entry(settings, teacher, augment, table.get("extra", list[Path], []), embeddings)
