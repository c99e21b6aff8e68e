"""Parsers, and their settings. Whatever the parser, each line in gives its own sentences out."""

import re
import threading
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from synthlang import registry
from synthlang.errors import InputError, SynthlangError
from synthlang.files.fields import Positive
from synthlang.parsers.repeats import each_once
from synthlang.parsers.text.lines import Line, LineParser
from synthlang.parsers.text.masking import NO_MARKUP, markup_for
from synthlang.plugins import is_ours, source_digest
from synthlang.realization.writer import unparsed_conllu
from synthlang.syntax.english import is_english
from synthlang.trees.blocks import MAX_WORDS
from synthlang.trees.convert import as_sentence
from synthlang.trees.sentence import Sentence

if TYPE_CHECKING:
    from synthlang.language.definition import Language

# Lines are always parsed in the same groups: a network's rounding depends on what shares its batch.
BATCH_LINES, BATCH_BYTES = 500, 1 << 16
_USUAL_MEGABYTES = 1000
# A Dask worker's threads share one parser.
_IN_USE = threading.Lock()
_DIGEST = re.compile("[0-9a-f]{16,}")


class Parser(Protocol):
    """Made from `ParserSettings`. Blank lines, length limits and batching are the caller's job."""

    def parse(self, texts: Sequence[str]) -> Sequence[Sequence[Any]]:
        """For each text its sentences, in any form that `transform` takes."""

    def fingerprint(self) -> Mapping[str, object]:
        """Whatever decides a parse besides the settings, such as a version and a digest of the model."""


@dataclass(frozen=True)
class ParserSettings:
    """Settings only, so they can be sent to a worker. Each process loads its models once."""

    name: str = "stanza"
    lang: str = "en"
    model_dir: Path | None = None
    device: str = "auto"
    pretokenized: bool = False
    max_words: Positive = 300
    model: str | None = None
    split_sentences: bool = True
    markup: tuple[str, ...] = ()
    protect: tuple[str, ...] = ()
    unwrap: bool | None = None

    @cached_property
    def kind(self) -> Callable[["ParserSettings"], Parser]:
        return registry.parsers[self.name]

    def __getstate__(self) -> dict[str, Any]:
        """With the class itself, so that a plugin that defines it goes along."""
        return vars(self) | {"kind": self.kind}

    @property
    def has_markup(self) -> bool:
        return self.markup != (NO_MARKUP,) or bool(self.protect)

    @property
    def takes_lines_whole(self) -> bool:
        """Is each line of a plain file one sentence, with no markup around it?"""
        return not (self.split_sentences or self.has_markup)

    @property
    def options_for_raw_text(self) -> list[str]:
        """The given options that ask for a change in how text is parsed.

        The others say where a parser is to be found or turn a step off, and a parse needs neither.
        """
        asked = {
            "--model": self.model,
            "--max-words": self.max_words != ParserSettings.max_words,
            "--markup": set(self.markup) - {NO_MARKUP},
            "--protect": self.protect,
            "--unwrap": self.unwrap,
        }
        return [option for option, value in asked.items() if value]

    def refuse_for_parsed(self, name: str) -> None:
        """Call this if no input of a run is raw. It raises if an option can then have no effect."""
        if options := self.options_for_raw_text:
            advice = "Leave it out, or give it with the raw text."
            raise InputError(name, None, f"it is parsed already, so {options[0]} has no effect", advice)

    @property
    def wants_any_gpu(self) -> bool:
        is_on_cpu = self.name == "none" or (self.name == "spacy" and not find_spec("cupy"))
        return self.device in ("auto", "cuda") and not is_on_cpu

    def fingerprint(self) -> Mapping[str, object]:
        """All that decides a parse. The device does not, beyond rounding."""
        settings = {key: getattr(self, key) for key in ("lang", "pretokenized", "max_words")}
        return {**settings, **self._particulars(), "batch_lines": BATCH_LINES}

    def _particulars(self) -> Mapping[str, object]:
        chosen = {
            "parser": self.name != "stanza" and self.name,
            "source": not is_ours(self.kind) and source_digest(self.kind),
            "model": self.name == "stanza" and self.model,
            "split_sentences": self.split_sentences,
            "markup": self.has_markup and markup_for(self.markup, self.protect).digest,
            "unwrap": self.unwrap is not None and str(self.unwrap).lower(),
        }
        given = {key: value for key, value in chosen.items() if value}
        return {**given, **_made(self.kind, self).fingerprint()}

    @property
    def signature(self) -> str:
        found = dict(self._particulars())
        # The parser's name stands before the list, and the version stands for the defaults.
        found["parser"] = None
        found["pretokenized"] = self.pretokenized
        found["max_words"] = self.max_words != ParserSettings.max_words and self.max_words
        found["split_sentences"] = not self.split_sentences and "false"
        found["markup"] = (self.markup or self.protect) and found.get("markup", NO_MARKUP)
        shown = (
            key if value is True else f"{key}={_DIGEST.sub(lambda digest: digest[0][:10], str(value))}"
            for key, value in found.items()
            if value
        )
        return f"parser:{self.name}({','.join(shown)})".removesuffix("()")

    def megabytes(self) -> int:
        """What one worker needs."""
        return int(getattr(_made(self.kind, self), "memory", lambda: _USUAL_MEGABYTES)())

    def suited(self, language: "Language") -> "Language":
        return language.without_trees() if self.name == "none" else language

    def sentences(self, lines: Sequence[Line], first_index: int) -> list[list[Sentence]]:
        """Give the sentences of each line of one batch."""
        parser = LineParser(
            parse=self._parse,
            markup=markup_for(self.markup, self.protect),
            whole=self.takes_lines_whole and not any(line.record for line in lines),
            splits=self.split_sentences,
            # The limit is there for a parser's memory.
            max_words=MAX_WORDS if self.name == "none" else self.max_words,
            unwrap=self.unwrap,
            is_english=is_english(self.lang),
        )
        return parser(lines, first_index)

    def _parse(self, texts: list[str]) -> list[list[Sentence]]:
        with _IN_USE:
            if is_ours(self.kind):
                reuse_key = getattr(_made(self.kind, self), "reuse_key", None)
                return each_once(texts, self._parse_all, reuse_key)
            # A user's parser may answer differently each time, or hand out one object twice.
            return [list(map(copy, sentences)) for sentences in self._parse_all(texts)]

    def _parse_all(self, texts: list[str]) -> list[list[Sentence]]:
        found = _made(self.kind, self).parse(texts)
        if len(found) != len(texts):
            raise SynthlangError(
                f"The parser {self.name!r} gave {len(found)} results for {len(texts)} texts."
            )
        return [[as_sentence(item, at) for item in items] for at, items in enumerate(found)]


class AssumingEnglish(ParserSettings):
    """For a parse whose language nobody named, so that text which is plainly not English is refused."""


@lru_cache(maxsize=2)
def _made(kind: Callable[[ParserSettings], Parser], settings: ParserSettings) -> Parser:
    return kind(settings)


def unparsed_block(text: str, reason: str, index: int) -> str:
    return unparsed_conllu(text.split(), reason, index)
