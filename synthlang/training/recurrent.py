"""A stack of BiLSTMs that suits a GPU as well as a CPU."""

import re
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from synthlang.training.dropout import Dropout

S = TypeVar("S", Tensor, PackedSequence)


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
