"""The hop languages of Kallini et al. (2024), in which a verb's number marker lands some way after it."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from string import punctuation
from typing import Literal, NamedTuple

from synthlang.draws import Draws
from synthlang.files.fields import Count
from synthlang.language.rules import Marker, rule
from synthlang.realization.insertions import AFTER
from synthlang.realization.tree import Realization
from synthlang.syntax.english import (
    JOINING_CLITICS,
    OTHER_PRESENT_TAG,
    SPEAKERS,
    THIRD_SINGULAR_TAG,
    plainly_spelt,
)
from synthlang.syntax.morphology import folded_features, stated_number
from synthlang.trees.labels import VERBAL
from synthlang.trees.sentence import lemma_of


class Hopping(NamedTuple):
    """A verb's number, and by how much its marker misses its place, as it does in a minimal pair."""

    number: str
    error: int = 0


@dataclass(slots=True)
class _Item:
    """A word with its clitics, up to the output position `last`, or the marker of `verb` after that."""

    last: int
    counts: bool
    verb: int | None = None


@rule("hop")
class Hop:
    """Turn each third-person present verb into its lemma, and put its number marker some words later.

    Punctuation and clitics are not counted as words, but the markers of other verbs are. If too few words
    follow the verb, the marker goes after the last one and the sentence is flagged, so that `build` drops it
    from every variant.

    Attributes:
        distance: How many words or pieces stand between the verb and its marker.
        singular: The marker of a singular verb.
        plural: The marker of a plural verb.
        counts: What `distance` counts. `pieces` needs a language with a tokenizer, and then only `fit` flags
            a sentence.
        fit: A sentence is also flagged if a hop of this many words would not fit. This lets a control drop
            the same sentences as the language that it is compared with.
    """

    distance: Count
    singular: Marker = "S"
    plural: Marker = "P"
    counts: Literal["words", "pieces"] = "words"
    fit: Count | None = None
    is_linear = True

    @property
    def markers(self) -> list[str]:
        return [self.singular, self.plural]

    def __call__(self, out: Realization, draws: Draws) -> None:
        self.write(out, self.choose(out))

    def choose(self, out: Realization) -> dict[int, Hopping]:
        verbs = (word for word in out.order if out.source.upos[word] in VERBAL)
        return {verb: Hopping(number) for verb in verbs if (number := _third_person_number(out, verb))}

    def write(self, out: Realization, verbs: Mapping[int, Hopping]) -> None:
        order = out.order
        for verb in verbs:
            lemma = lemma_of(out.source, verb) if out.lemmas is out.source.lemmas else out.lemmas[verb]
            if out.subwords:
                out.forms[verb] = lemma
            else:
                out.respell(verb, lemma)
        distances = {verb: self.distance + found.error for verb, found in verbs.items()}
        items, fits = _with_markers(out, order, distances if self.counts == "words" else {})
        if self.fit is not None:
            fits = _with_markers(out, order, dict.fromkeys(verbs, self.fit))[1] and fits
        if not fits:
            out.flag = "the hop does not fit"
        markers = {
            verb: self.singular if found.number == "sg" else self.plural for verb, found in verbs.items()
        }
        if out.subwords:
            self._write_pieces(out, items, markers, distances)
            return
        for item in items:
            if item.verb is not None:
                out.insert(markers[item.verb], AFTER, order[item.last], head=item.verb)

    def _write_pieces(
        self, out: Realization, items: list[_Item], markers: dict[int, str], distances: dict[int, int]
    ) -> None:
        assert out.subwords
        size, slots = len(out.source), out.slots
        texts = [
            word if not at or (slot < size and _is_clitic(out, slot)) else f" {word}"
            for at, (slot, word) in enumerate(zip(slots, out.words))
        ]
        ids, piece_ends = out.subwords.encode_with_ends("".join(texts))
        # For each word, the number of pieces up to its end.
        reach = {slot: bisect_right(piece_ends, end) for slot, end in zip(slots, accumulate(map(len, texts)))}
        order = out.order
        for item in reversed(items):
            if item.verb is not None:
                ids.insert(reach[order[item.last]], out.subwords.marker_id(markers[item.verb]))
        for verb in reversed(markers) if self.counts == "pieces" else ():
            host = next(item for item in items if item.last >= order.index(verb))
            ids.insert(reach[order[host.last]] + distances[verb], out.subwords.marker_id(markers[verb]))
        out.ids = ids


def _is_clitic(out: Realization, word: int) -> bool:
    # Over pieces, the ids are those of Kallini et al., who join only the clitics with a plain apostrophe.
    form = out.forms[word] if out.subwords else plainly_spelt(out.forms[word])
    return out.lang == "en" and form in JOINING_CLITICS


def _with_markers(
    out: Realization, order: list[int], distances: Mapping[int, int]
) -> tuple[list[_Item], bool]:
    """Verbs are taken from the right, and markers already placed count as words. Also says if all fit."""
    items: list[_Item] = []
    item_of = {}
    for at, word in enumerate(order):
        if items and _is_clitic(out, word):
            items[-1].last, items[-1].counts = at, True
        else:
            is_mark = not out.forms[word].strip(punctuation) or (
                out.lang != "en" and out.source.upos[word] == "PUNCT"
            )
            items.append(_Item(at, not is_mark))
        item_of[word] = len(items) - 1
    fits = True
    for verb in reversed(distances):
        place, left = item_of[verb], distances[verb]
        for at in range(place + 1, len(items)):
            if left <= 0:
                break
            if items[at].counts:
                place, left = at, left - 1
        fits = fits and left <= 0
        items.insert(place + 1, _Item(items[place].last, True, verb))
    return items, fits


def _third_person_number(out: Realization, verb: int) -> str | None:
    source = out.source
    features, xpos = folded_features(source.feats[verb]), source.xpos[verb]
    is_finite_present = features.get("tense") == "pres" and features.get("verbform", "fin") == "fin"
    if not is_finite_present and xpos not in (THIRD_SINGULAR_TAG, OTHER_PRESENT_TAG):
        return None
    if "person" in features and features["person"] not in ("3", "three"):
        return None
    if xpos == THIRD_SINGULAR_TAG:
        return "sg"
    if "person" in features:
        return stated_number(source.feats[verb], "") or "pl"
    if out.lang != "en":
        return None
    # Without a person, a present form that is not VBZ is third person if its subject is.
    head = source.parents[verb] if source.relations[verb] in ("aux", "cop") else verb
    subjects = (word for word in source.families[head] if source.relations[word] == "nsubj")
    return "pl" if any(source.forms[word].lower() not in SPEAKERS for word in subjects) else None
