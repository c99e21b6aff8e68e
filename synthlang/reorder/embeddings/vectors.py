"""Frozen cross-lingual word vectors."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from synthlang.errors import InputError, SettingError, suggestion
from synthlang.files.reading import PathLike, read_lines
from synthlang.reorder.embeddings.in_context import InContext
from synthlang.reorder.inputs import as_list
from synthlang.reorder.network.bert import WordPieces, load_bert, mean_rows

STATIC, IN_CONTEXT = "mbert-static", "mbert"
Embeddings = PathLike | Sequence[PathLike]


class Vectors(Protocol):
    width: int
    sees_order: bool
    # Each word's earliest place in any of the `.vec` files, from 1. It is empty for BERT.
    ranks: dict[str, int]

    def __call__(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """[sentences, words, width], for sentences of one length."""

    def ahead(self, sentences: Sequence[Sequence[str]]) -> Sequence[Tensor | None]:
        """[words, width] for each sentence, in half precision on the host. None if they are cheap anyway."""


class _Static:
    sees_order = False

    def __init__(self, table: Tensor, rows_of: Callable[[str], Sequence[int]], ranks: dict[str, int]) -> None:
        self._table, self._rows_of, self.ranks = table, rows_of, ranks
        self.width = table.shape[1]

    def __call__(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        groups = [self._rows_of(form) for forms in sentences for form in forms]
        return mean_rows(self._table, groups).view(len(sentences), -1, self.width)

    def ahead(self, sentences: Sequence[Sequence[str]]) -> list[None]:
        return [None] * len(sentences)


def embedding_names(given: Embeddings) -> list[str]:
    """As a model folder records them: one of the two names, or the absolute paths of .vec files."""
    names = list(map(str, as_list(given)))
    if names in ([STATIC], [IN_CONTEXT]):
        return names
    for name in names:
        if not Path(name).is_file():
            advice = suggestion(name, (STATIC, IN_CONTEXT))
            raise SettingError(
                f"The embeddings {name!r} are not a file. Give .vec files, or one name. {advice}"
            )
    return [str(Path(name).resolve()) for name in names]


def load_vectors(
    names: Sequence[str], bert: str, device: torch.device, layer: int = 0, cache: PathLike | None = None
) -> Vectors:
    """`layer` and `cache` matter only to vectors in context."""
    if names[0] == STATIC:
        return _bert_vectors(STATIC, bert, device, 0, None)
    if names[0] == IN_CONTEXT:
        return _bert_vectors(IN_CONTEXT, bert, device, layer, Path(cache).absolute() if cache else None)
    rows: dict[str, int] = {}
    table: list[np.ndarray] = []
    ranks: dict[str, int] = {}
    for name in names:
        for rank, (word, vector) in enumerate(_read_vec(name, len(table[0]) if table else 0), 1):
            ranks[word] = min(rank, ranks.get(word, rank))
            # A word keeps the first vector that it is given.
            if rows.setdefault(word, len(table)) == len(table):
                table.append(vector)

    def rows_of(form: str) -> list[int]:
        # MUSE's vocabularies are in lower case.
        row = rows.get(form, rows.get(form.lower()))
        return [] if row is None else [row]

    return _Static(torch.from_numpy(np.stack(table)).to(device), rows_of, ranks)


@lru_cache(maxsize=1)
def _bert_vectors(kind: str, bert: str, device: torch.device, layer: int, cache: Path | None) -> Vectors:
    if kind == IN_CONTEXT:
        return InContext(bert, layer, device, cache)
    return _Static(load_bert(bert).get_input_embeddings().weight.detach().to(device), WordPieces(bert).of, {})


def _read_vec(path: str, width: int) -> Iterator[tuple[str, np.ndarray]]:
    """Each word and its vector. A `width` of 0 allows any. The line of counts at the top is optional."""
    declared, count = None, 0
    for number, line in enumerate(read_lines(path), 1):
        # Not `split()`: fastText's words may hold a no-break space.
        word, *cells = [cell for cell in line.replace("\t", " ").split(" ") if cell] or [""]
        if number == 1 and len(cells) == 1 and word.isdecimal() and cells[0].isdecimal():
            declared, width = int(word), width or int(cells[0])
        elif word:
            width, count = width or len(cells), count + 1
            if not cells or len(cells) != width:
                raise InputError(
                    path, number, f"{word[:40]!r} has {len(cells)} numbers, not {width or 'any'}"
                )
            try:
                vector = np.array(cells, dtype=np.float32)
            except ValueError:
                vector = np.array([np.nan])
            if not np.isfinite(vector).all():
                raise InputError(path, number, f"{word[:40]!r} has a value that is not a number")
            yield word, vector
    if not count:
        raise InputError(path, None, "it holds no vectors")
    if declared not in (None, count):
        advice = "If you shortened it on purpose, correct or delete that line."
        raise InputError(path, 1, f"it declares {declared:,} vectors, but holds {count:,}", advice)
