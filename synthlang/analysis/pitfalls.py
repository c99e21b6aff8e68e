"""Warnings about text whose scores would mislead."""

import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import chain
from unicodedata import is_normalized

from synthlang.analysis.metrics import Scorer
from synthlang.errors import SynthlangWarning
from synthlang.files.reading import composed

_LINES_READ = 1000
# Runs too long to be one word: of Han and kana; or of Thai, Lao, Tibetan, Burmese and Khmer.
_UNSPACED = re.compile(
    "[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]{5,}|[\u0e00-\u109f\u1780-\u17ff]{15,}"
)
# The markers of overt and syncretic case, and those of the toy languages.
_MARKER = re.compile(r"\.(?:nsubj|dobj|iobj|intr|arg)\.(?:sg|pl)|(?<=\w)#[SO]\b")


def warn_of_pitfalls(scorer: Scorer, references: Sequence[str], systems: Iterable[Sequence[str]]) -> None:
    sample = references[:: 1 + len(references) // _LINES_READ]
    words = [word for line in sample for word in scorer.bleu_words(line)]
    if 4 * sum(len(run) for word in words for run in _UNSPACED.findall(word)) > sum(map(len, words)):
        _warn(
            "The references have few spaces between words, so BLEU and RIBES take whole phrases for words. "
            "Choose a tokenizer: --tokenizer zh for Chinese, ja-mecab for Japanese, or char for any script."
        )
    markers = [found[0] for line in sample if (found := _MARKER.search(line))]
    if 10 * len(markers) >= len(sample) and len(scorer.bleu_words(f"a{markers[0]}")) > 1:
        _warn(
            f"The references have case markers such as {markers[0]}, which "
            f"{'--tokenize' if scorer.tokenize else scorer.tokenizer} splits into words of their own. "
            f"That inflates BLEU. Pass --tokenizer none{', and leave out --tokenize' * scorer.tokenize}."
        )
    if _mixes_normal_forms({line for line in chain(references, *systems) if not line.isascii()}):
        _warn(
            "The text mixes Unicode normal forms, so words that look the same may not match. "
            "Convert the translations and the references to one form, such as NFC."
        )


def _mixes_normal_forms(lines: set[str]) -> bool:
    forms = {(is_normalized("NFC", line), is_normalized("NFD", line)) for line in lines}
    # A line may be in neither form, which does harm only if some word is spelt in two ways.
    words = {word for line in lines for word in line.split()}
    return {(True, False), (False, True)} <= forms or len(set(map(composed, words))) < len(words)


def _warn(message: str) -> None:
    warnings.warn(message, SynthlangWarning, stacklevel=1)
