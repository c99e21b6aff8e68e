"""Reads what follows a feature's name: `=a|"b"|/c/i|re"d"|@"e.txt"`."""

import re
from pathlib import Path

from synthlang.errors import InputError, SettingError, suggestion
from synthlang.files.reading import composed, read_lines
from synthlang.syntax.patterns.regexes import from_ocaml, parse
from synthlang.syntax.patterns.request import EDGE_FEATURES, Regex, Test, straightened
from synthlang.syntax.patterns.scanner import Scanner
from synthlang.trees.labels import UPOS

_QUOTED = r'"((?:[^"\\\r\n]|\\.)*+)"'
_BARE = r"\w(?:[\w:$'\u0300-\u036f]|-(?![>\[]))*+"
# A comma is a word, and so is 1,000.
_SEPARATOR = re.compile(r'[^\W\d]"?\s*[,;]')
_UNSUPPORTED = {
    r"[^\W\d]\w*+\.[^\W\d]": "lexicons, and comparisons inside [ ], are",
    r"\$": "variables are",
}


class ValueReader:
    def __init__(self, scanner: Scanner, base: Path) -> None:
        self.scanner, self.base = scanner, base
        self.lists: dict[Path, set[str]] = {}
        self._regex_size = 0

    def test(self, feature: str) -> Test:
        """Read `=` or `<>` and the values, if they come next."""
        scanner = self.scanner
        if scanner.sees("!=|==|~|=~"):
            scanner.fail("write = for 'is' and <> for 'is not'")
        operator = scanner.take("=|<>")
        if not operator or (operator[0] == "=" and scanner.take(r"\*")):
            return Test(feature)
        return self.values(feature, negated=operator[0] == "<>")

    def values(self, feature: str, *, negated: bool, whole_sentence: bool = False) -> Test:
        scanner = self.scanner
        strings: set[str] = set()
        listed: set[str] = set()
        regexes: set[Regex] = set()
        while True:
            start = scanner.at
            if found := scanner.take(rf"@\s*{_QUOTED}"):
                listed |= self._list(
                    self.base / found[1], start, of_words=feature == "sent_id" or not whole_sentence
                )
            elif found := scanner.take(rf"re{_QUOTED}|/((?:[^/\\\r\n]|\\.)*+)/(\w*)"):
                regexes.add(self._regex(found, start))
            else:
                strings.add(self._string(feature, whole_sentence))
            if not scanner.take(r"\|"):
                return Test(
                    feature, negated, tuple(sorted(strings)), tuple(sorted(listed)), tuple(sorted(regexes))
                )

    def _string(self, feature: str, whole_sentence: bool) -> str:
        scanner, start = self.scanner, self.scanner.at
        if found := scanner.take(_QUOTED):
            value = re.sub(r'\\(["\\])', r"\1", found[1])
        elif opening := scanner.sees('(?:re|@)?"|/'):
            scanner.fail(f"this {opening[0]} is not closed on its line")
        elif scanner.sees("@"):
            scanner.fail("the name of a word list needs straight double quotes", 'Write @"verbs.txt".')
        else:
            scanner.refuse(_UNSUPPORTED)
            value = scanner.need(_BARE, "a value", 'Put it in double quotes, as in form=",".')
            if value == "re" and scanner.sees("[\"“”']"):
                scanner.expected('a " straight after re')
        if not value:
            scanner.fail("no value is empty", f"For a word without it, write !{feature}.", start)
        if feature == "upos" and not UPOS.issuperset(value.split(" ") if whole_sentence else [value]):
            advice = suggestion(value.upper(), sorted(UPOS))
            scanner.fail(f"{value!r} is not a universal part of speech", advice, start)
        if feature in EDGE_FEATURES and value.startswith("E:"):
            scanner.fail("Grew's enhanced edges are not supported", "Only basic edges are matched.", start)
        if feature == EDGE_FEATURES[1] and ":" in value:
            scanner.fail("1= takes a relation without its subtype", f"Write -[{value}]->.", start)
        return composed(value)

    def _regex(self, found: re.Match[str], start: int) -> Regex:
        ocaml, source, flags = found.groups("")
        if flags not in ("", "i"):
            self.scanner.fail(f"the only flag of a regular expression is i, not {flags!r}", at=start)
        try:
            regex = Regex(composed(source or from_ocaml(ocaml)), bool(flags))
            self._regex_size += parse(regex.source, self._regex_size).size
        except SettingError as error:
            self.scanner.fail(f"in this regular expression, {error}", at=start)
        return regex

    def _list(self, path: Path, start: int, *, of_words: bool) -> set[str]:
        if path not in self.lists:
            try:
                self.lists[path] = _entries(path, of_words)
            except ValueError as error:
                cause, _, advice = str(error).partition("\n")
                self.scanner.fail(f"in the list {cause.rstrip('.')}", advice, start)
        return self.lists[path]


def _entries(path: Path, of_words: bool) -> set[str]:
    entries = set()
    # An absolute path is never taken for standard input.
    for number, line in enumerate(read_lines(path.absolute()), 1):
        entry = line.replace("\u200b", "").strip()
        if "\t" in entry or (of_words and _SEPARATOR.search(entry)):
            raise InputError(str(path), number, f"{entry[:40]!r} is not one entry", "Write one to a line.")
        # R and spreadsheets put quotes around text.
        if of_words and (quoted := re.fullmatch(r'"([^"]+)"', entry)):
            entry = quoted[1]
        if entry:
            entries.add(straightened(composed(entry).lower()))
    if not entries:
        raise InputError(str(path), None, "there are no entries")
    return entries
