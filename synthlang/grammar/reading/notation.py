"""The syntax of one rule. docs/grammars.md describes it."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from synthlang.grammar.production import Features, Item, Place
from synthlang.grammar.reading.migrations import literal_value
from synthlang.grammar.value_sets import Value, is_variable, value_of

_PIECE = re.compile(r"""'[^']*'|"[^"]*"|\$\w+""")
_JOINED = re.compile(rf"(?:{_PIECE.pattern})(?:\+(?:{_PIECE.pattern}))+")
_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<comment>\#.*)
    | (?P<mark>->|<=>|!=|[|(),])
    | (?P<weight>\[[^\]=]*\])
    | (?P<switch>@[\w-]+)
    | (?P<construction>\{{[\w-]+\}})
    | (?P<variable>\?\w+)
    | (?P<filter>\w+=[^\s,]+)
    | (?P<item>
        (?P<text>{_JOINED.pattern}|{_PIECE.pattern}|[\w/](?:[\w/^$]|-(?!>)|<(?!=>)|>)*)
        (?:\.(?P<link>\d+))?
        (?:\[(?P<features>[^\]=]*=[^\]]*|\s*(?:[+-][^\W\d][^\]]*)?)\])?
        (?::(?P<relation>\w+(?::\w+)*))?
      )
    )""",
    re.VERBOSE,
)
_FEATURE = re.compile(
    rf"""\s*(?:
      (?P<name>\w+)\s*(?P<negation>!?)=\s*(?:
          (?P<joined>{_JOINED.pattern})
        | (?P<quoted>'[^']*'|"[^"]*")
        | (?P<bare>[^\s,'"=]+(?:(?:(?<=\|)\s+|(?<!\|)\s+(?=\|))[^\s,'"=]+)*)
      )
    | (?P<sign>[+-])(?P<flag>\w+)
    )\s*(?:,|$)""",
    re.VERBOSE,
)
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_WEIGHT_FIRST = re.compile(r"[\d.][\d.eE+-]*\s+\w\S*\s+\S")
# Each would otherwise get a misleading error, or pass for a plain value and never agree.
_FOREIGN_VALUES = (
    (
        re.compile(r"=\s*(?:<[^<>=]*[\\?(]|[({][^=]*\?)"),
        "NLTK's semantic values, such as SEM=<\\x.dog(x)>, are not supported",
        "Remove the feature, or put a fixed value in quotes.",
    ),
    (
        re.compile(r"\["),
        "NLTK's nested features are not supported",
        "Flatten them: write N[NUM=sg, PER=3] for N[AGR=[NUM=sg, PER=3]].",
    ),
)
_MAX_LINK_DIGITS = 100
Token = re.Match[str]


@dataclass
class Alternative:
    sides: list[list[Item]] = field(default_factory=lambda: [[]])
    weight: float | None = None
    switches: set[str] = field(default_factory=set)
    constructions: list[str] = field(default_factory=list)
    unequal: list[tuple[tuple[str, ...], tuple[str, ...]]] = field(default_factory=list)


class WrittenRule:
    """A rule's text. One that uses `$column` stands for one rule for each row of the table."""

    def __init__(self, text: str, place: Place, version: int | None) -> None:
        self.place, self._version = place, version
        if "\t" in text and _WEIGHT_FIRST.match(text):
            raise place.error(
                "White and Cotterell's tab-separated .gr notation is not supported",
                "Write each line as a rule with its weight and switch last, and its words in quotes: "
                "S -> NP VP '.' [1] @name",
            )
        self._tokens = _tokenize(text, place)
        self.filters: dict[str, str] = {}
        while self._tokens and (self._tokens[-1]["filter"] or self._tokens[-1]["mark"] == ","):
            if condition := self._tokens.pop()["filter"]:
                column, _, value = condition.partition("=")
                self.filters[column.lower()] = value
        if self.filters and (not self._tokens or self._tokens.pop()["item"] != "for"):
            raise place.error("a condition such as pos=noun must follow the word 'for'")
        if len(self._tokens) < 2 or not self._tokens[0]["item"] or self._tokens[1]["mark"] != "->":
            raise place.error("expected a rule such as S -> NP VP")
        spans = (token["item"] or token["weight"] or "" for token in self._tokens)
        unquoted = " ".join(_QUOTED.sub("", span) for span in spans)
        self.columns = _columns(unquoted)
        # An ending may be empty, so of the columns that one word joins only the first needs a value.
        self.needed_cells = _columns(re.sub(r"(\$\w+)(?:\++\$\w+)+", r"\1", unquoted))

    def read(self, row: Mapping[str, str], row_place: Place | None = None) -> tuple[Item, list[Alternative]]:
        left = self._item(self._tokens[0], row)
        if left.is_word or left.link or left.relation:
            raise self.place.error("the left side must be one symbol, with at most its features")
        alternatives = [Alternative()]
        pending = list(reversed(self._tokens[2:]))
        while pending:
            token, current = pending.pop(), alternatives[-1]
            if token["mark"] == "|":
                alternatives.append(Alternative())
            elif token["mark"] == "<=>":
                current.sides.append([])
            elif token["mark"] == "(":
                current.sides[-1].append(self._optional(pending, row))
            elif token["weight"] and current.weight is None:
                current.weight = self._weight(token, row, row_place)
            elif token["switch"]:
                current.switches.add(token["switch"][1:])
            elif token["construction"]:
                current.constructions.append(token["construction"][1:-1])
            elif pending and pending[-1]["variable"] and token[0].strip() in ("where", ","):
                current.unequal.append(self._constraint(pending))
            elif token["item"]:
                current.sides[-1].append(self._item(token, row))
            else:
                raise self.place.error(f"did not expect {token[0].strip()!r} here")
        return left, alternatives

    def _item(self, token: Token, row: Mapping[str, str], chance: float | None = None) -> Item:
        text = token["text"]
        is_word = text[0] in "'\"$"
        if is_word:
            text = _word(text, row)
        if len(token["link"] or "") > _MAX_LINK_DIGITS:
            raise self.place.error(f"a link's number passes the limit of {_MAX_LINK_DIGITS} digits")
        features = self._features((token["features"] or "").strip(), row)
        return Item(text, is_word, token["link"] or "", features, token["relation"] or "", chance)

    def _features(self, text: str, row: Mapping[str, str]) -> Features:
        features: dict[str, Value] = {}
        at = 0
        while at < len(text):
            found = _FEATURE.match(text, at)
            if not found or (found["name"] or found["flag"]) in features:
                advice = "Write [name=value, other=?x, any=a|b, but!=c, +yes, -no]."
                raise self.place.error(f"cannot read the features [{text}]", advice)
            if found["flag"]:
                features[found["flag"]] = str(found["sign"] == "+")
            else:
                features[found["name"]] = self._value(found, row)
            at = found.end()
        return tuple(sorted(features.items()))

    def _value(self, found: Token, row: Mapping[str, str]) -> Value:
        is_negated = bool(found["negation"])
        if found["quoted"]:
            return value_of([found["quoted"][1:-1]], is_negated)
        written = found["joined"] or found["bare"]
        if (literal := literal_value(found, _cell(written, row), self._version, self.place)) is not None:
            return value_of([literal], is_negated)
        if found["joined"]:
            return value_of([_word(written, row).replace("\t", " ")], is_negated)
        if re.search(r"\$\w+\+|\+\$\w", written):
            raise self.place.error(f"cannot join {written}", "Put fixed text in quotes, as in $stem+'en'.")
        cells = (_cell(part.strip(), row) for part in written.split("|"))
        members = [member.strip() for cell in cells for member in cell.split("|")]
        if not all(members):
            raise self.place.error(f"the set in {found[0].strip(' ,')} has an empty value")
        if (is_negated or len(members) > 1) and any(map(is_variable, members)):
            raise self.place.error(
                f"{found[0].strip(' ,')} has a variable, but sets and != take fixed values",
                "To keep two variables apart, end the rule with: where ?a != ?b",
            )
        return value_of(members, is_negated)

    def _optional(self, pending: list[Token], row: Mapping[str, str]) -> Item:
        inside = []
        while pending and pending[-1]["mark"] != ")":
            inside.append(pending.pop())
        if not pending or [token.lastgroup for token in inside] not in (["item"], ["item", "weight"]):
            raise self.place.error("parentheses hold one optional part, as in (ADJ) or (ADJ [0.3])")
        pending.pop()
        chance = self._weight(inside[1], row, None) if inside[1:] else 0.5
        if chance > 1:
            raise self.place.error(f"bad weight {chance:g}: the chance of an optional part is at most 1")
        return self._item(inside[0], row, chance)

    def _weight(self, token: Token, row: Mapping[str, str], row_place: Place | None) -> float:
        written = token["weight"][1:-1].strip()
        if re.match(r"[+-](?!inf|nan)[^\W\d]", written):
            raise self.place.error(f"the features [{written}] must follow their symbol with no space")
        text = _cell(written, row)
        try:
            weight = float(text)
        except ValueError:
            weight = math.nan
        if not 0 <= weight < math.inf:
            place = row_place if row_place and text != written else self.place
            raise place.error(f"bad weight {text!r}", "A weight is a number, 0 or more, such as 0.25.")
        return weight

    def _constraint(self, pending: list[Token]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        def variables() -> tuple[str, ...]:
            found = []
            while pending and pending[-1]["variable"]:
                found.append(pending.pop()["variable"])
            return tuple(found)

        left = variables()
        if not pending or pending.pop()["mark"] != "!=" or len(right := variables()) != len(left):
            raise self.place.error("a constraint reads 'where ?a != ?b', with as many variables on each side")
        return left, right


def _columns(unquoted: str) -> set[str]:
    return {column.lower() for column in re.findall(r"(?<!\w)\$(\w+)", unquoted)}


def _word(text: str, row: Mapping[str, str]) -> str:
    """Join quoted text and cells. A tab marks where a cell splits, but quotes stay whole, as in NLTK."""
    return "".join(
        "\t".join(_cell(piece, row).split()) if piece[0] == "$" else " ".join(piece[1:-1].split())
        for piece in _PIECE.findall(text)
    )


def _cell(text: str, row: Mapping[str, str]) -> str:
    return row.get(text[1:].lower(), "") if re.fullmatch(r"\$\w+", text) else text


def _refuse_foreign(token: Token, place: Place) -> None:
    features = _QUOTED.sub("''", token["features"] or "")
    for pattern, cause, advice in _FOREIGN_VALUES:
        if pattern.search(features):
            raise place.error(cause, advice)
    joint = token.string[token.end() - 1 : token.end() + 1]
    if joint in ("]/", "/?") or (token["variable"] and joint[1:] == "/"):
        raise place.error(
            "NLTK's slash categories with a variable or after features are not supported",
            "Name each category in full, with its features last, as in VP/NP[num=?n].",
        )


def _tokenize(text: str, place: Place) -> list[Token]:
    tokens = []
    at, end = 0, len(text.rstrip())
    while at < end:
        token = _TOKEN.match(text, at)
        if not token:
            advice = "Words go in straight quotes, and every quote and bracket must close."
            if text[at:].lstrip().startswith("+"):
                advice = (
                    "Join cells and quoted text with no spaces, and annotate the whole: $stem+'en'[xpos=VB]."
                )
            raise place.error(f"cannot read the rule from {text[at:].strip()[:30]!r}", advice)
        if not token["comment"]:
            _refuse_foreign(token, place)
            tokens.append(token)
        at = token.end()
    return tokens
