"""A loaded model that gives the bits of lines."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import NotRequired, TypedDict

import torch

from synthlang.errors import InputError, SettingError, SynthlangError
from synthlang.files.digests import key_of
from synthlang.files.reading import PathLike
from synthlang.lm import loading
from synthlang.lm.engines import packed
from synthlang.lm.engines.padded import padded_bits
from synthlang.lm.engines.windows import Engine, Window, stride_of, token_bits
from synthlang.lm.words import Offsets, WordScore, marker_bits, words_of_ids, words_of_text
from synthlang.machine.devices import choose_device
from synthlang.machine.process import tune_for_models
from synthlang.realization.marker_spans import Span
from synthlang.training.model_checks import check_finished

Line = str | Sequence[int]
# An even number, so that the two members of a pair are always scored together.
_LINES_AT_ONCE = 4096
_CONTEXT_KEYS = ("max_position_embeddings", "n_positions", "max_seq_len", "context_length")
_UNSTATED_CONTEXT = 2048
# Rounding alone moves a token of SmolLM2 by 0.001 bits. A wrong mask or position moves it by whole bits.
_ROUNDING_BITS = 0.01


class LineScore(TypedDict):
    bits: float
    tokens: int
    marker_bits: NotRequired[float]
    words: NotRequired[list[WordScore]]


class Scorer:
    """A scorer holds a causal language model, and says how many bits it needs for each line.

    Args:
        model: The name of a Hugging Face model, or a model folder.
        start: The token after which each line is scored, as an id or as the vocabulary spells it. By default
            it is the one that the tokenizer puts first, or else the one that separates documents.
        end: Whether to score the token that separates documents after each line too.
        context: The number of tokens in a window. It is the model's own by default, and cannot be more.
        device: Where the model runs, such as `cpu`, `cuda`, `cuda:1` or `mps`. `auto` takes a GPU if there is
            one.
        unfinished: Whether to take the model of a training run that has not ended.
        allow_unknown: Whether to score text that the tokenizer lacks, as its unknown token.
    """

    def __init__(
        self,
        model: PathLike,
        *,
        start: str | int | None = None,
        end: bool = False,
        context: int | None = None,
        device: str = "auto",
        unfinished: bool = False,
        allow_unknown: bool = False,
    ) -> None:
        self.name, self._allow_unknown, device = str(model), allow_unknown, choose_device(device)
        own = loading.own_config(self.name)
        self.trained_on_ids = "train.ids" in own.get("data", ())
        self._unfinished_at = (
            check_finished(Path(model), own["settings"]["max_steps"], unfinished) if own else None
        )
        self._model = loading.load_model(self.name).to(device)
        self.tokenizer = tokenizer = loading.load_tokenizer(self.name)
        size = self._model.get_input_embeddings().num_embeddings
        if own:
            loading.check_own_tokenizer(self.name, own, tokenizer.get_vocab())
        elif tokenizer.vocab_size > size:
            raise loading.foreign_tokenizer(self.name)
        # Some models have spare rows that stand for no piece.
        self.pieces: dict[int, str] = {n: piece for piece, n in tokenizer.get_vocab().items() if n < size}
        self.context = self._context(context)
        self._engine = self._checked_engine()
        if start is not None:
            self._start = loading.token_named(start, self.pieces, self.name)
        else:
            # Our training puts no other token before a line, whatever a borrowed tokenizer would.
            found = own["bos_token_id"] if own else loading.start_token(tokenizer)
            self._start = self._present(found, "start", "Name one with --start.")
        self._end = (
            [self._present(loading.document_separator(tokenizer), "end", "Leave out --end.")] if end else []
        )
        self._revision = loading.revision_of(self.name)
        tune_for_models()

    def _present(self, token: int | None, role: str, advice: str) -> int:
        if token is None or token not in self.pieces:
            raise InputError(self.name, None, f"it has no {role} token", advice)
        return token

    def _context(self, wanted: int | None) -> int:
        config = self._model.config.get_text_config()
        limit = next((n for key in _CONTEXT_KEYS if (n := getattr(config, key, None) or 0) > 0), None)
        # RoBERTa and its kin count positions from after their padding's number.
        positions = getattr(getattr(self._model.base_model, "embeddings", None), "position_embeddings", None)
        if limit and (padding := getattr(positions, "padding_idx", None)) is not None:
            limit -= padding + 1
        if wanted is not None and not 1 <= wanted <= (limit or wanted):
            raise SettingError(
                f"The context cannot be {wanted:,} tokens. {self.name} takes 1 to {limit or 'any'}."
            )
        return wanted or limit or _UNSTATED_CONTEXT

    def _checked_engine(self) -> Engine:
        """The model must not look ahead. The fast way is taken only if it agrees with the plain one."""
        model, ids = self._model, sorted(self.pieces)
        a, b, c = (ids[len(ids) * share // 4] for share in (1, 2, 3))
        lines = [(a, b, c, a), (a, b, a, c), (a, c, b, b)]
        trial = [Window(line[: self.context + 1], min(3, self.context)) for line in lines]
        plain = partial(padded_bits, model)
        expected = plain(trial)
        if abs(expected[0][0] - expected[1][0]) > 1e-5 * max(1, expected[0][0]) or self._is_masked():
            cause = "it sees the words to the right, so it is not a causal language model"
            raise InputError(self.name, None, cause)
        if model.config.model_type in packed.ARCHITECTURES:
            fast = partial(packed.packed_bits, model.base_model, model.get_output_embeddings().weight)
            with suppress(RuntimeError, TypeError, ValueError):
                if torch.allclose(torch.tensor(fast(trial)), torch.tensor(expected), 0, _ROUNDING_BITS):
                    return fast
        return plain

    def _is_masked(self) -> bool:
        config = self._model.config
        return any(name.endswith("ForMaskedLM") for name in config.architectures or ()) and not getattr(
            config, "is_decoder", False
        )

    @cached_property
    def signature(self) -> str:
        name = Path(self.name).resolve().name if Path(self.name).is_dir() else self.name
        parts = {
            "model": f"{name}@{self._revision}",
            "vocabulary": key_of(sorted(self.pieces.items()))[:12],
            "start": self._start,
            "end": self._end[0] if self._end else "no",
            "context": self.context,
            "stride": stride_of(self.context),
        }
        if self._unfinished_at is not None:
            parts["unfinished"] = self._unfinished_at
        if self._allow_unknown:
            parts["unknown"] = "allowed"
        return "|".join(f"{key}:{value}" for key, value in parts.items())

    def lacking(self, ids: Iterable[int]) -> str:
        """What is wrong with the first id that the model does not have, if there is one."""
        for number in ids:
            if number not in self.pieces:
                return (
                    f"the id {number} is not in the vocabulary of {self.name}, which has {len(self.pieces):,}"
                )
        return ""

    def lines(self, lines: Iterable[Line], *, words: bool = False) -> Iterator[LineScore]:
        """Score lines lazily, each on its own.

        Args:
            lines: The lines. Each is a text or a sequence of token ids.
            words: Whether to give the surprisal of each word too.

        Returns:
            A dict for each line, with its `bits`, its number of `tokens` and, if they were asked for, its
            `words`.
        """
        return self.marked_lines(lines, None, words)

    def marked_lines(
        self, lines: Iterable[Line], spans: Iterator[list[Span]] | None, words: bool
    ) -> Iterator[LineScore]:
        if isinstance(lines, str):
            raise SettingError("Give a list of lines, and not one text.")
        if words and not self.tokenizer.is_fast:
            raise SettingError(f"The tokenizer of {self.name} does not say which pieces make a word.")
        rest, done = iter(lines), 0
        while chunk := list(islice(rest, _LINES_AT_ONCE)):
            encoded, offsets = self._encoded(chunk, words or spans is not None)
            for number, (line, ids) in enumerate(zip(chunk, encoded), done + 1):
                if fault := self.lacking(ids):
                    raise InputError("the input", number, fault)
                if isinstance(line, str) and not self._allow_unknown and self.tokenizer.unk_token_id in ids:
                    raise SynthlangError(
                        f"The tokenizer of {self.name} does not know part of {line[:200]!r}, so it would "
                        "cost too few bits.\nPass --allow-unknown to score that part as the unknown token."
                    )
            found = token_bits(self._engine, [ids + self._end for ids in encoded], self._start, self.context)
            for line, ids, places, bits in zip(chunk, encoded, offsets, found):
                done += 1
                score = LineScore(bits=math.fsum(bits), tokens=len(bits))
                if not math.isfinite(score["bits"]):
                    raise SynthlangError(f"{self.name} gives {score['bits']} bits for line {done:,}.")
                if spans is not None and isinstance(line, str):
                    score["marker_bits"] = marker_bits(line, places, bits, next(spans, []))
                if words:
                    score["words"] = self._words(line, ids, [start for start, _ in places], bits)
                yield score

    def _encoded(self, lines: list[Line], with_offsets: bool) -> tuple[list[list[int]], list[Offsets]]:
        """Each line's ids and, for a text, the characters that each piece spans."""
        ids = [[] if isinstance(line, str) else list(map(int, line)) for line in lines]
        offsets: list[Offsets] = [[] for _ in lines]
        if texts := {at: line for at, line in enumerate(lines) if isinstance(line, str) and line}:
            found = self.tokenizer(
                list(texts.values()),
                add_special_tokens=False,
                # A text that spells the end token is still only text.
                split_special_tokens=True,
                truncation=False,
                return_offsets_mapping=with_offsets,
                verbose=False,
            )
            for number, at in enumerate(texts):
                ids[at] = found["input_ids"][number]
                offsets[at] = found["offset_mapping"][number] if with_offsets else []
        return ids, offsets

    def _words(self, line: Line, ids: list[int], starts: list[int], bits: list[float]) -> list[WordScore]:
        own, last = bits[: len(ids)], bits[len(ids) :]
        words = (
            words_of_text(line, starts, own)
            if isinstance(line, str)
            else words_of_ids(self.tokenizer, ids, own)
        )
        return words + [WordScore(word=self.pieces[end], bits=each) for end, each in zip(self._end, last)]
