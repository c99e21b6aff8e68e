"""Settings and presets of the language models."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from synthlang.errors import SettingError, one_of
from synthlang.files.fields import Positive
from synthlang.training.settings import Rate, TextSettings, Width

OWN, FAMILY = "own", "family"
# Where variants are matched by sentences, a batch has one source word for so many tokens of its blocks.
TOKENS_A_WORD = 2


@dataclass(frozen=True)
class Settings(TextSettings):
    """These are the settings of `lm train`.

    In each epoch the lines are shuffled and dealt into batches. A batch's lines are joined by the end token,
    and cut into as many blocks as they need. The `kallini` presets are GPT-2 small, as Kallini et al. (2024)
    train it, and need a GPU.

    Attributes:
        layers: The depth of the network.
        heads: The number of attention heads.
        context: The number of tokens in a block. A marked variant's grows by its share of marker tokens, so
            that it spans as much of the source.
        positions: Whether the model has position embeddings.
        scale_by_layer: Whether attention scores are divided by the layer's number, as Kallini et al. do.
        dropout: The dropout rate.
        batch_size: A batch has about `batch_size` × `context` / 2 source words. A longer line is taken in
            equal parts, and variants may differ by some words at those cuts. If `matched_by` is `tokens`, a
            batch is this many full blocks from anywhere in the epoch, and the source words seen are an
            estimate.
        tokenizer: `own` learns byte-level BPE from this corpus. `family` learns it from the training files of
            all the family's languages with this seed and size, or one for all its training sets. Any other
            value names a tokenizer or its folder.
        vocabulary_size: The number of pieces in a learnt tokenizer.
    """

    layers: Positive = 12
    width: Width = 768
    heads: Positive = 12
    context: Width = 1024
    positions: bool = True
    scale_by_layer: bool = False
    dropout: Rate = 0.0
    batch_size: Positive = 8
    tokenizer: Annotated[str, Meta(min_length=1)] = OWN
    # Every byte is a piece, and so is the end token.
    vocabulary_size: Annotated[int, Meta(ge=257)] = 8000


_KALLINI = Settings(
    tokenizer="openai-community/gpt2", dropout=0.1, scale_by_layer=True, accumulate=64, max_steps=3000,
    valid_every=100, schedule="linear", learning_rate=0.0006, warmup=300, beta2=0.95, weight_decay=0.1,
    clip=1.0, matched_by="tokens", marker_tokens=False,
)  # fmt: skip

PRESETS = {
    "kallini": _KALLINI,
    "kallini-no-positions": _KALLINI.overridden({"positions": False}),
    "cpu-small": Settings(
        layers=3, width=128, heads=4, context=128, vocabulary_size=2000, batch_size=16, max_steps=1000,
        valid_every=100, optimizer="muon", schedule="linear", learning_rate=0.006, warmup=50, beta2=0.98,
        weight_decay=0.1, clip=1.0,
    ),
    "tiny": Settings(
        layers=1, width=32, heads=2, context=32, vocabulary_size=400, max_steps=100, valid_every=50,
        schedule="constant", learning_rate=0.005, beta2=0.98, clip=1.0,
    ),
}  # fmt: skip


def settings_for(preset: str, changes: Mapping[str, object]) -> Settings:
    settings = PRESETS[one_of("preset", preset, PRESETS)].overridden(changes)
    if settings.width % settings.heads:
        raise SettingError(f"The width, {settings.width}, must be a multiple of heads.")
    return settings
