"""A bounded sample of a corpus, in which ordinary complete sentences come first."""

import re
from collections import defaultdict
from collections.abc import Iterable
from hashlib import blake2b

from synthlang.realization.tree import Realization
from synthlang.trees.sentence import ROOT, Sentence

_MODERATE = range(6, 16)
_LONGEST = 60
# So that a rare rule has examples, however large the corpus.
_PER_PATTERN = 20
_WORD = re.compile(r"[^\d\s/\\@#_=+*&%$<>|~^()\[\]{}\"“”«»„:;.!?,-]+|\d{1,4}|,")
_ENDS = frozenset(".?!。？！।؟")
_ODD_TAGS = frozenset({"X", "SYM", "INTJ"})
_ODD_RELATIONS = frozenset("dep discourse goeswith list orphan parataxis reparandum vocative".split())
_ODD_FEATURES = re.compile(r"\b(Typo|Abbr|Foreign|Style|Correct\w+|Protected)=")

Rank = tuple[int, bytes]


def sample(outs: Iterable[Realization], size: int, seed: int) -> list[Realization]:
    """Give about `size` sentences with no two alike, the most ordinary first and otherwise at random.

    The ranks depend on the source and the seed alone, so that languages share their sentences.
    """
    kept: dict[tuple[str, str] | None, dict[str, tuple[Rank, Realization]]] = defaultdict(dict)
    for out in outs:
        if out.source.unparsed or out.flag or len(out.source) > _LONGEST or not out.order:
            continue
        key = " ".join(wording(out.source))
        rank = blemishes(out.source), blake2b(f"{seed} {key}".encode(), digest_size=8).digest()
        for group in (None, *(name for name, search in out.searches.items() if search.has_changed)):
            some, limit = kept[group], _PER_PATTERN if group else size
            if key and (key not in some or rank < some[key][0]):
                some[key] = rank, out
            if len(some) > limit + limit // 4:
                kept[group] = _best(some, limit)
    merged: dict[str, tuple[Rank, Realization]] = {}
    for group, some in kept.items():
        merged = _best(some, _PER_PATTERN if group else size) | merged
    return [out for _, out in _best(merged, len(merged)).values()]


def _best(some: dict[str, tuple[Rank, Realization]], count: int) -> dict[str, tuple[Rank, Realization]]:
    return dict(sorted(some.items(), key=lambda item: item[1][0])[:count])


def wording(sentence: Sentence) -> list[str]:
    """Give what two copies of a sentence share, whatever their inflection, capitals and punctuation."""
    return [word.lemma.lower() for word in sentence if any(map(str.isalpha, word.form))]


def is_lower_case(sentence: Sentence) -> bool:
    return "".join(sentence.forms).islower()


def blemishes(sentence: Sentence) -> int:
    """Count the ways in which a sentence is not ordinary, complete and of moderate length.

    In a corpus with no capitals every sentence has one for that, so it changes no rank.
    """
    forms, root = sentence.forms, sentence.parents.index(ROOT)
    below = {sentence.relations[word] for word in sentence.families[root]}
    faults = (
        len(forms) not in _MODERATE,
        not _MODERATE.start - 2 <= len(forms) < _MODERATE.stop + 8,
        "nsubj" not in below,
        sentence.upos[root] != "VERB" and "cop" not in below,
        forms[-1] not in _ENDS,
        not all(map(_WORD.fullmatch, forms[:-1])),
        forms[0].islower()
        or is_lower_case(sentence)
        or sum(len(form) > 1 and form.isupper() for form in forms) > 1,
        not _ODD_TAGS.isdisjoint(sentence.upos) or not _ODD_RELATIONS.isdisjoint(sentence.relations),
        bool(_ODD_FEATURES.search(" ".join(sentence.feats + sentence.misc))),
    )
    return sum(faults)
