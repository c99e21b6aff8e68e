"""A benchmark's pairs in other languages. Both members share every draw, and if they can their tree."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from synthlang.errors import SynthlangWarning
from synthlang.language.definition import Language
from synthlang.language.pairs.making import both_members
from synthlang.language.pairs.possibilities import spelling
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import Sentence


def for_benchmarks(language: Language) -> Language:
    """Many contrasts are of agreement, so it stays unless its removal was asked for."""
    keeping = language.keeping_agreement()
    if keeping.rules != language.rules:
        message = (
            "The pairs keep agreement, but a corpus in this language loses it by default, and a model of "
            "that corpus would prefer some bad sentences. Make both with --agreement keep, or both with "
            "--agreement remove."
        )
        warnings.warn(message, SynthlangWarning, stacklevel=1)
    return keeping


class Carrier:
    """A pair that one language drops, all drop."""

    def __init__(self, languages: Sequence[Language]) -> None:
        self._languages = languages
        # Pieces are cut from the text, however it was split into words.
        self.counts_words = any(each.counts_positions and not each.subwords for each in languages)
        self.kept, self.dropped = 0, Counter[str]()

    def __call__(
        self, record: Mapping[str, Any], good: Sentence, bad: Sentence, index: int
    ) -> list[dict[str, Any]]:
        bad = with_tree_of(good, bad)
        outs = [(language.apply(good, index), language.apply(bad, index)) for language in self._languages]
        for language, (first, second) in zip(self._languages, outs):
            if reason := _fault(language, first, second):
                self.dropped[reason] += 1
                return []
        self.kept += 1
        # Ids from an earlier language would win over the new text.
        kept = {key: value for key, value in record.items() if key not in ("ids_good", "ids_bad")}
        return [kept | both_members(*pair) for pair in outs]


def _fault(language: Language, good: Realization, bad: Realization) -> str | None:
    if good.source.unparsed or bad.source.unparsed:
        return "unparsed"
    if good.flag or bad.flag:
        return "flagged"
    if spelling(good) == spelling(bad) or (not good.is_over_pieces and good.text == bad.text):
        return "identical"
    return "unequal length" if language.counts_positions and len(good.words) != len(bad.words) else None


def with_tree_of(good: Sentence, bad: Sentence) -> Sentence:
    """Parsers are unreliable on bad sentences. One that only substitutes words takes the good tree."""
    if len(good) != len(bad) or good.unparsed or bad.unparsed:
        return bad
    changed = {
        at for at, forms in enumerate(zip(good.forms, bad.forms)) if forms[0].lower() != forms[1].lower()
    }
    if {good.forms[at].lower() for at in changed} & {bad.forms[at].lower() for at in changed}:
        # Words have moved.
        return bad
    lemmas, xpos, feats = (
        [getattr(bad if at in changed else good, column)[at] for at in range(len(good))]
        for column in ("lemmas", "xpos", "feats")
    )
    return Sentence(
        bad.forms,
        lemmas,
        good.upos,
        xpos,
        feats,
        good.parents,
        good.deprels,
        bad.misc,
        bad.comments,
        bad.ranges,
    )
