"""Rules that give words features, which `mark` can then show."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from synthlang.draws import Draws
from synthlang.errors import FieldError
from synthlang.files.fields import Chance, distinct
from synthlang.files.reading import composed
from synthlang.language.rules import Rule, rule, scope_of
from synthlang.language.rules.edits import Edit
from synthlang.language.rules.forms.paradigms import drawn_class, lexicon_in
from synthlang.realization.phrases import drop_words
from synthlang.realization.tree import Realization
from synthlang.realization.working_tree import Tree
from synthlang.syntax.controllers import (
    HELPERS,
    argument_of,
    features_shown,
    finite_words,
    modifiers,
    noun_of,
)
from synthlang.syntax.morphology import finite_word, is_negation
from synthlang.trees.labels import VERBAL
from synthlang.trees.sentence import ROOT, parse_features

Feature = Annotated[
    str,
    Meta(
        pattern=r"^[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?\Z",
        description="a feature's name, which starts with a capital, such as 'Class' or 'Number[obj]'",
    ),
]
Value = Annotated[str, Meta(pattern=r"^[^\s|=.]*\Z", description="one word, with no '.', '|' or '='")]
_NOUNS = ("NOUN", "PROPN")
_MAX_CLASSES = 999
# What makes up one function word, as in *because of* or *in and out of*.
_PARTS = ("fixed", "goeswith", "conj", "cc")
_FINITENESS = ("VerbForm", "Mood", "Tense")
_NOT_IN_VALUES = re.compile(r"[\s|=.]")


def give(tree: Tree, word: int, features: Mapping[str, str | None]) -> None:
    """Change some of a word's features. One with no value is taken away."""
    tree.retag(word, tree.xpos[word], _merged(tree.feats[word], tuple(features.items())))


@lru_cache(maxsize=1 << 14)
def _merged(feats: str, changes: tuple[tuple[str, str | None], ...]) -> str:
    merged = {**parse_features(feats), **dict(changes)}
    return (
        "|".join(sorted((f"{name}={value}" for name, value in merged.items() if value), key=str.lower)) or "_"
    )


def _listed(items: Iterable[str]) -> str:
    *others, last = (f"`{item}`" for item in items)
    return f"{', '.join(others)} and {last}" if others else last


@rule("classes", stage="features")
class Classes(Rule):
    """Give each lemma a class, as the value 1, 2 and so on of a feature.

    Without `where`, nouns and names get one. The same seed and shares give the classes of `case`. The
    source's own values of a feature such as `Gender` go, unless an earlier rule reads them.

    Attributes:
        feature: The name of the feature.
        shares: The chance that a lemma falls into each class. They must add up to 1.
        lexicon: A table of lemmas and their classes, from 1. A lemma that it lacks is drawn by `shares`, or
            without them is in class 1.
    """

    feature: Feature = "Class"
    shares: tuple[Chance, ...] | None = None
    lexicon: Path | None = None
    picks_words = True

    def __post_init__(self) -> None:
        if self.shares is None and self.lexicon is None:
            raise FieldError("shares", "or 'lexicon' must be given", "For two classes, write [0.5, 0.5].")
        if self.shares is not None and not math.isclose(math.fsum(self.shares), 1, abs_tol=0.011):
            raise FieldError("shares", "must be numbers, one for each class, that add up to 1")
        self.gives_features, self._known = (self.feature,), None
        if self.lexicon:
            self._known = lexicon_in(self.lexicon, len(self.shares or ()) or _MAX_CLASSES)
            self.lexicon_used = (self._known.digest, self.lexicon)

    def __call__(self, out: Realization, draws: Draws) -> None:
        tree = out.tree
        if scope_of(self).where:
            words = [match["X"] for match in out.matches]
        else:
            words = [word for word in tree.present if tree.upos[word] in _NOUNS and out.is_chosen(word)]
        for word in words:
            give(tree, word, {self.feature: str(self._class_of(out, word, draws))})

    def _class_of(self, out: Realization, word: int, draws: Draws) -> int:
        lemma = composed(out.tree.real_lemma(word))
        if self._known and (found := self._known.class_of(lemma)):
            out.matched |= {self._known.digest}
            return found
        return 1 + drawn_class(lemma.lower(), draws.seed, draws.turn, self.shares) if self.shares else 1

    def word_classes(self, out: Realization, draws: Draws) -> dict[int, str]:
        return {word.index: word.feats[self.feature] for word in out.tree if self.feature in word.feats}

    def describe(self) -> str:
        words = "X" if scope_of(self).where else "Each noun and name"
        span = f" from 1 to {len(self.shares)}" if self.shares else ""
        return f"{words} has a `{self.feature}`{span}, which never changes. The dictionary gives it."


