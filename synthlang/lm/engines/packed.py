"""Scoring many lines in one row, as a tree in which lines that start alike share their start."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

from synthlang.lm.engines.windows import Window, batches

# These attend to all that a mask allows, take positions as given, and end in one matrix with no bias.
ARCHITECTURES = ("gpt2", "gpt_neox", "llama")
# Attention costs the square of a row's length, so rows are short and a batch has many.
_ROW_TOKENS = 128
_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS, _VOCABULARY_SLICE = 1024, 16_384, 1024


class _Row:
    """A tree in depth-first order. `paths` has the nodes that each of its windows reads."""

    def __init__(self) -> None:
        self.ids: list[int] = []
        self.depths: list[int] = []
        # The last node below each node.
        self.reach: list[int] = []
        self.paths: dict[int, list[int]] = {}
        self._last: list[int] = []

    def add(self, index: int, inputs: Sequence[int]) -> bool:
        """False if there is no room. An empty row takes a window of any length."""
        shared = 0
        while shared < min(len(inputs), len(self._last)) and self.ids[self._last[shared]] == inputs[shared]:
            shared += 1
        first, stop = len(self.ids), len(self.ids) + len(inputs) - shared
        if first and stop > _ROW_TOKENS:
            return False
        self._last = self.paths[index] = [*self._last[:shared], *range(first, stop)]
        self.ids += inputs[shared:]
        self.depths += range(shared, len(inputs))
        self.reach += [stop - 1] * (stop - first)
        for node in self._last[:shared]:
            self.reach[node] = stop - 1
        return True


def _rows(windows: Sequence[Window]) -> Iterator[_Row]:
    row = _Row()
    for inputs, index in sorted((window.ids[:-1], index) for index, window in enumerate(windows)):
        if not row.add(index, inputs):
            yield row
            row = _Row()
            row.add(index, inputs)
    if row.ids:
        yield row


@torch.no_grad()
def packed_bits(body: Any, output_weight: Tensor, windows: Sequence[Window]) -> list[list[float]]:
    """`body` is a model without its output layer. output_weight: [vocabulary, width]."""
    rows, device = list(_rows(windows)), output_weight.device
    budget = _CPU_BATCH_TOKENS if device.type == "cpu" else _GPU_BATCH_TOKENS
    found: list[list[float]] = [[] for _ in windows]
    for batch in batches([len(row.ids) for row in rows], budget):
        hidden = _hidden(body, [rows[number] for number in batch], device)
        nodes: list[int] = []
        wanted: list[int] = []
        indices = []
        for place, number in enumerate(batch):
            for index, path in rows[number].paths.items():
                ids, scored = windows[index]
                nodes += [place * hidden.shape[1] + node for node in path[-scored:]]
                wanted += ids[-scored:]
                indices.append(index)
        bits, at = _bits(hidden.flatten(0, 1), output_weight, nodes, wanted), 0
        for index in indices:
            found[index] = bits[at : (at := at + windows[index].scored)]
    return found


def _hidden(body: Any, rows: list[_Row], device: torch.device) -> Tensor:
    """[rows, nodes, width]. The first row is the longest."""
    size = len(rows[0].ids)
    ids = torch.tensor([row.ids + [0] * (size - len(row.ids)) for row in rows], device=device)
    if all(row.depths[-1] == len(row.ids) - 1 for row in rows):
        # No tree has a branch, so the model's own causal attention serves.
        given = {"attention_mask": torch.ones_like(ids)}
    else:
        depths = torch.tensor([row.depths + [0] * (size - len(row.ids)) for row in rows], device=device)
        reach = torch.tensor([[*row.reach, *range(len(row.ids), size)] for row in rows], device=device)
        nodes = torch.arange(size, device=device)
        # A node sees those that it stands below, and itself.
        sees = (nodes[None, :] <= nodes[:, None]) & (nodes[None, :, None] <= reach[:, None, :])
        mask = torch.where(sees, 0.0, torch.finfo(torch.float32).min)
        given = {"attention_mask": mask[:, None], "position_ids": depths}
    hidden: Tensor = body(input_ids=ids, use_cache=False, **given).last_hidden_state
    return hidden


def _bits(hidden: Tensor, weight: Tensor, nodes: list[int], wanted: list[int]) -> list[float]:
    """A node's logits are made once, and a slice at a time so that they stay in the processor's cache."""
    needed, places = torch.unique(torch.tensor(nodes, device=hidden.device), return_inverse=True)
    hidden = hidden[needed]
    totals = ((hidden @ part.T).logsumexp(1) for part in weight.split(_VOCABULARY_SLICE))  # type: ignore[no-untyped-call]
    total = torch.stack(list(totals)).logsumexp(0)
    logits = (hidden[places] * weight[torch.tensor(wanted, device=hidden.device)]).sum(1)
    return ((total[places] - logits).clamp(min=0) / math.log(2)).tolist()
