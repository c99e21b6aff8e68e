"""Settings of the loop, and overriding any trainer's by name."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from synthlang.errors import SettingError, one_of, suggestion


def choices(*values: str) -> Any:
    """A setting that is one of these, by default the first."""
    return field(default=values[0], metadata={"choices": values})


def between(default: float, least: float, below: float = math.inf) -> Any:
    return field(default=default, metadata={"range": (least, below)})


@dataclass(frozen=True)
class LoopSettings:
    """docs/training.md explains each."""

    seed: int = between(1, 0)
    max_steps: int = between(1000, 1)
    accumulate: int = between(1, 1)
    optimizer: str = choices("adam", "sgd")
    schedule: str = choices("noam", "constant", "linear")
    learning_rate: float = between(1.0, 0)
    warmup: int = between(4000, 0)
    beta2: float = between(0.998, 0, 1)
    clip: float = between(0.0, 0)
    valid_every: int = between(1000, 1)
    save_every: int = between(0, 0)
    patience: int = between(0, 0)

    def overridden(self, changes: Mapping[str, object]) -> Self:
        """Values may be text, as they are on a command line."""
        known = {setting.name: setting for setting in fields(self)}
        values: dict[str, Any] = {}
        for given, value in changes.items():
            name = given.strip().replace("-", "_")
            if name not in known:
                raise SettingError(f"Unknown setting {given!r}. {suggestion(name, known)}")
            values[name] = _checked(name, value, known[name].type, known[name].metadata)
        return replace(self, **values)

    def rate(self, step: int, width: int) -> float:
        """The learning rate of a step, counted from 1."""
        warmup = max(1, self.warmup)
        if self.schedule == "noam":
            return float(self.learning_rate * width**-0.5 * min(step**-0.5, step * warmup**-1.5))
        if self.schedule == "linear":
            left = (self.max_steps - step + 1) / max(1, self.max_steps - warmup)
            return self.learning_rate * min(step / warmup, left, 1)
        return self.learning_rate


def _checked(name: str, value: object, kind: object, limits: Mapping[str, Any]) -> object:
    if "choices" in limits:
        return one_of(name, value, limits["choices"])
    if kind is bool:
        return one_of(name, value, ("true", "false")) == "true"
    if kind is str:
        return str(value)
    least, below = limits["range"]
    try:
        number = (int if kind is int else float)(str(value))
    except ValueError:
        number = math.nan
    if not least <= number < below:
        bounds = f"from {least}" + f" to below {below}" * (below < math.inf)
        raise SettingError(f"{name} must be a {'whole ' * (kind is int)}number {bounds}, not {value!r}.")
    return number