@rule("set", stage="features")
class SetFeatures(Rule):
    """Give features to the word `X` of the pattern `where`.

    Attributes:
        features: Each feature with its value, as in `{ Evident = "Nfh" }`. An empty value takes it away.
    """

    features: Annotated[dict[Feature, Value | int], Meta(min_length=1, description="a table of features")]
    picks_words = True
    needs_names = ("X",)

    def __post_init__(self) -> None:
        self._values = {name: str(value) for name, value in self.features.items()}
        self.gives_features = [name for name, value in self._values.items() if value]

    def __call__(self, out: Realization, draws: Draws) -> None:
        for match in out.matches:
            give(out.tree, match["X"], self._values)

    def describe(self) -> str:
        given = [f"{name}={value}" for name, value in self._values.items() if value]
        lost = [name for name, value in self._values.items() if not value]
        parts = [
            f"{verb} {_listed(items)}" for verb, items in (("counts as", given), ("has no", lost)) if items
        ]
        return f"X {', and '.join(parts)}."


@rule("agree", stage="features")
class Agree(Rule):
    """Copy features to the word `X` from the word `Y` of the pattern `where`, or from the one `with` names.

    `X` loses a listed feature that `Y` lacks. A noun is in the third person, and singular unless it says
    otherwise. A relative pronoun has the features of its noun. `Nora and I` is first person plural, except
    to a word that modifies `Nora`.

    A command has no subject, and so no person. English `you` is singular. A pronoun has no class, unless the
    `where` of `classes` takes it in.

    Attributes:
        features: The features to copy, as in `["Person", "Number"]`.
        with_: What to agree with, in place of `Y`. Each clause's finite verb, auxiliary or copula agrees with
            its `subject`, `object` or `indirect object`, even one that it shares with another verb or that a
            relative clause leaves out. Each determiner, adjective and numeral agrees with its `noun`. Give
            `where` to choose other words, such as predicate adjectives.
        as_: The names under which `X` gets the features, in the same order, as in `["ObjPerson",
            "ObjNumber"]`, or a table from old names to new.
    """

    features: Annotated[tuple[Feature, ...], Meta(min_length=1, description="a list of features"), distinct]
    with_: Literal["subject", "object", "indirect object", "noun"] | None = None
    as_: tuple[Feature, ...] | dict[Feature, Feature] | None = None
    picks_words = True

    def __post_init__(self) -> None:
        names = self.features if self.as_ is None else self.as_
        if isinstance(names, dict):
            if unlisted := sorted(names.keys() - set(self.features)):
                raise FieldError("as", f"renames {unlisted[0]!r}, which 'features' does not list")
            names = tuple(names.get(name, name) for name in self.features)
        if len(set(names)) != len(names) or len(names) != len(self.features):
            raise FieldError("as", "must give each of the 'features' a name of its own")
        self._names = dict(zip(self.features, names))
        self.gives_features = names
        # Any nominal has these two, whatever its tags say.
        self.needs_features = [name for name in self.features if name not in ("Person", "Number")]
        self.needs_names = () if self.with_ else ("X", "Y")

    def __call__(self, out: Realization, draws: Draws) -> None:
        tree = out.tree
        sentence, words = tree.snapshot()
        places = dict(zip(words, count()))
        for word, controller in self._pairs(out, places):
            shown: Mapping[str, str] = {}
            if controller in places:
                at = places[controller]
                is_inside = tree.relations[word] in ("nmod", "conj") and tree.parents[word] == controller
                as_phrase = not is_inside and (word not in places or noun_of(sentence, places[word]) != at)
                shown = features_shown(sentence, at, out.lang, as_phrase=as_phrase)
            elif controller is not None and controller != ROOT:
                shown = parse_features(tree.feats[controller])
            elif self.with_ == "subject" and out.lang != "en":
                # Where a language drops its pronouns, the verb alone says what the subject is.
                shown = parse_features(tree.feats[word])
            give(tree, word, {new: shown.get(old) for old, new in self._names.items()})
            if controller is not None and controller != ROOT:
                for old, new in self._names.items():
                    tree.agreed[word, new] = controller, old

    def _pairs(self, out: Realization, places: dict[int, int]) -> list[tuple[int, int | None]]:
        """Give each word that agrees, and its controller if it has one."""
        if not self.with_:
            return [(match["X"], match["Y"]) for match in out.matches]
        sentence, words = out.tree.snapshot()
        if scope_of(self).where:
            targets = [places[match["X"]] for match in out.matches if match["X"] in places]
        elif self.with_ == "noun":
            targets = modifiers(sentence)
        else:
            targets = sentence.derived(finite_words)
        pairs = []
        for at in targets:
            if out.is_chosen(words[at]):
                is_modifier = self.with_ == "noun"
                found = (
                    noun_of(sentence, at) if is_modifier else argument_of(sentence, at, self.with_, out.core)
                )
                pairs.append((words[at], None if found is None else words[found]))
        return pairs

    def describe(self) -> str:
        target = "X"
        if self.with_ == "noun" and not scope_of(self).where:
            target = "A determiner, adjective or numeral"
        elif self.with_ and not scope_of(self).where:
            target = "The verb that carries a clause's tense (the first auxiliary or copula, if there is one)"
        text = f"{target} takes the {_listed(self.features)} of {f'its {self.with_}' if self.with_ else 'Y'}"
        if self.as_:
            text += f", as its {_listed(self._names.values())}"
        if self.with_ == "noun":
            return f"{text}."
        shared = f"Joined verbs that share one {self.with_} each agree with it."
        return (
            f"{text}. Nouns joined by *and* count as plural, with the lowest person among them and the other "
            "features of the first. A relative pronoun counts as the noun that it stands for."
            + (f" {shared} With no {self.with_}, it takes none." if self.with_ else "")
        )


