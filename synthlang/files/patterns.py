"""Regular expressions that users write, which must not be able to hang a run."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from synthlang.errors import SettingError

# Of processor time, for one text. A sound pattern needs about a thousandth of this.
_SECONDS, _SECONDS_PER_CHARACTER = 2, 1e-5
_ATOM = r"(?:\\.|\[(?:\\.|[^\]\\])+\]|[^\\()\[|*+?{])"
# As in `(\w+ ?)+`, where each way to cut up a word is tried in turn.
_REPEATED_REPEAT = re.compile(rf"(?<!\\)\((?:\?:)?(?:{_ATOM}[?*])*{_ATOM}[+*](?:{_ATOM}[?*])*\)[+*](?!\+)")


class UserPattern:
    """Raises `SettingError` if it is no regular expression, or is too slow on some text."""

    def __init__(self, pattern: str, *, ignore_case: bool = False) -> None:
        # Imported here, since it is slow to load and most runs have no pattern.
        import regex

        self.pattern = pattern
        try:
            self._compiled = regex.compile(pattern, regex.IGNORECASE if ignore_case else 0)
        except (regex.error, OverflowError, RecursionError, ValueError) as error:
            raise SettingError(f"{pattern!r} is not a regular expression ({error}).") from None
        if found := _REPEATED_REPEAT.search(pattern):
            raise self._too_slow(f"{found[0]} can match one text in very many ways")

    def _too_slow(self, cause: str) -> SettingError:
        return SettingError(
            f"The pattern '{self.pattern}' is too slow: {cause}.\n"
            r"Avoid a repeat inside a repeat. For example, write [\w ]+ in place of (\w+ ?)+."
        )

    def _timed(self, search: Callable[..., Any], text: str) -> Any:
        try:
            return search(text, timeout=_SECONDS + _SECONDS_PER_CHARACTER * min(len(text), 1 << 20))
        except TimeoutError:
            raise self._too_slow(f"it did not finish on {text[:60]!r}") from None

    def matches_all(self, text: str) -> bool:
        return self._timed(self._compiled.fullmatch, text) is not None

    def length_at_start(self, text: str) -> int | None:
        found = self._timed(self._compiled.match, text)
        return found and int(found.end())

    def is_at_edge(self, word: str, *, at_start: bool) -> bool:
        """Does a match start the word, or else end it?"""
        if at_start:
            return self.length_at_start(word) is not None
        tails = (partial(self._compiled.fullmatch, pos=start) for start in range(len(word) + 1))
        return any(self._timed(tail, word) for tail in tails)

    def spans(self, text: str) -> list[tuple[int, int]]:
        found = self._timed(lambda *text, **limit: list(self._compiled.finditer(*text, **limit)), text)
        return [match.span() for match in found]
