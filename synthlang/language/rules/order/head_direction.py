"""Rules that move a dependent to the other side of its head."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from synthlang.draws import Draws
from synthlang.errors import FieldError
from synthlang.files.fields import Chance
from synthlang.language.rules import Relation, Rule, Side, Tag, rule
from synthlang.realization.tree import Realization
from synthlang.syntax.morphology import finite_word, is_infinitival_marker
from synthlang.trees.labels import NOMINAL
from synthlang.trees.sentence import ROOT, Sentence


@rule("head-direction", stage="order")
class HeadDirection(Rule):
    """Move the dependents that have certain relations to one side of their head.

    Give either `side` or `before`. A dependent that changes sides keeps its rank in distance from the head.

    Attributes:
        relations: The relations of the dependents that move, such as `amod`. A relation includes its
            subtypes.
        side: The side of the head that they go to.
        before: The chance that a dependent goes before its head. It is drawn afresh for each dependent.
        upos: Only dependents with these parts of speech move. An empty list allows any.
        head_upos: Only the dependents of heads with these parts of speech move. An empty list allows any.
    """

    relations: Annotated[tuple[Relation, ...], Meta(min_length=1)]
    side: Side | None = None
    before: Chance | None = None
    upos: tuple[Tag, ...] = ()
    head_upos: tuple[Tag, ...] = ()
    picks_words = True

    def __post_init__(self) -> None:
        if (self.side is None) == (self.before is None):
            raise FieldError("side", "or 'before' must be given, but not both")
        self.orders = "phrases" if {"nsubj", "obj"}.isdisjoint(self.relations) else "clauses"

    def __call__(self, out: Realization, draws: Draws) -> None:
        _gather_unless_selective(out)
        tree, before = out.tree, float(self.side == "before") if self.before is None else self.before
        wanted: dict[int, dict[int, bool]] = {}
        for word in tree.present:
            head = tree.parents[word]
            if head != ROOT and self._matches(tree, word, head) and out.is_chosen(word):
                chances = {True: before, False: 1 - before}
                precedes = draws.choice(f"direction {word}", chances) if 0 < before < 1 else bool(before)
                wanted.setdefault(head, {})[word] = precedes
        for head, sides in wanted.items():
            family = out.family(head)
            at = family.index(head)
            offsets: dict[int, float] = {word: place - at for place, word in enumerate(family)}
            for word, precedes in sides.items():
                if precedes != (offsets[word] < 0):
                    offsets[word] = -offsets[word] + (0.5 if precedes else -0.5)
            out.arrange(head, sorted(offsets, key=offsets.__getitem__))

    def _matches(self, tree: Sentence, word: int, head: int) -> bool:
        return (
            (tree.relations[word] in self.relations or tree.deprels[word] in self.relations)
            and (not self.upos or tree.upos[word] in self.upos)
            and (not self.head_upos or tree.upos[head] in self.head_upos)
        )

    def describe(self) -> str:
        def listed(names: tuple[str, ...]) -> str:
            return " or ".join(f"`{name}`" for name in names)

        side = self.side or f"at random, with the chance {self.before} before and otherwise after"
        kind = f" and is a {listed(self.upos)}" if self.upos else ""
        head = listed(self.head_upos) or "word"
        return f"X, if it is a {listed(self.relations)}{kind}, stands {side} the {head} that it belongs to."


def _gather_unless_selective(out: Realization) -> None:
    """Under `where` or `rate`, a sentence with no chosen dependent must stay as it is."""
    if out.selection is None:
        out.gather()


class _Pair(NamedTuple):
    """Moving outwards from the head, the dependent stops short of the first relation in `stops`."""

    relations: tuple[str, ...]
    stops: frozenset[str]
    is_function_word: bool
    head_upos: str | None = None


OUTSIDE_CLAUSE = frozenset({"cc", "parataxis", "discourse", "vocative", "dislocated", "list"})
_OUTSIDE_PREDICATE = OUTSIDE_CLAUSE | {"mark", "nsubj", "csubj", "advcl", "expl"}
_OUTSIDE_PHRASE = _OUTSIDE_PREDICATE | {"cop", "aux", "obl"}
_OUTSIDE_NOUN = _OUTSIDE_PHRASE | {"case", "conj", "appos"}
# From the innermost to the outermost, which is the order in which they must move.
PAIRS = {
    "adjective": _Pair(("amod",), _OUTSIDE_NOUN | {"det", "nummod", "nmod", "acl", "advmod", "amod"}, False),
    "genitive": _Pair(("nmod",), _OUTSIDE_NOUN | {"acl"}, False),
    "relative_clause": _Pair(("acl",), _OUTSIDE_NOUN, False),
    "adjective_complement": _Pair(("xcomp", "ccomp", "obj"), _OUTSIDE_NOUN, False, "ADJ"),
    "oblique": _Pair(("obl",), OUTSIDE_CLAUSE | {"mark", "advcl", "conj", "obl"}, False),
    "adposition": _Pair(("case",), _OUTSIDE_PHRASE, True),
    "copula": _Pair(("cop",), _OUTSIDE_PREDICATE | {"aux"}, True),
    "auxiliary": _Pair(("aux",), _OUTSIDE_PREDICATE, True),
    "complementiser": _Pair(("mark",), OUTSIDE_CLAUSE, True),
}
_SUBJECTS = ("nsubj", "csubj")


@rule("correlation-pairs", stage="order")
class CorrelationPairs(Rule):
    """Choose on which side of the content word nine kinds of modifier and function word stand.

    A key that is left out moves nothing, and a word that is already on its side stays where it is. A function
    word that changes sides goes to the far edge of its phrase.

    That phrase ends before a conjunct with its own subject or tense. Function words that change sides reverse
    their order, so `as if` becomes `if as`. The possessive `'s` counts as an adposition, and so does a
    particle that `case` added.

    Attributes:
        adjective: The side of its noun that an adjective (`amod`) takes.
        genitive: The side of its noun that any nominal modifier (`nmod`) takes.
        relative_clause: The side of its noun that any clause (`acl`) takes.
        adjective_complement: The side of its adjective that a complement (`xcomp`, `ccomp` or `obj`) takes,
            as *to leave* is in *eager to leave*.
        oblique: The side of its verb or other head that an oblique (`obl`) takes.
        adposition: The side of its noun that an adposition (`case`) takes.
        copula: The side of its predicate that a copula (`cop`) takes.
        auxiliary: The side of its verb that an auxiliary (`aux`) takes.
        complementiser: The side of its clause that a subordinator (`mark`) takes.
    """

    adjective: Side | None = None
    genitive: Side | None = None
    relative_clause: Side | None = None
    oblique: Side | None = None
    adposition: Side | None = None
    copula: Side | None = None
    auxiliary: Side | None = None
    complementiser: Side | None = None
    adjective_complement: Side | None = None
    orders = "phrases"
    picks_words = True

    def __call__(self, out: Realization, draws: Draws) -> None:
        _gather_unless_selective(out)
        tree = out.tree
        for name, pair in PAIRS.items():
            if (side := getattr(self, name)) is None:
                continue
            words = (word for word in tree.present if tree.relations[word] in pair.relations)
            heads = {tree.parents[word] for word in words if out.is_chosen(word)}
            for head in sorted(heads - {ROOT}):
                if pair.head_upos in (None, tree.upos[head]):
                    out.arrange(head, _moved(out, head, pair, side == "before"))

    def describe(self) -> str:
        sides = {pair: side for name, pair in PAIRS.items() if (side := getattr(self, name))}
        return " ".join(
            f"A {' or '.join(f'`{name}`' for name in pair.relations)} stands {side} "
            + (
                "the whole phrase"
                if pair.is_function_word
                else f"the `{pair.head_upos}`"
                if pair.head_upos
                else "the word"
            )
            + " that it belongs to."
            for pair, side in sides.items()
        ) + " Several auxiliaries that change sides come in the reverse order." * (self.auxiliary is not None)


def _moved(out: Realization, head: int, pair: _Pair, before: bool) -> list[int]:
    """Give a head's family with the dependents of one pair on the side asked for."""
    tree, family = out.tree, out.family(head)
    words = [word for word in family if word != head and tree.relations[word] in pair.relations]
    if out.selection:
        words = list(filter(out.is_chosen, words))
    copula = next((word for word in family if word != head and tree.relations[word] == "cop"), None)
    if "aux" in pair.relations and copula is not None:
        return _past(tree, family, head, copula, words, pair, before)
    if "mark" in pair.relations and copula is not None and not before:
        # The copula of *the aim is to win* is outside the clause that *to* marks.
        inner = [word for word in words if copula < word < head]
        family = _past(tree, family, head, head, inner, pair._replace(stops=pair.stops | {"cop"}), before)
        # The *to* of *to be calm* goes with the copula, which may have passed the head already.
        infinitival = [
            word for word in words if word < copula and is_infinitival_marker(tree, word, out.lang)
        ]
        family = _past(tree, family, head, max(head, copula, key=family.index), infinitival, pair, before)
        words = [word for word in words if word not in inner and word not in infinitival]
    return _past(tree, family, head, head, words, pair, before)


