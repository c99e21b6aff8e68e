"""Where a translation has its nouns, relative pronouns and verbs, and whether they still go together."""

from collections.abc import Iterator
from itertools import islice, permutations, product
from typing import NamedTuple

from synthlang.scores.roles.challenge_lines import Line, Words
from synthlang.scores.roles.target_forms import Mention, TargetForms

# A translation that repeats a word without end must not take as long.
_MAX_LAYOUTS = 1_000


class Part(NamedTuple):
    """A place in the line's verbs or in its nouns."""

    is_verb: bool
    place: int


# The position of each part among the words.
Layout = dict[Part, int]


class Clauses:
    """A reference's structure. `mentions` are always those of the nouns that are no relative pronouns."""

    def __init__(self, line: Line, forms: TargetForms, mentions: dict[int, Mention]) -> None:
        self._line, self._forms = line, forms
        self._reference = _nouns_of(mentions)
        for part, positions in self._candidates(line.reference, mentions).items():
            if free := [at for at in positions if at not in self._reference.values()]:
                self._reference[part] = free[0]

    def layouts(self, words: Words, mentions: dict[int, Mention]) -> Iterator[Layout]:
        """Yield each way to find all the parts: none if one is missing, or a new pronoun opens a clause."""
        pronouns = self._forms.sure_pronouns
        if sum(word in pronouns for word in words) > sum(word in pronouns for word in self._line.reference):
            return
        found = {
            part: positions or (self._stand_ins(part, words, mentions) if part.is_verb else [])
            for part, positions in self._candidates(words, mentions).items()
            if part in self._reference
        }
        for positions in islice(product(*found.values()), _MAX_LAYOUTS):
            if len(set(positions)) == len(positions):
                yield _nouns_of(mentions) | dict(zip(found, positions))

    def _candidates(self, words: Words, mentions: dict[int, Mention]) -> dict[Part, list[int]]:
        free = _outside(words, mentions)
        found = {
            Part(False, place): [m.span[-1] for m in self._forms.mentions(noun, words) if m.span[-1] in free]
            for place, noun in enumerate(self._line.nouns)
            if noun.relative and noun.word
        }
        for place, verb in enumerate(self._line.verbs):
            found[Part(True, place)] = [at for at in free if words[at] in self._forms.verb_heads(verb)]
        return found

    def _stand_ins(self, verb: Part, words: Words, mentions: dict[int, Mention]) -> list[int]:
        """Find possible synonyms of a verb: words that the set lacks, and that stand where it would."""
        nouns = _nouns_of(mentions)
        earlier = sum(self._reference[noun] < self._reference[verb] for noun in nouns)
        is_free = self._forms.marks_case and len(self._line.verbs) == 1
        return [
            at
            for at in _outside(words, mentions)
            if words[at] not in self._forms.vocabulary
            and (is_free or sum(start < at for start in nouns.values()) == earlier)
        ]

    def holds(self, layout: Layout, words: Words) -> bool:
        """Is each part still with its own noun and its own verb?"""
        return (
            self._modifiers_stay(layout) and self._clauses_stay(layout) and self._pronouns_fit(layout, words)
        )

    def _modifiers_stay(self, layout: Layout) -> bool:
        """Is each part of a modifier on the same side of its host, with nothing else newly between?"""
        for part in layout:
            if (host := self._host(part)) is not None and host in layout:
                if self._crossed(layout, part, host):
                    return False
                for other in layout.keys() - {part, host}:
                    was_between = _is_between(self._reference, other, part, host)
                    if _is_between(layout, other, part, host) and not (
                        was_between or self._host(other) == host
                    ):
                        return False
        return True

    def _clauses_stay(self, layout: Layout) -> bool:
        """Is each relative pronoun still the edge of its clause, and do the main clauses stay apart?"""
        for part, other in permutations(layout, 2):
            ours, theirs = self._clause(part), self._clause(other)
            if ours == theirs:
                is_fixed = not part.is_verb and self._line.nouns[part.place].relative
            else:
                is_fixed = None not in (ours, theirs) and not (self._host(part) or self._host(other))
            if is_fixed and self._crossed(layout, part, other):
                return False
        return True

    def _pronouns_fit(self, layout: Layout, words: Words) -> bool:
        """Does each relative pronoun show its role, as French "qui" and "que" must?"""
        return all(
            self._forms.numbers(noun, mention, noun.role)
            for place, noun in enumerate(self._line.nouns)
            if noun.relative
            for mention in self._forms.mentions(noun, words)
            if mention.span[-1] == layout.get(Part(False, place))
        )

    def _crossed(self, layout: Layout, part: Part, other: Part) -> bool:
        return (layout[part] < layout[other]) != (self._reference[part] < self._reference[other])

    def _clause(self, part: Part) -> int | None:
        return part.place if part.is_verb else self._line.nouns[part.place].verb

    def _host(self, part: Part) -> Part | None:
        nouns = self._line.nouns
        members = [noun for noun in nouns if noun.verb == part.place] if part.is_verb else [nouns[part.place]]
        return next((Part(False, noun.host) for noun in members if noun.host is not None), None)


def _nouns_of(mentions: dict[int, Mention]) -> Layout:
    return {Part(False, place): mention.span.start for place, mention in mentions.items()}


def _outside(words: Words, mentions: dict[int, Mention]) -> list[int]:
    taken = {at for mention in mentions.values() for at in mention.span}
    return [at for at in range(len(words)) if at not in taken]


def _is_between(layout: Layout, part: Part, first: Part, second: Part) -> bool:
    return (layout[part] < layout[first]) != (layout[part] < layout[second])
