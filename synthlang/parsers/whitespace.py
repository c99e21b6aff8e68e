"""No parser at all, for languages that need no tree."""

from collections.abc import Sequence
from functools import lru_cache

import regex

from synthlang import registry
from synthlang.errors import SettingError
from synthlang.parsers import ParserSettings
from synthlang.parsers.text.boundaries import TITLE, split_at_stops
from synthlang.trees.sentence import Sentence

# A word keeps the marks inside it, as in *don't*, *3,000* and addresses. Any other mark stands alone.
_WORD = regex.compile(
    rf"""(?:(?:{TITLE})\.|(?:\p{{L}}\.){{2,}}|\p{{Lu}}\.)(?=,?\Z)
    | (?<![^ ])'(?:s|d|ll|ve|re|m|t)\b
    | (?:[\#@]|(?<![^ (])[-.](?=\d))?[^\s\p{{P}}]+
      (?:(?:(?!--|\.\.)[-‐'’./:@&\#%?=*_\\·]){{1,3}}[^\s\p{{P}}]+|(?<=\d),\d[^\s\p{{P}}]*)*
    | (\p{{P}})\1*""",
    regex.VERBOSE,
)


@registry.parsers.register("none")
class Whitespace:
    def __init__(self, settings: ParserSettings) -> None:
        if settings.model:
            raise SettingError("The parser 'none' has no model. Leave out --model, or choose another parser.")
        self._splits = settings.split_sentences
        self._sentence = _at_spaces if settings.pretokenized else _at_marks

    def parse(self, texts: Sequence[str]) -> list[list[Sentence]]:
        return [list(map(self._sentence, split_at_stops(text) if self._splits else [text])) for text in texts]

    def fingerprint(self) -> dict[str, object]:
        return {}

    def memory(self) -> int:
        return 50


def _at_spaces(text: str) -> Sentence:
    return _flat(text.split())


def _at_marks(text: str) -> Sentence:
    words: list[str] = []
    misc: list[str] = []
    for token in text.split():
        if token.isalnum():
            words.append(token)
        else:
            pieces = _pieces(token)
            words += pieces
            misc += ["SpaceAfter=No"] * (len(pieces) - 1)
        misc.append("_")
    if words and words[-1].endswith(".") and words[-1].strip("."):
        words[-1:], misc[-1:] = [words[-1][:-1], "."], ["SpaceAfter=No", "_"]
    sentence = _flat(words)
    sentence.misc = misc
    return sentence


@lru_cache(maxsize=1 << 14)
def _pieces(token: str) -> list[str]:
    return [found[0] for found in _WORD.finditer(token)]


def _flat(words: list[str]) -> Sentence:
    sentence = Sentence.without_tree(words, "")
    sentence.unparsed = None
    return sentence
