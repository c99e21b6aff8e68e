"""Settings and presets of the teacher and of the parsers and taggers. docs/reordering.md explains each."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

from synthlang.errors import SettingError, one_of
from synthlang.files.fields import Count, Positive
from synthlang.training.settings import Amount, LoopSettings, Rate, Width

BAG_MODELS = ("nop", "nodst", "distilled")
TAUGHT_MODELS = ("reord", "distilled")
# A model reads the same vectors as its teacher, so it takes these settings from it.
INHERITED = ("bert", "bert_layer")


@dataclass(frozen=True)
class EncoderSettings(LoopSettings):
    bert: str = "google-bert/bert-base-multilingual-cased"
    bert_layer: Count = 0
    layers: Positive = 8
    width: Width = 200
    dropout: Rate = 0.2
    word_dropout: Rate = 0.33
    tag_dropout: Rate = 0.33
    order_weight: Amount = 0.25
    max_length: Positive = 200
    batch_size: Positive = 80
    batch_unit: Literal["sentences", "words"] = "sentences"

    def __post_init__(self) -> None:
        # A model must find its vectors from any working directory.
        if os.path.isdir(self.bert):
            object.__setattr__(self, "bert", os.path.realpath(self.bert))


@dataclass(frozen=True)
class TeacherSettings(EncoderSettings):
    objective: Literal["directed", "undirected", "assignment"] = "directed"
    untagged_share: Rate = 0.0
    upos: bool = True


@dataclass(frozen=True)
class Settings(EncoderSettings):
    task: Literal["dep", "upos", "morph"] = "dep"
    model: Literal["rel", "rnn", "abs", "nop", "reord", "nodst", "distilled", "mbert"] = "rel"
    heads: Positive = 8
    feed_forward: Positive = 512
    max_distance: Positive = 10
    placement: Literal["odd", "even", "bottom"] = "odd"
    arc_width: Positive = 512
    label_width: Positive = 128
    tagger_width: Positive = 256
    arc_distance: bool = False
    original_share: Rate = 0.5

    @property
    def upos(self) -> bool:
        """Only a parser is shown the tags."""
        return self.task == "dep"

    def reordering_layers(self) -> range:
        """Counted from 0, while `odd` and `even` count from 1."""
        if self.model not in ("nodst", "distilled"):
            return range(0)
        if self.placement == "bottom":
            return range(max(1, self.layers // 2))
        return range(self.placement == "even", self.layers, 2)


TASKS, MODELS = (get_args(Settings.__annotations__[key]) for key in ("task", "model"))
_ADAM = {"beta2": 0.98, "clip": 5}
_PAPER = _ADAM | {
    "schedule": "linear", "learning_rate": 0.001, "warmup": 1000, "max_steps": 60_000, "valid_every": 1000,
}  # fmt: skip
_SMALL = _ADAM | {
    "schedule": "linear", "learning_rate": 0.003, "warmup": 300, "max_steps": 6000, "valid_every": 1000,
    "layers": 4, "width": 128, "dropout": 0.1, "word_dropout": 0.25, "tag_dropout": 0.02,
    "batch_size": 500, "batch_unit": "words",
}  # fmt: skip
_TINY = _ADAM | {
    "schedule": "linear", "learning_rate": 0.01, "warmup": 20, "max_steps": 200, "valid_every": 100,
    "layers": 2, "width": 32, "dropout": 0, "word_dropout": 0, "tag_dropout": 0, "batch_size": 16,
}  # fmt: skip
TEACHER_PRESETS = {
    "paper": TeacherSettings(layers=6, width=512, order_weight=1.0).overridden(_PAPER),
    "cpu-small": TeacherSettings(untagged_share=0.2).overridden(
        _SMALL | {"word_dropout": 0.05, "max_steps": 4000}
    ),
    "tiny": TeacherSettings(untagged_share=0.2).overridden(_TINY),
}
PRESETS = {
    "paper": Settings().overridden(_PAPER),
    "cpu-small": Settings(
        heads=4, feed_forward=256, arc_width=128, label_width=48, arc_distance=True
    ).overridden(_SMALL),
    "tiny": Settings(heads=2, feed_forward=64, arc_width=32, label_width=16, tagger_width=32).overridden(
        _TINY
    ),
}
_RNN_SIZES = {"paper": (3, 300), "cpu-small": (2, 128), "tiny": (1, 32)}
_FINE_TUNING = {"learning_rate": 5e-5, "word_dropout": 0, "batch_size": 32, "batch_unit": "sentences"}


def teacher_settings(preset: str, changes: Mapping[str, object]) -> TeacherSettings:
    settings = TEACHER_PRESETS[one_of("preset", preset, TEACHER_PRESETS)].overridden(changes)
    if settings.width % 2:
        raise SettingError(f"The width, {settings.width}, must be even.")
    return settings


def settings_for(preset: str, changes: Mapping[str, object]) -> Settings:
    preset = one_of("preset", preset, PRESETS)
    base = PRESETS[preset]
    model = base.overridden(changes).model
    if model == "rnn":
        base = replace(base, layers=_RNN_SIZES[preset][0], width=_RNN_SIZES[preset][1])
    elif model == "mbert" and preset != "tiny":
        base = base.overridden(_FINE_TUNING)
    settings = base.overridden(changes)
    if model not in ("rnn", "mbert") and (settings.width % 2 or settings.width % settings.heads):
        raise SettingError(f"The width, {settings.width}, must be even and a multiple of heads.")
    if model in ("nodst", "distilled") and not settings.reordering_layers():
        raise SettingError("The placement 'even' needs two layers or more.")
    return settings
