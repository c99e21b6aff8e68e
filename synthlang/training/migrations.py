"""The settings of a model folder that an earlier release wrote, in today's form."""

import warnings
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path

from synthlang.errors import SynthlangWarning
from synthlang.training.settings import LoopSettings
from synthlang.training.storage import CHECKPOINT, Format, read_config

# How 0.2.0 and earlier trained a language model or a translation model.
EARLIER_TRAINING = {"matched_by": "tokens", "marker_tokens": False}
# Settings that 0.1.0 lacked, with the values that it had in effect.
LATER_SETTINGS = {
    **EARLIER_TRAINING,
    "epochs": 0.0,
    "words": 0,
    "weight_decay": 0.0,
    "init": "small",
    "word_dropout": 0.0,
    "lowercase": False,
    "length_penalty": 1.0,
    "lookahead": 0,
    "bert_layer": 0,
}


def completed_settings(kind: type[LoopSettings], saved: Mapping[str, object]) -> dict[str, object]:
    """The saved settings, with those of their `kind` that did not yet exist."""
    later = {field.name: LATER_SETTINGS[field.name] for field in fields(kind) if field.name in LATER_SETTINGS}
    return {**later, **saved}


def as_begun(folder: Path, kind: Format, given: Mapping[str, object], restart: bool) -> Mapping[str, object]:
    """The `given` settings, with those that let a run of an earlier release end the way that it began."""
    if restart or "matched_by" in given or not (folder / CHECKPOINT).exists():
        return given
    config = read_config(folder, kind)
    if "matched_by" in config["settings"] and not config.get("begun_earlier"):
        return given
    warnings.warn(
        f"{folder} was begun by an earlier release, so it goes on with batches of equal tokens. "
        "Do not compare it with a run begun by this one. Pass --restart to train it on equal sentences.",
        SynthlangWarning,
        stacklevel=1,
    )
    return {**EARLIER_TRAINING, **given}
