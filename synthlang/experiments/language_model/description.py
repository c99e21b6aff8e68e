"""An experiment file of this kind, read and checked. docs/language-models.md describes it."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal, NamedTuple

from synthlang.experiments.controls import controls_of
from synthlang.families import description as family_file
from synthlang.families.description import Family
from synthlang.families.planning import MONOLINGUAL
from synthlang.families.splitting.selection import ALL
from synthlang.files.toml import Table
from synthlang.lm.settings import FAMILY, OWN, PRESETS, Settings, settings_for

_OWN_KEYS = ("kind", "models", "train_all", "control", "controls")


class Cell(NamedTuple):
    model: str
    size: str
    seed: int
    language: str

    @property
    def path(self) -> str:
        return f"{self.model}/{self.language}/seed{self.seed}/{self.size}"

    @property
    def corpus(self) -> str:
        return f"{self.language}/seed{self.seed}/{MONOLINGUAL}/{self.size}"


class Result(NamedTuple):
    """`curve` pairs each validation's step with its bits per source word. `bits` has each test line's."""

    row: dict[str, Any]
    curve: list[list[float]]
    bits: list[float]
    signature: str

    @property
    def cell(self) -> Cell:
        return Cell(*(self.row[field] for field in Cell._fields))


@dataclass(frozen=True)
class Experiment:
    """`controls` has the control of every language. One that is its own is not tested."""

    family: Family
    cells: list[Cell]
    settings: dict[Cell, Settings]
    controls: dict[str, str]

    @classmethod
    def from_table(cls, table: Table, changes: Mapping[str, object]) -> "Experiment":
        family = Family.from_table(table.allow((*family_file.KEYS, *_OWN_KEYS)))
        if family.targets:
            raise table.error("targets", "are for translation, and a language model has none")
        if not {"valid", "test"} <= {*family.parts, *family.held_out}:
            raise table.error("held_out", "must give valid and test sets, unless they come as files")
        languages, seeds = ([*dict.fromkeys(column)] for column in zip(*family.variants))
        sizes = [*map(str, family.sizes), *[ALL] * table.get("train_all", bool, True)]
        models = table.table("models")
        cells = [Cell(*values) for values in product(models.names(), sizes, seeds, languages)]
        if not cells:
            raise table.error(
                "models", "gives no runs", 'Add, say: [models] small = { preset = "cpu-small" }'
            )
        settings = {cell: _settings(models.table(cell.model), cell, sizes, changes) for cell in cells}
        return cls(family, cells, settings, _controls(table, family))

    def file(self, cell: Cell, split: str) -> str:
        """The one that is scored, within the family's folder."""
        ending = "ids" if self.family.variants[cell.language, cell.seed].subwords else "src"
        return f"{cell.corpus}/{split}.{ending}"


def _settings(table: Table, cell: Cell, sizes: list[str], changes: Mapping[str, object]) -> Settings:
    own = {key: value for key, value in table.values.items() if key not in ("preset", "sizes")}
    own |= table.table("sizes").allow(sizes).table(cell.size).values
    preset = table.get("preset", Literal[tuple(PRESETS)])
    if "tokenizer" not in own and PRESETS[preset].tokenizer == OWN:
        own["tokenizer"] = FAMILY
    elif own.get("tokenizer", OWN) not in (OWN, FAMILY) and (table.base / str(own["tokenizer"])).is_dir():
        own["tokenizer"] = str(table.base / own["tokenizer"])
    with table.placing_errors():
        return settings_for(preset, {**own, **changes, "seed": cell.seed})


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
