"""Read a token as a try at a known word, by the cheapest account of how the two differ."""

from collections.abc import Iterator
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from synthlang.scores.by_rule.references import STEMS, References, Shape, Slot, host_of

HARMONY, AFFIX_ORDER, EXTRA_AFFIXES = "harmony", "affix order", "extra affixes"
# What each departure costs. The better that the language explains one, the less.
_MOVED, _WRONG_VOWEL, _OTHER_FORM, _OMITTED, _ADDED, _MISSPELT, _UNKNOWN = 0.4, 0.5, 0.9, 1.0, 1.05, 1.1, 1.4
_UNKNOWN_LETTER = 0.12
_LONGEST_AFFIX = 16


class Reading(NamedTuple):
    """`faults` are the rules that a token breaks. It `is_sure` if its letters show which word it is."""

    cost: float
    faults: frozenset[str] = frozenset()
    is_sure: bool = True


class _Step(NamedTuple):
    """A departure: `found` stands for `wanted`, which is None where something is added."""

    cost: float
    rule: str
    wanted: str | None
    found: str


def read(token: str, shape: Shape, references: References) -> Reading:
    text, slots = shape.text, shape.slots
    if token == text:
        return Reading(0)
    if rule := _misplaced_infix(token, shape, references):
        return Reading(_ADDED, frozenset([rule]))
    cost, steps = _cheapest(token, shape, references)
    omitted = {step.wanted: step.rule for step in steps if step.wanted and not step.found}
    moved = {step.found for step in steps if step.wanted is None} & omitted.keys()
    faults = {
        step.rule for step in steps if (step.found if step.wanted is None else step.wanted) not in moved
    }
    for affix in moved:
        # One that has crossed the stem is in the wrong place, whatever other affixes there are.
        has_crossed = (text.find(affix) < text.find(shape.stem)) != (
            token.find(affix) < token.find(shape.stem)
        )
        faults.add(omitted[affix] if has_crossed or len(slots) < 3 else AFFIX_ORDER)
    size = sum(len(slot.text) for slot in slots if slot.rule == STEMS)
    spelt_right = size - sum(
        len(step.wanted) * (1 - _likeness(step.wanted, step.found))
        for step in steps
        if step.rule == STEMS and step.wanted
    )
    is_explained = all(step.cost < _MISSPELT and (step.found or shape.stem) for step in steps)
    return Reading(cost, frozenset(faults), is_explained or (size >= 3 and spelt_right >= 0.6 * size))


def _misplaced_infix(token: str, shape: Shape, references: References) -> str | None:
    """Give the rule of an infix that stands anywhere it should not, in a word that is otherwise right."""
    for infix in sorted(references.infixes):
        own = next((slot for slot in shape.slots if slot.text == infix and slot.rule != STEMS), None)
        rest = "".join(slot.text for slot in shape.slots if slot is not own)
        if len(token) == len(rest) + len(infix) and any(
            token.startswith(infix, at) and token[:at] + token[at + len(infix) :] == rest
            for at in range(len(rest))
        ):
            rules = references.rules_of[references.unharmonised(infix)]
            return own.rule if own else _likeliest(rules, shape, references)
    return None


def _cheapest(token: str, shape: Shape, references: References) -> tuple[float, tuple[_Step, ...]]:
    """An edit distance over morphs. `best` has the cheapest way to each letter with the slots so far."""
    plain = references.unharmonised(token)
    added = [list(_additions(token, plain, at, shape, references)) for at in range(len(token) + 1)]
    best: dict[int, tuple[float, tuple[_Step, ...]]] = {0: (0, ())}

    def extend(table: dict[int, tuple[float, tuple[_Step, ...]]], at: int, step: _Step) -> None:
        cost, end = best[at][0] + step.cost, at + len(step.found)
        if end not in table or cost < table[end][0]:
            table[end] = cost, (*best[at][1], step) if step.cost else best[at][1]

    for slot in (*shape.slots, None):
        for at, steps in enumerate(added):
            if at in best:
                for step in steps:
                    extend(best, at, step)
        if slot:
            following: dict[int, tuple[float, tuple[_Step, ...]]] = {}
            for at in best:
                for step in _fillings(token, plain, at, slot, shape.stem, references):
                    extend(following, at, step)
            best = following
    return best.get(len(token)) or (len(token), (_Step(len(token), shape.slots[0].rule, shape.text, token),))


def _fillings(
    token: str, plain: str, at: int, slot: Slot, stem: str, references: References
) -> Iterator[_Step]:
    """Each thing that could stand for a morph, from one letter of the token on."""
    wanted, rule = slot
    if token.startswith(wanted, at):
        yield _Step(0, rule, wanted, wanted)
    if rule == STEMS:
        for end in range(
            at + max(0, len(wanted) - _LONGEST_AFFIX), min(len(token), at + len(wanted) + 3) + 1
        ):
            found = token[at:end]
            cost = _MISSPELT + 1.2 * (1 - _likeness(wanted, found)) + 0.1 * abs(len(found) - len(wanted))
            yield _Step(cost, rule, wanted, found)
        return
    yield _Step(_OMITTED, rule, wanted, "")
    for end in range(at + 1, min(len(token), at + _LONGEST_AFFIX) + 1):
        found, key = token[at:end], plain[at:end]
        if key == references.unharmonised(wanted):
            yield _Step(_WRONG_VOWEL, HARMONY, wanted, found)
        elif rule in references.rules_of.get(key, ()) or rule in references.markers.get(key, ()):
            yield _Step(_OTHER_FORM, rule, wanted, found)
        elif found == stem and wanted and stem.startswith(wanted):
            # All of the stem is repeated, in place of its start.
            yield _Step(_OTHER_FORM, rule, wanted, found)
        elif wanted or len(found) > 1:
            yield _Step(_UNKNOWN + _UNKNOWN_LETTER * len(found), rule, wanted, found)


def _additions(token: str, plain: str, at: int, shape: Shape, references: References) -> Iterator[_Step]:
    """Each affix that could have been added at one letter. One stray letter is a misspelling instead."""
    if not shape.stem:
        return
    own = {slot.text: slot.rule for slot in shape.slots if slot.rule != STEMS}
    for end in range(at + 1, min(len(token), at + _LONGEST_AFFIX) + 1):
        found = token[at:end]
        if found in own:
            yield _Step(_MOVED, own[found], None, found)
        elif rules := references.rules_of.get(plain[at:end]):
            yield _Step(_ADDED, _likeliest(rules, shape, references), None, found)
        elif len(found) > 1:
            yield _Step(_UNKNOWN + 0.05 + _UNKNOWN_LETTER * len(found), EXTRA_AFFIXES, None, found)


def _likeliest(rules: set[str], shape: Shape, references: References) -> str:
    """Of the rules that have an affix, or its category, give the one that most marks this kind of word."""
    host = host_of(shape.upos)
    akin = [f"{rule.rpartition(' on ')[0]} on {host}" for rule in sorted(rules) if " on " in rule]
    return max([*sorted(rules), *akin], key=lambda rule: references.hosts[rule, host])


def _likeness(wanted: str, found: str) -> float:
    """The share of the longer text that the two have in common at their starts and ends."""
    shared = sum(sum(takewhile(bool, map(eq, wanted[::way], found[::way]))) for way in (1, -1))
    return min(shared, len(wanted), len(found)) / max(len(wanted), len(found))
