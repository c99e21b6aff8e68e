"""Settings and presets of the translation models."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from synthlang.errors import SettingError, one_of
from synthlang.training.settings import LoopSettings, between, choices


@dataclass(frozen=True)
class Settings(LoopSettings):
    """docs/training.md explains each."""

    model: str = choices("transformer", "lstm")
    layers: int = between(6, 1)
    width: int = between(512, 2)
    heads: int = between(8, 1)
    feed_forward: int = between(2048, 1)
    attention: str = choices("luong", "mlp")
    dropout: float = between(0.1, 0, 1)
    tied: bool = False
    vocabulary: str = choices("word", "bpe")
    vocabulary_size: int = between(50_000, 8)
    max_length: int = between(250, 1)
    batch_size: int = between(64, 1)
    batch_unit: str = choices("sentences", "tokens")
    loss_per: str = choices("token", "sentence")
    label_smoothing: float = between(0.1, 0, 1)
    select_by: str = choices("loss", "accuracy")


# The paper's rate of 2 peaks at 0.014 after so short a warm-up, and under Adam that stalls learning.
_TOY = Settings(max_steps=1000, valid_every=25, select_by="accuracy", learning_rate=0.1, warmup=40)
_EUROPARL = Settings(
    vocabulary="bpe", vocabulary_size=32_000, batch_size=128, max_steps=2_000_000, valid_every=5000,
    patience=20, learning_rate=2.0, warmup=80_000,
)  # fmt: skip
_LSTM = {"model": "lstm", "schedule": "constant", "dropout": 0.3, "clip": 5, "label_smoothing": 0}
PRESETS = {
    "toy-lstm": _TOY.overridden(
        _LSTM | {"layers": 2, "width": 500, "optimizer": "sgd", "learning_rate": 1, "loss_per": "sentence"}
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
    "tiny": Settings(
        layers=1, width=32, heads=2, feed_forward=64, dropout=0.05, batch_size=32, max_steps=200,
        valid_every=50, learning_rate=0.4, warmup=40, clip=1.0,
    ),
}  # fmt: skip


def settings_for(preset: str, changes: Mapping[str, object]) -> Settings:
    settings = PRESETS[one_of("preset", preset, PRESETS)].overridden(changes)
    if settings.width % 2 or (settings.model == "transformer" and settings.width % settings.heads):
        raise SettingError(
            f"The width, {settings.width}, must be even, and in a Transformer a multiple of heads."
        )
    return settings
