"""A grammar as data."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from synthlang.errors import InputError
from synthlang.files.patterns import UserPattern
from synthlang.grammar.value_sets import Value

HEAD = "head"
Features = tuple[tuple[str, Value], ...]


class Place(NamedTuple):
    file: str
    line: int

    def error(self, cause: str, advice: str = "") -> InputError:
        return InputError(self.file, self.line, cause, advice)


@dataclass(frozen=True)
class Item:
    """One symbol or word on one side of a rule, as written."""

    text: str
    is_word: bool
    link: str = ""
    features: Features = ()
    relation: str = ""
    chance: float | None = None

    @property
    def label(self) -> str:
        return f"{self.text}.{self.link}" if self.link else self.text


class Terminal(NamedTuple):
    form: str
    link: str
    lemma: str
    upos: str
    xpos: str
    feats: str


class Side(NamedTuple):
    """`parts` are words, or numbers of the rule's children. `head` is a position in them, if known."""

    parts: tuple[int | Terminal, ...]
    relations: tuple[str, ...]
    head: int | None


@dataclass(eq=False)
class Production:
    """One alternative with nothing left optional. In features, a value that starts with `?` is a variable."""

    symbol: str
    features: Features
    children: tuple[tuple[str, Features], ...]
    sides: tuple[Side, ...]
    unequal: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...]
    switches: frozenset[str]
    weight: float
    place: Place
    row: Place | None = None
    constructions: tuple[str, ...] = ()
    # The rule itself and the words of its longest side.
    size: int = field(init=False)

    def __post_init__(self) -> None:
        self.size = 1 + max(sum(not isinstance(part, int) for part in side.parts) for side in self.sides)

    @property
    def left_side(self) -> str:
        features = ", ".join(f"{name}={value}" for name, value in self.features)
        return f"{self.symbol}[{features}]"


class Spelling(NamedTuple):
    """On one side, `words` become `replacement` next to a word that `context` matches."""

    side: str
    words: frozenset[str]
    replacement: str
    offset: int
    context: UserPattern


class Contraction(NamedTuple):
    """On one side, two `words` in a row become `replacement`. An empty tag allows any UPOS."""

    side: str
    words: tuple[str, ...]
    tags: tuple[str, ...]
    replacement: str
    place: Place


@dataclass
class Definition:
    """All that a grammar file and its tables say."""

    name: str
    start: str = ""
    start_line: int | None = None
    sides: tuple[str, ...] = ()
    productions: list[Production] = field(default_factory=list)
    spellings: list[Spelling] = field(default_factory=list)
    contractions: list[Contraction] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    allows_unused: bool = False
    has_other_vocabulary: bool = False

    @cached_property
    def feature_names(self) -> dict[str, list[str]]:
        """For each symbol that has a rule, the features that its rules give it."""
        names: dict[str, set[str]] = {}
        for production in self.productions:
            names.setdefault(production.symbol, set()).update(name for name, _ in production.features)
        return {symbol: sorted(found) for symbol, found in names.items()}

    @cached_property
    def constructions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for rule in self.productions for name in rule.constructions))

    @cached_property
    def switches(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for rule in self.productions for name in sorted(rule.switches)))
