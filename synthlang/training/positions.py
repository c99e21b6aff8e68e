"""Positions as vectors."""

import torch
from torch import Tensor


def sinusoids(start: int, length: int, width: int, device: torch.device) -> Tensor:
    """[length, width]"""
    rates = 10_000 ** (-torch.arange(0, width, 2, device=device) / width)
    angles = torch.arange(start, start + length, device=device)[:, None] * rates
    return torch.stack([angles.sin(), angles.cos()], -1).flatten(1)
