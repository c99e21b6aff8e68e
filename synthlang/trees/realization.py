"""A sentence as one language has it: an order of its words, and their forms."""

import json
import re
from collections.abc import Iterable, Sequence

from synthlang.trees.agreement_records import agreement_records
from synthlang.trees.clause import CORE, Argument, Clause, ClauseFinder
from synthlang.trees.insertions import AFTER, AFTER_PHRASE, BEFORE, Insertion, with_insertions
from synthlang.trees.punctuation import restore_punctuation
from synthlang.trees.sentence import ROOT, Sentence
from synthlang.trees.writer import to_conllu


class Realization:
    """What rules change, and what text, CoNLL-U and alignments are views of.

    Words are addressed by source index throughout, so ordering and marking cannot disturb each other.
    """

    __slots__ = (
        "_families", "_misc", "_order", "arguments_marked", "clauses_reordered", "core", "drawn_order",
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
        self._misc: list[str] | None = None

    @property
    def clauses(self) -> list[Clause]:
        return self.source.derived(self.core).clauses

    @property
    def arguments(self) -> list[Argument]:
        return self.source.derived(self.core).arguments

    def gather(self) -> None:
        """Order by the tree from here on, so that each subtree is unbroken. `arrange` does this too."""
        if self._families is None:
            self._families = self.source.families.copy()
            if self._order is not None:
                position = {word: at for at, word in enumerate(self._order)}
                self._families = [sorted(family, key=position.__getitem__) for family in self._families]
        self._order = None

    def family(self, head: int) -> list[int]:
        """A head and its dependents, in their present order."""
        if self._families is None and self._order is not None:
            return sorted(self.source.families[head], key=self._order.index)
        return (self._families or self.source.families)[head].copy()

    def arrange(self, head: int, members: Iterable[int]) -> None:
        """Give a head and its dependents a new order. Each dependent takes its subtree along."""
        members = list(members)
        if sorted(members) != self.source.families[head]:
            raise ValueError(f"arrange({head}, ...) needs that word and each of its dependents once")
        if self._families is None or self._order is not None:
            self.gather()
        self._families[head] = members  # type: ignore[index]

    def insert(
        self,
        form: str,
        place: str,
        word: int,
        *,
        head: int | None = None,
        deprel: str = "dep",
        upos: str = "PART",
    ) -> None:
        """Add a word `before`, `after` or `after phrase` the source word `word`, wherever that ends up."""
        head = word if head is None else head
        if place not in (BEFORE, AFTER, AFTER_PHRASE) or not 0 <= min(word, head) <= max(word, head) < len(
            self.forms
        ):
            raise ValueError("insert needs 'before', 'after' or 'after phrase', and the index of a word")
        if len(f"{form} {deprel} {upos}".split()) != 3:
            raise ValueError(f"insert needs one word with no white space, not {form!r}")
        self.insertions.append(Insertion(form, word, place, head, deprel, upos))

    def set_misc(self, word: int, key: str, value: str) -> None:
        """Note something in a word's MISC column."""
        if not re.fullmatch(r"[^\s|=]+=[^\t\n\r|]*", item := f"{key}={value}") or "=" in key:
            raise ValueError(f"MISC cannot hold {item!r}")
        self._misc = self._misc or self.source.misc.copy()
        others = [other for other in self._misc[word].split("|") if other.partition("=")[0] != key]
        self._misc[word] = "|".join([*others, item])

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
        return to_conllu(self.source, self.index, self.slots, self.words, self.insertions, self._misc)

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
            record["verbs"] = agreement_records(self.source, self.arguments, self.slots)
        return json_line(record)

    def to_pharaoh(self) -> str:
        """`i-j` for source word i at output position j, both from 0."""
        links = sorted((i, j) for j, i in enumerate(self.slots))
        return " ".join(f"{i}-{j}" for i, j in links[: len(self.source)])

    def _repr_html_(self) -> str:
        from synthlang.trees.arcs import html_fragment

        return html_fragment([self])

    def __str__(self) -> str:
        return self.text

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
