"""Orders that ignore the tree: shuffles, and the impossible languages of Kallini et al. (2024)."""

from typing import Annotated, Literal

from msgspec import Meta

from synthlang.draws import Draws
from synthlang.files.fields import Count
from synthlang.language.rules import Marker, rule
from synthlang.trees.english import OTHER_PRESENT_TAG, SPEAKERS, THIRD_SINGULAR_TAG
from synthlang.trees.insertions import AFTER, BEFORE
from synthlang.trees.labels import VERBAL
from synthlang.trees.morphology import folded_features, stated_number
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import ROOT, lemma_of


@rule("shuffle")
class Shuffle:
    """Permute all words, punctuation too, or those within each window."""

    window: Annotated[int, Meta(ge=2)] | None = None
    by_length: bool = False
    needs_tree = False

    @property
    def orders(self) -> str | None:
        return None if self.window or self.by_length else "clauses"

    def __call__(self, out: Realization, draws: Draws) -> None:
        order = out.order
        size, window = len(order), self.window or len(order)
        keys = (draws.about(size) if self.by_length else draws).integers("shuffle", size)
        places = sorted(range(size), key=keys.__getitem__)
        if window < size:
            places.sort(key=lambda place: place // window)
        out.order = map(order.__getitem__, places)
        out.drawn_order = "shuffle"

    @property
    def signature(self) -> str:
        return "order:shuffle" + f"+window={self.window}" * bool(self.window) + "+by-length" * self.by_length


@rule("even-odd")
class EvenOdd:
    """The words at even positions, counted from 0, and then those at odd ones."""

    needs_tree = False

    def __call__(self, out: Realization, draws: Draws) -> None:
        out.order = out.order[::2] + out.order[1::2]


@rule("reverse")
class Reverse:
    """Put a marker in a random gap, and then reverse `nothing`, the `rest`, or `everything`."""

    part: Literal["nothing", "rest", "everything"]
    marker: Marker = "R"
    needs_tree = False

    def __call__(self, out: Realization, draws: Draws) -> None:
        order, size = out.order, len(out.order)
        gap = draws.choice("reverse", dict.fromkeys(range(size + 1), 1))
        if self.part == "rest":
            order = order[:gap] + order[gap:][::-1]
        elif self.part == "everything":
            order, gap = order[::-1], size - gap
        out.order = order
        anchor, place = (order[gap - 1], AFTER) if gap else (order[0], BEFORE)
        out.insert(self.marker, place, anchor, head=out.source.parents.index(ROOT))


@rule("hop")
class Hop:
    """A third-person present verb becomes its lemma, and its number marker lands some words later."""

    distance: Count
    singular: Marker = "S"
    plural: Marker = "P"

    def __call__(self, out: Realization, draws: Draws) -> None:
        source = out.source
        words = [word for word in out.order if source.upos[word] != "PUNCT"]
        for at, verb in enumerate(words):
            if source.upos[verb] in VERBAL and (number := _third_person_number(out, verb)):
                out.respell(verb, lemma_of(source, verb))
                if at + self.distance >= len(words):
                    out.flag = "the hop does not fit"
                anchor = words[min(at + self.distance, len(words) - 1)]
                out.insert(self.singular if number == "sg" else self.plural, AFTER, anchor, head=verb)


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
