"""Who does what in one translation: by the forms, then by agreement, and last by order."""

from collections.abc import Iterable, Sequence
from itertools import combinations, islice, permutations

from synthlang.analysis.challenge_lines import Line, Words
from synthlang.analysis.target_forms import Mention, TargetForms, Use

# Every way to cast seven nouns. No real clause has more.
_MAX_CASTS = 5_040
# For each place in the reference, the noun that the translation puts there.
Cast = dict[int, int]


def outcome(words: Words, line: Line, forms: TargetForms) -> str:
    if words == line.reference:
        return "right"
    mentions = _mentions(words, line, forms)
    return "undecidable" if mentions is None else _Reading(words, line, forms, mentions).outcome()


def _mentions(words: Words, line: Line, forms: TargetForms) -> dict[int, Mention] | None:
    """Each noun's mention in the reference's order, unless one is missing or comes too often."""
    nouns = {at: noun for at, noun in enumerate(line.nouns) if noun.word and not noun.relative}
    unclaimed = {noun.lemma: forms.mentions(noun.lemma, words) for noun in nouns.values()}
    mentions = {}
    for at, noun in nouns.items():
        if not (found := unclaimed[noun.lemma]):
            return None
        # One noun may come twice, as in "the man thanks the men".
        mentions[at] = max(
            found,
            key=lambda m: (
                any(use.number == noun.number for use in m.uses),
                Use(noun.role, noun.number) in m.uses,
            ),
        )
        found.remove(mentions[at])
    is_distinct = len({mention.span for mention in mentions.values()}) == len(mentions)
    return mentions if len(mentions) > 1 and is_distinct and not any(unclaimed.values()) else None


class _Reading:
    def __init__(self, words: Words, line: Line, forms: TargetForms, mentions: dict[int, Mention]) -> None:
        self._words, self._line, self._forms, self._mentions = words, line, forms, mentions

    def outcome(self) -> str:
        nouns = self._line.nouns
        intended = {at: at for at in self._mentions}
        if not self._fits(intended):
            return "swapped" if any(map(self._fits, _casts([*intended]))) else "undecidable"
        if not (self._modifiers_stay() and self._pronouns_fit()):
            return "swapped"
        for verb in range(len(self._line.verbs)):
            casts = [*filter(self._fits, _casts([at for at in intended if nouns[at].verb == verb]))]
            if casts[1:]:
                ours, *others = (self._strain(cast, verb) for cast in casts)
                if min(others) <= ours:
                    return "swapped" if min(others) < ours else "undecidable"
        verbs = range(len(self._line.verbs))
        return "disagreeing" if any(self._disagrees(intended, verb) for verb in verbs) else "right"

    def _numbers(self, noun: int, place: int) -> set[str]:
        nouns, mention = self._line.nouns, self._mentions[noun]
        # A modifier with another preposition is still no argument of the verb.
        if noun == place and nouns[noun].verb is None:
            return {use.number for use in mention.uses}
        return self._forms.numbers(nouns[noun], mention, nouns[place].role)

    def _fits(self, cast: Cast) -> bool:
        return all(self._numbers(noun, place) for place, noun in cast.items())

    def _strain(self, cast: Cast, verb: int) -> tuple[int, bool, int]:
        """How far a reader must go to understand a clause this way. The least strain wins."""
        nouns = self._line.nouns
        return (
            sum(nouns[noun].number not in self._numbers(noun, place) for place, noun in cast.items()),
            # Without case the order is fixed, and a verb that agrees with the object is just wrong.
            self._forms.marks_case and self._disagrees(cast, verb),
            _inversions(self._mentions[noun].span.start for noun in cast.values()),
        )

    def _modifiers_stay(self) -> bool:
        """Is each noun of a modifier on the same side of its host, with no other phrase newly between?"""
        nouns = self._line.nouns
        starts = {at: mention.span.start for at, mention in self._mentions.items()}
        for at in starts:
            if (host := nouns[at].host) is not None and host in starts:
                if (at < host) != (starts[at] < starts[host]):
                    return False
                for other in starts.keys() - {at, host}:
                    was_between = (other < at) != (other < host)
                    is_between = (starts[other] < starts[at]) != (starts[other] < starts[host])
                    is_sibling = nouns[other].host == host
                    if is_between and not (was_between or is_sibling):
                        return False
        return True

    def _pronouns_fit(self) -> bool:
        """French tells the roles in a relative clause apart by "qui" and "que"."""
        taken = {at for mention in self._mentions.values() for at in mention.span}
        relatives = [noun for noun in self._line.nouns if noun.relative]
        for lemma in {noun.lemma for noun in relatives}:
            expected = [noun for noun in relatives if noun.lemma == lemma]
            found = [m for m in self._forms.mentions(lemma, self._words) if taken.isdisjoint(m.span)]
            if len(found) == len(expected):
                expected.sort(key=lambda noun: self._start(noun.host))
                if not all(self._forms.numbers(noun, m, noun.role) for noun, m in zip(expected, found)):
                    return False
        return True

    def _start(self, noun: int | None) -> int:
        return self._mentions[noun].span.start if noun in self._mentions else 0

    def _disagrees(self, cast: Cast, verb: int) -> bool:
        """The verb answers to the subject as translated, even if that is in the wrong number."""
        place = self._line.verbs[verb].subject
        if place is None or place not in self._mentions:
            return False
        at = cast.get(place, place)
        noun, numbers = self._line.nouns[at], self._numbers(at, place)
        words = self._words_for(verb)
        return all(
            self._forms.disagrees(self._line.verbs[verb], noun.lemma, number, words)
            for number in ({noun.number} & numbers or numbers)
        )

    def _words_for(self, verb: int) -> set[str]:
        """Two clauses may have the same verb. If their nouns kept their order, so did the verbs."""
        known = self._forms.verb_words(self._line.verbs[verb])
        found = [word for word in self._words if word in known]
        owners = [at for at, other in enumerate(self._line.verbs) for word in other.words if word in known]
        if len(owners) == len(found) and not _inversions(map(self._start, self._mentions)):
            return {word for word, owner in zip(found, owners) if owner == verb}
        return set(found)


def _casts(places: Sequence[int]) -> Iterable[Cast]:
    """The first is the reference's."""
    return (dict(zip(places, nouns)) for nouns in islice(permutations(places), _MAX_CASTS))


def _inversions(positions: Iterable[int]) -> int:
    return sum(earlier > later for earlier, later in combinations(positions, 2))
