"""A request as plain data. It is all tuples, so it can be pickled, and signed as JSON."""

from typing import NamedTuple

# Grew's name for each column, and the attribute of `Sentence` that holds it.
COLUMNS = {"form": "forms", "lemma": "lemmas", "upos": "upos", "xpos": "xpos"}
COMMENTS = ("text", "sent_id")
# The features of an edge: its whole label, the relation, and the subtype. No word's feature has these names.
EDGE_FEATURES = LABEL, RELATION, SUBTYPE = ("0", "1", "2")


def straightened(text: str) -> str:
    """Give text with the apostrophe that people type."""
    return text.replace("’", "'")


class Regex(NamedTuple):
    source: str
    ignores_case: bool


class Test(NamedTuple):
    """What a feature must be. With no values it need only be there, or if `negated` be missing."""

    feature: str
    negated: bool = False
    strings: tuple[str, ...] = ()
    # The entries of word lists, in lower case.
    listed: tuple[str, ...] = ()
    regexes: tuple[Regex, ...] = ()

    @property
    def has_values(self) -> bool:
        return bool(self.strings or self.listed or self.regexes)


class Node(NamedTuple):
    """A word that passes all the tests of any one of the `choices`."""

    name: str
    choices: tuple[tuple[Test, ...], ...]


class Head(NamedTuple):
    """A word with some dependent whose edge passes the tests: `X -[cop]-> *`."""

    name: str
    tests: tuple[Test, ...]


class Link(NamedTuple):
    """One of `->`, `->>`, `<` and `<<`. A word has one head, so an edge's label is a test of its end."""

    first: str
    kind: str
    second: str


class Term(NamedTuple):
    """A side of a comparison: a `feature` of a word, a `number`, or `length`, `delta` or `proj_size`."""

    kind: str
    names: tuple[str, ...] = ()
    feature: str = ""
    number: int = 0


class Comparison(NamedTuple):
    left: Term
    operator: str
    right: Term

    @property
    def names(self) -> tuple[str, ...]:
        return self.left.names + self.right.names


Clause = Node | Head | Link | Comparison


class Block(NamedTuple):
    """Clauses, and the `names` that they bring in. Any other name in them is the main block's."""

    names: tuple[str, ...]
    clauses: tuple[Clause, ...]


class Request(NamedTuple):
    main: Block
    withs: tuple[Block, ...]
    withouts: tuple[Block, ...]
    globals: tuple[Test, ...]

    @property
    def clauses(self) -> list[Clause]:
        return [clause for block in (self.main, *self.withs, *self.withouts) for clause in block.clauses]

    @property
    def word_tests(self) -> list[Test]:
        """All that it asks of single words. A feature that it compares counts as a test of being there."""
        tests: list[Test] = []
        for clause in self.clauses:
            if isinstance(clause, Node):
                tests += (test for choice in clause.choices for test in choice)
            elif isinstance(clause, Head):
                tests += clause.tests
            elif isinstance(clause, Comparison) and clause.left.kind == "feature":
                tests += (Test(clause.left.feature), Test(clause.right.feature))
        return tests
