"""Split lines into words for scoring, and keep markers such as `.nsubj.sg` on their words."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from sacrebleu.metrics.bleu import BLEU

from synthlang.errors import SynthlangError
from synthlang.files.reading import composed
from synthlang.scores.tokenizers import DEFAULT, SEGMENTERS, split_punctuation, tokenizer_for

# Those of the bundled paradigms and the toy languages. No prose holds them.
_BUNDLED = r"\.(?:nsubj|dobj|iobj|intr|arg|erg|abs)\.(?:sg|pl)|#[SO]"
_SUFFIX = re.compile(r"(?<=\w)[.#=_:@+|~^]\d?[^\W\d_][^\W_]*")
# Abbreviations and addresses have suffixes too, but on few stems, or on few of a text's words.
_MIN_STEMS, _MIN_SHARE = 3, 0.05


class Splitter:
    """How every metric sees a line. The references decide the markers, and the tokenizer if it is `auto`."""

    def __init__(self, lowercase: bool, tokenize: bool, tokenizer: str, references: Sequence[str]) -> None:
        self.lowercase, self._tokenize = lowercase, tokenize
        self.pretokenized = "|pretokenized:synthlang" if tokenize else ""
        references = list(map(composed, references))
        self.markers = markers = markers_in(references)
        if tokenizer == DEFAULT:
            tokenizer = tokenizer_for(markers.sub("", line) if markers else line for line in references)
        self._segments = tokenizer in SEGMENTERS
        try:
            # sacreBLEU makes its tokenizers only as part of a BLEU.
            self.bleu = BLEU(lowercase=lowercase, force=True, tokenize=tokenizer)
        except (ImportError, RuntimeError):
            if not tokenizer.endswith("-mecab"):
                raise
            raise SynthlangError(
                f"The tokenizer {tokenizer!r} needs MeCab and its dictionary.\n"
                f'Run: pip install "sacrebleu[{tokenizer[:2]}]"'
            ) from None
        split = self.bleu.tokenizer
        self.bleu.tokenizer = lambda line: " ".join(
            split_around(markers, line, lambda text: split(text).split())
        )

    def prepared(self, line: str) -> str:
        line = composed(line.lower() if self.lowercase else line).rstrip()
        return " ".join(split_around(self.markers, line, split_punctuation)) if self._tokenize else line

    def words(self, prepared: str) -> list[str]:
        return str(self.bleu.tokenizer(prepared) if self._segments else prepared).split()

    def signature_of_words(self) -> str:
        words = "punctuation" if self._tokenize else "space"
        if self._segments:
            words = self.bleu.tokenizer_signature + self.pretokenized
        return f"case:{'lc' if self.lowercase else 'mixed'}|tok:{words}"

    def signature_of_text(self) -> str:
        return "|norm:nfc|markers:attached" if self.markers else "|norm:nfc"


def markers_in(references: Sequence[str]) -> re.Pattern[str] | None:
    """Give a pattern whose one group is a word's markers, if the references have any."""
    bare, bundled = re.subn(rf"(?<=\S)(?:{_BUNDLED})\b", "", "\n".join(references))
    words = bare.split()
    stems = defaultdict(set)
    for word in set(words):
        for suffix in _SUFFIX.finditer(word):
            stems[suffix[0]].add(word[: suffix.start()])
    own = {suffix for suffix, found in stems.items() if len(found) >= _MIN_STEMS}
    if sum(not own.isdisjoint(_SUFFIX.findall(word)) for word in words) < _MIN_SHARE * len(words):
        own = set()
    if not own and not bundled:
        return None
    either = "|".join([_BUNDLED, *map(re.escape, sorted(own, key=lambda suffix: (-len(suffix), suffix)))])
    return re.compile(rf"(?<=\S)((?:{either})+)(?![^\W_])", re.IGNORECASE)


def split_around(markers: re.Pattern[str] | None, line: str, split: Callable[[str], list[str]]) -> list[str]:
    """Split a line without its markers, and put each marker back on its word."""
    *parts, last = markers.split(line) if markers else [line]
    words: list[str] = []
    for text, marker in zip(parts[::2], parts[1::2]):
        # Some tokenizers treat the end of a line apart.
        words += split(f"{text} ")
        words[-1:] = ["".join(words[-1:]) + marker]
    return words + split(last)
