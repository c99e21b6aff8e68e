"""Raw lines to CoNLL-U, through any parser: exactly one sentence out for each line in."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Protocol

from synthlang import registry
from synthlang.errors import SynthlangError
from synthlang.files.fields import Positive
from synthlang.plugins import is_ours, source_digest
from synthlang.trees.convert import as_sentence
from synthlang.trees.sentence import BLANK, Sentence
from synthlang.trees.writer import source_rows, to_conllu

# Lines are always parsed in the same groups: a network's rounding depends on what shares its batch.
BATCH_LINES = 500
# A Dask worker's threads share one parser.
_IN_USE = threading.Lock()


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

    @cached_property
    def kind(self) -> Callable[["ParserSettings"], Parser]:
        return registry.parsers[self.name]

    def __getstate__(self) -> dict[str, Any]:
        """With the class itself, so that a plugin that defines it goes along."""
        return vars(self) | {"kind": self.kind}

    def fingerprint(self) -> dict[str, Any]:
        settings = {key: getattr(self, key) for key in ("lang", "device", "pretokenized", "max_words")}
        plugin = {} if is_ours(self.kind) else {"parser": self.name, "source": source_digest(self.kind)}
        return {**settings, **plugin, **_made(self.kind, self).fingerprint(), "batch_lines": BATCH_LINES}

    def blocks(self, lines: Sequence[str], first_index: int) -> list[str]:
        """One CoNLL-U block for each line."""
        texts, too_long = [" ".join(line.split()) for line in lines], f"over {self.max_words} words"
        # The second bound catches scripts that are written without spaces.
        fitting = [at for at, t in enumerate(texts) if t and t.count(" ") < self.max_words >= len(t) / 200]
        fitting.sort(key=lambda at: len(texts[at]))
        with _IN_USE:
            found = _made(self.kind, self).parse([texts[at] for at in fitting]) if fitting else []
        if len(found) != len(fitting):
            raise SynthlangError(
                f"The parser {self.name!r} gave {len(found)} results for {len(fitting)} texts."
            )
        parsed, blocks = dict(zip(fitting, found)), []
        for at, text in enumerate(texts):
            sentences, index = [as_sentence(item, at) for item in parsed.get(at, ())], first_index + at
            if at not in parsed or any(len(sentence) > self.max_words for sentence in sentences):
                blocks.append(unparsed_block(text, too_long if text else BLANK, index))
            elif len(sentences) != 1 or sentences[0].unparsed:
                blocks.append(unparsed_block(text, "not tokenized as one sentence", index))
            else:
                blocks.append(f"# sent_id = {index + 1}\n# text = {text}\n{source_rows(sentences[0])}\n")
        return blocks


@lru_cache(maxsize=2)
def _made(kind: Callable[[ParserSettings], Parser], settings: ParserSettings) -> Parser:
    return kind(settings)


def unparsed_block(text: str, reason: str, index: int) -> str:
    words = text.split()
    return to_conllu(Sentence.without_tree(words, reason), index, range(len(words)), words)
