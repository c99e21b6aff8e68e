"""Dropout that is cheap on a CPU."""

from functools import lru_cache

import torch
from torch import Tensor, nn

_POOL_SIZE = 1 << 22


class Dropout(nn.Module):
    """Drawing a mask on a CPU costs as much as a small layer, so there it is a random window of a pool."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        size = values.numel()
        if not self.training or not self.rate:
            return values
        if values.device.type != "cpu" or size > _POOL_SIZE // 2:
            return nn.functional.dropout(values, self.rate)
        start = int(torch.randint(_POOL_SIZE - size, ()))
        return values * _pool(self.rate)[start : start + size].view(values.shape)


@lru_cache(maxsize=4)
def _pool(rate: float) -> Tensor:
    return (torch.rand(_POOL_SIZE, generator=torch.Generator().manual_seed(0)) >= rate) / (1 - rate)