@rule("absorb", stage="words")
class Absorb(Edit):
    """Remove the function word `X` of the pattern `where`, and give its lemma to its head as a feature.

    The value is in small letters. Several words, as in `because of` or `from under`, are joined by `_`. A
    word that has the feature itself gives its own value, so `not` gives `Polarity=Neg`, but an adposition
    never gives the case that it governs. A finite auxiliary or copula leaves its tense and mood to the next
    verb, which then counts as finite. The root has no head, and stays.

    Attributes:
        feature: The name of the feature, such as `Case`, `Definite` or `Polarity`.
        values: Values to give in place of some lemmas, as in `{ the = "Def", a = "Ind" }`.
    """

    feature: Feature
    values: dict[str, Value] | None = None

    def __post_init__(self) -> None:
        self.gives_features = (self.feature,)
        self._values = {
            "_".join(composed(key).lower().split()): new for key, new in (self.values or {}).items()
        }

    def edit(self, out: Realization, matches: list[dict[str, int]]) -> None:
        tree = out.tree
        gone = {match["X"] for match in matches if tree.parents[match["X"]] != ROOT}
        for word in (waiting := list(gone)):
            parts = {part for part in tree.families[word] if tree.relations[part] in _PARTS} - gone
            gone |= parts
            waiting += parts
        lemmas: dict[int, list[str]] = {}
        values = self._values.copy()
        for word in filter(gone.__contains__, tree.base_order()):
            head = tree.parents[word]
            while head in gone:
                head = tree.parents[head]
            if tree.relations[word] != "goeswith":
                lemmas.setdefault(head, []).append(lemma := _value_of(tree, word))
                if own := self._own_value(tree, word):
                    values.setdefault(lemma, own)
            if tree.relations[word] in HELPERS and finite_word(tree, head) == word:
                _hand_on_tense(tree, word, head, gone)
        for head, found in lemmas.items():
            whole = "_".join(found)
            value = values.get(whole, "_".join(filter(None, dict.fromkeys(map(values.get, found, found)))))
            give(tree, head, {self.feature: value})
        if gone:
            drop_words(out, gone, with_phrases=False)

    def _own_value(self, tree: Tree, word: int) -> str | None:
        if self.feature == "Polarity" and is_negation(tree, word, tree.finder.lang):
            return "Neg"
        return None if self.feature == "Case" else parse_features(tree.feats[word]).get(self.feature)

    def describe(self) -> str:
        named = "".join(
            f" *{lemma.replace('_', ' ')}* gives `{self.feature}={value}`."
            for lemma, value in self._values.items()
            if value
        )
        return f"X is left out, and becomes the `{self.feature}` of the word that it belongs to.{named}"


def _value_of(tree: Tree, word: int) -> str:
    lemma = composed(tree.real_lemma(word)).lower().replace("’", "'")
    if tree.finder.lang == "en":
        # Parsers differ over the lemmas of these.
        lemma = {"an": "a", "n't": "not", "nt": "not", "'": "'s"}.get(lemma, lemma)
    return _NOT_IN_VALUES.sub("", lemma) or "x"


def _hand_on_tense(tree: Tree, word: int, head: int, gone: set[int]) -> None:
    """Make the next verb finite in place of an auxiliary that goes, so that *did go* is in the past."""
    helpers = (at for at in tree.families[head] if tree.relations[at] in HELPERS and at not in gone)
    heir = next(helpers, head)
    names = (*_FINITENESS, "Person", "Number") if tree.upos[heir] in VERBAL else _FINITENESS[1:]
    own = {"VerbForm": "Fin", **parse_features(tree.feats[word])}
    give(tree, heir, {name: own.get(name) for name in names})
