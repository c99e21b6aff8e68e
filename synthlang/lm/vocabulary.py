"""The tokenizer of a model that we train."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

from synthlang.corpus.records import lines_of
from synthlang.errors import InputError
from synthlang.lm.loading import load_tokenizer

FILES = ("tokenizer.json", "tokenizer_config.json")
_END = "<|endoftext|>"


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer, end: str) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        # A text that spells the end token is still only text.
        tokenizer.encode_special_tokens = True
        self._tokenizer, self._end_token = tokenizer, end
        self.ids: dict[str, int] = tokenizer.get_vocab()
        self.end, self.size = self.ids[end], max(self.ids.values()) + 1

    @classmethod
    def load(cls, name: str) -> "Vocabulary":
        tokenizer = load_tokenizer(name)
        end = tokenizer.eos_token or tokenizer.sep_token
        if end is None or not tokenizer.is_fast:
            raise InputError(name, None, "training needs a tokenizer with a tokenizer.json and an end token")
        return cls(tokenizer.backend_tokenizer, end)

    def encode(self, lines: list[str]) -> list[list[int]]:
        return [each.ids for each in self._tokenizer.encode_batch_fast(lines, add_special_tokens=False)]

    def files(self) -> dict[str, bytes]:
        """In training each line follows the end token, so that is the start token as well."""
        end = self._end_token
        config = {"tokenizer_class": "PreTrainedTokenizerFast", "bos_token": end, "eos_token": end}
        return dict(zip(FILES, (self._tokenizer.to_str().encode(), json.dumps(config).encode())))


@lru_cache(maxsize=1)
def learn_vocabulary(files: Sequence[tuple[Path, str]], size: int) -> Vocabulary:
    """Byte-level BPE. Each file comes with its digest, so that a family's runs can share the result."""
    tokenizer = Tokenizer(models.BPE())
    # The first word gets a space like the others, so that no order of words changes their pieces.
    tokenizer.normalizer = normalizers.Prepend(" ")
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        special_tokens=[_END],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator((line for path, _ in files for line in lines_of(path)), trainer)
    return Vocabulary(tokenizer, _END)
