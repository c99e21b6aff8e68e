"""A pretrained BERT, seen as one vector a word."""

import heapq
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from synthlang.errors import SettingError
from synthlang.reads import note_read
from synthlang.training.hardware import to_device
from synthlang.training.pretrained import loading

_MAX_WORD_PIECES = 16
_ADVICE = "With no network, copy the model's folder here and pass --set bert=FOLDER, or use a .vec file."
_ROW_LENGTHS = (1, 48, 64, 96, 128, 192, 256, 384)
# About the length of row at which attention costs as much as the rest of a layer.
_ATTENTION_LENGTH = 2000


class WordPieces:
    def __init__(self, name: str) -> None:
        with loading("tokenizer", name, _ADVICE) as transformers:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        self.of = lru_cache(maxsize=1 << 18)(self._of)

    def _of(self, form: str) -> list[int]:
        pieces = self.tokenizer.encode(form, add_special_tokens=False, split_special_tokens=True)
        return pieces[:_MAX_WORD_PIECES] or [self.tokenizer.unk_token_id]


def load_bert(name: str, layer: int = 0) -> Any:
    """Up to that layer, counted from 1. 0 stands for the last."""
    note_read(*Path(name).glob("*.safetensors"))
    with loading("model", name, _ADVICE) as transformers:
        config = transformers.AutoConfig.from_pretrained(name)
    if layer > config.num_hidden_layers:
        raise SettingError(
            f"bert_layer is {layer}, but the last layer of {name} is {config.num_hidden_layers}."
        )
    config.num_hidden_layers = layer or config.num_hidden_layers
    with loading("model", name, _ADVICE) as transformers:
        return transformers.AutoModel.from_pretrained(
            name, config=config, add_pooling_layer=False, dtype=torch.float32
        )


def mean_rows(table: Tensor, groups: Sequence[Sequence[int]]) -> Tensor:
    """[groups, width]. An empty group gives zeros."""
    rows = torch.tensor([row for group in groups for row in group], dtype=torch.long)
    starts = torch.tensor([0, *map(len, groups[:-1])]).cumsum(0)
    return nn.functional.embedding_bag(to_device(rows, table.device), table, to_device(starts, table.device))


class WordsInContext(nn.Module):
    """One layer, averaged over each word's pieces. A sentence too long for BERT is read in parts."""

    def __init__(self, name: str, layer: int = 0) -> None:
        super().__init__()
        self.pieces, self.bert = WordPieces(name), load_bert(name, layer)
        self.width: int = self.bert.config.hidden_size
        # RoBERTa and its kin count positions from after their padding's number.
        self._first_position: int = getattr(self.bert.embeddings, "padding_idx", -1) + 1

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """[sentences, words, width], for sentences of one length."""
        return self.words(sentences).view(len(sentences), -1, self.width)

    def words(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """[words, width], for sentences of any lengths, one after another."""
        tokenizer, room = self.pieces.tokenizer, self.bert.config.max_position_embeddings - 4
        windows: list[list[int]] = []
        spans = []
        for forms in sentences:
            for at, pieces in enumerate(map(self.pieces.of, forms)):
                if not at or len(windows[-1]) + len(pieces) > room:
                    windows.append([tokenizer.cls_token_id])
                spans.append((len(windows) - 1, len(windows[-1]), len(pieces)))
                windows[-1] += pieces
        states, starts = self._read([[*window, tokenizer.sep_token_id] for window in windows])
        groups = [range(starts[window] + at, starts[window] + at + size) for window, at, size in spans]
        return mean_rows(states.float(), groups)

    def _read(self, windows: list[list[int]]) -> tuple[Tensor, dict[int, int]]:
        """[pieces, width], and where each window starts. Windows that share a row cannot see each other."""
        rows = packed(list(map(len, windows)))
        length = max(sum(len(windows[window]) for window in row) for row in rows)
        cells: list[tuple[int, int, int]] = []
        starts = {}
        for row in rows:
            for window in row:
                starts[window] = len(cells)
                cells += [(piece, at, window) for at, piece in enumerate(windows[window])]
            cells += [(0, 0, -1)] * (-len(cells) % length)
        ids, places, owners = to_device(torch.tensor(cells), self.bert.device).T.reshape(3, -1, length)
        states = self.bert(
            input_ids=ids,
            position_ids=places + self._first_position,
            token_type_ids=torch.zeros_like(ids),
            attention_mask=torch.where(owners[:, :, None] == owners[:, None], 0.0, -torch.inf)[:, None],
        ).last_hidden_state
        return states.flatten(0, 1), starts


def packed(lengths: Sequence[int]) -> list[list[int]]:
    """The indices of each row's sequences, which are laid end to end so that a batch has little padding.

    Longer rows pad less, but attention costs more in them.
    """
    counts = sorted({-(-sum(lengths) // max(length, *lengths)) for length in _ROW_LENGTHS})

    def cost(rows: list[list[int]]) -> int:
        longest = max(sum(lengths[at] for at in row) for row in rows)
        return len(rows) * longest * (_ATTENTION_LENGTH + longest)

    return min((_balanced(lengths, count) for count in counts), key=cost)


def _balanced(lengths: Sequence[int], count: int) -> list[list[int]]:
    """The longest sequence that is left goes to the emptiest row."""
    rows: list[list[int]] = [[] for _ in range(count)]
    loads = [(0, row) for row in range(count)]
    for at in sorted(range(len(lengths)), key=lambda at: -lengths[at]):
        load, row = loads[0]
        rows[row].append(at)
        heapq.heapreplace(loads, (load + lengths[at], row))
    return rows
