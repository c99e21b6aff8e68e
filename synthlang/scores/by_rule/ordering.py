"""Judge the order of a translation's words by the reference's tree."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from synthlang.scores.by_rule.references import Expected
from synthlang.trees.sentence import ROOT

PHRASES = "whole phrases"
# Only so many dependents on one side of a head are ranked.
_MOST_RANKED = 30
# Two like cases differ half of the time under a fair draw, and never under a rule.
_FREE_SHARE, _FEWEST_CASES = 0.3, 8
_HELPERS = {"aux", "cop", "mark"}
# What a clause's order moves. A reference may show too few of the rarer ones to tell that they are free.
_BLOCKS = ("nsubj", "csubj", "expl", "obj", "iobj", "ccomp", "xcomp", "cop")
_BLOCK_SIDES = {f"side of {relation}" for relation in _BLOCKS}
_BLOCK_PAIRS = {f"order of {one} and {other}" for one in _BLOCKS for other in _BLOCKS if one <= other}


class Placing(NamedTuple):
    """One check of order. It `is_changed` where the source's own order would fail it."""

    rule: str
    word: int
    is_right: bool
    is_changed: bool = False
    is_free: bool = False


def _sides(words: list[Expected]) -> dict[tuple[int, bool], list[int]]:
    """Give the dependents before and after each head, from the nearest outwards."""
    sides = defaultdict(list)
    for at, word in enumerate(words):
        if word.head != ROOT:
            sides[word.head, at < word.head].append(at)
    return {key: (side[::-1] if key[1] else side) for key, side in sides.items()}


def _precedes_in_source(first: Expected, second: Expected) -> bool | None:
    return None if first.source is None or second.source is None else first.source < second.source


def _side_rule(word: Expected) -> str:
    return f"side of {word.relation}"


def _pair_rule(first: Expected, second: Expected) -> str:
    return "order of " + " and ".join(sorted([first.relation, second.relation]))


def free_orders(lines: Sequence[list[Expected]]) -> set[str]:
    """Name the orders on which the references disagree with each other, in cases that are alike.

    Cases are alike if they stood alike in the source, under a head of one kind. So an order that is kept from
    the source is not free, and neither is one that sets main clauses apart.
    """
    seen: dict[str, dict[tuple[object, ...], Counter[bool]]] = defaultdict(lambda: defaultdict(Counter))
    for words in lines:
        helpers = Counter(word.head for word in words if word.relation in _HELPERS)
        openers: dict[int, int] = {}
        for word in words:
            if word.source is not None and word.relation != "cc":
                openers[word.head] = min(word.source, openers.get(word.head, word.source))
        for (at, is_before), side in _sides(words).items():
            head = words[at]
            kind = head.shape.upos == "VERB", helpers[at], _is_main(words, at)
            for word in map(words.__getitem__, side):
                case = (*kind, _precedes_in_source(word, head), word.source == openers.get(at))
                tags = () if word.relation in _BLOCKS else (word.shape.upos, head.shape.upos)
                seen[_side_rule(word)][case, tags][is_before] += 1
            blocks = [each for each in side[:_MOST_RANKED] if words[each].relation in _BLOCKS]
            for pair in combinations(blocks, 2):
                one, other = sorted(pair, key=lambda each: (words[each].relation, words[each].source or 0))
                case = (*kind, _precedes_in_source(words[one], words[other]), is_before)
                seen[_pair_rule(words[one], words[other])][case][one < other] += 1

    def vary(rules: Iterable[str], share: float = _FREE_SHARE) -> bool:
        counts = [count for rule in rules for count in seen.get(rule, {}).values() if count.total() > 1]
        total = sum(count.total() for count in counts)
        differing = sum(2 * count[True] * count[False] / (count.total() - 1) for count in counts)
        return total >= _FEWEST_CASES and differing >= share * total

    free = {rule for rule in seen.keys() - _BLOCK_PAIRS if vary([rule])}
    if free & {"side of nsubj", "side of obj"} or vary(_BLOCK_SIDES, _FREE_SHARE / 2):
        return free | _BLOCK_SIDES | _BLOCK_PAIRS
    return free | _BLOCK_PAIRS if vary(["order of nsubj and obj"]) else free