def _past(
    tree: Sentence, family: list[int], head: int, anchor: int, words: list[int], pair: _Pair, before: bool
) -> list[int]:
    """Take those of `words` that are on the wrong side of `anchor` past it, to the edge of its phrase."""
    relations = tree.relations
    # Worked out for a move to the right, and mirrored for one to the left.
    members = family[::-1] if before else family
    at = members.index(anchor)
    lifted = set(words).intersection(members[:at])
    moving = [word for word in members if word in lifted]
    if not moving:
        return family
    relation, edge = relations[moving[0]], at + 1
    for place in range(at + 1, len(members)):
        word = members[place]
        if word != head and (
            relations[word] in pair.stops
            or (before and relations[word] in _SUBJECTS and relation == "obl")
            or (relations[word] == "conj" and _stands_alone(tree, word, relation))
        ):
            break
        if word == head or relations[word] != "punct":
            edge = place + 1
    # Function words mirror, as in *slept have will*; other words keep their order.
    members = (
        [word for word in members[:edge] if word not in lifted]
        + (moving[::-1] if pair.is_function_word else moving)
        + members[edge:]
    )
    return members[::-1] if before else members


def _stands_alone(tree: Sentence, conjunct: int, relation: str) -> bool:
    """Say whether a conjunct is outside the phrase of the first one's function word.

    It is if it has such a word of its own or, unless that word is a subordinator, its own subject or tense.
    """
    below = {tree.relations[word] for word in tree.families[conjunct]}
    if relation in below:
        return True
    if relation == "mark":
        return False
    is_verb_after_noun = relation in ("case", "cop") and tree.upos[conjunct] == "VERB"
    return is_verb_after_noun or not below.isdisjoint(_SUBJECTS) or finite_word(tree, conjunct) is not None


