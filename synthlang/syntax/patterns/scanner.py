"""A place in the text of a pattern, and errors that point to it."""

import re
from typing import NoReturn

from synthlang.errors import InputError

_SPACE = re.compile(r"(?:[\s\ufeff\u200b]|%[^\r\n]*+)*+")
_NEXT = re.compile(r"\w{1,30}|.", re.DOTALL)
_LINE_END = re.compile(r"\r\n?|\n")
_SHOWN = 60
_LOOKALIKES = {
    "“”„‘’«»'`": 'Put a value in straight double quotes, as in "be".',
    "–—−→": "Write an edge with plain hyphens, as in X -[obj]-> Y.",
    "#": "A comment starts with %.",
}


class Scanner:
    def __init__(self, text: str, file: str) -> None:
        self.text, self.file = text, file
        # The start of what comes next, and the end of what was last taken.
        self.at = self._end = 0
        self._skip_to(0)

    def _skip_to(self, end: int) -> None:
        space = _SPACE.match(self.text, end)
        self._end, self.at = end, space.end() if space else end

    @property
    def is_done(self) -> bool:
        return self.at == len(self.text)

    @property
    def starts_line(self) -> bool:
        return bool(_LINE_END.search(self.text, self._end, self.at))

    def sees(self, expression: str) -> re.Match[str] | None:
        return re.compile(expression).match(self.text, self.at)

    def take(self, expression: str) -> re.Match[str] | None:
        if found := self.sees(expression):
            self._skip_to(found.end())
        return found

    def need(self, expression: str, what: str, advice: str = "") -> str:
        return (self.take(expression) or self.expected(what, advice))[0]

    def expected(self, what: str, advice: str = "") -> NoReturn:
        found = _NEXT.match(self.text, self.at)
        if not found:
            self.fail(f"expected {what}, but the pattern ends", advice, self._end)
        advice = next((hint for marks, hint in _LOOKALIKES.items() if found[0] in marks), advice)
        self.fail(f"expected {what}, but found {found[0]!r}", advice)

    def refuse(self, unsupported: dict[str, str]) -> None:
        """Name the part of Grew that comes next, if it is one of these."""
        for expression, part in unsupported.items():
            if self.sees(expression):
                self.fail(f"Grew's {part} not supported")

    def fail(self, cause: str, advice: str = "", at: int | None = None) -> NoReturn:
        at = self.at if at is None else at
        lines = _LINE_END.split(self.text[:at])
        before, after = lines[-1][-_SHOWN:], _LINE_END.split(self.text[at : at + _SHOWN])[0]
        shown = "".join(letter if letter.isprintable() else " " for letter in before + after)
        advice = f"  {shown}\n  {' ' * len(before)}^\n{advice}"
        raise InputError(self.file, len(lines), f"column {len(lines[-1]) + 1}: {cause}", advice) from None
