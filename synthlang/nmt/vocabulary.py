"""Text to numbers and back."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

import msgspec
import sentencepiece

from synthlang.errors import InputError, SettingError
from synthlang.files.reading import read_lines
from synthlang.nmt.settings import Settings
from synthlang.training.markers import JOINS_LAST, JOINS_NEXT, Markers

PAD, UNKNOWN, BEGIN, END = range(4)
_SPECIAL = ("<pad>", "<unk>", "<s>", "</s>")
MARKERS = "markers.json"
_MAX_BPE_LINES = 2_000_000
# Ends a marker that is a word, whose piece would otherwise match the start of longer words.
_ENDS_WORD = "\ufdd2"
# SentencePiece never merges across punctuation, which would cost `cat.nsubj.sg` five pieces at least.
# So a dot inside a word is spelt as this Latin letter. Models that do so have the symbol below.
_DOT_LETTER, _JOINS_DOTS = "\ua78f", "<joins-dots>"
_INNER_DOT = re.compile(r"(?<=\S)\.(?=[^\W\d_])")


class Vocabulary(Protocol):
    def __len__(self) -> int: ...
    def encode(self, lines: Sequence[str]) -> list[list[int]]: ...
    def decode(self, numbers: Sequence[int]) -> str: ...
    def serialized(self) -> bytes: ...


class Words:
    def __init__(self, words: list[str]) -> None:
        self._words = [*_SPECIAL, *words]
        # A word that is spelt like a special symbol is still only a word.
        self._numbers = {word: number for number, word in enumerate(words, len(_SPECIAL))}

    @classmethod
    def learn(cls, lines: Iterable[str], size: int, symbols: Sequence[str] = ()) -> "Words":
        counts = Counter(word for line in lines for word in line.split())
        common = sorted(counts, key=lambda word: (-counts[word], word))[: size - len(_SPECIAL)]
        return cls([*common, *symbols])

    def __len__(self) -> int:
        return len(self._words)

    def encode(self, lines: Sequence[str]) -> list[list[int]]:
        return [[self._numbers.get(word, UNKNOWN) for word in line.split()] for line in lines]

    def decode(self, numbers: Sequence[int]) -> str:
        return " ".join(self._words[number] for number in numbers)

    def serialized(self) -> bytes:
        return json.dumps(self._words[len(_SPECIAL) :], ensure_ascii=False, indent=0).encode()


class Pieces:
    def __init__(self, model: bytes) -> None:
        self._model = model
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        self._joins_dots = self._processor.piece_to_id(_JOINS_DOTS) != UNKNOWN

    @classmethod
    def learn(cls, lines: Iterable[str], size: int, symbols: Sequence[str] = ()) -> "Pieces":
        model = io.BytesIO()
        try:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=(_spelt(line, joins_dots=True) for line in lines),
                control_symbols=[_JOINS_DOTS], max_sentencepiece_length=64,
                user_defined_symbols=[f"\u2581{_spelt(symbol, joins_dots=True)}" for symbol in symbols],
                model_writer=model, model_type="bpe", vocab_size=size + len(symbols),
                hard_vocab_limit=False,
                character_coverage=1.0, normalization_rule_name="identity", num_threads=1, minloglevel=2,
                pad_id=PAD, unk_id=UNKNOWN, bos_id=BEGIN, eos_id=END, unk_surface="<unk>",
            )  # fmt: skip
        except RuntimeError as error:
            raise SettingError(f"Cannot learn {size} pieces: {str(error).rpartition('] ')[2]}") from None
        return cls(model.getvalue())

    def __len__(self) -> int:
        return len(self._processor)

    def encode(self, lines: Sequence[str]) -> list[list[int]]:
        return list(self._processor.encode([_spelt(line, self._joins_dots) for line in lines]))

    def decode(self, numbers: Sequence[int]) -> str:
        text = " ".join(self._processor.decode(list(numbers)).split())
        return text.replace(_DOT_LETTER, ".") if self._joins_dots else text

    def serialized(self) -> bytes:
        return self._model


class Lowered:
    """A vocabulary that never sees a capital."""

    def __init__(self, inner: Vocabulary) -> None:
        self._inner, self.decode, self.serialized = inner, inner.decode, inner.serialized

    def __len__(self) -> int:
        return len(self._inner)

    def encode(self, lines: Sequence[str]) -> list[list[int]]:
        return self._inner.encode([line.lower() for line in lines])


class Marked:
    """A vocabulary that is shown each marker as a word, for which it has one of `symbols_of`."""

    def __init__(self, inner: Vocabulary, markers: Markers) -> None:
        self._inner, self._markers, self.serialized = inner, markers, inner.serialized
        self._words = {word: word + _ENDS_WORD for word in markers.words}

    def __len__(self) -> int:
        return len(self._inner)

    def encode(self, lines: Sequence[str]) -> list[list[int]]:
        apart = (self._markers.apart(line).split() for line in lines)
        return self._inner.encode([" ".join(self._words.get(w, w) for w in words) for words in apart])

    def decode(self, numbers: Sequence[int]) -> str:
        return Markers.joined(self._inner.decode(numbers)).replace(_ENDS_WORD, "")


def symbols_of(markers: Markers) -> list[str]:
    return [
        *(JOINS_LAST + suffix for suffix in markers.suffixes),
        *(prefix + JOINS_NEXT for prefix in markers.prefixes),
        *(word + _ENDS_WORD for word in markers.words),
    ]


def serialized_markers(markers: Sequence[Markers]) -> bytes:
    return json.dumps(list(map(asdict, markers)), ensure_ascii=False).encode()


def _spelt(line: str, joins_dots: bool) -> str:
    line = " ".join(line.split())
    return _INNER_DOT.sub(_DOT_LETTER, line) if joins_dots else line


def learn_vocabularies(
    files: Sequence[Path], lines: int, settings: Settings, markers: Sequence[Markers] = ()
) -> list[Vocabulary]:
    """One for each training file, or with tied embeddings the same one for both.

    Each file may have `markers`. Their tokens come beyond the vocabulary's size.
    """
    of_file = dict.fromkeys(files, Markers()) | dict(zip(files, markers))

    def read(path: Path) -> Iterable[str]:
        texts = map(str.lower, read_lines(path)) if settings.lowercase else read_lines(path)
        return map(of_file[path].without, texts)

    def learn(sides: Sequence[Path]) -> Vocabulary:
        symbols = [symbol for side in sides for symbol in symbols_of(of_file[side])]
        if settings.vocabulary == "word":
            return Words.learn(chain.from_iterable(map(read, sides)), settings.vocabulary_size, symbols)
        stride = 1 + lines * len(sides) // _MAX_BPE_LINES
        sample = chain.from_iterable(islice(read(side), 0, None, stride) for side in sides)
        return Pieces.learn(list(sample), settings.vocabulary_size, symbols)

    return [learn(files)] * len(files) if settings.tied else [learn([file]) for file in files]


def vocabulary_files(folder: Path, settings: Settings) -> list[Path]:
    return [
        folder / f"{side}.{'json' if settings.vocabulary == 'word' else 'spm'}" for side in ("src", "tgt")
    ]


def load_vocabularies(folder: Path, settings: Settings, has_markers: bool = False) -> list[Vocabulary]:
    loaded: list[Vocabulary] = []
    for path in vocabulary_files(folder, settings):
        try:
            content = path.read_bytes()
            loaded.append(Words(json.loads(content)) if settings.vocabulary == "word" else Pieces(content))
        except (OSError, ValueError, RuntimeError):
            raise InputError(str(path), None, "this vocabulary is missing or damaged") from None
    if has_markers:
        try:
            markers = msgspec.json.decode((folder / MARKERS).read_bytes(), type=tuple[Markers, Markers])
        except (OSError, msgspec.DecodeError):
            raise InputError(str(folder / MARKERS), None, "this list is missing or damaged") from None
        loaded = [Marked(vocabulary, own) if own else vocabulary for vocabulary, own in zip(loaded, markers)]
    return [Lowered(vocabulary) for vocabulary in loaded] if settings.lowercase else loaded
