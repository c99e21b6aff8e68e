"""Find a sentence's clauses and their nominal arguments."""

from dataclasses import dataclass
from functools import cache, partial
from itertools import compress, count
from typing import NamedTuple

from synthlang.syntax.frame import frame_of
from synthlang.syntax.fronting import fronted_phrases
from synthlang.syntax.layout import Layout, Part, layout_of
from synthlang.syntax.morphology import is_infinitival_marker, is_negation, number_of, phrase_number, wh_words
from synthlang.syntax.understood import understood_arguments
from synthlang.syntax.units import is_early_piece
from synthlang.trees.labels import NOMINAL, VERBAL
from synthlang.trees.sentence import ROOT, Sentence

_CLAUSAL_ARGUMENTS = frozenset({"csubj", "ccomp", "xcomp"})
_CLAUSAL_SIGNS = frozenset({"nsubj", "csubj", "cop", "aux", "expl"})
# What heads *both*, *the rich* and *85 %*.
_NOUNLESS = frozenset({"DET", "ADJ", "SYM"})
_TRANSITIVE_SIGNS = frozenset({"obj", "iobj", "ccomp"})
# Looking a member up on an enum is slow.
_OTHER, _OTHER_HEAD, _SUBJECT = Part.OTHER, Part.OTHER_HEAD, Part.SUBJECT
_HEAD_PARTS = {"VERB": Part.VERB, "AUX": Part.VERB, "ADJ": Part.MODIFIER_HEAD, "ADV": Part.MODIFIER_HEAD}
_DEPENDENT_PARTS: dict[str, Part | None] = {
    **dict.fromkeys("det amod nummod nmod acl appos flat fixed goeswith clf".split(), Part.PHRASAL),
    "aux": Part.AUXILIARY,
    "cop": Part.COPULA,
    "expl": Part.EXPLETIVE,
    "cc": Part.CONJUNCTION,
    "obl": Part.OBLIQUE,
    "punct": Part.PUNCTUATION,
    # These need a look at the word itself.
    **dict.fromkeys(["advmod", "mark", "case", "compound", "conj"]),
}


class Argument(NamedTuple):
    """An argument is a subject or an object, as `Realization.arguments` gives it.

    Attributes:
        word: The index of the word that heads it.
        role: `nsubj`, `dobj` or `iobj`.
        number: The number of that word, which is `sg` or `pl`.
        verb: The index of the verb or copula that can agree with it, or `None`.
        phrase_number: The number of the whole phrase, which is `pl` for a phrase such as `Nora and Ivo`.
    """

    word: int
    role: str
    number: str
    verb: int | None
    phrase_number: str


@dataclass(slots=True)
class Clause:
    """A clause is a head with its dependents, which fall into the blocks of subject, verb and object.

    Attributes:
        head: The index of the clause's head.
    """

    head: int
    members: list[int]
    layout: Layout

    @property
    def verb(self) -> int | None:
        """The index of the main verb or the copula, or `None` if there is neither."""
        return None if self.layout.verb is None else self.members[self.layout.verb]

    @property
    def roles(self) -> dict[str, list[int]]:
        """A dict from `S`, `V` and `O` to the indices, among the head and its dependents, in that block."""
        blocks = {"S": self.layout.subject, "V": self.layout.verb_group, "O": self.layout.objects}
        return {role: [self.members[at] for at in block] for role, block in blocks.items()}

    def arranged(self, order: str) -> list[int]:
        """Give the members in an order such as `SOV`."""
        members = self.members
        return [members[at] for at in self.layout.arranged(order)]

    def verb_of(self, argument: int) -> int | None:
        layout, members = self.layout, self.members
        while layout.inner and layout.verb is not None and argument > members[layout.verb]:
            layout = layout.inner
        return None if layout.verb is None else members[layout.verb]


@dataclass(slots=True)
class Analysis:
    """A sentence's clauses and arguments.

    `others` are the arguments that have no noun for a head, `wh` holds the relative and question words, and
    `fronted` gives the fronted phrases by each clause's head.
    """

    clauses: list[Clause]
    arguments: list[Argument]
    others: list[Argument]
    wh: set[int]
    fronted: dict[int, set[int]]


