"""Which sentences each training set loses. All the choices follow one shuffle, so that the sets overlap."""

import warnings
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

from synthlang.draws import Draws
from synthlang.errors import SynthlangWarning
from synthlang.families.training_sets.inventory import Inventory, both
from synthlang.families.training_sets.treatments import Dose, Treatment

# A set has a byte for each unit: 0 if it does not lose it, or else the number of the reason.
REASONS = ("", "match", "control", "balance", "unparsed")
MATCH, CONTROL, BALANCE, UNPARSED = range(1, 5)
_DRAWS_AT_ONCE = 4096


def shuffled(size: int, seed: int, purpose: str) -> Sequence[int]:
    """Give a seeded order of `range(size)`, in four bytes for each number."""
    order = array("I", range(size))
    for start in range(0, size, _DRAWS_AT_ONCE):
        numbers = Draws(seed, start).integers(purpose, min(_DRAWS_AT_ONCE, size - start))
        for at, number in enumerate(numbers, start):
            other = number % (at + 1)
            order[at], order[other] = order[other], order[at]
    return order


class Losses:
    """`present` has the units of the whole training set, and `injected` the words that each set gains."""

    def __init__(self, inventory: Inventory, present: bytes, seed: int) -> None:
        self._inventory, self._present = inventory, present
        # A sentence that no pattern can see may hold the construction, so only `full` has it.
        self._start = both(present, inventory.unseen).replace(b"\1", bytes([UNPARSED]))
        order = shuffled(len(inventory), seed, "training sets")
        self._order = array("I", (unit for unit in order if present[unit] and not self._start[unit]))

    def of_sets(self, treatments: list[Treatment], injected: Mapping[str, int]) -> dict[str, bytes]:
        losses: dict[str, bytearray] = {}
        for treatment in treatments:
            losses |= self._of_treatment(treatment)
        whole = self._inventory.words_in(self._present)
        words = {
            name: whole - self._inventory.words_in(bytes(lost)) + injected.get(name, 0)
            for name, lost in losses.items()
        }
        least = min(whole, *words.values())
        for treatment in treatments:
            for each in treatment.sets:
                short = self._balance(losses[each.name], words[each.name] - least)
                if short > least / 1000:
                    cause = (
                        f"gives {each.name} {short:,} more words than the smallest set, "
                        "and no more sentences that match nothing can go"
                    )
                    key = "inject" if treatment.inject else "remove"
                    advice = (
                        "Lower the largest dose, narrow a pattern, or build the tables as separate families."
                    )
                    raise treatment.table.error(key, cause, advice)
        return {name: bytes(lost) for name, lost in losses.items()}

    def _of_treatment(self, treatment: Treatment) -> Iterator[tuple[str, bytearray]]:
        marks = self._inventory.matches.get(treatment.name)
        matching = array("I", filter(marks.__getitem__, self._order) if marks else ())
        removed = []
        for each in treatment.dosed:
            kept = 0 if treatment.inject else _kept(treatment, each.dose or 0, len(matching))
            removed.append(matching[kept:])
            yield each.name, self._losing(matching[kept:], MATCH)
        if treatment.control:
            alike = self._alike(treatment, removed[0], marks) if marks else ()
            yield treatment.control.name, self._losing(alike, CONTROL)

    def _losing(self, units: Sequence[int], reason: int) -> bytearray:
        lost = bytearray(self._start)
        for unit in units:
            lost[unit] = reason
        return lost

    def _alike(self, treatment: Treatment, removed: Sequence[int], marks: bytearray) -> Sequence[int]:
        """Give as many units that do not match, with the same lengths or else the same sum of them."""
        words = self._inventory.words
        spare: dict[int, array[int]] = defaultdict(lambda: array("I"))
        for unit in reversed(self._order):
            if not marks[unit]:
                spare[words[unit]].append(unit)
        if (others := sum(map(len, spare.values()))) < len(removed):
            cause = f"takes {len(removed):,} sentences, but its control has only {others:,} others to lose"
            raise treatment.table.error("remove", cause, "Narrow the pattern, or say control = false.")
        # Most very long sentences match. What a stand-in lacks in words, those for shorter ones make up.
        chosen, owed = array("I"), 0
        for length in sorted(map(words.__getitem__, removed), reverse=True):
            owed += length
            nearest = owed if owed in spare else min((abs(other - owed), other) for other in spare)[1]
            chosen.append(spare[nearest].pop())
            owed -= nearest
            if not spare[nearest]:
                del spare[nearest]
        if abs(owed) > (total := sum(words[unit] for unit in removed)) / 20:
            message = (
                f"{treatment.name}: too few other sentences are as long as those removed, which have "
                f"{total / len(removed):.1f} words on average. "
                f"The control's have {(total - owed) / len(removed):.1f}."
            )
            warnings.warn(message, SynthlangWarning, stacklevel=1)
        return chosen

    def _balance(self, lost: bytearray, excess: int) -> int:
        """Lose units that match nothing until the excess of words is gone, or else give what is left."""
        words, matches_none = self._inventory.words, self._inventory.matches_none
        for unit in self._order:
            if matches_none[unit] and not lost[unit]:
                if 2 * excess <= words[unit]:
                    return 0
                lost[unit] = BALANCE
                excess -= words[unit]
        return excess if 2 * excess > max(compress(words, self._present)) else 0


def _kept(treatment: Treatment, dose: Dose, matching: int) -> int:
    if isinstance(dose, float):
        if dose and not round(dose * matching):
            cause = f"has the share {dose}, which rounds to none of the {matching:,} sentences that match"
            raise treatment.table.error("keep", cause, "Raise it, or give whole numbers of sentences.")
        return round(dose * matching)
    if dose > matching:
        raise treatment.table.error("keep", f"has {dose:,}, but only {matching:,} training sentences match")
    return dose
