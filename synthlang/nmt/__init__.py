"""Neural machine translation: a BiLSTM and a Transformer. Needs the `train` extra."""

from synthlang.nmt.trainer import train
from synthlang.nmt.translator import Translator

__all__ = ["Translator", "train"]
