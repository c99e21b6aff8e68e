"""Parsers and taggers that transfer across word orders (Ji et al. 2021). Needs the `train` extra."""

from synthlang.reorder.evaluation import evaluate
from synthlang.reorder.predicting import predict, restore
from synthlang.reorder.trainer import train, train_teacher

__all__ = ["evaluate", "predict", "restore", "train", "train_teacher"]
