"""Find a sentence's clauses and their nominal arguments."""

from dataclasses import dataclass

from synthlang.trees import layout as kind
from synthlang.trees.labels import NOMINAL, VERBAL
from synthlang.trees.layout import Layout, layout_of
from synthlang.trees.morphology import is_infinitival_marker, is_negation, number_of, wh_words
from synthlang.trees.sentence import ROOT, Sentence

# A word, its role (`nsubj`, `dobj` or `iobj`), its number, and the verb that can agree with it.
Argument = tuple[int, str, str, int | None]

_CLAUSAL_ARGUMENTS = frozenset({"csubj", "ccomp", "xcomp"})
_CLAUSAL_SIGNS = frozenset({"nsubj", "csubj", "cop", "aux", "expl"})
_WH_CARRIERS = frozenset({"det", "nmod", "advmod", "amod", "nummod", "compound"})
_HEAD_KINDS = {"VERB": kind.VERB, "AUX": kind.VERB, "ADJ": kind.MODIFIER_HEAD, "ADV": kind.MODIFIER_HEAD}
_DEPENDENT_KINDS = {
    **dict.fromkeys("det amod nummod case nmod acl appos flat fixed goeswith clf".split(), kind.PHRASAL),
    "aux": kind.AUXILIARY,
    "cop": kind.COPULA,
    "expl": kind.EXPLETIVE,
    "cc": kind.CONJUNCTION,
    "obl": kind.OBLIQUE,
    "punct": kind.PUNCTUATION,
    # These need a look at the word itself.
    **dict.fromkeys(["advmod", "mark", "compound", "conj"], ""),
}


@dataclass(slots=True)
class Clause:
    """A head among its dependents, in source order, and the blocks that they fall into."""

    head: int
    members: list[int]
    layout: Layout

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
        self._kinds = _DEPENDENT_KINDS | dict.fromkeys(subjects, kind.SUBJECT)
        self._kinds |= {name: kind.DIRECT_OBJECT if name == "obj" else kind.OTHER_OBJECT for name in objects}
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
                layout = layout_of(self._shape(sentence, head, families[head], wh))
                clause = clauses[head] = Clause(head, families[head], layout) if layout else None
            if upos[word] in NOMINAL and (role := self._roles.get(relations[word])):
                verb = clause.verb_of(word) if clause else None
                # A nominal carries its own case or none, even where it stands in for a verb.
                if verb is not None and upos[verb] in NOMINAL:
                    verb = None
                arguments.append((word, role, number_of(sentence, word, wh), verb))
        return Analysis(list(filter(None, clauses.values())), arguments)

    def _shape(self, sentence: Sentence, head: int, members: list[int], wh: set[int]) -> str:
        relations, kinds = sentence.relations, self._kinds
        shape = ""
        for word in members:
            if word == head:
                letter = _HEAD_KINDS.get(sentence.upos[head], kind.OTHER_HEAD)
            else:
                letter = kinds.get(relations[word], kind.OTHER) or _lexical_kind(sentence, word)
                if letter == kind.SUBJECT and sentence.deprels[word].endswith(":outer"):
                    letter = kind.OUTER_SUBJECT
            if (
                wh
                and word <= head
                and letter in "SUDORHX"
                and _is_wh_phrase(sentence, word, word == head, wh)
            ):
                letter = letter.lower()
            shape += letter
        return shape

    def __reduce__(self) -> str | tuple[object, ...]:
        # In a worker too, every language with the usual relations must share one analysis.
        return "CORE" if self is CORE else (ClauseFinder, (self.subjects, self.objects))


CORE = ClauseFinder(frozenset({"nsubj", "csubj"}), frozenset({"obj", "iobj", "ccomp", "xcomp"}))


def _lexical_kind(sentence: Sentence, word: int) -> str:
    relation = sentence.relations[word]
    if relation == "advmod":
        return kind.NEGATION if is_negation(sentence, word) else kind.ADVERB
    if relation == "mark":
        return kind.PARTICLE if is_infinitival_marker(sentence, word) else kind.SUBORDINATOR
    if relation == "compound":
        return kind.PARTICLE if sentence.deprels[word] == "compound:prt" else kind.PHRASAL
    if sentence.upos[word] in VERBAL:
        return kind.OTHER
    # A bare conjunct, as in *big and red*, belongs to its predicate's phrase.
    below = map(sentence.relations.__getitem__, sentence.families[word])
    return kind.PHRASAL if _CLAUSAL_SIGNS.isdisjoint(below) else kind.OTHER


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
