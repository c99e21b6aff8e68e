"""The key by which two lines count as the same source text, which must not stand in two splits."""

import unicodedata
from collections.abc import Iterable
from hashlib import blake2b

from synthlang.trees.sentence import Sentence

DUPLICATE = "duplicate"
_PLAIN_MARKS = str.maketrans("‘’“”", "''\"\"")


def text_key(sentences: Iterable[Sentence]) -> int:
    """Hash their words, or give 0 for none. Case and spacing do not count, since a language erases both."""
    text = "".join(form for sentence in sentences for form in sentence.forms).translate(_PLAIN_MARKS)
    text = "".join(unicodedata.normalize("NFC", text).casefold().split())
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()) if text else 0
