"""A pretrained BERT, seen as one vector a word."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor, nn

from synthlang.errors import SynthlangError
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


def load_bert(name: str) -> Any:
    with _loading(name) as transformers:
        return transformers.AutoModel.from_pretrained(name, add_pooling_layer=False, dtype=torch.float32)


def mean_rows(table: Tensor, groups: Sequence[Sequence[int]]) -> Tensor:
    """[groups, width]. An empty group gives zeros."""
    rows = torch.tensor([row for group in groups for row in group], dtype=torch.long)
    starts = torch.tensor([0, *map(len, groups[:-1])]).cumsum(0)
    return nn.functional.embedding_bag(to_device(rows, table.device), table, to_device(starts, table.device))


class WordsInContext(nn.Module):
    """The last layer, averaged over each word's pieces. A sentence too long for BERT is read in parts."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.pieces, self.bert = WordPieces(name), load_bert(name)
        self.width: int = self.bert.config.hidden_size

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """[sentences, words, width], for sentences of one length."""
        tokenizer, room = self.pieces.tokenizer, self.bert.config.max_position_embeddings - 4
        windows: list[list[int]] = []
        spans = []
        for forms in sentences:
            for at, pieces in enumerate(map(self.pieces.of, forms)):
                if not at or len(windows[-1]) + len(pieces) > room:
                    windows.append([tokenizer.cls_token_id])
                spans.append((len(windows) - 1, len(windows[-1]), len(pieces)))
                windows[-1] += pieces
        length = max(map(len, windows)) + 1
        padded = [[*w, tokenizer.sep_token_id, *[-1] * (length - len(w) - 1)] for w in windows]
        ids = to_device(torch.tensor(padded), self.bert.device)
        # Given a plain padding mask, transformers would make the host wait to see if it is needed.
        mask = torch.where(ids < 0, -torch.inf, 0.0)[:, None, None]
        states = self.bert(input_ids=ids.clamp(min=0), attention_mask=mask).last_hidden_state
        groups = [range(window * length + at, window * length + at + size) for window, at, size in spans]
        return mean_rows(states.flatten(0, 1).float(), groups).view(len(sentences), -1, self.width)