class _Parts(dict[str, Part | None]):
    """The part that each label plays. A label with a subtype is worked out when it is first met."""

    def __missing__(self, label: str) -> Part | None:
        part = self.get(label.partition(":")[0], _OTHER)
        part = Part.OUTER_SUBJECT if part is _SUBJECT and label.endswith(":outer") else part
        return self.setdefault(label, part) if len(self) < 10_000 else part


class ClauseFinder:
    """Analyses sentences of one source language, given the relations that count as subject and as object."""

    def __init__(
        self, subjects: frozenset[str], objects: frozenset[str], lang: str, keep_together: tuple[str, ...]
    ) -> None:
        self.subjects, self.objects, self.lang, self.keep_together = subjects, objects, lang, keep_together
        # By whether units may be split.
        self.frames = [
            partial(frame_of, lang=lang, keep_together=keep_together, split_units=s) for s in (False, True)
        ]
        self.triggers = subjects | objects | {"cop"}
        self._parts = _Parts(_DEPENDENT_PARTS | dict.fromkeys(subjects, Part.SUBJECT))
        self._parts |= {name: Part.DIRECT_OBJECT if name == "obj" else Part.OTHER_OBJECT for name in objects}
        self._roles = dict.fromkeys(subjects - _CLAUSAL_ARGUMENTS, "nsubj")
        self._roles |= {name: "iobj" if name == "iobj" else "dobj" for name in objects - _CLAUSAL_ARGUMENTS}

    def __call__(self, sentence: Sentence) -> Analysis:
        triggers, lang = self.triggers, self.lang
        relations, parents, upos = sentence.relations, sentence.parents, sentence.upos
        wh = wh_words(sentence, lang) if upos else set()
        found = Analysis([], [], [], wh, fronted_phrases(sentence, wh) if wh else {})
        clauses: dict[int, Clause | None] = {ROOT: None}
        has_conjuncts, has_hyphens = "conj" in relations, "-" in sentence.forms
        for word in compress(count(), map(triggers.__contains__, relations)):
            head = parents[word]
            if head not in clauses:
                clauses[head] = self._clause(sentence, head, found)
            if has_hyphens and is_early_piece(sentence, word):
                continue
            role = self._roles.get(relations[word])
            if role and ((is_nominal := upos[word] in NOMINAL) or upos[word] in _NOUNLESS):
                verb = clause.verb_of(word) if (clause := clauses[head]) else None
                # A nominal carries its own case or none, even where it stands in for a verb.
                if verb is not None and upos[verb] in NOMINAL:
                    verb = None
                number = whole = number_of(sentence, word, wh, lang)
                if has_conjuncts and number == "sg" and len(sentence.families[word]) > 1:
                    whole = phrase_number(sentence, word, number, lang)
                (found.arguments if is_nominal else found.others).append(
                    Argument(word, role, number, verb, whole)
                )
        return found

    def _clause(self, sentence: Sentence, head: int, found: Analysis) -> Clause | None:
        deprels, parts, members = sentence.deprels, self._parts, sentence.families[head]
        own = _HEAD_PARTS.get(sentence.upos[head], _OTHER_HEAD)
        shape = [
            own if word == head else parts[deprels[word]] or _lexical_part(sentence, word, self.lang)
            for word in members
        ]
        fronted = found.fronted.get(head)
        layout = layout_of(shape, tuple(sorted(map(members.index, fronted))) if fronted else ())
        if layout is None:
            return None
        if fronted:
            if layout.inner:
                # They belong to the inner clause, whose own layout has them first.
                fronted.intersection_update(members[at] for at in layout.left)
            fronted.update(members[at] for at in layout.fronted)
        found.clauses.append(Clause(head, members, layout))
        return found.clauses[-1]

    def bare_clauses(self, sentence: Sentence) -> list[Clause]:
        """Give the clauses of the verbs that have neither subject nor object, as in *to go home*."""
        known = sentence.derived(self)
        found, heads = Analysis([], [], [], known.wh, known.fronted), {each.head for each in known.clauses}
        for verb, upos in enumerate(sentence.upos):
            if upos in VERBAL and verb not in heads and len(sentence.families[verb]) > 1:
                self._clause(sentence, verb, found)
        return found.clauses

    def all_arguments(self, sentence: Sentence) -> list[Argument]:
        """Give the arguments, with those that have no noun and with conjuncts, which no verb repeats."""
        found = sentence.derived(self)
        arguments = sorted(found.arguments + found.others)
        if "conj" not in sentence.relations:
            return arguments
        for word, role, *_ in arguments:
            for other in sentence.families[word]:
                if other == word or sentence.relations[other] != "conj" or is_early_piece(sentence, other):
                    continue
                if sentence.upos[other] in NOMINAL or sentence.upos[other] == sentence.upos[word]:
                    number = number_of(sentence, other, (), self.lang)
                    arguments.append(Argument(other, role, number, None, number))
        return arguments

    def understood(self, sentence: Sentence) -> list[Argument]:
        """Give the arguments that a verb has though they depend on another word, each with that verb."""
        if "conj" not in sentence.relations and "acl:relcl" not in sentence.deprels:
            return []
        wh = wh_words(sentence, self.lang)
        arguments = []
        for word, role, head in understood_arguments(sentence, wh, self.lang):
            copulas = [at for at in sentence.families[head] if sentence.relations[at] == "cop"]
            verb = head if sentence.upos[head] in VERBAL or not copulas else copulas[0]
            is_argument = sentence.upos[word] in NOMINAL or sentence.upos[word] in _NOUNLESS
            if is_argument and role in self._roles.values() and sentence.upos[verb] in VERBAL:
                number = number_of(sentence, word, wh, self.lang)
                whole = phrase_number(sentence, word, number, self.lang)
                arguments.append(Argument(word, role, number, verb, whole))
        return arguments

    def has_object(self, sentence: Sentence, subject: int, verb: int | None = None) -> bool:
        """Say whether a subject's clause is transitive. A passive or a copular one is not.

        With `verb`, the question is about that verb's clause, in which the subject may be only understood.
        """
        relations = sentence.relations
        while relations[subject] == "conj":
            subject = sentence.parents[subject]
        head = sentence.parents[subject]
        if verb is not None:
            head = sentence.parents[verb] if relations[verb] == "cop" else verb
        below = [word for word in sentence.families[head] if word != head]
        is_outer = sentence.deprels[subject].endswith(":outer")
        # The copula of *the fact is that she saw him* is the outer subject's alone.
        has_outer = any(sentence.deprels[word].endswith(":outer") for word in below)
        is_copular = any(relations[word] == "cop" for word in below) and is_outer == has_outer
        if is_copular or any(sentence.deprels[word].endswith(":pass") for word in below):
            return False
        if any(each.role == "dobj" and each.verb == head for each in sentence.derived(self.understood)):
            return True
        return any(
            relations[word] in _TRANSITIVE_SIGNS or self._roles.get(relations[word]) == "dobj"
            for word in below
        )

    def __reduce__(self) -> tuple[object, ...]:
        return finder_for, (self.subjects, self.objects, self.lang, self.keep_together)


