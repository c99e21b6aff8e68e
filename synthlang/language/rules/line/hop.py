"""The hop languages of Kallini et al. (2024), in which a verb's number marker lands some way after it."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from string import punctuation
from typing import Literal, NamedTuple

from synthlang.draws import Draws
from synthlang.files.fields import Count
from synthlang.language.rules import Marker, Rule, Slip, rule
from synthlang.language.rules.features import AGREEMENT_TAGS
from synthlang.language.rules.forms.case import OTHER_NUMBER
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


@rule("hop", stage="line")
class Hop(Rule):
    """Turn each third-person present verb into its lemma, and put its number marker some words later.

    Punctuation and clitics are not counted as words, but particles and markers are. If too few words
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
    cues = ("agreement",)
    violations = ("verb-marking", "marker-position")

    def __post_init__(self) -> None:
        self.markers = [self.singular, self.plural]
        self.needs_pieces = self.counts == "pieces"

    def __call__(self, out: Realization, draws: Draws) -> None:
        self.write(out, self.choose(out))

    def slips(self, violation: str, out: Realization, draws: Draws) -> Iterator[Slip]:
        verbs = self.choose(out)
        for verb, (number, _) in verbs.items():
            if violation == "verb-marking":
                wrong = [Hopping(OTHER_NUMBER[number])]
            else:
                wrong = [Hopping(number, error) for error in (-1, 1) if self.distance + error >= 0]
            for found in wrong:
                change = None if found.error else (number, found.number)
                yield Slip((verb, found), partial(self.write, verbs=verbs | {verb: found}), change)

    def choose(self, out: Realization) -> dict[int, Hopping]:
        verbs = (word for word in out.order if out.tree.upos[word] in VERBAL)
        return {verb: Hopping(number) for verb in verbs if (number := _third_person_number(out, verb))}

    def write(self, out: Realization, verbs: Mapping[int, Hopping]) -> None:
        order = out.order
        for verb in verbs:
            lemma = lemma_of(out.tree, verb)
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
        # Set, so that a marker can come between a word and its particle.
        out.order = order
        for item in items:
            if item.verb is not None:
                out.insert(markers[item.verb], AFTER, order[item.last], head=item.verb)

    def _write_pieces(
        self, out: Realization, items: list[_Item], markers: dict[int, str], distances: dict[int, int]
    ) -> None:
        assert out.subwords
        size, slots = len(out.source), out.order
        texts = [
            word if not at or (slot < size and _is_clitic(out, slot)) else f" {word}"
            for at, (slot, word) in enumerate(zip(slots, out.words))
        ]
        ids, piece_ends = out.subwords.encode_with_ends("".join(texts))
        # For each word, the number of pieces up to its end.
        reach = {slot: bisect_right(piece_ends, end) for slot, end in zip(slots, accumulate(map(len, texts)))}
        for item in reversed(items):
            if item.verb is not None:
                ids.insert(reach[slots[item.last]], out.subwords.marker_id(markers[item.verb]))
        for verb in reversed(markers) if self.counts == "pieces" else ():
            host = next(item for item in items if item.last >= slots.index(verb))
            ids.insert(reach[slots[host.last]] + distances[verb], out.subwords.marker_id(markers[verb]))
        out.ids = ids

    def describe(self) -> str:
        return (
            "A verb in the third person of the present has its dictionary form. After it and "
            f'{self.distance} more {self.counts}, not counting punctuation, comes "{self.singular}" if it is '
            f'singular and "{self.plural}" if it is plural.'
        )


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
                out.lang != "en" and out.tree.upos[word] == "PUNCT"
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
    tree = out.tree
    tagged = out.source if AGREEMENT_TAGS in out.removed and not tree.is_added(verb) else tree
    features, xpos = folded_features(tagged.feats[verb]), tagged.xpos[verb]
    is_finite_present = features.get("tense") == "pres" and features.get("verbform", "fin") == "fin"
    if not is_finite_present and xpos not in (THIRD_SINGULAR_TAG, OTHER_PRESENT_TAG):
        return None
    if "person" in features and features["person"] not in ("3", "three"):
        return None
    if xpos == THIRD_SINGULAR_TAG:
        return "sg"
    if "person" in features:
        return stated_number(tagged.feats[verb], "") or "pl"
    if out.lang != "en":
        return None
    # Without a person, a present form that is not VBZ is third person if its subject is.
    head = tree.parents[verb] if tree.relations[verb] in ("aux", "cop") else verb
    subjects = (word for word in tree.families[head] if tree.relations[word] == "nsubj")
    return "pl" if any(tree.real_form(word).lower() not in SPEAKERS for word in subjects) else None
