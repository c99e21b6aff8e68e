"""Markers that are alike by accident."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from synthlang.draws import Draws
from synthlang.language.definition import Language
from synthlang.realization.morphs import COPY, Morph
from synthlang.realization.tree import Realization


class Clash(NamedTuple):
    """`example` is the shortest sentence with the rarer marker, by its length, number from 1 and text."""

    description: str
    sentences: int
    example: tuple[int, int, str]


class Homophones:
    """Gathers a corpus's markers as they come out, after any harmony."""

    def __init__(self, language: Language) -> None:
        steps = language.steps(Draws(language.seed, 0))
        self._inventing = {f"{rule.rule_name} {draws.turn}" for rule, draws in steps if rule.invents_forms}
        self._counts: Counter[Morph] = Counter()
        self._examples: dict[Morph, tuple[int, int, str]] = {}

    def add(self, out: Realization, text: str) -> None:
        tree, example = out.tree, (len(text), out.index + 1, text)
        marked = {*tree.prefixes, *tree.inner, *tree.suffixes, *tree.markers}
        morphs = (morph for word in marked if word in tree.present for morph in tree.morphs(word))
        for morph in {m._replace(text=m.text.lower(), at=0) for m in morphs if m.rule and m.text}:
            self._counts[morph] += 1
            self._examples[morph] = min(example, self._examples.get(morph, example))

    def clashes(self) -> Iterator[Clash]:
        alike = defaultdict(list)
        for morph in sorted(self._counts, key=lambda morph: (self._counts[morph], morph)):
            if morph.kind != COPY:
                alike[morph.kind, morph.text].append(morph)
        for (kind, text), morphs in sorted(alike.items()):
            if pairs := [pair for pair in combinations(morphs, 2) if self._is_accident(*pair)]:
                glosses = " and ".join(sorted({morph.gloss for pair in pairs for morph in pair}))
                rarer = pairs[0][0]
                yield Clash(
                    f"The {kind} {text!r} is both {glosses}", self._counts[rarer], self._examples[rarer]
                )

    def _is_accident(self, one: Morph, other: Morph) -> bool:
        """What one table has twice is meant. So is one meaning on several words, as in concord."""
        if one.rule == other.rule:
            return one.gloss != other.gloss and (one.base != other.base or one.rule in self._inventing)
        ours, theirs = (set(morph.gloss.split(".")) for morph in (one, other))
        return not (ours <= theirs or theirs <= ours)
