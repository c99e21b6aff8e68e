"""A frozen BERT's vectors for whole lists of sentences, each list encoded once.

A batch's other sentences can change how a vector is rounded. So a list is cut into parts and batches by
its own words alone, and only whole parts are kept: no earlier run or request can change what it gets.
"""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path

import torch
from torch import Tensor

from synthlang.files.digests import key_of
from synthlang.reorder.embeddings.vector_cache import VectorCache
from synthlang.reorder.network.bert import WordsInContext
from synthlang.training.hardware import reduced_precision, to_device

_Part = tuple[tuple[str, ...], ...]
_BATCH_WORDS, _PART_WORDS = 800, 4000
_PARTS_IN_MEMORY = 100
# Raise it if the same weights and pieces come to give other vectors.
_VERSION = 1


class InContext:
    sees_order = True

    def __init__(self, name: str, layer: int, device: torch.device, cache: Path | None) -> None:
        self._encoder, self._device = WordsInContext(name, layer).to(device).eval(), device
        self.width = self._encoder.width
        self.ranks: dict[str, int] = {}
        self._cache = VectorCache(cache) if cache else None
        self._remembered = lru_cache(_PARTS_IN_MEMORY)(self._encode)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        return to_device(torch.stack(self.ahead(sentences)), self._device).float()

    def ahead(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        parts = list(_runs(sentences, _PART_WORDS))
        if self._cache:
            keys = list(map(self._key, parts))
            found = self._cache.fetch({key: partial(self._encode, part) for key, part in zip(keys, parts)})
            tables = [found[key] for key in keys]
        else:
            tables = list(map(self._remembered, parts))
        return [
            rows for part, table in zip(parts, tables) for rows in torch.split(table, list(map(len, part)))
        ]

    def _encode(self, part: _Part) -> Tensor:
        """[words, width]."""
        # The same kernels and full precision, whether or not the training loop is the caller.
        with (
            torch.no_grad(),
            reduced_precision(self._device),
            torch.autocast(self._device.type, enabled=False),
        ):
            return torch.cat([self._encoder.words(batch).half().cpu() for batch in _runs(part, _BATCH_WORDS)])

    def _key(self, part: _Part) -> str:
        """Words count as their pieces, which brings the tokenizer into the key."""
        return key_of(self._identity, [list(map(self._encoder.pieces.of, forms)) for forms in part])

    @cached_property
    def _identity(self) -> str:
        """Of the layers that run, by their content: a name can come to mean other weights."""
        bert, tokenizer = self._encoder.bert, self._encoder.pieces.tokenizer
        weights = hashlib.sha256()
        for _, weight in sorted(bert.named_parameters()):
            weights.update(weight.detach().cpu().contiguous().numpy().data)
        keys = ("model_type", "num_hidden_layers", "num_attention_heads", "hidden_act", "layer_norm_eps")
        shape = [getattr(bert.config, key, None) for key in keys]
        marks = tokenizer.cls_token_id, tokenizer.sep_token_id
        return key_of(_VERSION, _BATCH_WORDS, weights.hexdigest(), shape, marks)


def _runs(sentences: Sequence[Sequence[str]], words: int) -> Iterator[_Part]:
    """Consecutive sentences, as many as have that number of words, and at least one."""
    run: list[tuple[str, ...]] = []
    size = 0
    for forms in sentences:
        if run and size + len(forms) > words:
            yield tuple(run)
            run, size = [], 0
        run.append(tuple(forms))
        size += len(forms)
    if run:
        yield tuple(run)
