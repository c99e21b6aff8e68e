"""A grammar file, with its tables, as a definition."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from synthlang.errors import InputError, SettingError, suggestion
from synthlang.files.bundled import GRAMMARS, VOCABULARIES
from synthlang.files.patterns import UserPattern
from synthlang.files.reading import PathLike, read_text
from synthlang.files.tables import read_table
from synthlang.grammar.production import Contraction, Definition, Place, Production, Spelling
from synthlang.grammar.reading.linking import productions_of
from synthlang.grammar.reading.notation import WrittenRule
from synthlang.trees.labels import UPOS

FORMAT_VERSION = 2
_DIRECTIVES = ("version", "start", "sides", "table", "spell", "contract", "allow")
_CONTINUATION = re.compile(r"\||<=>|@|\{|where\s+\?|for\s+\w+=")
_SPELLING = re.compile(r"(\S+)\s+(.+?)\s+->\s+(\S+)\s+(before|after)\s+(\S+)")
_CONTRACTION = re.compile(r"(\S+) (\S+?)(?:/([A-Z]+))? (\S+?)(?:/([A-Z]+))? -> (\S+)")
_FILE_ENDING = re.compile(r"(?!(conllu|jsonl|align)$)[\w-]+")
_CODE = re.compile(r"""(?:'[^']*'|"[^"]*"|[^#])*""")


def load_definition(path: PathLike, vocabulary: PathLike | None = None) -> Definition:
    file = GRAMMARS.find(path)
    return _Loader(str(file), file.parent, vocabulary).load(read_text(file))


def parse_definition(text: str) -> Definition:
    return _Loader("the grammar", Path(), None).load(text)


class _Table:
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._rows = read_table(path)
        self.unused: dict[Place, dict[str, str]] | None = None
        self.filters: set[str] = set()

    def rows_for(self, rule: WrittenRule) -> Iterator[tuple[Place, dict[str, str]]]:
        rows = self._named_rows(rule)
        if self.unused is None:
            self.unused = dict(rows)
        self.filters |= {f"{column}={value}" for column, value in rule.filters.items()}
        matched = False
        for place, row in rows:
            if all(row.get(column, "").lower() == value.lower() for column, value in rule.filters.items()):
                for column in sorted(rule.needed_cells):
                    if not row.get(column):
                        raise place.error(f"the column {column!r} is empty")
                self.unused.pop(place, None)
                matched = True
                yield place, row
        if not matched:
            wanted = " ".join(f"{column}={value}" for column, value in rule.filters.items())
            raise InputError(self.name, None, f"there is no row {wanted}".rstrip())

    def _named_rows(self, rule: WrittenRule) -> list[tuple[Place, dict[str, str]]]:
        needed = rule.columns | set(rule.filters)
        headers = [[re.sub(r"[\s-]+", "_", cell.lower()) for cell in cells] for _, cells in self._rows[:10]]
        if not headers:
            raise InputError(self.name, None, "the table is empty")
        # A title may stand above the header.
        at = max(range(len(headers)), key=lambda row: len(needed.intersection(headers[row])))
        header = headers[at]
        for column in sorted(needed):
            if header.count(column) != 1:
                cause = f"the header needs one column {column!r}, and has {header.count(column)}"
                raise InputError(
                    self.name, self._rows[at][0], cause, f"The grammar reads: {', '.join(sorted(needed))}."
                )
        for line, cells in self._rows[at + 1 :]:
            if len(cells) > len(header):
                raise InputError(
                    self.name, line, f"the row has {len(cells)} cells under {len(header)} headers"
                )
        body = [row for row in self._rows[at + 1 :] if row[1] != self._rows[at][1]]
        return [(Place(self.name, line), dict(zip(header, cells))) for line, cells in body]

    def check_all_used(self) -> None:
        if self.unused:
            advice = f"Rules take rows with: {', '.join(sorted(self.filters))}."
            raise next(iter(self.unused)).error("no rule takes this row", advice)


