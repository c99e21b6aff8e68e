"""Settings and presets of the teacher and of the parsers and taggers."""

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
    """Parsers, taggers and teachers have these settings.

    The input for a word is a frozen vector, its UPOS tag if the model is shown tags, and its occurrence
    index, which counts how often the word has occurred in the sentence so far. Two words count as the same
    only if their tags are the same too, or the bag itself would reveal their order.

    Ji et al. (2021) leave the number of steps, the schedule, the feed-forward width and the size of the
    BiLSTM open, so those of the `paper` presets are our choice. Layers normalise before each sublayer.

    Attributes:
        bert: The name or folder of the model that gives the vectors. A model with a teacher takes this and
            `bert_layer` from it. The vectors are not copied into the model folder, so if you move local
            files, correct `settings.bert` and `embeddings` in its `config.json`.
        bert_layer: The layer that `--embeddings mbert` and the model `mbert` read. Layers count from 1, and 0
            means the last. The layers above it are not run.
        layers: The depth of the encoder.
        dropout: The dropout rate.
        word_dropout: The share of words whose whole vector is hidden in training.
        tag_dropout: The share of words whose tag is hidden in training.
        order_weight: The weight of the reordering blocks' loss.
        max_length: Training sentences with more words than this are skipped, with a warning.
        batch_size: The size of a batch, in `batch_unit`. A batch holds sentences of one length, so it may be
            smaller.
        batch_unit: `sentences` or `words`.
    """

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
    """These are the settings of `reorder teacher`. A teacher has one head and no feed-forward layer.

    Equation 5 of Ji et al. has no term for pairs that are not adjacent, so calling every pair adjacent would
    score best. `undirected` uses the whole binary cross-entropy. In Equation 7 the columns are words, but a
    model that is blind to order cannot know which word stands for which position. So `assignment` gives the
    positions vectors of their own.

    An order is decoded by a beam of 16 over paths from the start symbol to the end symbol, and for
    `assignment` by solving the linear assignment exactly.

    Attributes:
        objective: What the teacher predicts: each word's next and previous word (`directed`), whether two
            words are adjacent (`undirected`), or each word's position (`assignment`). Order perplexity is per
            such decision, over sentences of up to 20 words, and for `undirected` over true neighbours only.
        untagged_share: The share of sentences that the teacher sees without tags, so that it also serves
            taggers and plain text.
        upos: Whether the teacher sees tags.
    """

    objective: Literal["directed", "undirected", "assignment"] = "directed"
    untagged_share: Rate = 0.0
    upos: bool = True


@dataclass(frozen=True)
class Settings(EncoderSettings):
    """These are the settings of `reorder train`.

    A reordering block has one attention head, which learns to give half of its attention to each of a word's
    neighbours. It does so under every objective, since the two terms of the directed Equation 2 of Ji et al.
    are the same matrix if read literally. A directed teacher supplies the mean of its next-word and
    previous-word probabilities.

    Attributes:
        task: `dep` trains a biaffine parser, which predicts universal relations without subtypes and finds
            the best tree with one root. `upos` trains a tagger, and `morph` one that chooses among the whole
            FEATS values that it saw in training.
        model: The encoder: `rel`, `rnn`, `abs`, `nop`, `reord`, `nodst`, `distilled` or `mbert`. The `width`
            of `rnn` is that of each direction. The folder of `reord` holds a copy of its teacher.
        heads: The number of attention heads in a Transformer layer.
        feed_forward: The width of its feed-forward layer.
        max_distance: Relative positions are clipped at this distance. `rel` also learns a bias for each
            distance.
        placement: Whether the reordering blocks are in the `odd` layers, the `even` layers or the `bottom`
            half.
        arc_width: The width of the classifier of heads.
        label_width: The width of the classifier of relations.
        tagger_width: The width of a tagger's classifier.
        arc_distance: Whether parsers that see order also score an arc's length. This is not in the paper.
        original_share: The chance that `--augment` leaves a sentence as it is in an epoch. Otherwise one of
            the languages rewrites it, with fresh random choices. With `--embeddings mbert`, BERT reads the
            rewritten sentence, since vectors that merely moved with their words would tell the source order.
            That is costly, so each language then rewrites a sentence only once. Name a random language twice
            to get two versions.
    """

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
