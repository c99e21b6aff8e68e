"""Find a sentence's clauses and their nominal arguments."""

from dataclasses import dataclass
from typing import NamedTuple

from synthlang.trees.labels import NOMINAL, VERBAL
from synthlang.trees.layout import FRONTABLE, Layout, Part, layout_of
from synthlang.trees.morphology import is_infinitival_marker, is_negation, number_of, wh_words
from synthlang.trees.sentence import ROOT, Sentence

_CLAUSAL_ARGUMENTS = frozenset({"csubj", "ccomp", "xcomp"})
_CLAUSAL_SIGNS = frozenset({"nsubj", "csubj", "cop", "aux", "expl"})
_WH_CARRIERS = frozenset({"det", "nmod", "advmod", "amod", "nummod", "compound"})
# Looking a member up on an enum is slow.
_OTHER, _OTHER_HEAD, _SUBJECT = Part.OTHER, Part.OTHER_HEAD, Part.SUBJECT
_HEAD_PARTS = {"VERB": Part.VERB, "AUX": Part.VERB, "ADJ": Part.MODIFIER_HEAD, "ADV": Part.MODIFIER_HEAD}
_DEPENDENT_PARTS: dict[str, Part | None] = {
    **dict.fromkeys("det amod nummod case nmod acl appos flat fixed goeswith clf".split(), Part.PHRASAL),
    "aux": Part.AUXILIARY,
    "cop": Part.COPULA,
    "expl": Part.EXPLETIVE,
    "cc": Part.CONJUNCTION,
    "obl": Part.OBLIQUE,
    "punct": Part.PUNCTUATION,
    # These need a look at the word itself.
    **dict.fromkeys(["advmod", "mark", "compound", "conj"]),
}


class Argument(NamedTuple):
    """A nominal subject or object. `role` is nsubj, dobj or iobj, and `verb` can agree with it."""

    word: int
    role: str
    number: str
    verb: int | None


@dataclass(slots=True)
class Clause:
    """A head among its dependents, in source order, and the blocks that they fall into."""

    head: int
    members: list[int]
    layout: Layout

    @property
    def verb(self) -> int | None:
        """The main verb or the copula."""
        return None if self.layout.verb is None else self.members[self.layout.verb]

    @property
    def roles(self) -> dict[str, list[int]]:
        """The members in each of the blocks S, V and O."""
        blocks = {"S": self.layout.subject, "V": self.layout.verb_group, "O": self.layout.objects}
        return {role: [self.members[at] for at in block] for role, block in blocks.items()}

    def arranged(self, order: str) -> list[int]:
        """The members in an order such as `SOV`."""
        members = self.members
        return [members[at] for at in self.layout.arranged(order)]

    def verb_of(self, argument: int) -> int | None:
        layout, members = self.layout, self.members
        while layout.inner and layout.verb is not None and argument > members[layout.verb]:
            layout = layout.inner
        return None if layout.verb is None else members[layout.verb]


@dataclass(slots=True)
class Analysis:
    clauses: list[Clause]
    arguments: list[Argument]


class ClauseFinder:
    """Analyses sentences, given the relations that count as subject and as object."""

    def __init__(self, subjects: frozenset[str], objects: frozenset[str]) -> None:
        self.subjects, self.objects = subjects, objects
        self._triggers = subjects | objects | {"cop"}
        self._parts = _DEPENDENT_PARTS | dict.fromkeys(subjects, Part.SUBJECT)
        self._parts |= {name: Part.DIRECT_OBJECT if name == "obj" else Part.OTHER_OBJECT for name in objects}
        self._roles = dict.fromkeys(subjects - _CLAUSAL_ARGUMENTS, "nsubj")
        self._roles |= {name: "iobj" if name == "iobj" else "dobj" for name in objects - _CLAUSAL_ARGUMENTS}

    def __call__(self, sentence: Sentence) -> Analysis:
        triggers, relations, parents, upos = (
            self._triggers,
            sentence.relations,
            sentence.parents,
            sentence.upos,
        )
        core_words = [word for word, relation in enumerate(relations) if relation in triggers]
        if not core_words:
            return Analysis([], [])
        wh, families = wh_words(sentence), sentence.families
        clauses: dict[int, Clause | None] = {ROOT: None}
        arguments: list[Argument] = []
        for word in core_words:
            head = parents[word]
            if head in clauses:
                clause = clauses[head]
            else:
                layout = self._layout(sentence, head, families[head], wh)
                clause = clauses[head] = Clause(head, families[head], layout) if layout else None
            if upos[word] in NOMINAL and (role := self._roles.get(relations[word])):
                verb = clause.verb_of(word) if clause else None
                # A nominal carries its own case or none, even where it stands in for a verb.
                if verb is not None and upos[verb] in NOMINAL:
                    verb = None
                arguments.append(Argument(word, role, number_of(sentence, word, wh), verb))
        return Analysis(list(filter(None, clauses.values())), arguments)

    def _layout(self, sentence: Sentence, head: int, members: list[int], wh: set[int]) -> Layout | None:
        relations, parts = sentence.relations, self._parts
        shape: list[Part] = []
        fronted: tuple[int, ...] = ()
        for word in members:
            if word == head:
                part = _HEAD_PARTS.get(sentence.upos[head], _OTHER_HEAD)
            else:
                part = parts.get(relations[word], _OTHER) or _lexical_part(sentence, word)
                if part is _SUBJECT and sentence.deprels[word].endswith(":outer"):
                    part = Part.OUTER_SUBJECT
            if wh and word <= head and part in FRONTABLE and _is_wh_phrase(sentence, word, word == head, wh):
                fronted += (len(shape),)
            shape.append(part)
        return layout_of(tuple(shape), fronted)

    def __reduce__(self) -> str | tuple[object, ...]:
        # In a worker too, every language with the usual relations must share one analysis.
        return "CORE" if self is CORE else (ClauseFinder, (self.subjects, self.objects))


CORE = ClauseFinder(frozenset({"nsubj", "csubj"}), frozenset({"obj", "iobj", "ccomp", "xcomp"}))


def _lexical_part(sentence: Sentence, word: int) -> Part:
    relation = sentence.relations[word]
    if relation == "advmod":
        return Part.NEGATION if is_negation(sentence, word) else Part.ADVERB
    if relation == "mark":
        return Part.PARTICLE if is_infinitival_marker(sentence, word) else Part.SUBORDINATOR
    if relation == "compound":
        return Part.PARTICLE if sentence.deprels[word] == "compound:prt" else Part.PHRASAL
    if sentence.upos[word] in VERBAL:
        return Part.OTHER
    # A bare conjunct, as in *big and red*, belongs to its predicate's phrase.
    below = map(sentence.relations.__getitem__, sentence.families[word])
    return Part.PHRASAL if _CLAUSAL_SIGNS.isdisjoint(below) else Part.OTHER


def _is_wh_phrase(sentence: Sentence, word: int, is_head: bool, wh: set[int]) -> bool:
    """*which book*, *how many people*; but not a free relative such as *what he said*."""
    relations, families = sentence.relations, sentence.families
    if not is_head and relations[word] in _CLAUSAL_ARGUMENTS:
        return False
    if word in wh:
        return not any(member > word and relations[member] == "acl" for member in families[word])
    for _ in range(4):
        for member in families[word]:
            if member >= word:
                return False
            if relations[member] in _WH_CARRIERS:
                break
        if member in wh:
            return True
        word = member
    return False
