"""The order of subject, verb and object."""

import math
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal

from synthlang.draws import Draws
from synthlang.errors import SettingError, one_of
from synthlang.files.fields import blaming
from synthlang.language.rules import Rule, rule
from synthlang.realization.tree import Realization
from synthlang.syntax.clause import Clause
from synthlang.syntax.fronting import is_question_phrase
from synthlang.syntax.layout import Layout
from synthlang.syntax.morphology import is_negation
from synthlang.trees.sentence import Sentence

ORDERS = ("SVO", "SOV", "VSO", "VOS", "OSV", "OVS")
_ADJUNCTS = ("obl", "advmod", "advcl")
# The words of a clause under `left`, `S`, `V`, `O` and `right`.
Blocks = dict[str, list[int]]


@rule("clause-order", stage="order")
class ClauseOrder(Rule):
    """Put the subject, verb group and objects of every clause in one order.

    This is `--order` as a rule. It keeps what earlier rules did within each of the three blocks.

    The verb group is the verb with its auxiliaries, negation, particle, expletive and infinitival `to`, and
    any markers that directly follow it with their particles. A word inside the group, as in `has never seen`,
    moves with it, and so does one between the group and the subject or objects. A word between two objects
    moves with them. Subordinators, conjunctions and fronted relative or question phrases stay at the left
    edge. A particle that `case` added stays beside its noun or verb.

    A copula is the verb, and its predicate is the object, with the predicate's determiners, modifiers,
    complements and bare conjuncts. With no copula, the verb group is empty. In `the problem is that he left`,
    the inner clause is the object of the outer one, and both are reordered.

    Attributes:
        order: `SVO`, `SOV`, `VSO`, `VOS`, `OSV` or `OVS`, or `random` to draw one of the six for each
            sentence. It may also be weights such as `{ VSO = 0.6 }`, where the other orders share what is
            left of 1.
        per_clause: Whether to draw an order for each clause, instead of one for the whole sentence.
        question_words: Whether a question phrase stays `first` in its clause, or stands `in place`, where
            its answer would. A relative pronoun stays first under either.
        adjuncts: Whether obliques, adverbs and adverbial clauses `stay` where they are, or go `with objects`
            to their side of the verb. That makes `SOV` strictly verb-final, and `VSO` verb-initial.
    """

    order: str | dict[str, Any]
    per_clause: bool = False
    question_words: Literal["first", "in place"] = "first"
    adjuncts: Literal["stay", "with objects"] = "stay"
    orders = "phrases"
    picks_words = True

    def __post_init__(self) -> None:
        with blaming("order"):
            self.weights = order_weights(self.order)
        self.per_clause &= len(self.weights) > 1
        self.doses_sentences = not self.per_clause
        self.hides_order = str(self.order).lower() == "random"
        if len(self.weights) == 1:
            name = next(iter(self.weights))
        elif self.weights == order_weights("random"):
            name = "random"
        else:
            name = ",".join(f"{order}={weight:.10g}" for order, weight in self.weights.items())
        self.signature = f"order:{name}+per-clause" if self.per_clause else f"order:{name}"
        refinements = "+in-place" * (self.question_words != "first") + "+adjuncts" * (self.adjuncts != "stay")
        self.signature += refinements
        self._refines = bool(refinements)

    def __call__(self, out: Realization, draws: Draws) -> None:
        weights, clauses = self.weights, out.clauses
        bare = out.tree.bare_clauses if self._refines else []
        if out.selection:
            clauses, bare = ([each for each in some if out.is_chosen(each.head)] for some in (clauses, bare))
            if not (clauses or bare):
                return
        # One draw a sentence: embedded clauses follow the main clause, as in the paper.
        order = draws.choice("clause-order", weights) if len(weights) > 1 else next(iter(weights))
        if self.question_words == "in place":
            _unfront(out, clauses + bare)
        out.gather()
        drawn = []
        for clause in clauses + bare:
            if self.per_clause:
                order = draws.choice(f"clause-order {clause.head}", weights)
                drawn.append(order)
            present = out.family(clause.head)
            if len(present) > len(clause.members):
                # The others are particles, which follow the words that they stand beside.
                present = [word for word in present if word in clause.members]
            if self._refines:
                members = arranged_clause(clause, order, present, refine=partial(self._refine, out, order))
            elif present == clause.members:
                members = clause.arranged(order)
            else:
                members = arranged_clause(clause, order, present)
            if members != present:
                out.arrange(clause.head, members)
                out.clauses_reordered += 1
        out.drawn_order = drawn[: len(clauses)] if self.per_clause else order

    def _refine(self, out: Realization, order: str, clause: Clause, layout: Layout, blocks: Blocks) -> None:
        tree = out.tree
        # *Is there* is an inversion, and does not end in its verb.
        blocks["V"].sort(key=lambda word: tree.relations[word] != "expl")
        if asking := [word for word in blocks["left"] if word in tree.in_place]:
            predicate = {clause.members[at] for at in layout.fronted} if clause.head in asking else ()
            for word in [word for word in blocks["left"] if word in asking or word in predicate]:
                blocks["left"].remove(word)
                if tree.relations[word] in out.core.subjects and word not in predicate:
                    blocks["S"].append(word)
                elif tree.relations[word] in out.core.objects or word in predicate:
                    _insert_object(tree, blocks["O"], word, is_last=word in predicate)
                else:
                    blocks["right"].insert(0, word)
        if self.adjuncts == "with objects" and layout.verb is not None:
            _gather_adjuncts(out, blocks, clause.members[layout.verb], clause.head, order)

    def describe(self) -> str:
        names = {"S": "the subject", "V": "the verb with its auxiliaries", "O": "the objects"}
        if len(self.weights) == 1:
            first, second, third = map(names.__getitem__, next(iter(self.weights)))
            said = [f"A clause has {first} first, then {second}, then {third}."]
        else:
            shares = ", ".join(f"{order} {weight:.0%}" for order, weight in self.weights.items())
            unit = "clause" if self.per_clause else "sentence"
            said = [
                f"Each {unit} takes an order of subject (S), verb (V) and objects (O) by chance: {shares}."
            ]
        said.append("A complement clause counts as an object, and so does what follows *be* in English.")
        if self.adjuncts == "with objects":
            said.append(
                "Adverbs, adverbial clauses and phrases such as *in the house* are on the objects' side of "
                "the verb. One that English has on the other side goes just outside the objects. If that is "
                "before the verb, a particle such as *up* in *pick up* comes right before the verb."
            )
        else:
            said.append("Other phrases stay before or after all three, or beside the verb, as in English.")
        if self.question_words == "in place":
            said.append("A question word stands where its answer would. A relative pronoun opens its clause.")
        else:
            said.append("A question word or relative pronoun opens its clause.")
        return " ".join(said)