NOUN_PHRASE_CLASSES = ("determiner", "numeral", "adjective", "noun")
_MODIFIERS = {"det": "determiner", "nummod": "numeral", "amod": "adjective"}
_CLASSES = _MODIFIERS | dict.fromkeys(["compound", "flat", "fixed", "goeswith", "clf"], "noun")


@rule("noun-phrase", stage="order")
class NounPhraseOrder(Rule):
    """Put the determiner, numeral, adjective and noun of each noun phrase in one of their 24 orders.

    Compounds and names stay with the noun. Other dependents keep their side.

    Attributes:
        order: The four classes in their new order, each exactly once.
    """

    order: tuple[Literal["determiner", "numeral", "adjective", "noun"], ...]
    orders = "phrases"

    def __post_init__(self) -> None:
        if sorted(self.order) != sorted(NOUN_PHRASE_CLASSES):
            raise FieldError("order", f"must list each of {', '.join(NOUN_PHRASE_CLASSES)} once")

    def __call__(self, out: Realization, draws: Draws) -> None:
        out.gather()
        tree = out.tree
        for head in {tree.parents[word] for word in tree.present if tree.relations[word] in _MODIFIERS}:
            if head == ROOT or tree.upos[head] not in NOMINAL:
                continue
            family = out.family(head)
            classes = ["noun" if word == head else _CLASSES.get(tree.relations[word]) for word in family]
            for at in range(1, len(family) - 1):
                # A comma or hyphen goes with the modifier before it.
                if classes[at - 1] and classes[at + 1] and tree.relations[family[at]] == "punct":
                    classes[at] = classes[at - 1]
            at = family.index(head)
            left = [word for word, found in zip(family[:at], classes) if not found]
            right = [word for word, found in zip(family[at:], classes[at:]) if not found]
            core = [word for name in self.order for word, found in zip(family, classes) if found == name]
            out.arrange(head, left + core + right)

    def describe(self) -> str:
        return f"The noun phrase of X has the order {', '.join(self.order)}. Compounds stay with the noun."