def _is_main(words: list[Expected], at: int) -> bool:
    while words[at].head != ROOT and words[at].relation in ("conj", "parataxis"):
        at = words[at].head
    return words[at].head == ROOT


def placings(words: list[Expected], places: dict[int, int], free: set[str]) -> list[Placing]:
    """Check each word's side of its head, then its rank on that side, then that its phrase is in one piece.

    A word that fails one check is left out of those that follow.
    """
    checks = []
    for (head, is_before), side in _sides(words).items():
        if head not in places:
            continue
        stayed = []
        for at in filter(places.__contains__, side):
            rule, is_right = _side_rule(words[at]), (places[at] < places[head]) == is_before
            is_changed = _precedes_in_source(words[at], words[head]) == (not is_before)
            checks.append(Placing(rule, at, is_right, is_changed, rule in free))
            if is_right:
                stayed.append(at)
        if len(stayed) > 1:
            checks += _ranks(words, stayed[:_MOST_RANKED], places, free)
    misplaced = {check.word for check in checks if not check.is_right}
    # In a clause with another of its free orders, the reference does not show where the rest should go.
    redrawn = {words[c.word].head for c in checks if c.is_free and not c.is_right}
    checks = [check for check in checks if check.is_free or words[check.word].head not in redrawn]
    phrases = _phrases(words, places, misplaced)
    return [
        *checks,
        *(check for check in phrases if redrawn.isdisjoint((check.word, words[check.word].head))),
    ]


def _ranks(
    words: list[Expected], side: list[int], places: dict[int, int], free: set[str]
) -> Iterator[Placing]:
    """Charge the fewest dependents whose removal leaves the others in order."""
    crossed: dict[int, set[int]] = defaultdict(set)
    ranked, changed = set(), set()
    for one, other in combinations(side, 2):
        rule, is_right = _pair_rule(words[one], words[other]), (one < other) == (places[one] < places[other])
        if rule in free or _side_rule(words[one]) in free or _side_rule(words[other]) in free:
            if rule in free:
                yield Placing(rule, other, is_right, is_free=True)
            continue
        ranked |= {one, other}
        if _precedes_in_source(words[one], words[other]) == (one > other):
            changed |= {one, other}
        if not is_right:
            crossed[one].add(other)
            crossed[other].add(one)
    wrong: set[int] = set()

    def blame(word: int) -> tuple[int, bool, int]:
        # Between equals it is a marker word, or else the outer one, that has moved.
        return len(crossed[word] - wrong), not words[word].shape.stem, side.index(word)

    while crossed and blame(worst := max(crossed, key=blame))[0]:
        wrong.add(worst)
        del crossed[worst]
    for word in sorted(ranked):
        yield Placing(f"rank of {words[word].relation}", word, word not in wrong, word in changed)


def _phrases(words: list[Expected], places: dict[int, int], misplaced: set[int]) -> Iterator[Placing]:
    """Check the phrases that the reference has in one piece. A break counts in the smallest that has it."""
    children = defaultdict(list)
    for at, word in enumerate(words):
        children[word.head].append(at)
    downwards = list(children[ROOT])
    for at in downwards:
        downwards += [child for child in children[at] if child not in misplaced]
    judged = [at for at in downwards if at in places]
    wanted = {at: rank for rank, at in enumerate(sorted(judged))}
    found = {at: rank for rank, at in enumerate(sorted(judged, key=places.__getitem__))}
    # For each phrase: its size, and its first and last rank in the reference and in the translation.
    spans = {at: (1, wanted[at], wanted[at], found[at], found[at]) for at in judged}
    broken = set()
    for at in reversed(downwards):
        head = words[at].head
        if at in broken:
            broken.add(head)
        elif at in spans and head != ROOT:
            size, first, last, start, end = spans[at]
            if size > 1 and last - first < size:
                yield Placing(PHRASES, at, end - start < size)
                if end - start >= size:
                    broken.add(head)
            other = spans.get(head, (0, first, last, start, end))
            ends = min(first, other[1]), max(last, other[2]), min(start, other[3]), max(end, other[4])
            spans[head] = (size + other[0], *ends)