# Languages that share a finder share each sentence's analysis, in a worker too.
@cache
def finder_for(
    subjects: frozenset[str], objects: frozenset[str], lang: str, keep_together: tuple[str, ...]
) -> ClauseFinder:
    return ClauseFinder(subjects, objects, lang, keep_together)


CORE = finder_for(frozenset({"nsubj", "csubj"}), frozenset({"obj", "iobj", "ccomp", "xcomp"}), "en", ())


def _lexical_part(sentence: Sentence, word: int, lang: str) -> Part:
    relation = sentence.relations[word]
    if relation == "advmod":
        return Part.NEGATION if is_negation(sentence, word, lang) else Part.ADVERB
    if relation == "mark":
        return Part.PARTICLE if is_infinitival_marker(sentence, word, lang) else Part.SUBORDINATOR
    if relation == "case":
        return Part.SUBORDINATOR if _follows_marker(sentence, word) else Part.PHRASAL
    if relation == "compound":
        return Part.PARTICLE if sentence.deprels[word] == "compound:prt" else Part.PHRASAL
    if sentence.upos[word] in VERBAL:
        return Part.OTHER
    # A bare conjunct, as in *big and red*, belongs to its predicate's phrase.
    below = map(sentence.relations.__getitem__, sentence.families[word])
    return Part.PHRASAL if _CLAUSAL_SIGNS.isdisjoint(below) else Part.OTHER


def _follows_marker(sentence: Sentence, adposition: int) -> bool:
    """Say whether an adposition leans on a marker after the head, as *は* does in *読む の は*."""
    head = sentence.parents[adposition]
    for word in reversed(sentence.families[head]):
        if head < word < adposition and sentence.relations[word] != "case":
            return sentence.relations[word] == "mark"
    return False
