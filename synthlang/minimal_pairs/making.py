"""Sentences beside twins with one violation, balanced, and the same in several languages."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cache, partial
from typing import NotRequired, TypedDict

from synthlang.draws import Draws
from synthlang.errors import SynthlangWarning, one_of
from synthlang.language.definition import Language
from synthlang.language.rules import scope_of
from synthlang.language.suitability import Survey
from synthlang.minimal_pairs.possibilities import could_produce, spelling
from synthlang.minimal_pairs.violations import VIOLATIONS, Fault
from synthlang.realization.passage import Passage
from synthlang.realization.tree import Realization
from synthlang.trees.context import draw_key
from synthlang.trees.sentence import Sentence

# Every possible fault may have to be tried on the whole sentence, so the cost is quadratic.
_MAX_WORDS = 500
# A change may lead its reverse by one pair, and by this share of the reverse's count.
_SLACK = 0.03


class Pair(TypedDict):
    sentence_good: str
    sentence_bad: str
    UID: str
    line: int
    field: str
    linguistics_term: str
    ids_good: NotRequired[list[int]]
    ids_bad: NotRequired[list[int]]
    pairID: NotRequired[str]


def both_members(good: Realization | Passage, bad: Realization | Passage, has_ids: bool) -> dict[str, object]:
    ids = {"ids_good": good.ids, "ids_bad": bad.ids} if has_ids else {}
    return {"sentence_good": good.text, "sentence_bad": bad.text, **ids}


class PairMaker:
    """Takes a corpus in order. A marker changes in each direction about equally often."""

    def __init__(self, languages: Sequence[Language], violations: Collection[str]) -> None:
        self._languages = languages
        self.counts = Counter({one_of("violation", name, VIOLATIONS): 0 for name in violations})
        # Sentences that had room for a violation in some language, but gave no pair in all.
        self.dropped: Counter[str] = Counter()
        self._changes: Counter[Hashable] = Counter()
        self.survey = Survey()

    def __call__(self, sentence: Sentence, index: int) -> Iterator[list[Pair]]:
        """At most one for each kind of violation, as each language has it."""
        if len(sentence) > _MAX_WORDS and not sentence.unparsed:
            message = (
                f"Sentence {index + 1} gives no pairs: it has {len(sentence):,} words, "
                f"and the limit is {_MAX_WORDS}."
            )
            warnings.warn(message, SynthlangWarning, stacklevel=1)
            return
        goods = [language.apply(sentence, index) for language in self._languages]
        for good in goods:
            self.survey.add(good)
        if sentence.unparsed or any(good.flag for good in goods):
            return
        tests = [cache(partial(could_produce, language, sentence, index)) for language in self._languages]
        for name in self.counts:
            if bads := self._twins(name, goods, tests):
                labels = {"UID": name, "line": index + 1, "pairID": str(self.counts.total())}
                labels |= {"field": VIOLATIONS[name].field, "linguistics_term": VIOLATIONS[name].term}
                self.counts[name] += 1
                members = (both_members(good, bad, bool(good.subwords)) for good, bad in zip(goods, bads))
                yield [each | labels for each in members]  # type: ignore[misc]

    def _twins(
        self, name: str, goods: list[Realization], tests: Sequence[Callable[[], Callable[[str], bool]]]
    ) -> list[Realization]:
        by_place: list[dict[Hashable, list[Fault]]] = [{} for _ in goods]
        for at, (language, good) in enumerate(zip(self._languages, goods)):
            faults = list(VIOLATIONS[name].faults(language, good))
            noise = Draws(language.seed, draw_key(good.source, good.index)).integers(
                f"pair {name}", len(faults)
            )
            for *_, number in sorted(
                (self._lead(name, at, f), f.rank, key, n) for n, (f, key) in enumerate(zip(faults, noise))
            ):
                by_place[at].setdefault(faults[number].place, []).append(faults[number])
        for place in by_place[0]:
            chosen = []
            for at, (good, test) in enumerate(zip(goods, tests)):
                allowed = (fault for fault in by_place[at].get(place, ()) if self._lead(name, at, fault) < 1)
                made = ((fault, fault.make()) for fault in allowed)
                fair = (one for one in made if _is_fair(name, self._languages[at], one[1], good, test))
                if (found := next(fair, None)) is None:
                    break
                chosen.append(found)
            else:
                self._changes.update((name, at, fault.change) for at, (fault, _) in enumerate(chosen))
                return [bad for _, bad in chosen]
        self.dropped[name] += any(by_place)
        return []

    def _lead(self, name: str, at: int, fault: Fault) -> float:
        """By how much this change has been made more often than its reverse, beyond the slack."""
        if fault.change is None:
            return 0
        return (
            self._changes[name, at, fault.change] - (1 + _SLACK) * self._changes[name, at, fault.change[::-1]]
        )

    def reasons(self) -> list[str]:
        """Why a kind of violation gave no pair."""
        subject = "each language" if self._languages[1:] else "the language"
        return [
            f"There are no {name} pairs. For those, {subject} needs {VIOLATIONS[name].needs}, "
            "in a sentence that is parsed and not flagged."
            for name, count in self.counts.items()
            if not count
        ]


def _is_fair(
    name: str,
    language: Language,
    bad: Realization,
    good: Realization,
    test: Callable[[], Callable[[str], bool]],
) -> bool:
    """Is the twin wrong, with nothing else to give it away?"""
    if bad.flag or spelling(bad) == spelling(good):
        return False
    if VIOLATIONS[name].grammatical:
        # A word keeps its dose, but a rule may mark it in only one of its two roles.
        if any(0 < scope_of(rule).rate < 1 for rule in language.rules) and _affixes(bad) != _affixes(good):
            return False
        return len(bad.words) == len(good.words) and (not good.subwords or len(bad.ids) == len(good.ids))
    return not (name == "order" and _shows_the_move(bad, good)) and not test()(spelling(bad))


def _affixes(out: Realization) -> int:
    return sum(len(out.tree.morphs(word)) - 1 for word in out.order)


def _shows_the_move(bad: Realization, good: Realization) -> bool:
    """A first word can have other pieces, or a capital, and then a model need not know the order to win."""
    if good.subwords and sorted(good.ids) != sorted(bad.ids):
        return True
    first = good.words[0]
    return first[:1].isupper() and first != bad.words[0] and first in bad.words