class _Loader:
    def __init__(self, name: str, folder: Path, vocabulary: PathLike | None) -> None:
        self.definition = Definition(name, files=[name], has_other_vocabulary=vocabulary is not None)
        self._folder, self._vocabulary = folder, vocabulary
        self._tables: list[_Table] = []
        self._seen: dict[object, Production] = {}
        self._named_sides: list[tuple[str, Place]] = []
        self._version: int | None = None

    def load(self, text: str) -> Definition:
        definition = self.definition
        for place, statement in _statements(text, definition.name):
            if statement.startswith("%"):
                self._directive(statement, place)
            else:
                self._rule(WrittenRule(statement, place, self._version))
        if not definition.productions:
            raise InputError(definition.name, None, "there are no rules")
        if self._vocabulary is not None and len(self._tables) != 1:
            raise SettingError(
                f"A vocabulary replaces a grammar's one table, but this has {len(self._tables)}."
            )
        definition.sides = definition.sides or ("src",)
        for production in definition.productions:
            # A rule with one side is the same on all.
            production.sides *= len(definition.sides) // len(production.sides)
        for table in self._tables:
            table.check_all_used()
        for side, place in self._named_sides:
            if side not in definition.sides:
                raise place.error(f"there is no side {side!r}", suggestion(side, definition.sides))
        definition.start = definition.start or definition.productions[0].symbol
        return definition

    def _directive(self, statement: str, place: Place) -> None:
        text = statement[1:].strip()
        name = text.split()[0] if text else ""
        value = text.removeprefix(name).strip()
        if name not in _DIRECTIVES:
            raise place.error(f"unknown directive %{name}", suggestion(name, _DIRECTIVES))
        if not value:
            raise place.error(f"%{name} needs a value")
        if name == "version":
            if value not in map(str, range(1, FORMAT_VERSION + 1)):
                raise place.error(f"this release reads grammar versions up to {FORMAT_VERSION}, not {value}")
            if self.definition.productions and int(value) != (self._version or 1):
                raise place.error("%version comes before the rules")
            self._version = int(value)
        elif name == "allow":
            if value != "unused":
                raise place.error(f"cannot allow {value!r}", "Write: %allow unused")
            self.definition.allows_unused = True
        elif name == "start":
            self.definition.start, self.definition.start_line = value, place.line
        elif name == "sides":
            sides = tuple(value.split())
            is_late = self.definition.sides or self.definition.productions
            if is_late or len(set(sides)) < len(sides) or not all(map(_FILE_ENDING.fullmatch, sides)):
                raise place.error(
                    "%sides comes once, before the rules, with distinct names fit for file endings"
                )
            self.definition.sides = sides
        elif name == "table":
            path = (
                self._folder / value.strip("'\"")
                if self._vocabulary is None
                else VOCABULARIES.find(self._vocabulary)
            )
            # Path.exists raises on a name that is too long.
            if not os.path.exists(path):
                raise place.error(f"the table {path} does not exist")
            self._tables.append(_Table(path))
            self.definition.files.append(str(path))
        elif name == "spell":
            self.definition.spellings.append(_spelling(value, place))
            self._named_sides.append((value.split()[0], place))
        elif name == "contract":
            self.definition.contractions.append(_contraction(value, place))
            self._named_sides.append((value.split()[0], place))

    def _rule(self, rule: WrittenRule) -> None:
        if not rule.columns and not rule.filters:
            self._add(rule, {}, None)
            return
        if not self._tables:
            raise rule.place.error("this rule reads a table, but no %table comes before it")
        for place, row in self._tables[-1].rows_for(rule):
            self._add(rule, row, place)

    def _add(self, rule: WrittenRule, row: dict[str, str], row_place: Place | None) -> None:
        definition = self.definition
        left, alternatives = rule.read(row, row_place)
        for alternative in alternatives:
            count = len(alternative.sides)
            if count > 1 and not definition.sides:
                definition.sides = ("src", "tgt", *(f"tgt{n}" for n in range(2, count)))
            if count not in (1, len(definition.sides)):
                raise rule.place.error(
                    f"the rule has {count} sides, but the grammar has {len(definition.sides)}"
                )
            for production in productions_of(left, alternative, rule.place, row_place):
                key = (production.symbol, production.features, production.children, production.sides)
                # Written twice, a rule would give each of its sentences twice.
                same = self._seen.setdefault((key, production.unequal, production.switches), production)
                if same is production:
                    definition.productions.append(production)
                else:
                    same.weight += production.weight
                    same.constructions = tuple(dict.fromkeys(same.constructions + production.constructions))


def _spelling(text: str, place: Place) -> Spelling:
    found = _SPELLING.fullmatch(" ".join(text.split()))
    if not found:
        raise place.error("cannot read the spelling rule", "Write: %spell fr le la -> l' before [aeiou]")
    side, words, replacement, direction, pattern = found.groups()
    try:
        context = UserPattern(pattern, ignore_case=True)
    except SettingError as error:
        cause, _, advice = str(error).partition("\n")
        raise place.error(cause.removesuffix("."), advice) from None
    return Spelling(side, frozenset(words.split()), replacement, 1 if direction == "before" else -1, context)


def _contraction(text: str, place: Place) -> Contraction:
    found = _CONTRACTION.fullmatch(" ".join(text.split()))
    if not found:
        raise place.error("cannot read the contraction", "Write: %contract de in dem -> im")
    side, first, first_tag, second, second_tag, replacement = found.groups("")
    for tag in (first_tag, second_tag):
        if tag and tag not in UPOS:
            raise place.error(f"{tag!r} is not a UPOS tag", suggestion(tag, sorted(UPOS)))
    return Contraction(side, (first, second), (first_tag, second_tag), replacement, place)


def _statements(text: str, name: str) -> list[tuple[Place, str]]:
    statements: list[tuple[Place, str]] = []
    continued = False
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = line.strip()
        code = re.split(r"\s#", line)[0] if line.startswith("%") else _CODE.match(line)[0]  # type: ignore[index]
        if not (code := code.strip()):
            continue
        if statements and (continued or _CONTINUATION.match(code)):
            place, start = statements.pop()
            statements.append((place, start + " " + code.removesuffix("\\")))
        else:
            statements.append((Place(name, number), code.removesuffix("\\")))
        continued = code.endswith("\\")
    return statements
