"""Reading the source or a target of a family, across all its files."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any

from synthlang.corpus.kinds import kind_of_name
from synthlang.corpus.records import DEFAULT_FIELD
from synthlang.corpus.source import Source
from synthlang.errors import InputError
from synthlang.families.parts import Side
from synthlang.files.reading import count_lines, read_lines
from synthlang.parsers import ParserSettings
from synthlang.trees.sentence import Sentence


@dataclass
class SideReader:
    """A side's files, read as one. A target is plain lines unless its name or settings say otherwise."""

    side: Side
    parser: ParserSettings
    keep_broken: bool
    is_target: bool = False

    def open(self, path: Path) -> Source:
        on_error = "keep" if self.keep_broken else "stop"
        side = self.side
        return Source(path, side.kind, on_error, self.parser, None, side.field, side.header, side.delimiter)

    @cached_property
    def kind(self) -> str:
        first, *others = self.side.files
        kind = self._kind_of(first)
        for path in others:
            if (other := self._kind_of(path)) != kind:
                advice = "List only the corpus's files, or name their format with 'from'."
                raise InputError(str(path), None, f"its format is {other}, but {first} is {kind}", advice)
        if self.side.field is not None and kind in ("conllu", "text"):
            cause = f"it has no field {self.side.field!r}, since its format is {kind}"
            raise InputError(str(first), None, cause, "Remove 'field', or name the format with 'from'.")
        if self.is_target and kind == "conllu":
            raise InputError(str(first), None, "a target cannot be CoNLL-U")
        return kind

    def _kind_of(self, path: Path) -> str:
        is_named = (
            self.side.kind or self.side.field is not None or self.table_settings or kind_of_name(str(path))
        )
        if self.is_target and (self.side.kind == "text" or not is_named):
            return "text"
        return self.open(path).kind

    @property
    def field(self) -> str:
        return DEFAULT_FIELD if self.side.field is None else self.side.field

    @property
    def table_settings(self) -> tuple[object, ...]:
        """The header and delimiter as part of a cache key, or nothing where neither is given."""
        return (self.side.header, self.side.delimiter) if self.side.header or self.side.delimiter else ()

    @property
    def is_raw(self) -> bool:
        return self.kind != "conllu"

    @property
    def has_records(self) -> bool:
        return self.kind not in ("conllu", "text")

    @property
    def _is_plain_target(self) -> bool:
        return self.is_target and self.kind == "text"

    @cached_property
    def counts(self) -> list[int]:
        """The number of lines or records in each file."""
        return [count_lines(p) if self._is_plain_target else self.open(p).count() for p in self.side.files]

    def texts(self) -> Iterator[str]:
        for path in self.side.files:
            yield from read_lines(path) if self._is_plain_target else self.open(path).texts()

    def records(self) -> Iterator[dict[str, Any]]:
        for path in self.side.files:
            yield from self.open(path).other_fields()

    def field_keys(self) -> Iterator[str]:
        """Give the name that the field has in each of `records`."""
        for path, count in zip(self.side.files, self.counts):
            yield from repeat(self.open(path).field_names()[0], count)

    def sentences(self) -> Iterator[Sentence]:
        for path in self.side.files:
            yield from self.open(path).sentences()
