"""A pretrained BERT, seen as one vector a word."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from synthlang.errors import SettingError, SynthlangError
from synthlang.reads import note_read
from synthlang.reorder.network.packing import packed
from synthlang.training.hardware import to_device

_MAX_WORD_PIECES = 16


@contextmanager
def _loading(name: str) -> Iterator[Any]:
    import transformers

    log = transformers.logging
    verbosity, has_bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        yield transformers
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise SynthlangError(
            f"Cannot load {name} ({cause}).\n"
            "With no network, copy the model's folder here and pass --set bert=FOLDER, or use a .vec file."
        ) from None
    finally:
        log.set_verbosity(verbosity)
        if has_bars:
            log.enable_progress_bar()


class WordPieces:
    def __init__(self, name: str) -> None:
        with _loading(name) as transformers:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        self.of = lru_cache(maxsize=1 << 18)(self._of)

    def _of(self, form: str) -> list[int]:
        pieces = self.tokenizer.encode(form, add_special_tokens=False, split_special_tokens=True)
        return pieces[:_MAX_WORD_PIECES] or [self.tokenizer.unk_token_id]


def load_bert(name: str, layer: int = 0) -> Any:
    """Up to that layer, counted from 1. 0 stands for the last."""
    note_read(*Path(name).glob("*.safetensors"))
    with _loading(name) as transformers:
        config = transformers.AutoConfig.from_pretrained(name)
    if layer > config.num_hidden_layers:
        raise SettingError(
            f"bert_layer is {layer}, but the last layer of {name} is {config.num_hidden_layers}."
        )
    config.num_hidden_layers = layer or config.num_hidden_layers
    with _loading(name) as transformers:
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
