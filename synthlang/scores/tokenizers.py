"""The tokenizers that scoring offers, and the choice among them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import chain, groupby

from synthlang.errors import SettingError, one_of

DEFAULT = "auto"
# These find the words of text with no spaces, which RIBES needs as much as BLEU does.
SEGMENTERS = ("zh", "char", "ja-mecab", "ko-mecab")
TOKENIZERS = (DEFAULT, "13a", "intl", "none", *SEGMENTERS)
_DOWNLOADING = ("spm", "flores101", "flores200", "spbleu-1k")
_JOINERS = "\u200c\u200d"
# Compiled on first use, since so wide a class would slow the start of every command.
_HAN = "[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
# Thai, Lao, Tibetan, Burmese, Khmer and kana.
_OTHER_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff]")


def tokenizer_named(name: str) -> str:
    if str(name).lower() in _DOWNLOADING:
        raise SettingError(
            f"The tokenizer {name!r} would download a model, so it is not offered.\n"
            "Split the files with that model yourself, and choose the tokenizer 'none'."
        )
    return one_of("tokenizer", name, TOKENIZERS)


def tokenizer_for(references: Iterable[str]) -> str:
    """Choose a tokenizer by the script. Never MeCab, or a score would depend on what is installed."""
    letters = "".join(filter(str.isalpha, chain.from_iterable(references)))
    han, other = len(re.findall(_HAN, letters)), len(_OTHER_UNSPACED.findall(letters))
    # A name in Latin letters takes many more characters than a Chinese word does.
    if 4 * (han + other) <= len(letters):
        return "13a"
    return "zh" if han > 9 * other else "char"


def split_punctuation(line: str) -> list[str]:
    """Split off punctuation, but keep a combining mark or an apostrophe on what comes before it."""
    return _token().findall(line.replace("’", "'"))


@cache
def _token() -> re.Pattern[str]:
    # Python's \w leaves out combining marks, which only these planes have.
    points = chain(range(0x20000), range(0xE0000, 0xE1000))
    runs = groupby(map(chr, points), key=lambda letter: unicodedata.category(letter)[0] == "M")
    spans = (list(run) for is_mark, run in runs if is_mark)
    marks = "".join(f"{span[0]}-{span[-1]}" for span in spans) + _JOINERS
    return re.compile(rf"[\w{marks}]+'?|[^\w\s][{marks}]*")
