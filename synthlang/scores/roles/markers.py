"""The words beside a noun that show its role: adpositions, particles, and articles with case."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import takewhile
from typing import NamedTuple

from synthlang.scores.roles.challenge_lines import Noun, Words


class Frame(NamedTuple):
    """Words before and after a noun, each from the noun outwards."""

    before: Words = ()
    after: Words = ()

    @classmethod
    def around(cls, at: int, words: Words) -> "Frame":
        return cls(words[:at][::-1], words[at + 1 :])

    @property
    def words(self) -> Words:
        return self.before + self.after


class Markers:
    """The markers of each role. An article that serves subjects and objects alike is none of them."""

    def __init__(
        self, nouns: Iterable[Noun], heads: Mapping[Words, str], others: Set[str], marks_case: bool
    ) -> None:
        """`others` are the verbs and pronouns, at which a noun's phrase ends."""
        beside = {
            noun: Frame.around(noun.phrase.index(heads[noun.word]), noun.phrase)
            for noun in nouns
            if heads[noun.word] in noun.phrase
        }
        subjects, objects = (
            {word for noun, frame in beside.items() if noun.role == role for word in frame.words}
            for role in ("nsubj", "obj")
        )
        self.in_phrases = {word for frame in beside.values() for word in frame.words}
        self._markers = self.in_phrases - (subjects & objects if marks_case else subjects | objects)
        self._ends = (others - self.in_phrases) | {heads[noun.word] for noun in beside}
        self.roles: dict[Frame, set[str]] = defaultdict(set)
        for noun, frame in beside.items():
            self.roles[self.among(frame)].add(noun.role)

    def among(self, frame: Frame) -> Frame:
        return Frame(*(tuple(word for word in side if word in self._markers) for side in frame))

    def window(self, at: int, words: Words) -> Frame:
        """Give the words that could be in the phrase of the noun at this position."""
        sides = Frame.around(at, words)
        return Frame(*(tuple(takewhile(lambda word: word not in self._ends, side)) for side in sides))

    def found(self, window: Frame, pronouns: Set[str]) -> Iterator[tuple[Frame, int, int]]:
        """Yield each known frame in a window, and how many words it reaches before and after the noun."""
        for frame in self.roles:
            before, after = (self._reach(markers, side, pronouns) for markers, side in zip(frame, window))
            if before is not None and after is not None:
                yield frame, before, after

    def _reach(self, markers: Words, side: Words, pronouns: Set[str]) -> int | None:
        if not markers:
            return 0
        for start in range(len(side)):
            # In "den die Frauen sehen", "den" is not the noun's. In "à des femmes", "des" is an article.
            is_apart = start > 1 and not self._markers.isdisjoint(side[:start])
            if is_apart or (start and not pronouns.isdisjoint(markers)):
                break
            if side[start : start + len(markers)] == markers:
                return start + len(markers)
        return None

    def reworded(self, window: Frame) -> set[str]:
        """Give the roles whose markers are partly there, with other words for the rest: "à côté du"."""
        return {
            role
            for frame, roles in self.roles.items()
            if any({*markers} & {*side} for markers, side in zip(frame, window))
            and all(len(side) >= len(markers) for markers, side in zip(frame, window))
            for role in roles
        }
