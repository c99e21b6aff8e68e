"""Settings and presets of the translation models."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from msgspec import Meta

from synthlang.errors import SettingError, one_of
from synthlang.files.fields import Count, Positive
from synthlang.training.settings import Amount, Rate, TextSettings


@dataclass(frozen=True)
class Settings(TextSettings):
    """These are the settings of `nmt train`.

    The `toy` and `europarl` presets follow Appendix A.1 of Bisazza et al. (2021), and their scripts
    (573phn/cm-vs-wo and 573phn/EuroNMT on GitHub). All the Transformers normalise before each sublayer, and
    have no attention dropout.

    The paper's toy Transformers have a learning rate of 2, at which Adam does not learn, so ours have 0.1.
    The authors' scripts also run SGD at 2. To try that, pass
    `--set optimizer=sgd --set loss_per=sentence --set learning_rate=2`.

    Attributes:
        model: A `transformer`, or an `lstm` with a bidirectional encoder.
        layers: The depth of the encoder, and of the decoder.
        heads: The number of a Transformer's attention heads.
        feed_forward: The width of a Transformer's feed-forward layers.
        attention: An LSTM's attention, `luong` or `mlp`.
        dropout: The dropout rate.
        word_dropout: The share of tokens that is hidden in training.
        init: A Transformer's first weights, `small` or `glorot`.
        tied: Whether the source, the target and the output layer share one vocabulary and one embedding
            table.
        lowercase: Whether the model reads and writes only lower case.
        vocabulary: `word`, or SentencePiece's `bpe`, which splits at all punctuation except a dot inside a
            word. It is learnt from the training files alone.
        vocabulary_size: The most words or pieces in a vocabulary.
        max_length: Pairs with more tokens than this are skipped and counted, and so are blank ones. In a
            family it counts the words between white space, and a pair is skipped if it is too long or blank
            in any language and seed.
        batch_size: The size of a batch, in `batch_unit`.
        batch_unit: `sentences`, or `tokens`, which are counted on the side that all variants share.
        loss_per: Whether the loss is averaged per `token` or per `sentence`.
        label_smoothing: The amount of label smoothing.
        select_by: The weights with the best validation `loss` are kept, or those with the best sentence
            `accuracy`. Training stops if that accuracy reaches 100.
        length_penalty: The search divides a log probability by the length to this power, unless
            `--length-penalty` gives another.
        lookahead: Small models tend to end a translation too soon. So the search keeps an unfinished
            hypothesis that would win if it had this many more tokens at no cost.
    """

    model: Literal["transformer", "lstm"] = "transformer"
    layers: Positive = 6
    heads: Positive = 8
    feed_forward: Positive = 2048
    attention: Literal["luong", "mlp"] = "luong"
    dropout: Rate = 0.1
    word_dropout: Rate = 0.0
    init: Literal["small", "glorot"] = "small"
    tied: bool = False
    lowercase: bool = False
    vocabulary: Literal["word", "bpe"] = "word"
    vocabulary_size: Annotated[int, Meta(ge=8)] = 50_000
    max_length: Positive = 250
    batch_size: Positive = 64
    batch_unit: Literal["sentences", "tokens"] = "sentences"
    loss_per: Literal["token", "sentence"] = "token"
    label_smoothing: Rate = 0.1
    select_by: Literal["loss", "accuracy"] = "loss"
    length_penalty: Amount = 1.0
    lookahead: Count = 0


# As in the authors' scripts, a Transformer takes two batches to a step and starts from Glorot's weights.
_PAPER = Settings(accumulate=2, init="glorot", max_length=50, matched_by="tokens", marker_tokens=False)
# With Adam, the paper's rate of 2 peaks at 0.014 after so short a warm-up, and that stalls learning.
_TOY = replace(_PAPER, max_steps=1000, valid_every=25, select_by="accuracy", learning_rate=0.1, warmup=40)
_EUROPARL = replace(
    _PAPER, vocabulary="bpe", vocabulary_size=32_000, batch_size=128, max_steps=2_000_000, valid_every=10_000,
    patience=5, learning_rate=2.0, warmup=80_000,
)  # fmt: skip
_LSTM = {"model": "lstm", "schedule": "constant", "dropout": 0.3, "clip": 5, "accumulate": 1, "init": "small"}
_BY_SENTENCE = {"optimizer": "sgd", "loss_per": "sentence"}

PRESETS = {
    "toy-lstm": _TOY.overridden(
        _LSTM | _BY_SENTENCE | {"layers": 2, "width": 500, "learning_rate": 1, "label_smoothing": 0}
    ),
    "toy-transformer-small": replace(_TOY, layers=2),
    "toy-transformer-large": _TOY,
    "europarl-lstm": _EUROPARL.overridden(_LSTM | {"layers": 3, "attention": "mlp", "learning_rate": 0.001}),
    "europarl-transformer": _EUROPARL,
    "cpu-small": Settings(
        layers=3, width=128, heads=4, feed_forward=512, tied=True, vocabulary="bpe", vocabulary_size=5000,
        batch_size=1400, batch_unit="tokens", max_steps=2800, valid_every=400, schedule="linear",
        learning_rate=0.004, warmup=300, beta2=0.98, clip=1.0,
    ),
    "cpu-10k": Settings(
        layers=2, width=128, heads=4, feed_forward=384, tied=True, vocabulary="bpe", vocabulary_size=2000,
        lowercase=True, dropout=0.075, word_dropout=0.1, batch_size=1400, batch_unit="tokens", max_steps=3000,
        valid_every=1000, optimizer="muon", schedule="linear", learning_rate=0.01, weight_decay=0.1,
        warmup=100, beta2=0.98, clip=1.0, length_penalty=1.1, lookahead=2,
    ),
    # In so few steps, one layer cannot learn which word a marker token belongs to.
    "tiny": Settings(
        layers=1, width=32, heads=2, feed_forward=64, dropout=0.05, batch_size=32, max_steps=200,
        valid_every=50, learning_rate=0.4, warmup=40, clip=1.0, marker_tokens=False,
    ),
}  # fmt: skip


def settings_for(preset: str, changes: Mapping[str, object]) -> Settings:
    settings = PRESETS[one_of("preset", preset, PRESETS)].overridden(changes)
    if settings.width % 2 or (settings.model == "transformer" and settings.width % settings.heads):
        raise SettingError(
            f"The width, {settings.width}, must be even, and in a Transformer a multiple of heads."
        )
    return settings
