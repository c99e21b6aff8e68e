"""Layers that the models share, made to suit a CPU as well as a GPU."""

import re
from functools import lru_cache
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

S = TypeVar("S", Tensor, PackedSequence)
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


def sinusoids(start: int, length: int, width: int, device: torch.device) -> Tensor:
    """[length, width]"""
    rates = 10_000 ** (-torch.arange(0, width, 2, device=device) / width)
    angles = torch.arange(start, start + length, device=device)[:, None] * rates
    return torch.stack([angles.sin(), angles.cos()], -1).flatten(1)


def in_full_precision(layer: nn.Module, states: S) -> tuple[S, tuple[Tensor, Tensor]]:
    """CUDA's autocast would run an LSTM in fp16, whatever was asked for, and that needs loss scaling."""
    kind = states.data.device.type
    if not (torch.amp.is_autocast_available(kind) and torch.is_autocast_enabled(kind)):
        return layer(states)  # type: ignore[no-any-return]
    with torch.autocast(kind, enabled=False):
        return layer(states.float())  # type: ignore[no-any-return]


class StackedBiLSTM(nn.ModuleList):
    """With dropout of its own, cuDNN would rebuild its random state at each batch's new seed.

    The weights are stored under the names that one `nn.LSTM` of several layers has.
    """

    def __init__(self, width: int, layers: int, dropout: float) -> None:
        super().__init__(
            nn.LSTM(width, width // 2, batch_first=True, bidirectional=True) for _ in range(layers)
        )
        self._drop = Dropout(dropout).forward
        self._register_state_dict_hook(_as_one_lstm)  # type: ignore[no-untyped-call]
        self._register_load_state_dict_pre_hook(_as_layers)  # type: ignore[no-untyped-call]

    def forward(self, packed: PackedSequence) -> tuple[PackedSequence, list[Tensor]]:
        """Also gives each layer's last hidden state and then its cell, the two directions side by side."""
        finals = []
        for number, layer in enumerate(self):
            if number and self.training:
                packed = packed._replace(data=self._drop(packed.data))
            packed, ends = in_full_precision(layer, packed)
            finals += [torch.cat(end.unbind(0), 1) for end in ends]
        return packed, finals


def _as_one_lstm(module: nn.Module, state: dict[str, Tensor], prefix: str, *others: Any) -> None:
    _rename(state, rf"^({re.escape(prefix)})(\d+)\.(\w+_l)0", r"\1\3\2")


def _as_layers(state: dict[str, Tensor], prefix: str, *others: Any) -> None:
    _rename(state, rf"^({re.escape(prefix)})(\w+_l)(\d+)", r"\1\3.\g<2>0")


def _rename(state: dict[str, Tensor], pattern: str, name: str) -> None:
    for key in list(state):
        state[re.sub(pattern, name, key)] = state.pop(key)
