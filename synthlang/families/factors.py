"""The factors of a study, and the level of each that a language has."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Factor:
    """One thing that a study varies. The first of its `levels` is the control of the others.

    `values` has the number of each level that has one. `controls` has the levels that name another control,
    as a language or a dosed training set may. `series` has the treatment of each dosed set, since only the
    doses of one treatment lie on one curve.
    """

    name: str
    levels: tuple[str, ...]
    values: Mapping[str, float] = field(default_factory=dict)
    controls: Mapping[str, str] = field(default_factory=dict)
    series: Mapping[str, str] = field(default_factory=dict)

    def control_of(self, level: str) -> str:
        """A level that is its own control is compared with none."""
        return self.controls.get(level, self.levels[0])


@dataclass(frozen=True)
class Design:
    """The factors that make a family's languages, and each language's level of each. A list has none."""

    factors: tuple[Factor, ...] = ()
    levels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