def arranged_clause(
    clause: Clause,
    order: str,
    present: list[int],
    outer_only: bool = False,
    refine: Callable[[Clause, Layout, Blocks], None] | None = None,
) -> list[int]:
    """Order the blocks of a clause that an earlier rule has changed, keeping its order within each.

    `refine` may first move words from one block to another.
    """
    position = {word: at for at, word in enumerate(present)}

    def in_place(block: list[int]) -> list[int]:
        return sorted((clause.members[at] for at in block), key=position.__getitem__)

    def arranged(layout: Layout) -> list[int]:
        objects = arranged(layout.inner) if layout.inner and not outer_only else in_place(layout.objects)
        blocks = {"S": in_place(layout.subject), "V": in_place(layout.verb_group), "O": objects}
        blocks |= {"left": in_place(layout.left), "right": in_place(layout.right)}
        if refine:
            refine(clause, layout, blocks)
        return [word for slot in ("left", *order, "right") for word in blocks[slot]]

    return arranged(clause.layout)


def _unfront(out: Realization, clauses: list[Clause]) -> None:
    """Free the question phrases from the left edge, and give a stranded preposition back its place."""
    tree = out.tree
    sentence, words = tree.snapshot()
    asking = {
        phrase
        for clause in clauses
        for phrase in tree.fronted(clause.head)
        if is_question_phrase(sentence, words.index(phrase), words.index(clause.head))
    }
    tree.in_place |= asking
    # After another order, an adposition may be where it is on purpose.
    if asking and out.lang == "en" and out.order == tree.base_order():
        for phrase in asking:
            family = out.family(phrase)
            stranded = [word for word in family[family.index(phrase) + 1 :] if tree.relations[word] == "case"]
            if stranded := [word for word in stranded if tree.upos[word] == "ADP"]:
                out.arrange(phrase, stranded + [word for word in family if word not in stranded])


