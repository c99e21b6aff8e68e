"""Scoring with nothing but a model's own forward pass, which suits every architecture."""

import math
from collections.abc import Sequence
from typing import Any

import torch

from synthlang.lm.engines.windows import Window, batches
from synthlang.training.hardware import device_of

_BATCH_TOKENS = 1024


@torch.no_grad()
def padded_bits(model: Any, windows: Sequence[Window]) -> list[list[float]]:
    found: list[list[float]] = [[] for _ in windows]
    for batch in batches([len(window.ids) - 1 for window in windows], _BATCH_TOKENS):
        lines = [windows[index].ids for index in batch]
        # Padding stands on the right, where a causal model does not look.
        ids = torch.tensor([line + line[-1:] * (len(lines[0]) - len(line)) for line in lines])
        ids = ids.to(device_of(model))
        inputs = ids[:, :-1].contiguous()
        logits = model(input_ids=inputs, attention_mask=torch.ones_like(inputs), use_cache=False).logits
        for row, index in enumerate(batch):
            stop = len(lines[row]) - 1
            first = stop - windows[index].scored
            wanted = ids[row, first + 1 : stop + 1]
            nats = torch.nn.functional.cross_entropy(
                logits[row, first:stop].float(), wanted, reduction="none"
            )
            found[index] = (nats / math.log(2)).tolist()
    return found
