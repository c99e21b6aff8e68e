"""The order of subject, verb and object."""

import math
import re
from collections.abc import Mapping
from typing import Any

from synthlang.draws import Draws
from synthlang.errors import SettingError, one_of
from synthlang.files.fields import blaming
from synthlang.language.rules import Rule, rule
from synthlang.realization.tree import Realization
from synthlang.syntax.clause import Clause
from synthlang.syntax.layout import Layout

ORDERS = ("SVO", "SOV", "VSO", "VOS", "OSV", "OVS")


@rule("clause-order", stage="order")
class ClauseOrder(Rule):
    """Put the subject, verb group and objects of every clause in one order.

    This is `--order` as a rule. It keeps what earlier rules did within each of the three blocks.

    Attributes:
        order: `SVO`, `SOV`, `VSO`, `VOS`, `OSV` or `OVS`, or `random` to draw one of the six for each
            sentence. It may also be weights such as `{ VSO = 0.6 }`, where the other orders share what is
            left of 1.
        per_clause: Whether to draw an order for each clause, instead of one for the whole sentence.
    """

    order: str | dict[str, Any]
    per_clause: bool = False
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

    def __call__(self, out: Realization, draws: Draws) -> None:
        weights, clauses = self.weights, out.clauses
        if out.selection and not (clauses := [clause for clause in clauses if out.is_chosen(clause.head)]):
            return
        # One draw a sentence: embedded clauses follow the main clause, as in the paper.
        order = draws.choice("clause-order", weights) if len(weights) > 1 else next(iter(weights))
        out.gather()
        drawn = []
        for clause in clauses:
            if self.per_clause:
                order = draws.choice(f"clause-order {clause.head}", weights)
                drawn.append(order)
            present = out.family(clause.head)
            if len(present) > len(clause.members):
                # The others are particles, which follow the words that they stand beside.
                present = [word for word in present if word in clause.members]
            members = (
                clause.arranged(order)
                if present == clause.members
                else arranged_clause(clause, order, present)
            )
            if members != present:
                out.arrange(clause.head, members)
                out.clauses_reordered += 1
        out.drawn_order = drawn if self.per_clause else order


def arranged_clause(clause: Clause, order: str, present: list[int], outer_only: bool = False) -> list[int]:
    """Order the blocks of a clause that an earlier rule has changed, keeping its order within each."""
    position = {word: at for at, word in enumerate(present)}

    def in_place(block: list[int]) -> list[int]:
        return sorted((clause.members[at] for at in block), key=position.__getitem__)

    def arranged(layout: Layout) -> list[int]:
        objects = arranged(layout.inner) if layout.inner and not outer_only else in_place(layout.objects)
        blocks = {"S": in_place(layout.subject), "V": in_place(layout.verb_group), "O": objects}
        return [
            *in_place(layout.left),
            *(word for slot in order for word in blocks[slot]),
            *in_place(layout.right),
        ]

    return arranged(clause.layout)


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
