"""Settings of the loop, and overriding any trainer's by name."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from msgspec import Meta

from synthlang.files.fields import Count, Positive, checked

Rate = Annotated[float, Meta(ge=0, lt=1)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]
Width = Annotated[int, Meta(ge=2)]
BUDGETS = ("max_steps", "epochs", "words")


@dataclass(frozen=True)
class LoopSettings:
    """Every trainer has these settings.

    Attributes:
        seed: The seed of the first weights, the batches and dropout.
        max_steps: The number of updates. A run that is resumed may be given a larger budget, except under
            the linear schedule.
        accumulate: The number of batches in one step, in each process.
        optimizer: `adam`, `sgd` or `muon`. Muon often needs fewer steps.
        schedule: How the learning rate changes: `noam` as in the original Transformer, `constant`, or
            `linear`, which falls to zero at the end of the budget.
        learning_rate: The highest rate, or under `noam` the factor of that schedule's formula.
        warmup: The number of steps over which the rate rises, unless it is constant.
        beta2: The decay of Adam's second moment.
        clip: The bound on the norm of the gradient. 0 turns clipping off.
        valid_every: The number of steps between validations. The weights that do best are kept.
        save_every: A checkpoint is saved at each validation, and also after this many steps unless it is 0.
        patience: Training stops after this many validations with no gain. 0 turns this off.
        weight_decay: The optimiser's weight decay.
        width: The width of the network.
    """

    seed: Count = 1
    max_steps: Positive = 1000
    accumulate: Positive = 1
    optimizer: Literal["adam", "sgd", "muon"] = "adam"
    schedule: Literal["noam", "constant", "linear"] = "noam"
    learning_rate: Amount = 1.0
    warmup: Count = 4000
    beta2: Rate = 0.998
    clip: Amount = 0.0
    valid_every: Positive = 1000
    save_every: Count = 0
    patience: Count = 0
    weight_decay: Amount = 0.0
    width: Width = 512

    def overridden(self, changes: Mapping[str, object]) -> Self:
        """Values may be text, as they are on a command line."""
        given = {_key(key): value for key, value in changes.items()}
        typed = {key: _typed(value, getattr(self, key, None)) for key, value in given.items()}
        return replace(self, **checked(type(self), typed))

    def rate(self, step: int) -> float:
        """The learning rate of a step, counted from 1."""
        warmup = max(1, self.warmup)
        if self.schedule == "noam":
            return float(self.learning_rate * self.width**-0.5 * min(step**-0.5, step * warmup**-1.5))
        if self.schedule == "linear":
            left = (self.max_steps - step + 1) / max(1, self.max_steps - warmup)
            return self.learning_rate * min(step / warmup, left, 1)
        return self.learning_rate


@dataclass(frozen=True)
class TextSettings(LoopSettings):
    """Translation models and language models, whose variants are compared, also have these.

    Of the budgets `max_steps`, `epochs` and `words`, the one that is given last holds.

    Attributes:
        epochs: The budget in passes over the data. 0 leaves it unset.
        words: The budget in source words. 0 leaves it unset.
        matched_by: With `sentences`, the variants of one seed meet the same source sentences at each step,
            since only lengths that they all share choose a batch and weigh its loss. With `tokens`, each
            variant goes by its own tokens.
        marker_tokens: Whether each prefix, suffix and marker word of the family is one token of a learnt
            tokenizer, beyond `vocabulary_size`. Stems are then cut as they are without markers, and infixes
            and reduplicants are cut with their stems. A stem that only looks marked, as worker does beside
            -ker, stays whole if training has it, up to 20,000 such stems.
    """

    epochs: Amount = 0.0
    words: Count = 0
    matched_by: Literal["sentences", "tokens"] = "sentences"
    marker_tokens: bool = True

    def overridden(self, changes: Mapping[str, object]) -> Self:
        """The budget that is given last holds, so that `--max-steps` can cut any run short."""
        changed = super().overridden(changes)
        keys = [key for key in map(_key, changes) if key in BUDGETS and getattr(changed, key)]
        unused = {key: type(getattr(self, key))(0) for key in BUDGETS[1:] if keys and key != keys[-1]}
        return replace(changed, **unused)


def with_changes(given: Mapping[str, object], changes: Mapping[str, object]) -> dict[str, object]:
    """Unlike `|`, it puts every change last, so that a budget among them is the one that holds."""
    return {key: value for key, value in given.items() if key not in changes} | dict(changes)


def _key(given: str) -> str:
    return given.strip().replace("-", "_")


def _typed(value: object, like: object) -> object:
    """Read as the present value's kind. What cannot be is left for the check to refuse."""
    if isinstance(like, bool):
        return {"true": True, "false": False}.get(str(value).strip().lower(), value)
    for kind in (int, float) if isinstance(like, int | float) else (str,):
        with suppress(ValueError):
            return kind(str(value))
    return value
