"""Who does what in one translation: by the forms, then by agreement, and last by order."""

from collections.abc import Iterable, Sequence
from itertools import combinations, islice, permutations

from synthlang.scores.roles.challenge_lines import Line, Words
from synthlang.scores.roles.clause_layout import Clauses, Layout
from synthlang.scores.roles.target_forms import Mention, TargetForms, Use

# Every way to cast seven nouns. No real clause has more.
_MAX_CASTS = 5_040
# For each place in the reference, the noun that the translation puts there.
Cast = dict[int, int]


def outcome(words: Words, line: Line, forms: TargetForms) -> str:
    if words == line.reference:
        return "right"
    mentions = _mentions(words, line, forms)
    if mentions is None:
        return "undecidable"
    if len(line.nouns) == 2 and len(line.verbs) == 1:
        # Two nouns alone show their roles, whatever the verb.
        return _Reading(words, line, forms, mentions, {}).outcome()
    if (expected := _mentions(line.reference, line, forms)) is None:
        return "undecidable"
    clauses = Clauses(line, forms, expected)
    if not (layouts := [*clauses.layouts(words, mentions)]):
        return "undecidable"
    layout = next((layout for layout in layouts if clauses.holds(layout, words)), None)
    return _Reading(words, line, forms, mentions, layout).outcome()


def _mentions(words: Words, line: Line, forms: TargetForms) -> dict[int, Mention] | None:
    """Give each noun's mention in the reference's order, unless one is missing or comes too often."""
    nouns = {at: noun for at, noun in enumerate(line.nouns) if noun.word and not noun.relative}
    pronouns = forms.pronouns if any(noun.relative for noun in line.nouns) else set()
    unclaimed = {noun.lemma: forms.mentions(noun, words, pronouns) for noun in nouns.values()}
    mentions = {}
    for at, noun in nouns.items():
        if not (found := unclaimed[noun.lemma]):
            return None
        # One noun may come twice, as in "the man thanks the men".
        use = Use(noun.role, noun.number)
        mentions[at] = max(found, key=lambda mention: (noun.number in mention.numbers, use in mention.uses))
        found.remove(mentions[at])
    is_distinct = len({mention.span for mention in mentions.values()}) == len(mentions)
    return mentions if len(mentions) > 1 and is_distinct and not any(unclaimed.values()) else None


class _Reading:
    def __init__(
        self,
        words: Words,
        line: Line,
        forms: TargetForms,
        mentions: dict[int, Mention],
        layout: Layout | None,
    ) -> None:
        """`layout` is None if the clauses and modifiers do not hold together."""
        self._layout = layout
        self._words, self._line, self._forms, self._mentions = words, line, forms, mentions

    def outcome(self) -> str:
        nouns = self._line.nouns
        intended = {at: at for at in self._mentions}
        if not self._fits(intended):
            return "swapped" if any(map(self._fits, _casts([*intended]))) else "undecidable"
        if self._layout is None:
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
        if noun == place and nouns[noun].verb is None and nouns[noun].role in mention.reworded:
            return mention.numbers
        return self._forms.numbers(nouns[noun], mention, nouns[place].role)

    def _fits(self, cast: Cast) -> bool:
        return all(self._numbers(noun, place) for place, noun in cast.items())

    def _strain(self, cast: Cast, verb: int) -> tuple[int, bool, int]:
        """Count what speaks against reading a clause this way: wrong numbers, agreement, and then order."""
        nouns = self._line.nouns
        return (
            sum(nouns[noun].number not in self._numbers(noun, place) for place, noun in cast.items()),
            # Without case the order is fixed, and a verb that agrees with the object is just wrong.
            self._forms.marks_case and self._disagrees(cast, verb),
            _inversions(self._mentions[noun].span.start for noun in cast.values()),
        )

    def _disagrees(self, cast: Cast, verb: int) -> bool:
        """Say whether a verb fails to agree with its subject as translated, even one in the wrong number."""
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
        """Give the words of the translation that belong to a verb.

        Two clauses may have the same verb or auxiliary. In the reference's order, each has the same owner.
        """
        verbs, layout = self._line.verbs, self._layout or {}
        known = self._forms.verb_words(verbs[verb])
        found = [at for at, word in enumerate(self._words) if word in known]
        owners = [at for at, other in enumerate(verbs) for word in other.words if word in known]
        if len(owners) == len(found) and not _inversions(m.span.start for m in self._mentions.values()):
            return {self._words[at] for at, owner in zip(found, owners) if owner == verb}
        theirs = {at for part, at in layout.items() if part.is_verb and part.place != verb}
        return {self._words[at] for at in found if at not in theirs}


def _casts(places: Sequence[int]) -> Iterable[Cast]:
    """Yield each way to put the nouns in these places. The first is the reference's."""
    return (dict(zip(places, nouns)) for nouns in islice(permutations(places), _MAX_CASTS))


def _inversions(positions: Iterable[int]) -> int:
    return sum(earlier > later for earlier, later in combinations(positions, 2))
