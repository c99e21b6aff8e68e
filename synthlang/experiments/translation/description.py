"""An experiment file, read and checked. docs/experiments.md describes it."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from synthlang.experiments.controls import controls_of
from synthlang.families import description as family_file
from synthlang.families.description import Family, Seeds
from synthlang.families.splitting.selection import ALL
from synthlang.files.fields import Positive, distinct
from synthlang.files.toml import Table
from synthlang.grammar.engine import Grammar
from synthlang.grammar.sets.challenge_sets import require_listable, target_side
from synthlang.grammar.sets.toy_corpora import Variant
from synthlang.nmt.settings import Settings, settings_for
from synthlang.scores.metrics import Scorer
from synthlang.scores.tokenizers import DEFAULT, TOKENIZERS

_OWN_KEYS = ("kind", "models", "challenge", "beam", "train_all", "control", "controls", "tokenizer")


class Cell(NamedTuple):
    model: str
    target: str
    size: str
    seed: int
    language: str

    @property
    def path(self) -> str:
        return f"{self.model}/{self.language}/seed{self.seed}/{self.target}/{self.size}"


@dataclass(frozen=True)
class Experiment:
    """Its data is a `family`, or without one the toy variants that `cells` name."""

    family: Family | None
    cells: list[Cell]
    settings: dict[Cell, Settings]
    challenges: dict[str, Grammar]
    beam: int
    controls: dict[str, str]
    scorers: dict[str, Scorer]

    @classmethod
    def from_table(cls, table: Table, changes: Mapping[str, object]) -> "Experiment":
        family = None
        if "toy" in table.values:
            table.allow(("version", "kind", "toy", "seeds", "models", "beam", "control", "controls"))
            languages = table.get("toy", Annotated[list[Variant], distinct])
            targets, sizes, seeds = ["nl"], [ALL], table.get("seeds", Seeds, [0])
        else:
            family = Family.from_table(table.allow((*family_file.KEYS, *_OWN_KEYS, "toy")))
            languages, seeds = ([*dict.fromkeys(column)] for column in zip(*family.variants))
            targets = family.targets
            sizes = [*map(str, family.sizes), *[ALL] * table.get("train_all", bool, True)]
            if not targets or not {"valid", "test"} <= {*family.parts, *family.held_out}:
                raise table.error("targets", "must be given, and so must valid and test sets")
        models = table.table("models")
        cells = [Cell(*values) for values in product(models.names(), targets, sizes, seeds, languages)]
        if not cells:
            raise table.error(
                "models", "gives no runs", 'Add, say: [models] small = { preset = "cpu-small" }'
            )
        settings = {cell: _settings(models.table(cell.model), cell, sizes, changes) for cell in cells}
        challenges = table.table("challenge").allow(targets)
        grammars = {target: _challenge(challenges.table(target)) for target in challenges.values}
        for target, grammar in grammars.items():
            require_listable(grammar)
            if (side := target_side(grammar)) != target:
                raise challenges.error(
                    target,
                    f"is a challenge set into {side!r}, but the models translate into {target!r}",
                    f"Name a grammar whose target side is {target!r}. "
                    f"If the two are one language, call the target {side!r}.",
                )
        controls = controls_of(table, family.languages if family else dict.fromkeys(languages))
        tokenizers = table.table("tokenizer").allow(targets)
        scorers = {
            target: Scorer(
                lowercase=True, tokenize=True, tokenizer=tokenizers.get(target, Literal[TOKENIZERS], DEFAULT)
            )
            for target in targets
        }
        return cls(family, cells, settings, grammars, table.get("beam", Positive, 5), controls, scorers)


def _settings(table: Table, cell: Cell, sizes: list[str], changes: Mapping[str, object]) -> Settings:
    own = {key: value for key, value in table.values.items() if key not in ("preset", "sizes")}
    for_size = table.table("sizes").allow(sizes).table(cell.size).values
    with table.placing_errors():
        return settings_for(table.get("preset", str), {**own, **for_size, **changes, "seed": cell.seed})


def _challenge(table: Table) -> Grammar:
    table.allow(("grammar", "vocabulary"))

    def file(key: str) -> Any:
        return table.get(key, Path) if table.get(key, Path).is_file() else table.get(key, str)

    grammar = file("grammar") if "grammar" in table.values else "challenge"
    with table.placing_errors():
        return Grammar.load(grammar, vocabulary=file("vocabulary") if "vocabulary" in table.values else None)
