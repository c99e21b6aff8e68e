"""What each rule did to a sentence, found by running the rules one at a time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

from synthlang.draws import Draws
from synthlang.language.definition import Language
from synthlang.language.rules import Rule
from synthlang.realization.morphs import STEM, Morph
from synthlang.realization.tree import Realization
from synthlang.trees.context import draw_key

_TRIED = 200
# What a morph keeps when a later rule changes its sounds.
Identity = tuple[str, str, str]
State = dict[int, tuple[str, str, str, int]]


@dataclass(eq=False)
class Trace:
    """A finished sentence. Rules are known by their places in the language, and words by their indices."""

    out: Realization
    # The words that each rule changed or removed. A rule that did nothing has no entry.
    touched: dict[int, list[int]] = field(default_factory=dict)
    # For a rule that only moved words, the relations of those in one phrase that passed each other.
    swaps: dict[int, set[tuple[str, str]]] = field(default_factory=dict)
    added: dict[int, int] = field(default_factory=dict)
    removed: dict[int, int] = field(default_factory=dict)
    classes: dict[int, dict[int, str]] = field(default_factory=dict)
    makers: dict[tuple[int, Identity], int] = field(default_factory=dict)

    def morphs(self, word: int) -> list[tuple[Morph, int | None]]:
        """Give a word's morphs, each with the rule that made it. The stem of a source word has none."""
        return [
            (morph, self.added.get(word) if morph.kind == STEM else self._maker(word, morph))
            for morph in self.out.tree.morphs(word)
        ]

    def _maker(self, word: int, morph: Morph) -> int | None:
        return self.makers.get((word, _identity(morph)), self.added.get(word))


def _identity(morph: Morph) -> Identity:
    return morph.kind, morph.gloss, morph.rule


def traced(finished: Realization, language: Language) -> Trace:
    source, index = finished.source, finished.index
    out = language.start(source, index)
    trace, before = Trace(out), _state(out)
    for place, (rule, draws) in enumerate(language.steps(Draws(language.seed, draw_key(source, index)))):
        rule(out, draws)
        if rule.breaks_phrases:
            out.scrambled_by = rule.rule_name
        if isinstance(rule.declared, Rule) and (classes := rule.declared.word_classes(out, draws)):
            trace.classes[place] = classes
        after = _state(out)
        if list(before.items()) != list(after.items()):
            _note(trace, place, before, after)
        before = after
    return trace


def is_overridden(place: int, traces: Sequence[Trace], language: Language) -> bool:
    """Say whether a rule acts, but later ones leave no sign of it in any of the first such sentences."""
    acted = [trace.out for trace in traces if place in trace.touched][:_TRIED]
    return bool(acted) and all(_text_without(place, out, language) == out.text for out in acted)


def _text_without(skipped: int, finished: Realization, language: Language) -> str:
    source, index = finished.source, finished.index
    out = language.start(source, index)
    for place, (rule, draws) in enumerate(language.steps(Draws(language.seed, draw_key(source, index)))):
        if place != skipped:
            rule(out, draws)
    return out.text


def _state(out: Realization) -> State:
    """Give the words in their order. Affixes are counted, since one may have no sound."""
    tree, texts = out.tree, out.tree.spelt_out()
    affixes = Counter[int]()
    for morphs in (tree.prefixes, tree.inner, tree.suffixes):
        for word in morphs:
            affixes[word] += len(morphs[word])
    return {
        word: (texts[word], tree.feats[word], tree.deprels[word], affixes.get(word, 0)) for word in out.order
    }


def _note(trace: Trace, place: int, before: State, after: State) -> None:
    changed = [word for word in after if after[word] != before.get(word)]
    removed = [word for word in before if word not in after]
    trace.removed |= dict.fromkeys(removed, place)
    for word in changed:
        if word not in before:
            trace.added[word] = place
        if word not in before or before[word][-1] != after[word][-1]:
            for morph in trace.out.tree.morphs(word):
                if morph.kind != STEM:
                    trace.makers.setdefault((word, _identity(morph)), place)
    trace.touched[place] = removed or changed
    if not (removed or changed):
        tree, places = trace.out.tree, {word: at for at, word in enumerate(after)}
        trace.swaps[place] = {
            (tree.relations[first], tree.relations[second])
            for first, second in combinations(before, 2)
            if places[first] > places[second]
            and {first, tree.parents[first]} & {second, tree.parents[second]}
        }
