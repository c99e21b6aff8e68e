"""The tokenizer of a model that we train."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

from synthlang.corpus.records import lines_of
from synthlang.errors import InputError
from synthlang.lm.loading import load_tokenizer
from synthlang.training.markers import JOINS_NEXT, Markers, any_of, learn_markers

FILES = ("tokenizer.json", "tokenizer_config.json")
_END = "<|endoftext|>"
# How GPT-2 cuts a text into words.
_WORDS = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
Files = Sequence[tuple[Path, str]]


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
def learn_vocabulary(files: Files, size: int, marked: Files = ()) -> Vocabulary:
    """Byte-level BPE, and beyond `size` a token for each marker of the `marked` files.

    Each file comes with its digest, so that a family's runs can share the result.
    """
    paths = [path for path, _ in files]
    markers = learn_markers([path for path, _ in marked], paths)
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
    tokenizer.train_from_iterator(
        (markers.without(line) for path in paths for line in lines_of(path)), trainer
    )
    return Vocabulary(_with_markers(tokenizer, markers) if markers else tokenizer, _END)


def _with_markers(tokenizer: Tokenizer, markers: Markers) -> Tokenizer:
    """It cuts off the markers before it looks at a stem, with none but the library's own parts."""
    pieces = [
        *markers.suffixes,
        *(f" {word}" for word in markers.words),
        # After a bracket or a quotation mark, a word has no space.
        *(f"{space}{prefix}{JOINS_NEXT}" for prefix in markers.prefixes for space in (" ", "")),
    ]
    as_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    saved = json.loads(tokenizer.to_str())
    ids = saved["model"]["vocab"]
    for piece in pieces:
        ids.setdefault(as_bytes.pre_tokenize_str(piece)[0][0], len(ids))
    saved["model"]["ignore_merges"] = True
    tokenizer = Tokenizer.from_str(json.dumps(saved))
    if markers.prefixes:
        # The stem after a prefix gets the space that it has with no prefix.
        apart = normalizers.Replace(Regex(rf"{markers.prefix_pattern}\K"), f"{JOINS_NEXT} ")
        tokenizer.normalizer = normalizers.Sequence([tokenizer.normalizer, *[apart] * markers.depth])
        tokenizer.decoder = decoders.Sequence([tokenizer.decoder, decoders.Replace(f"{JOINS_NEXT} ", "")])
    cuts = (f" ?{pattern}" for pattern in (markers.whole_pattern, markers.stem_pattern))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex("|".join([*cuts, markers.suffix_pattern])), "isolated"),
            pre_tokenizers.Split(Regex(rf"\A(?:{any_of(pieces)})\z|{_WORDS}"), "isolated"),
            as_bytes,
        ]
    )
    return tokenizer
