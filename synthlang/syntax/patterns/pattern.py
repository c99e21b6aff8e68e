"""A pattern, from a request, a construction's name or a file."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from synthlang.errors import InputError, SettingError, suggestion
from synthlang.files.bundled import CONSTRUCTIONS
from synthlang.files.digests import key_of
from synthlang.files.reading import PathLike, TextFile, decode
from synthlang.syntax.english import is_english
from synthlang.syntax.patterns.census import Label, labels_of
from synthlang.syntax.patterns.reader import MAX_CHARACTERS, Reader
from synthlang.syntax.patterns.request import Request
from synthlang.syntax.patterns.search import Search, TooManyTries
from synthlang.trees.sentence import ROOT, Sentence

# Every request has one of these, and no name of a construction does.
_REQUEST_MARK = re.compile(r"[][{}<>=;%\n]")


class Pattern:
    """A pattern describes words of a tree, in the syntax of Grew-match.

    Args:
        given: Requests and names of constructions, joined by `or`, or the path of a `.grew` file.
        base: The folder that a relative path starts from. A file's word lists are relative to that file.

    Attributes:
        given: What was given, as a string.
        signature: A short hash of the requests and their word lists. Spacing and comments do not change it.
        files: The files that were read.
        names: The names of the words that every match has.
        reads_spellings: Whether it may test a form or a lemma.
        needs_tree: Whether it asks for more than the `text`, `form` or `sent_id` of whole sentences.
        labels: The relations, tags and features that it asks for.
    """

    def __init__(self, given: PathLike, base: Path = Path()) -> None:
        self.given = os.fspath(given)
        self.requests: list[Request] = []
        self.files: tuple[Path, ...] = ()
        self.labels: frozenset[Label] = frozenset()
        paths = _files_of(given, base)
        for path in paths:
            self._add_file(path)
        if not paths:
            self._add(Reader(self.given, "the pattern", base), is_bundled=False)
        requests = self.requests
        self.signature = key_of(requests)[:12]
        self.names = frozenset(requests[0].main.names).intersection(*(r.main.names for r in requests))
        self.reads_spellings = any(
            request.globals or any(test.feature in ("form", "lemma") for test in request.word_tests)
            for request in requests
        )
        self.needs_tree = any(
            request.clauses
            or any(test.feature not in ("text", "form", "sent_id") for test in request.globals)
            for request in requests
        )

    @property
    def needs_words(self) -> bool:
        """Whether its matches depend on where a parser ends each word."""
        return self.needs_tree or any(test.feature == "form" for r in self.requests for test in r.globals)

    @property
    def constructions(self) -> list[str]:
        """The named constructions that it uses."""
        return [
            path.stem for path in self.files if path.parent == CONSTRUCTIONS.path and path.suffix == ".grew"
        ]

    def require_language(self, lang: str) -> None:
        """Refuse a named construction outside English, where it would miss examples in silence."""
        if self.constructions and not is_english(lang):
            raise SettingError(
                f"The construction {self.constructions[0]!r} is written for English, and the language is "
                f"{lang!r}.\nWrite a request of your own. You can start from a copy of its file, in "
                f"{CONSTRUCTIONS.path}."
            )

    def _add_file(self, path: Path) -> None:
        if path not in self.files:
            self.files += (path,)
            self._add(
                Reader(_text_of(path), str(path), path.parent), is_bundled=path.parent == CONSTRUCTIONS.path
            )

    def _add(self, reader: Reader, *, is_bundled: bool) -> None:
        for request in reader.requests():
            if isinstance(request, Path):
                self._add_file(request)
            else:
                self.requests.append(request)
                self.labels |= labels_of([request], are_known=is_bundled)
        self.files += tuple(reader.values.lists)

    @cached_property
    def _searches(self) -> list[Search]:
        return _searches_of(self)

    def found_in(self, sentence: Sentence) -> bool:
        """Say whether the sentence has a match."""
        try:
            for search in self._searches:
                if search.run(sentence):
                    return True
        except TooManyTries as error:
            raise self._too_costly(sentence, error) from None
        return False

    def matches(self, sentence: Sentence) -> Iterator[dict[str, int]]:
        """Give each match once, as the index of each named word. Words count from 0, and node 0 is -1.

        They come request by request, and from left to right by the names in the order declared.
        """
        try:
            found = [match for search in self._searches for match in search.matches(sentence)]
        except TooManyTries as error:
            raise self._too_costly(sentence, error) from None
        if len(found) > 1 and len(self._searches) > 1:
            return iter({frozenset(match.items()): match for match in found}.values())
        return iter(found)

    def first_matches(self, sentence: Sentence, name: str, words: Sequence[int]) -> dict[int, dict[str, int]]:
        """Give each word that can have this name its first match, from left to right.

        The word at each place of the sentence is called by its entry in `words`.
        """
        if len(self._searches) == 1 and (lone := self._searches[0].lone_words(sentence)) is not None:
            return {words[at]: {name: words[at]} for at in lone if at != ROOT}
        firsts: dict[int, dict[str, int]] = {}
        for match in self.matches(sentence):
            firsts.setdefault(match[name], match)
        return {
            words[at]: {each: ROOT if place == ROOT else words[place] for each, place in match.items()}
            for at, match in sorted(firsts.items())
            if at != ROOT
        }

    def _too_costly(self, sentence: Sentence, tries: TooManyTries) -> InputError:
        file, line = sentence.place or (f"The sentence that starts {' '.join(sentence.forms[:8])!r}", None)
        cause = f"{self!r} takes {tries} on this sentence of {len(sentence):,} words"
        return InputError(file, line, cause, "Give its words more features, or join them by edges.")

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_searches"}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and other.signature == self.signature

    def __hash__(self) -> int:
        return hash(self.signature)

    def __repr__(self) -> str:
        return f"Pattern({self.given!r})"


@lru_cache(maxsize=32)
def _searches_of(pattern: Pattern) -> list[Search]:
    """A worker gets a copy of the pattern with each chunk, and so keeps its verdicts from the last."""
    return [Search(request) for request in pattern.requests]


def _files_of(given: PathLike, base: Path) -> list[Path]:
    """Give the files that are meant. A request means none."""
    if not isinstance(given, str):
        return [base / given]
    text = given.strip()
    if text.lower().endswith(".grew") and not re.search(r"\s%|^%|[\n\0]", text):
        return [base / text]
    if not text or _REQUEST_MARK.search(text):
        return []
    names = CONSTRUCTIONS.names()
    files = []
    for name in " ".join(text.split()).split(" or "):
        if (spelt := re.sub("[ _]", "-", name.lower())) not in names:
            raise SettingError(
                f"{name[:200]!r} is not a named construction, a .grew file or a request like X [lemma=be].\n"
                + suggestion(spelt[:200], names)
            )
        files.append(CONSTRUCTIONS.find(spelt))
    return files


def _text_of(path: Path) -> str:
    data = b""
    for piece in TextFile(path.absolute(), shown_as=path).pieces(allow_cr=True):
        data += piece
        # That is enough for the reader to refuse it.
        if len(data) > 4 * MAX_CHARACTERS:
            break
    return decode(data, str(path), 1)
