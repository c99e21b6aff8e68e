"""No parser at all, for languages that need no tree."""

import re
from collections.abc import Sequence

from synthlang import registry
from synthlang.corpus.parsers import ParserSettings
from synthlang.errors import SettingError
from synthlang.trees.sentence import Sentence

# A stop, with any closing marks, before something that is not in lower case. Titles and initials aside.
_BOUNDARY = re.compile(
    r"""(?:\.(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|Jr|vs)\.)(?<!\bMrs\.)|[?!。？！])"""
    r"""["'”’)\]]*+(?: [”’)\]])*+ (?![a-z,;:.?!])"""
)


@registry.parsers.register("none")
class Whitespace:
    def __init__(self, settings: ParserSettings) -> None:
        if settings.model:
            raise SettingError("The parser 'none' has no model. Leave out --model, or choose another parser.")
        self._splits = settings.split_sentences

    def parse(self, texts: Sequence[str]) -> list[list[Sentence]]:
        return [list(map(_flat, split_at_stops(text) if self._splits else [text])) for text in texts]

    def fingerprint(self) -> dict[str, object]:
        return {}

    def memory(self) -> int:
        return 50


def split_at_stops(text: str) -> list[str]:
    ends = [found.end() for found in _BOUNDARY.finditer(text)]
    return [text[start:end].strip() for start, end in zip([0, *ends], [*ends, None])]


def _flat(text: str) -> Sentence:
    sentence = Sentence.without_tree(text.split(), "")
    sentence.unparsed = None
    return sentence
