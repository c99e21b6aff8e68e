"""A language's grammar in plain words, as Markdown."""

import re
import sys
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from synthlang.display.escaping import fenced, markdown_text
from synthlang.display.terminal import gloss_lines
from synthlang.exams.choosing import Examples
from synthlang.exams.conditions import conditions
from synthlang.exams.morph_tables import abbreviations, affix_order, paradigm
from synthlang.exams.terms import in_plain_words, listed
from synthlang.exams.titles import title
from synthlang.exams.tracing import Trace, is_overridden
from synthlang.exams.word_order import word_order
from synthlang.language.definition import Language
from synthlang.language.rules import Rule, scope_of
from synthlang.language.scope import Scope
from synthlang.realization.tree import Realization
from synthlang.syntax.english import is_english
from synthlang.trees.offsets import written

_LONGER_EXAMPLES = 12
_LISTED_WORDS = 40
# What a word of an example costs, against one more thing that the example shows.
_SHORT, _LONG = 0.4, 0.1


@dataclass
class Sketch:
    """Its tables count all the `traces`, but it quotes only `examples`."""

    language: Language
    traces: Sequence[Trace]
    items: Sequence[Trace]
    examples: Examples

    @cached_property
    def numbers(self) -> dict[int, int]:
        """The number of each rule by its place. One that has nothing to say and shows nowhere has none."""
        shown = {place for trace in self.traces for place in (*trace.added.values(), *trace.makers.values())}
        places = (at for at, rule in enumerate(self.language.rules) if at in shown or self._matters(at, rule))
        return {place: number for number, place in enumerate(places, 1)}

    def _matters(self, place: int, rule: Rule) -> bool:
        """A respelling that a later rule undoes, as `strip` does that of agreement, would only mislead."""
        is_plain = rule.rule_stage == "forms" and scope_of(rule) == Scope()
        return bool(_statement(rule)) and not (is_plain and is_overridden(place, self.traces, self.language))

    def text(self) -> str:
        return "\n\n".join(self._blocks()) + "\n"

    def _blocks(self) -> Iterator[str]:
        source = "English" if is_english(self.language.lang) else "the source language"
        yield "# A sketch of the language"
        yield (
            f"This language is made from {source}, word by word, by the rules below. They apply in the order "
            f"given. Whatever no rule changes stays as in {source}: which words there are, their order and "
            "the punctuation. The tables list what occurs in a sample of real sentences."
        )
        yield (
            "`dictionary.tsv` gives each stem and affix with its gloss, which for a stem is the dictionary "
            f"form of its word in {source}. It also gives the class of a word that has one. Digits and "
            "symbols that it lacks stay as they are."
            + " Every word and punctuation mark has a space on each side."
            * (self.language.spacing == "words")
        )
        yield (
            f"An example has the sentence in {source}, then as it is written in the language, and then its "
            "words in parts with a gloss under each. Only there and in the tables do `-` part morphs, `~` "
            "follow a copy, `<>` enclose an infix and `∅` stand for an affix with no sound."
        )
        yield from abbreviations(self.traces)
        yield "## Rules"
        if any(" the feature " in _statement(self.language.rules[place]) for place in self.numbers):
            yield f"A feature, such as tense or case, comes from {source} or from an earlier rule."
        for place, number in self.numbers.items():
            yield from self._rule(place, number, self.language.rules[place])
        yield from affix_order(self.traces, self.numbers)
        if not any(rule.breaks_phrases for rule in self.language.rules):
            yield "## The order of words"
            yield (
                "This is how the order comes out after all the rules. Each table has a word and the kinds of "
                "phrase that belong to it. A phrase stays in one piece, and has its own order inside."
            )
            yield from word_order(self.traces, self.items, self.numbers, source)
        if more := self.examples.take(_LONGER_EXAMPLES, _constructions, _LONG):
            yield "## More examples"
            yield from (_example(trace.out) for trace in more)

    def _rule(self, place: int, number: int, rule: Rule) -> Iterator[str]:
        removed = Counter(
            trace.out.tree.real_lemma(word).lower()
            for trace in self.traces
            for word in trace.touched.get(place, ())
            if trace.removed.get(word) == place and trace.out.tree.upos[word] != "PUNCT"
        )
        # In a large sample, a word seen once is more often a slip of the parse.
        least = 1 + (removed.total() > _LISTED_WORDS)
        words = [f'"{markdown_text(word)}"' for word, n in removed.most_common(_LISTED_WORDS) if n >= least]
        about = title(rule, place, self.traces, words)
        yield f"### Rule {number}" + f": {about}" * bool(about)
        yield _statement(rule) or "Only its examples describe this rule."
        if (rate := scope_of(rule).rate) < 1:
            yield f"This happens at random, in {100 * rate:g}% of the places where it could."
        if removed:
            yield f"The words left out are {listed(words + ['others'] * (len(removed) > len(words)), 'and')}."
        table = list(paradigm(self.traces, place))
        yield from table
        count = 2 if table or rule.rule_stage in ("order", "line") else 1
        taken = self.examples.take(count, partial(_effects, place), _SHORT, place)
        for trace in taken:
            yield _example(trace.out) + _pointer(trace, place)
        if not taken:
            yield "The sample has no example of this rule."


def _statement(rule: Rule) -> str:
    """Say what a rule does, and where."""
    scope = scope_of(rule)
    if scope.description:
        return in_plain_words(scope.description)
    text = rule.describe()
    if not (text and scope.where):
        text = re.sub(r"([Tt])he (clause|noun phrase) of X", lambda m: f"{'Ee'[m[1] == 't']}ach {m[2]}", text)
        text = re.sub(r"\bX\b", "a word", re.sub(r"^X\b", "A word", text), count=not text.startswith("X"))
        return in_plain_words(re.sub(r"\bX\b", "that word", text))
    text = re.sub(r"^X\b", "A word, here called X,", text).replace(",,", ",", text.startswith("X,"))
    first, *others = conditions(scope.where)
    if not others:
        return f"{in_plain_words(text)}\n\nThis applies where {first}."
    cases = "\n".join(f"- where {case}." for case in (first, *others))
    return f"{in_plain_words(text)}\n\nThis applies in each of these cases:\n\n{cases}"


def _effects(place: int, trace: Trace) -> Iterator[Hashable]:
    if place in trace.touched:
        yield place
        yield from trace.swaps.get(place, ())
        yield from (gloss for (_, (_, gloss, _)), maker in trace.makers.items() if maker == place)


def _constructions(trace: Trace) -> Iterator[Hashable]:
    tree = trace.out.tree
    for word in tree.present:
        yield tree.deprels[word]
        yield tree.deprels[word], tree.upos[tree.parents[word]]


def _pointer(trace: Trace, place: int) -> str:
    """Name the words that a rule acted on, unless that is most of them."""
    tree = trace.out.tree
    words = dict.fromkeys(
        tree.parents[word] if tree.is_added(word) else word for word in trace.touched[place]
    )
    names = [f'"{markdown_text(tree.real_form(word))}"' for word in sorted(words) if word >= 0]
    return f"\n\nHere it acts on {listed(names, 'and')}." if 0 < 2 * len(names) <= len(tree.source) else ""


def _example(out: Realization) -> str:
    return fenced([source_text(out), out.text, *gloss_lines(out, sys.maxsize)])


def source_text(out: Realization) -> str:
    return " ".join(written(out.source).split())
