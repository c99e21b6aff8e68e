"""Count how often each rule is obeyed, and give one figure for them all."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from typing import TypedDict

from synthlang.scores.by_rule.aligning import Alignment, tokens_of
from synthlang.scores.by_rule.ordering import PHRASES, free_orders, placings
from synthlang.scores.by_rule.references import STEMS, Expected, References
from synthlang.scores.by_rule.segmenting import AFFIX_ORDER, EXTRA_AFFIXES, HARMONY, Reading, read
from synthlang.trees.sentence import Sentence
from synthlang.version import __version__

EXTRA_WORDS = "extra words"
SIGNATURE = f"overall:lowest-part|case:lc|punct:no|norm:nfc|version:{__version__}"
WORDS, MORPHS, ORDER, CHANGES = PARTS = "words", "morphs", "order", "changes"


class Count(TypedDict):
    right: int
    of: int


class RuleScores(TypedDict):
    overall: float
    parts: dict[str, float]
    rules: dict[str, float]
    free_orders: dict[str, float]
    counts: dict[str, Count]


class _Tally:
    def __init__(self) -> None:
        self.right, self.tried = Counter[str](), Counter[str]()

    def add(self, name: str, is_right: bool, times: int = 1) -> None:
        self.right[name] += times * is_right
        self.tried[name] += times

    def percentages(self) -> dict[str, float]:
        names = sorted(+self.tried, key=_place_in_table)
        return {name: 100 * max(0, self.right[name]) / self.tried[name] for name in names}

    def counts(self) -> dict[str, Count]:
        return {name: Count(right=self.right[name], of=self.tried[name]) for name in self.percentages()}


def _place_in_table(name: str) -> tuple[int, str]:
    if name.startswith(("side of ", "rank of ")):
        return 3, name[len("side of ") :] + (" 1" if name.startswith("side") else " 2")
    first = {STEMS: -1, EXTRA_WORDS: 0, HARMONY: 2, AFFIX_ORDER: 2, EXTRA_AFFIXES: 2, PHRASES: 4}
    return first.get(name, 1), name.lower()


def score_by_rule(hypotheses: Sequence[str], lines: Sequence[Sequence[Sentence]]) -> RuleScores:
    marker = _Marker(References(lines))
    for hypothesis, line, words in zip(hypotheses, lines, marker.references.lines, strict=True):
        forms = [form for sentence in line for form in sentence.forms]
        marker.mark(words, tokens_of(hypothesis, forms, words, marker.references))
    found = marker.parts.percentages()
    parts = {part: found[part] for part in PARTS if part in found}
    return RuleScores(
        overall=min(parts.values(), default=0.0),
        parts=parts,
        rules=marker.rules.percentages(),
        free_orders=marker.free.percentages(),
        counts=marker.rules.counts() | marker.free.counts(),
    )


class _Marker:
    def __init__(self, references: References) -> None:
        self.references, self._free_orders = references, free_orders(references.lines)
        self._read = cache(partial(read, references=references))
        self.rules, self.free, self.parts = _Tally(), _Tally(), _Tally()

    def mark(self, words: list[Expected], tokens: list[str]) -> None:
        # Tokens far past the reference's length can only be extra, and are not searched.
        alignment = Alignment(words, tokens[: 4 * len(words) + 100], self.references, self._read)
        misplaced = self._mark_order(words, alignment.places)
        used = alignment.places | alignment.guesses
        lost = 0
        for at, word in enumerate(words):
            token = tokens[used[at]] if at in used else ""
            is_worth_reading = 0 < len(token) < len(word.shape.text) + 50
            reading = self._read(token, word.shape) if is_worth_reading else None
            if not word.shape.stem:
                self._mark_marker(word, reading, at in misplaced)
            else:
                self._mark_word(word, reading, at in alignment.places)
                lost += at not in used
        taken = set(used.values())
        self._mark_extras([token for at, token in enumerate(tokens) if at not in taken], lost, len(tokens))

    def _mark_order(self, words: list[Expected], places: dict[int, int]) -> set[int]:
        """Give the marker words that are out of place, since that is a fault of their own rule."""
        misplaced = set()
        for check in placings(words, places, self._free_orders):
            if check.is_free:
                self.free.add(check.rule, check.is_right)
            elif words[check.word].shape.stem:
                self._add(check.rule, check.is_right, ORDER, check.is_changed)
                # Chance gets half of these right, so a fault cancels a success.
                self.parts.right[ORDER] -= not check.is_right
            elif not check.is_right:
                misplaced.add(check.word)
        return misplaced

    def _mark_marker(self, word: Expected, reading: Reading | None, is_misplaced: bool) -> None:
        text, rule = word.shape.slots[0]
        is_right = reading is not None and rule not in reading.faults
        self._add(rule, is_right and not is_misplaced, MORPHS, True)
        if reading and is_right and self.references.can_harmonise(text):
            self._add(HARMONY, HARMONY not in reading.faults, MORPHS)

    def _mark_word(self, word: Expected, reading: Reading | None, is_recognised: bool) -> None:
        has_stem = reading is not None and STEMS not in reading.faults
        self._add(STEMS, has_stem, WORDS)
        # A word that is missing, or is another word altogether, is one fault.
        if reading is None or not (is_recognised or has_stem or reading.faults == {STEMS}):
            return
        faults = reading.faults - {STEMS}
        affixes = [slot for slot in word.shape.slots if slot.rule != STEMS]
        shown = [slot for slot in affixes if slot.text and slot.rule not in faults]
        rules = {slot.rule for slot in affixes} | faults
        if len({slot.rule for slot in shown}) > 1:
            rules.add(AFFIX_ORDER)
        if any(self.references.can_harmonise(slot.text) for slot in shown):
            rules.add(HARMONY)
        for rule in rules:
            self._add(rule, rule not in faults, MORPHS, any(s.text and s.rule == rule for s in affixes))
        if EXTRA_AFFIXES not in faults:
            self.rules.add(EXTRA_AFFIXES, True)

    def _mark_extras(self, extras: list[str], lost: int, total: int) -> None:
        others = 0
        for token in extras:
            if rules := self.references.markers.get(self.references.unharmonised(token)):
                self._add(min(rules), False, MORPHS)
            else:
                others += 1
        # A token that is left for each stem that was lost is the same fault, and is charged there.
        others = max(0, others - lost)
        self.rules.add(EXTRA_WORDS, False, others)
        self.rules.add(EXTRA_WORDS, True, total - others)
        self.parts.right[WORDS] -= others

    def _add(self, rule: str, is_right: bool, part: str, is_change: bool = False) -> None:
        self.rules.add(rule, is_right)
        self.parts.add(part, is_right)
        if is_change:
            self.parts.add(CHANGES, is_right)
