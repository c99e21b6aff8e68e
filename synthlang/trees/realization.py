"""A sentence as one language has it: an order of its words, and their forms."""

import json
from collections.abc import Iterable, Sequence

from synthlang.trees.agreement_records import agreement_records
from synthlang.trees.clause import CORE, Analysis, ClauseFinder
from synthlang.trees.insertions import Insertion, with_insertions
from synthlang.trees.punctuation import restore_punctuation
from synthlang.trees.sentence import ROOT, Sentence
from synthlang.trees.writer import to_conllu


class Realization:
    """What rules change, and what text, CoNLL-U and alignments are views of.

    Words are addressed by source index throughout, so ordering and marking cannot disturb each other.
    """

    __slots__ = (
        "_families", "_order", "arguments_marked", "clauses_reordered", "core", "drawn_order",
        "flag", "forms", "index", "insertions", "prefixes", "source", "suffixes",
    )  # fmt: skip

    def __init__(self, source: Sentence, index: int = 0, core: ClauseFinder = CORE) -> None:
        self.source = source
        self.index = index
        self.core = core
        self.forms = source.forms.copy()
        self.suffixes: dict[int, str] = {}
        self.prefixes: dict[int, str] = {}
        self.insertions: list[Insertion] = []
        self.drawn_order: str | list[str] | None = None
        self.flag: str | None = None
        self.clauses_reordered = 0
        self.arguments_marked = 0
        self._families: list[list[int]] | None = None
        self._order: list[int] | None = None

    @property
    def analysis(self) -> Analysis:
        return self.source.derived(self.core)

    @property
    def families(self) -> list[list[int]]:
        """For each word, itself among its dependents in their present order; last, the roots.

        To ask for this is to order by the tree: from then on, each subtree is contiguous.
        """
        if self._families is None:
            self._families = self.source.families.copy()
            if self._order is not None:
                position = {word: at for at, word in enumerate(self._order)}
                self._families = [sorted(family, key=position.__getitem__) for family in self._families]
        self._order = None
        return self._families

    def family(self, head: int) -> list[int]:
        """A head and its dependents, in their present order."""
        if self._families is None and self._order is None:
            return self.source.families[head].copy()
        if self._families is None:
            return sorted(self.source.families[head], key=self.order.index)
        return self._families[head].copy()

    def arrange(self, head: int, members: Iterable[int]) -> None:
        """Give a head and its dependents a new order. Each dependent takes its subtree along."""
        members = list(members)
        if sorted(members) != self.source.families[head]:
            raise ValueError(f"arrange({head}, ...) needs that word and each of its dependents once")
        self.families[head] = members

    @property
    def order(self) -> list[int]:
        """Source indices in output order."""
        if self._order is None:
            if self._families is None:
                return list(range(len(self.forms)))
            self._order = restore_punctuation(linearize(self._families), self.source)
        return self._order

    @order.setter
    def order(self, order: Iterable[int]) -> None:
        order = list(order)
        if sorted(order) != list(range(len(self.forms))):
            raise ValueError("An order must hold each word's index once")
        self._families, self._order = None, order

    @property
    def slots(self) -> list[int]:
        """`order` with any inserted words, which are numbered on from the source's."""
        return with_insertions(self.order, self.insertions, self.source) if self.insertions else self.order

    @property
    def words(self) -> list[str]:
        forms = self.forms.copy()
        for word, suffix in self.suffixes.items():
            forms[word] += suffix
        if not (self.prefixes or self.insertions):
            return [forms[word] for word in self.order]
        for word, prefix in self.prefixes.items():
            forms[word] = prefix + forms[word]
        forms += [insertion.form for insertion in self.insertions]
        return [forms[slot] for slot in self.slots]

    @property
    def source_ids(self) -> list[int | None]:
        """Each output word's CoNLL-U id in the source, from 1, or None if a rule inserted it."""
        size = len(self.source)
        return [slot + 1 if slot < size else None for slot in self.slots]

    @property
    def text(self) -> str:
        """One line, with one space between words and no other white space."""
        words = self.words
        line = " ".join(words)
        if line.count(" ") >= len(words) or not line.isprintable():
            return " ".join("_".join(word.split()) or "_" for word in words)
        return line

    def to_conllu(self) -> str:
        return to_conllu(self.source, self.index, self.slots, self.words, self.insertions)

    def to_json(self, *, arguments: bool = False) -> str:
        record: dict[str, object] = {
            "text": self.text,
            "words": self.words,
            "source_ids": self.source_ids,
            "order": self.drawn_order,
        }
        if self.source.unparsed:
            record["unparsed"] = self.source.unparsed
        if self.flag:
            record["flag"] = self.flag
        if arguments:
            record["verbs"] = agreement_records(self.source, self.analysis.arguments, self.slots)
        return json_line(record)

    def to_pharaoh(self) -> str:
        """`i-j` for source word i at output position j, both from 0."""
        links = sorted((i, j) for j, i in enumerate(self.slots))
        return " ".join(f"{i}-{j}" for i, j in links[: len(self.source)])

    def __repr__(self) -> str:
        return f"<Realization {self.text!r}>"


def json_line(record: object) -> str:
    line = json.dumps(record, ensure_ascii=False)
    # Legal in JSON, but `splitlines` would break the record at them.
    return line.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def linearize(families: Sequence[list[int]], top: int = ROOT) -> list[int]:
    """The words of a tree in the order that its families give. Iterative, since trees can be deep."""
    unopened: list[list[int] | None] = list(families)
    unopened[top] = None
    stack = families[top].copy()
    order = []
    while stack:
        word = stack.pop()
        family = unopened[word]
        if family is None or len(family) == 1:
            order.append(word)
        else:
            unopened[word] = None
            stack += family
    order.reverse()
    return order
