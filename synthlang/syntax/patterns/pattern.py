"""A pattern, from a request, a construction's name or a file."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from synthlang.errors import InputError, SettingError, suggestion
from synthlang.files.bundled import CONSTRUCTIONS
from synthlang.files.digests import key_of
from synthlang.files.reading import PathLike, read_text
from synthlang.syntax.patterns.census import labels_of
from synthlang.syntax.patterns.reader import Reader
from synthlang.syntax.patterns.search import MAX_TRIES, Search, TooManyTries
from synthlang.trees.sentence import Sentence

# Every request has one of these, and no name of a construction does.
_REQUEST_MARK = re.compile(r"[][{}<>=;%\n]")


class Pattern:
    """A pattern describes words of a tree, in the syntax of Grew-match.

    Args:
        given: A request, the name of a construction, or the path of a `.grew` file.
        base: The folder that a relative path starts from. A file's word lists are relative to that file.

    Attributes:
        given: What was given, as a string.
        signature: A short hash of the requests and their word lists. Spacing and comments do not change it.
        files: The files that were read.
        names: The names of the words that every match has.
        needs_tree: Whether it asks for more than the `text`, `form` or `sent_id` of whole sentences.
        labels: The relations, tags and features that it asks for.
    """

    def __init__(self, given: PathLike, base: Path = Path()) -> None:
        self.given = os.fspath(given)
        path = _file_of(given, base)
        if path is None:
            reader = Reader(self.given, "the pattern", base)
        else:
            reader = Reader(read_text(path.absolute()), str(path), path.parent)
        self._requests = requests = reader.requests()
        self.files = (*([path] if path else []), *reader.values.lists)
        self.signature = key_of(requests)[:12]
        self.names = frozenset(requests[0].main.names).intersection(*(r.main.names for r in requests))
        self.needs_tree = any(
            request.clauses
            or any(test.feature not in ("text", "form", "sent_id") for test in request.globals)
            for request in requests
        )
        self.labels = labels_of(requests, are_known=path is not None and path.parent == CONSTRUCTIONS.path)

    @cached_property
    def _searches(self) -> list[Search]:
        return [Search(request) for request in self._requests]

    def found_in(self, sentence: Sentence) -> bool:
        """Say whether the sentence has a match."""
        try:
            for search in self._searches:
                if search.run(sentence):
                    return True
        except TooManyTries:
            raise self._too_costly(sentence) from None
        return False

    def matches(self, sentence: Sentence) -> Iterator[dict[str, int]]:
        """Give each match once, as the index of each named word. Words count from 0, and node 0 is -1.

        They come request by request, and from left to right by the names in the order declared.
        """
        try:
            found = [match for search in self._searches for match in search.matches(sentence)]
        except TooManyTries:
            raise self._too_costly(sentence) from None
        if len(found) > 1 and len(self._searches) > 1:
            return iter({frozenset(match.items()): match for match in found}.values())
        return iter(found)

    def _too_costly(self, sentence: Sentence) -> InputError:
        file, line = sentence.place or (f"The sentence that starts {' '.join(sentence.forms[:8])!r}", None)
        cause = f"{self!r} takes over {MAX_TRIES:,} tries on this sentence of {len(sentence):,} words"
        return InputError(file, line, cause, "Give its words more features, or join them by edges.")

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_searches"}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and other.signature == self.signature

    def __hash__(self) -> int:
        return hash(self.signature)

    def __repr__(self) -> str:
        return f"Pattern({self.given!r})"


def _file_of(given: PathLike, base: Path) -> Path | None:
    """Give the file that is meant, or None for a request."""
    if not isinstance(given, str):
        return base / given
    name = given.strip()
    if name.lower().endswith(".grew") and not re.search(r"[%\n\0]", name):
        return base / name
    if not name or _REQUEST_MARK.search(name):
        return None
    if (spelt := re.sub("[ _]", "-", name.lower())) in CONSTRUCTIONS.names():
        return CONSTRUCTIONS.find(spelt)
    if os.path.isfile(base / name) and Path(name).suffix:
        return base / name
    raise SettingError(
        f"{name[:200]!r} is not a named construction, a .grew file or a request, such as 'X [lemma=be]'.\n"
        + suggestion(name[:200], CONSTRUCTIONS.names())
    )
