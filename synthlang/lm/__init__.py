"""Causal language models: scoring any of them, and training GPT-2. Needs the `train` extra."""

from synthlang.lm.scorer import Scorer
from synthlang.lm.scoring import score
from synthlang.lm.trainer import train

__all__ = ["Scorer", "score", "train"]
