"""Markers such as the `.nsubj.sg` of `cat.nsubj.sg`, which a tokenizer would make into words of their own."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

# Those of the bundled paradigms and the toy languages. No prose holds them.
_BUNDLED = r"\.(?:nsubj|dobj|iobj|intr|arg|erg|abs)\.(?:sg|pl)|#[SO]"
_SUFFIX = re.compile(r"(?<=\w)[.#=_:@+|~^]\d?[^\W\d_][^\W_]*")
# Abbreviations and addresses have suffixes too, but on few stems, or on few of a text's words.
_MIN_STEMS, _MIN_SHARE = 3, 0.05


def markers_in(references: Sequence[str]) -> re.Pattern[str] | None:
    """A pattern whose one group is a word's markers, if the references have any."""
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
    """The words that `split` gives for the line without its markers, each with its marker back on."""
    *parts, last = markers.split(line) if markers else [line]
    words: list[str] = []
    for text, marker in zip(parts[::2], parts[1::2]):
        # Some tokenizers treat the end of a line apart.
        words += split(f"{text} ")
        words[-1:] = ["".join(words[-1:]) + marker]
    return words + split(last)
