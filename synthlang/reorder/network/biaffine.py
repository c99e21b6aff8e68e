"""The pieces that the teacher's and the parser's classifiers share."""

import torch
from torch import Tensor, nn

from synthlang.training.layers import Dropout

# Not -inf, whose differences are undefined.
FORBIDDEN = -1e4


def mlp(inner: int, outer: int, dropout: float) -> nn.Module:
    return nn.Sequential(nn.Linear(inner, outer), nn.LeakyReLU(0.1), Dropout(dropout))


def with_one(values: Tensor) -> Tensor:
    """A constant last feature turns a bilinear form into a biaffine one."""
    return nn.functional.pad(values, (0, 1), value=1.0)


class Biaffine(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(width + 1, width + 1))

    def forward(self, rows: Tensor, columns: Tensor) -> Tensor:
        """[sentences, m, width] and [sentences, n, width] to [sentences, m, n]."""
        return (with_one(rows) @ self.weight @ with_one(columns).mT).float()