def _insert_object(tree: Sentence, objects: list[int], word: int, *, is_last: bool) -> None:
    """An object follows an indirect one, and precedes a clause."""
    is_direct = tree.relations[word] == "obj"
    earlier = [at for at, other in enumerate(objects, 1) if is_direct and tree.relations[other] == "iobj"]
    objects.insert(len(objects) if is_last else max(earlier, default=0), word)


def _gather_adjuncts(out: Realization, blocks: Blocks, verb: int, head: int, order: str) -> None:
    """Take the adjuncts that are on the other side of the verb to the far side of the objects."""
    tree, group, fronted = out.tree, blocks["V"], out.tree.fronted(head)
    at, slots = group.index(verb), ["left", *order, "right"]
    is_verb_last = order.index("O") < order.index("V")
    if is_verb_last:
        beyond = [
            *group[at + 1 :],
            *(word for slot in slots[slots.index("V") + 1 :] for word in blocks[slot]),
        ]
    else:
        beyond = [*(word for slot in slots[: slots.index("V")] for word in blocks[slot]), *group[:at]]
    beyond = [word for word in beyond if word != head and word not in fronted]
    particles = [word for word in beyond if is_verb_last and tree.deprels[word] == "compound:prt"]
    adjuncts = [
        word
        for word in beyond
        if tree.relations[word] in _ADJUNCTS and not (word in group and is_negation(tree, word, out.lang))
    ]
    for block in blocks.values():
        block[:] = [word for word in block if word not in adjuncts and word not in particles]
    group[group.index(verb) : group.index(verb)] = particles
    blocks["O" if is_verb_last else "right"][:0] = adjuncts


def order_weights(setting: str | Mapping[str, float]) -> dict[str, float]:
    """The chance of each possible order, from a name, `random`, or weights such as `VSO=0.6`."""
    if isinstance(setting, str) and "=" not in setting:
        name = one_of("order", setting, ("original", *ORDERS, "random", "shuffle"))
        if name in ("original", "shuffle"):
            raise SettingError(f"{name!r} is not an order of subject, verb and object.")
        setting = {} if name == "random" else {name: 1}
    elif not setting:
        raise SettingError("The table of order weights is empty. Give some, or the order 'random'.")
    given: dict[str, float] = {}
    for name, value in _weight_pairs(setting):
        order = one_of("order", name, ORDERS)
        if order in given:
            raise SettingError(f"{order} is given two weights.")
        given[order] = _weight(order, value)
    total = math.fsum(given.values())
    unnamed = len(ORDERS) - len(given)
    if total > 1 + 1e-9 or (not unnamed and total < 1 - 1e-9):
        raise SettingError(
            f"The order weights add up to {total:g}. They must come to 1, or leave the rest to other orders."
        )
    share = (1 - total) / unnamed if total < 1 - 1e-9 else 0.0
    weights = {order: round(given.get(order, share), 12) for order in ORDERS}
    return {order: weight for order, weight in weights.items() if weight}


def _weight_pairs(setting: str | Mapping[str, float]) -> list[tuple[str, str | float]]:
    if not isinstance(setting, str):
        return list(setting.items())
    pairs: list[tuple[str, str | float]] = []
    for item in filter(str.strip, re.split("[,;]", setting)):
        name, equals, value = item.partition("=")
        if not equals:
            raise SettingError(f"Cannot read {item!r} in {setting!r}. Write weights as VSO=0.6,VOS=0.4.")
        pairs.append((name, value))
    return pairs


def _weight(order: str, value: str | float) -> float:
    try:
        weight = float(value)
    except (TypeError, ValueError, OverflowError):
        weight = math.nan
    if not 0 <= weight <= 1:
        raise SettingError(f"The weight of {order} must be a number from 0 to 1, not {value!r}.")
    return weight
