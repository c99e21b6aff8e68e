"""Reads the text of a pattern as requests."""

import re
from pathlib import Path

from synthlang.errors import SettingError, suggestion
from synthlang.files.bundled import CONSTRUCTIONS
from synthlang.syntax.patterns.planning import plan
from synthlang.syntax.patterns.request import (
    COLUMNS,
    COMMENTS,
    LABEL,
    RELATION,
    SUBTYPE,
    Block,
    Clause,
    Comparison,
    Head,
    Link,
    Node,
    Request,
    Term,
    Test,
)
from synthlang.syntax.patterns.scanner import Scanner
from synthlang.syntax.patterns.value_reader import ValueReader

MAX_CHARACTERS = 100_000
_BLOCKS = ("pattern", "with", "without", "global")
_NAME = r"[^\W\d]\w*+"
_FEATURE = rf"{_NAME}(?:-\w++)*+(?:\[\w+\])?"
_OR = r"or\b(?!\s*[-\[.<>])"
_CONSTRUCTION = rf"[A-Za-z][\w-]*+(?=(?:\s|%.*+)*+(?:\Z|{_OR}))"
_CONTROL = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f]")
_MEASURES = {"length": 2, "delta": 2, "proj_size": 1}
_UNSUPPORTED_BLOCKS = {
    r"commands\s*\{": "commands are",
    rf"(?:rule|strat|package)\s+{_NAME}\s*[{{(]": "rules, strategies and packages are",
    r'(?:import|include)\s+"': "imports are",
}
_UNSUPPORTED_CLAUSES = {
    rf"{_NAME}\s*:": "named edges (e: X -> Y) are",
    rf"{_NAME}\s*><": "crossing edges (><) are",
    r"(?:meta|global)\s*\.": "meta.key clauses are",
}
_UNSUPPORTED_FEATURES = {
    r"(?:textform|wordform)\b": "features textform and wordform are",
    r"__\w+": "features that start with __ are",
}


class _Draft:
    """A block as it is read: its clauses, and where each name is first declared or used."""

    def __init__(self, start: int) -> None:
        self.start = start
        self.clauses: list[Clause] = []
        self.declared: dict[str, int] = {}
        self.used: dict[str, int] = {}


