"""A benchmark's pairs in other languages. Both members share every draw, and if they can their tree."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from synthlang.draws import Draws
from synthlang.language.definition import Language
from synthlang.minimal_pairs.contrasts import differ_in_final_mark, lost_agreement, lost_cue, stripped_cue
from synthlang.minimal_pairs.making import both_members
from synthlang.minimal_pairs.misparses import is_misparsed
from synthlang.minimal_pairs.possibilities import could_produce, spelling
from synthlang.minimal_pairs.shared_tree import with_tree_of
from synthlang.realization.passage import Passage
from synthlang.realization.tree import Realization
from synthlang.trees.context import draw_key
from synthlang.trees.sentence import Sentence


class _Twins(NamedTuple):
    """A sentence of the good member, and the one in its place in the bad member."""

    good: Sentence
    bad: Sentence
    shares_tree: bool


class _Dropped(Exception):
    """Its message is the reason."""


class Carrier:
    """A pair that one language drops, all drop. `kept` and `read` count by paradigm, `dropped` by reason."""

    def __init__(self, languages: Sequence[Language]) -> None:
        self.languages = languages
        self._needs_trees = any(language.needs_trees for language in languages)
        self._checks_trees = languages[0].core.lang == "en" and any(map(_leans_on_parse, languages))
        self.kept, self.read, self.dropped = Counter[str](), Counter[str](), Counter[str]()
        self.own_parses = Counter[str]()

    def __call__(
        self, good: Sequence[Sentence], bad: Sequence[Sentence], index: int, paradigm: str
    ) -> list[dict[str, object]]:
        """The members in each language, or nothing if the pair is dropped."""
        self.read[paradigm] += 1
        try:
            twins = self._twins(good, bad)
            members = [_carried(language, twins, index) for language in self.languages]
        except _Dropped as reason:
            self.dropped[str(reason)] += 1
            return []
        own_parse = self._needs_trees and not all(each.shares_tree for each in twins)
        self.kept[paradigm] += 1
        self.own_parses[paradigm] += own_parse
        return [each | {"carried": True} | ({"own_parse": True} if own_parse else {}) for each in members]

    def _twins(self, good: Sequence[Sentence], bad: Sequence[Sentence]) -> list[_Twins]:
        if any(sentence.unparsed and sentence.forms for sentence in (*good, *bad)):
            raise _Dropped("unparsed")
        if len(good) != len(bad):
            raise _Dropped("split differently")
        twins = []
        for one, other in zip(good, bad):
            if self._checks_trees and one.forms != other.forms and is_misparsed(one):
                raise _Dropped("misparsed")
            shared = with_tree_of(one, other, self.languages[0].core.lang) if one.forms else other
            twins.append(_Twins(one, other if shared is None else shared, shared is not None))
        return twins


def _leans_on_parse(language: Language) -> bool:
    return language.reads_relations or any(rule.trusts_parse for rule in language.rules)


def _carried(language: Language, twins: list[_Twins], index: int) -> dict[str, object]:
    goods, bads, faults = [], [], []
    for each in twins:
        good, bad, fault = _compared(language, each, index)
        if good.flag or bad.flag:
            raise _Dropped("flagged")
        if language.counts_positions and len(good.words) != len(bad.words):
            raise _Dropped("unequal length")
        goods.append(good)
        bads.append(bad)
        faults.append(fault)
    first, second = Passage(goods), Passage(bads)
    # Members may differ in their markup alone, such as who speaks.
    if all(faults) and (set(faults) != {"identical"} or first.text == second.text):
        raise _Dropped(next((fault for fault in faults if fault != "identical"), "identical"))
    return both_members(first, second, has_ids=language.subwords is not None)


def _compared(language: Language, twins: _Twins, index: int) -> tuple[Realization, Realization, str | None]:
    """Both sentences in the language, and why the second is not bad there, if it is not."""
    good = language.apply(twins.good, index)
    bad = fresh = language.apply_like(good, twins.bad)
    if twins.shares_tree and (good.marked or good.tree.agreed):
        bad = _with_markers_of(language, good, twins.bad)
    if spelling(good) == spelling(bad):
        return good, bad, "identical"
    if differ_in_final_mark(good.words, bad.words) and not differ_in_final_mark(
        *(s.forms for s in twins[:2])
    ):
        return good, bad, "only the final mark"
    disagrees = spelling(bad) != spelling(fresh)
    if twins.shares_tree and (lost_cue(good, bad) or (not disagrees and stripped_cue(good, bad))):
        return good, bad, "cue edited away"
    if twins.shares_tree:
        return good, bad, lost_agreement(good, bad, verb_disagrees=disagrees)
    is_possible = could_produce(language, twins.good, index)(spelling(bad))
    return good, bad, "only an order that is free" if is_possible else None


def _with_markers_of(language: Language, good: Realization, bad: Sentence) -> Realization:
    out = language.start(bad, good.index)
    out.twin = good
    for rule, draws in language.steps(Draws(language.seed, draw_key(good.source, good.index))):
        rule.carry(out, draws, good)
    return out
