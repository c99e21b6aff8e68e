"""The `[training]` tables of a family file, read and checked.

Keys:
    training.NAME.remove: A Grew request, a construction's name or a `.grew` file. Training sentences whose
        source matches it are removed.
    training.NAME.keep: How many matching sentences stay, or what shares. Each dose is a set. By default none
        stay.
    training.NAME.inject, training.NAME.inject.source, training.NAME.inject.targets: Another corpus, whose
        lines are drawn at random and spread through the training set.
    training.NAME.inject.count: How many of those lines to add. Each dose is a set.
    training.NAME.control: `false` makes no control set.
"""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from synthlang.families.parts import Part, part_in
from synthlang.files.fields import Count, blaming, distinct
from synthlang.files.names import NAME_ADVICE, unsafe_name
from synthlang.files.toml import Table
from synthlang.syntax.patterns import Pattern

FULL = "full"
# A whole number counts sentences, and a fraction is a share of those that match.
Dose = int | float
_Counts = Annotated[list[Count], Meta(min_length=1), distinct]


@dataclass(frozen=True)
class TrainingSet:
    """One corpus to train on. `treatment` names its table. `full` and the controls have no `dose`."""

    name: str
    treatment: str | None = None
    dose: Dose | None = None
    control: str | None = None


@dataclass(frozen=True)
class Treatment:
    """One table: what it removes or injects, and the sets that it makes. `table` places later errors."""

    name: str
    table: Table
    remove: Pattern | None
    inject: Part | None
    dosed: list[TrainingSet]
    control: TrainingSet | None

    @property
    def sets(self) -> list[TrainingSet]:
        return [*self.dosed, self.control] if self.control else self.dosed


def sets_of(treatments: list[Treatment]) -> list[TrainingSet]:
    return [TrainingSet(FULL), *(each for own in treatments for each in own.sets)] if treatments else []


def injected_part(treatment: str) -> str:
    """Give the name that a treatment's own source has beside `train`, `valid` and `test`."""
    return f"inject {treatment}"


def scored_parts(treatment: str) -> tuple[str, str]:
    """Give the stems of the files with the test sentences that match a treatment's pattern, and the rest."""
    return f"test-{treatment}-matching", f"test-{treatment}-rest"


def treatments_in(table: Table, train: Part) -> list[Treatment]:
    training = table.table("training")
    if stray := next((key for key in ("remove", "keep", "inject") if key in training.values), None):
        raise training.error(
            stray, "needs a name for its set", "Put it under a table such as [training.NAME]."
        )
    tables = {name: training.table(name) for name in training.names()}
    if tables and "sizes" in table.values:
        raise table.error("sizes", "cannot stand beside 'training'", "The training sets take their place.")
    shrinks = any("remove" in each.values for each in tables.values())
    treatments = []
    for name, own in tables.items():
        if not own.allow(("remove", "keep", "inject", "control")).values.keys() & {"remove", "inject"}:
            raise training.error(name, "needs 'remove' or 'inject'")
        treatments.append(_treatment(name, own, train, shrinks))
        if (clash := unsafe_name(each.name for each in sets_of(treatments))) is not None:
            raise training.error(
                name, f"gives a set the name {clash!r}, which is taken or too long", NAME_ADVICE
            )
    return treatments


def _treatment(name: str, table: Table, train: Part, shrinks: bool) -> Treatment:
    remove, inject = None, None
    doses: dict[str, Dose] = {name: 0}
    if "remove" in table.values:
        given = table.get("remove", str)
        with table.placing_errors(), blaming("remove"):
            remove = Pattern(given, base=table.base)
    if "keep" in table.values:
        if "inject" in table.values:
            raise table.error("keep", "cannot stand beside 'inject'", "A set has one dose. Make two tables.")
        doses = {f"{name}-{dose}": dose for dose in _kept(table)}
    if "inject" in table.values:
        entry = table.table("inject").allow(("source", "targets", "count"))
        inject = part_in(entry)
        if inject.targets.keys() != train.targets.keys():
            advice = f"Give 'targets' in it for {', '.join(train.targets)}." if train.targets else ""
            raise table.error("inject", "must have the same targets as the training data", advice)
        doses = {f"{name}-{dose}": dose for dose in sorted(entry.get("count", _Counts))}
    # Where no table removes anything, the whole corpus is of the right size.
    control = TrainingSet(f"{name}-control", name) if table.get("control", bool, True) and shrinks else None
    dosed = [TrainingSet(key, name, dose, control.name if control else FULL) for key, dose in doses.items()]
    return Treatment(name, table, remove, inject, dosed, control)


def _kept(table: Table) -> list[Dose]:
    given = table.values["keep"]
    doses = given if isinstance(given, list) else [given]
    if not any(isinstance(dose, float) for dose in doses):
        return sorted(table.get("keep", _Counts))
    if not all(type(dose) in (int, float) and 0 <= dose <= 1 for dose in doses):
        raise table.error("keep", "must be all whole numbers, or all shares from 0 to 1")
    return sorted(table.get("keep", Annotated[list[float], distinct]))
