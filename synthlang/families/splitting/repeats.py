"""Lines that have the same source text, which must not stand in two splits."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import compress

from synthlang.trees.sentence import Sentence

DUPLICATE = "duplicate"
_PLAIN_MARKS = str.maketrans("‘’“”", "''\"\"")


def text_key(sentences: Iterable[Sentence]) -> int:
    """Hash their words, or give 0 for none. Case and spacing do not count, since a language erases both."""
    text = "".join(form for sentence in sentences for form in sentence.forms).translate(_PLAIN_MARKS)
    text = "".join(unicodedata.normalize("NFC", text).casefold().split())
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()) if text else 0


def copies_of(keys: Sequence[int], kept: bytes) -> Counter[int]:
    """Count the kept lines with each key. Most keys that occur once are left out, to save memory."""
    hits = bytearray(8 * len(keys))
    for key in compress(keys, kept):
        hits[key % len(hits)] = min(2, hits[key % len(hits)] + 1)
    return Counter(key for key in compress(keys, kept) if key and hits[key % len(hits)] > 1)
