"""How text is split into words before it is scored."""

import re
import unicodedata
from functools import cache
from itertools import chain, groupby

from synthlang.errors import SettingError, one_of

DEFAULT = "13a"
# These find the words of text with no spaces, which RIBES needs as much as BLEU does.
SEGMENTERS = ("zh", "char", "ja-mecab", "ko-mecab")
TOKENIZERS = (DEFAULT, "intl", "none", *SEGMENTERS)
_DOWNLOADING = ("spm", "flores101", "flores200", "spbleu-1k")
_JOINERS = "\u200c\u200d"


def tokenizer_named(name: str) -> str:
    if str(name).lower() in _DOWNLOADING:
        raise SettingError(
            f"The tokenizer {name!r} would download a model, so it is not offered.\n"
            "Split the files with that model yourself, and choose the tokenizer 'none'."
        )
    return one_of("tokenizer", name, TOKENIZERS)


def split_punctuation(line: str) -> list[str]:
    """A combining mark stays on the character before it, and an apostrophe on the word before it."""
    return _token().findall(line.replace("’", "'"))


@cache
def _token() -> re.Pattern[str]:
    # Python's \w leaves out combining marks, which only these planes have.
    points = chain(range(0x20000), range(0xE0000, 0xE1000))
    runs = groupby(map(chr, points), key=lambda letter: unicodedata.category(letter)[0] == "M")
    spans = (list(run) for is_mark, run in runs if is_mark)
    marks = "".join(f"{span[0]}-{span[-1]}" for span in spans) + _JOINERS
    return re.compile(rf"[\w{marks}]+'?|[^\w\s][{marks}]*")
