"""The settings of a model folder that an earlier release wrote, in today's form."""

from collections.abc import Mapping
from dataclasses import fields

from synthlang.training.settings import LoopSettings

# Settings that 0.1.0 lacked, with the values that it had in effect.
LATER_SETTINGS = {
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