class Reader:
    def __init__(self, text: str, file: str, base: Path) -> None:
        self.scanner = Scanner(text, file)
        self.values = ValueReader(self.scanner, base)

    def requests(self) -> list[Request | Path]:
        """Give what stands between the `or`s: a request, or the file of a named construction."""
        scanner = self.scanner
        if len(scanner.text) > MAX_CHARACTERS:
            cause = f"the pattern is longer than the limit of {MAX_CHARACTERS:,} characters"
            scanner.fail(cause, 'Put long lists of words in files: lemma=@"verbs.txt".', MAX_CHARACTERS)
        if control := _CONTROL.search(scanner.text):
            advice = "To keep \\b as typed, use single quotes in TOML, and r'...' in Python."
            scanner.fail(f"there is a control character, {control[0]!r}", advice, control.start())
        requests = [self._construction() or self._request()]
        while scanner.take(_OR):
            requests.append(self._construction() or self._request())
        return requests

    def _construction(self) -> Path | None:
        if self.scanner.sees(_OR) or not (name := self.scanner.take(_CONSTRUCTION)):
            return None
        spelt, names = name[0].lower().replace("_", "-"), CONSTRUCTIONS.names()
        if spelt not in names:
            self.scanner.fail(
                f"no construction is called {name[0]!r}", suggestion(spelt, names), name.start()
            )
        return CONSTRUCTIONS.find(spelt)

    def _request(self) -> Request:
        scanner = self.scanner
        main = _Draft(scanner.at)
        filters: dict[str, list[_Draft]] = {"with": [], "without": []}
        whole: list[Test] = []
        if scanner.is_done or scanner.sees(_OR):
            scanner.expected("a request", "One is: V -[obj]-> O; O [upos=PRON]")
        while not (scanner.is_done or scanner.sees(_OR)):
            scanner.refuse(_UNSUPPORTED_BLOCKS)
            if not scanner.sees(rf"(?:{'|'.join(_BLOCKS)})\b|{_NAME}\s*\{{"):
                self._clause(main)
                self._end_clause(rf"\Z|{_OR}|{_NAME}\s*\{{", "';'")
                continue
            start = scanner.at
            kind = scanner.need(_NAME, "a block")
            if kind not in _BLOCKS:
                scanner.fail(f"there is no block called {kind!r}", suggestion(kind.lower(), _BLOCKS), start)
            scanner.need(r"\{", "'{'")
            draft = main if kind == "pattern" else _Draft(start)
            if kind in filters:
                if scanner.sees(r"\}"):
                    scanner.fail(f"this {kind} block is empty", at=start)
                filters[kind].append(draft)
            while not scanner.take(r"\}"):
                if scanner.is_done:
                    scanner.expected("'}'")
                if kind == "global":
                    whole.append(self._global())
                else:
                    self._clause(draft)
                self._end_clause(r"\}", "';' or '}'")
            scanner.take(";")
        block = self._finish(main, ())
        withs, withouts = (tuple(self._finish(d, block.names) for d in filters[kind]) for kind in filters)
        return Request(block, withs, withouts, tuple(whole))

    def _end_clause(self, closing: str, what: str) -> None:
        scanner = self.scanner
        if not (scanner.take(r";(?:\s*;)*") or scanner.sees(closing) or scanner.starts_line):
            chained = scanner.sees(r"[<>]|-[>\[]")
            scanner.expected(what, "A clause joins two words, as in X < Y; Y < Z." if chained else "")

    def _finish(self, draft: _Draft, outer: tuple[str, ...]) -> Block:
        for name, at in draft.used.items():
            if name not in draft.declared and name not in outer:
                advice = f"Add {name} [] for any word."
                if known := [*outer, *draft.declared]:
                    advice += f" The words here are {', '.join(dict.fromkeys(known))}."
                self.scanner.fail(f"no word is declared as {name}", advice, at)
        spellings = {name.lower(): name for name in outer}
        for name, at in draft.declared.items():
            if (other := spellings.setdefault(name.lower(), name)) != name:
                self.scanner.fail(f"{name} and {other} would be different words", "Spell it one way.", at)
        block = Block(tuple(name for name in draft.declared if name not in outer), tuple(draft.clauses))
        try:
            plan(block, outer)
        except SettingError as error:
            cause, _, advice = str(error).partition("\n")
            self.scanner.fail(cause, advice, draft.start)
        return block

    def _global(self) -> Test:
        scanner, start = self.scanner, self.scanner.at
        keys = (*COMMENTS, *COLUMNS)
        scanner.refuse({r"is_\w+": "tests of a graph's shape, such as is_projective, are"})
        key = scanner.need(_NAME, f"one of {', '.join(keys)}")
        if key not in keys:
            scanner.fail(f"the global {key!r} is not supported", suggestion(key, keys), start)
        negated = scanner.need("=|<>", "= or <>") == "<>"
        return self.values.values(key, negated=negated, whole_sentence=True)

    def _name(self, names: dict[str, int], what: str = "the name of a word") -> str:
        start = self.scanner.at
        name = self.scanner.need(_NAME, what)
        if self.scanner.sees(r"\$"):
            self.scanner.fail("Grew's names with $, which may share a word, are not supported")
        names.setdefault(name, start)
        return name

    def _clause(self, draft: _Draft) -> None:
        scanner = self.scanner
        scanner.refuse(_UNSUPPORTED_CLAUSES)
        if scanner.sees(r"\["):
            scanner.fail("a word needs a name", "Write X [upos=NOUN].")
        if scanner.take(r"\*"):
            self._edge(draft, None)
        elif scanner.sees(rf"{_NAME}\s*\(|-?[0-9]"):
            self._measures(draft)
        elif scanner.sees(rf"!?\s*{_NAME}\."):
            self._feature_clause(draft)
        else:
            named: dict[str, int] = {}
            name = self._name(named, "a clause, such as X [upos=NOUN]")
            if scanner.sees("<>|!?="):
                scanner.fail("only features can be compared", "Write X [upos=NOUN], or X.upos = Y.upos.")
            if scanner.sees("<-"):
                scanner.fail("an edge is written from the head, as in X -[obj]-> Y")
            if order := scanner.take("<<|>>|<|>"):
                draft.used.setdefault(name, named[name])
                other = self._name(draft.used)
                first, second = (name, other) if "<" in order[0] else (other, name)
                self._link(draft, first, "<" * len(order[0]), second, order.start())
                return
            draft.declared.setdefault(name, named[name])
            if scanner.sees(r"\["):
                choices = [self._features()]
                while scanner.take(r"\|"):
                    choices.append(self._features())
                draft.clauses.append(Node(name, tuple(choices)))
            else:
                self._edge(draft, name)

    def _link(self, draft: _Draft, first: str, kind: str, second: str, at: int) -> None:
        if first == second:
            self.scanner.fail(f"{first} is on both sides, so nothing can match", at=at)
        draft.clauses.append(Link(first, kind, second))

    def _features(self) -> tuple[Test, ...]:
        scanner = self.scanner
        scanner.need(r"\[", "'['")
        tests: list[Test] = []
        fixed = set()
        while not scanner.take(r"\]"):
            start = scanner.at
            if scanner.take("!"):
                tests.append(Test(self._feature(), negated=True))
            else:
                tests.append(self.values.test(self._feature()))
            if tests[-1].strings and not tests[-1].negated:
                if (feature := tests[-1].feature) in fixed:
                    scanner.fail(
                        f"{feature} is given twice", f"For either value, write {feature}=a|b.", start
                    )
                fixed.add(feature)
            if not scanner.sees(r"\]"):
                scanner.need(",", "',' or ']'", "Put a value in double quotes if it has marks or spaces.")
        return tuple(tests)

    def _feature(self) -> str:
        scanner, start = self.scanner, self.scanner.at
        scanner.refuse(_UNSUPPORTED_FEATURES)
        feature = scanner.need(_FEATURE, "the name of a feature")
        if feature.lower() in ("deprel", "head", "deps"):
            scanner.fail(f"{feature} is not a feature of a word", "Write an edge: * -[nsubj]-> X.", start)
        if feature in ("feats", "misc"):
            scanner.fail(f"{feature} is not a feature", "Name the feature itself: X [Number=Plur].", start)
        name, _, layer = feature.partition("__")
        return f"{name}[{layer}]" if layer else feature

    def _edge(self, draft: _Draft, head: str | None) -> None:
        scanner, start = self.scanner, self.scanner.at
        if scanner.take("->>"):
            if head is None or scanner.sees(r"\*"):
                scanner.fail("->> needs a name on each side", at=start)
            self._link(draft, head, "->>", self._name(draft.declared), start)
            return
        tests: tuple[Test, ...] = ()
        if scanner.take(r"-\s*\["):
            tests = self._label()
            scanner.refuse({r"\]->>": "paths with a label (-[obj]->>) are", "@": "deep relations (@) are"})
            scanner.need(
                r"\]\s*->", "']->'", "Write -[obj|iobj]-> for either, or -[1=obl]-> for any subtype."
            )
        else:
            scanner.need("->", "'[', an edge or an order" if head else "an edge")
        if head and scanner.take(r"\*"):
            draft.clauses.append(Head(head, tests or (Test(LABEL),)))
            return
        dependent = self._name(draft.declared)
        if tests or not head:
            draft.clauses.append(Node(dependent, (tests or (Test(LABEL),),)))
        if head:
            self._link(draft, head, "->", dependent, start)
        if scanner.sees(r"\[") and not scanner.starts_line:
            scanner.fail("a word's features need a clause of their own", "Write X -> Y; Y [upos=NOUN].")

    def _label(self) -> tuple[Test, ...]:
        scanner = self.scanner
        if not scanner.sees(r"!|\w+\s*(?:=|<>)|[12]\b"):
            return (self.values.values(LABEL, negated=bool(scanner.take(r"\^"))),)
        tests = []
        while True:
            is_missing = scanner.take("!")
            scanner.refuse({r"enhanced\b": "enhanced edges are", r"deep\b": "deep relations are"})
            advice = "For any relation but one, write -[^punct]->."
            feature = scanner.need(rf"[{RELATION}{SUBTYPE}]\b", "1 (the relation) or 2 (its subtype)", advice)
            tests.append(Test(feature, negated=True) if is_missing else self.values.test(feature))
            if not scanner.take(","):
                return tuple(tests)

    def _feature_clause(self, draft: _Draft) -> None:
        scanner = self.scanner
        is_missing = scanner.take("!")
        left = self._feature_term(draft)
        if scanner.sees("[<>](?!>)"):
            scanner.fail("Grew's comparisons of features by size are not supported")
        if not is_missing and (operator := scanner.take(rf"(=|<>)(?=\s*{_NAME}\.)")):
            draft.clauses.append(Comparison(left, operator[1], self._feature_term(draft)))
            return
        start = scanner.at
        test = Test(left.feature, negated=True) if is_missing else self.values.test(left.feature)
        clash = min(draft.declared.keys() & test.strings, default="")
        if clash and '"' not in scanner.text[start : scanner.at]:
            advice = f'Write {clash}.{left.feature} for its feature, or "{clash}" for the value.'
            scanner.fail(f"{clash} is the name of a word", advice, start)
        draft.clauses.append(Node(left.names[0], ((test,),)))

    def _feature_term(self, draft: _Draft) -> Term:
        name = self._name(draft.used)
        self.scanner.need(r"\.", "'.'")
        return Term("feature", (name,), self._feature())

    def _measures(self, draft: _Draft) -> None:
        start = self.scanner.at
        left = self._measure(draft)
        operator = self.scanner.need("<>|<=|>=|[=<>]", "one of =, <>, <, <=, > and >=")
        comparison = Comparison(left, operator, self._measure(draft))
        if not comparison.names:
            self.scanner.fail("this compares two numbers", at=start)
        draft.clauses.append(comparison)

    def _measure(self, draft: _Draft) -> Term:
        scanner, start = self.scanner, self.scanner.at
        if number := scanner.take(r"-?[0-9]{1,9}"):
            return Term("number", number=int(number[0]))
        kind = scanner.need(_NAME, "a number, length, delta or proj_size")
        if kind not in _MEASURES:
            scanner.fail(f"the function {kind!r} is not supported", suggestion(kind, _MEASURES), start)
        scanner.need(r"\(", "'('")
        names = [self._name(draft.used)]
        if _MEASURES[kind] == 2:
            scanner.need(",", "',' and a second word")
            names.append(self._name(draft.used))
        scanner.need(r"\)", "')'")
        return Term(kind, tuple(names))
