"""Regular expressions."""

import re

from synthlang.errors import SettingError
from synthlang.syntax.patterns.request import Regex


def from_ocaml(source: str) -> str:
    swapped = {r"\|": "|", r"\(": "(", r"\)": ")"} | {mark: "\\" + mark for mark in "|(){}"}
    return re.sub(r"\\.|.", lambda found: swapped.get(found[0], found[0]), source)


class Automaton:
    def __init__(self, regex: Regex) -> None:
        try:
            self._compiled = re.compile(regex.source, re.IGNORECASE if regex.ignores_case else 0)
        except re.error as error:
            raise SettingError(error.msg) from None

    def accepts(self, text: str) -> bool:
        return bool(self._compiled.fullmatch(text))
