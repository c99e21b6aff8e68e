"""Rules that put morphs on words, and take their own inflection off."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from synthlang.draws import Draws
from synthlang.errors import FieldError, SettingError
from synthlang.files.fields import blaming, distinct
from synthlang.language.rules import Marker, Rule, rule, scope_of
from synthlang.language.rules.assigning import Feature
from synthlang.language.rules.forms.attaching import add_affix, add_word, pronoun_stem, unit_hosts
from synthlang.language.rules.forms.form_tables import ABSENT, ANY, Table, Written, invented
from synthlang.realization.glosses import gloss_of
from synthlang.realization.insertions import BEFORE, PLACES
from synthlang.realization.morphs import COPY, INFIX, PREFIX, SUFFIX, WORD, Morph, Sounds
from synthlang.realization.tree import Realization
from synthlang.trees.sentence import lemma_of, parse_features

Form = Annotated[str, Meta(pattern=r"^\S*\Z", description="one word, with no white space")]
Place = Literal[
    "suffix",
    "prefix",
    "infix",
    "circumfix",
    "reduplicate",
    "before",
    "after",
    "before phrase",
    "after phrase",
]
Features = tuple[tuple[str, str], ...]
_GAP = re.compile(r"\.\.\.|…")
_COPIES = {"stem": "", "syllable": "syllable", "": ""}
_PLACES_IN_WORDS = {
    "suffix": "a suffix",
    "prefix": "a prefix",
    "infix": "an infix, just before the first vowel of its stem,",
    "circumfix": "a prefix and a suffix together",
    "before": "a separate word just before it",
    "after": "a separate word just after it",
    "before phrase": "a separate word before its whole phrase",
    "after phrase": "a separate word after its whole phrase",
}


class Marking(NamedTuple):
    """What a word gets: one morph, or the two of a circumfix, and the names of the features that it shows."""

    morphs: tuple[Morph, ...]
    shows: frozenset[str]


@rule("mark", stage="forms")
class Mark(Rule):
    """Add a morph to the word `X` of the pattern `where`.

    With neither `form` nor `forms`, the seed invents a form for each combination of `by`, from the sounds of
    `pseudo-words` if the language has that rule. A later rule's affix is further out, but infixes and copies
    belong to the stem. The marker of a unit, such as a name, goes to its edge. A word with no letter or digit
    takes none.

    Attributes:
        form: The one form. An empty form is a zero morph, which only glosses show. A circumfix has `...`
            between its halves. Under `reduplicate` the form says what is copied: the whole `stem`, which is
            the default, or its first `syllable`, up to the end of its first vowels.
        by: The features that choose the form, such as `["Number", "Class"]`. A word that has none of them
            gets no morph, unless a key of `forms` has `_` and no value.
        forms: The form for each combination, as in `{ "Plur.1" = "wa" }`. In a key, `_` is a feature that the
            word lacks and `*` is any value or none, and the key with fewest `*` wins. A combination that
            occurs and has no key is an error.
        place: Where the morph goes. An `infix` goes before the stem's first vowel, and the copy of
            `reduplicate` before the stem. `before`, `after`, `before phrase` and `after phrase` make it a
            word.
        gloss: Its gloss, or a table of glosses with keys as in `forms`. By default it is made from the values
            of `by`, or else from the features or the relation of `X` that `where` asks for.
    """

    form: Form | None = None
    by: Annotated[tuple[Feature, ...], distinct] = ()
    forms: Written | None = None
    place: Place = "suffix"
    gloss: Marker | Written | None = None
    picks_words = glosses_words = True
    needs_names = ("X",)
    needs_relations = False

    def __post_init__(self) -> None:
        if self.forms is not None and self.form is not None:
            raise FieldError("form", "cannot be given with 'forms'", f'For a default, add the key "{ANY}".')
        for key, given in (("forms", self.forms), ("gloss", self.gloss)):
            if isinstance(given, dict) and not self.by:
                raise FieldError(key, "is a table, so 'by' must name the features that its keys stand for")
        with blaming("forms"):
            self._forms = None if self.forms is None else Table(self.forms, self.by)
        with blaming("gloss"):
            self._glosses = Table(self.gloss, self.by) if isinstance(self.gloss, dict) else None
        with blaming("forms" if self._forms else "form"):
            for form in self._forms.texts.values() if self._forms else [self.form or ""]:
                self._check(form)
        self._known: dict[tuple[str, str, int, int, Sounds], Marking | None] = {}

    def _check(self, form: str) -> None:
        if self.place == "reduplicate" and form not in _COPIES:
            raise FieldError(None, f"must be 'stem' or 'syllable' under 'reduplicate', not {form!r}")
        if self.place == "circumfix" and form and len(_GAP.split(form)) != 2:
            raise FieldError(None, f"must have '...' between the halves of a circumfix, and {form!r} has not")

    def describe(self) -> str:
        shown = " and ".join(f"`{name}`" for name in self.by)
        if self.place == "reduplicate":
            part = (
                "the start of its stem, up to the end of its first vowels"
                if self.form == "syllable"
                else "its stem"
            )
            return f"X repeats {part}{f', to show its {shown}' if shown else ''}. The copy comes first."
        if not self.by:
            return f"X takes {_PLACES_IN_WORDS[self.place].rstrip(',')}."
        return f"X takes {_PLACES_IN_WORDS[self.place]} that shows its {shown}, if it has any."

    def __call__(self, out: Realization, draws: Draws) -> None:
        self.write(out, self.choose(out, draws))

    def choose(self, out: Realization, draws: Draws) -> dict[int, Marking]:
        tree, chosen = out.tree, {}
        for match in out.matches:
            word = match["X"]
            key = (tree.feats[word], tree.deprels[word], draws.seed, draws.turn, tree.sounds)
            if key not in self._known:
                self._known[key] = self._marker(out, word, draws)
            marker, form = self._known[key], tree.forms[word]
            if marker and (form.isalnum() or any(map(str.isalnum, form))):
                chosen[word] = marker
        return chosen

    def _marker(self, out: Realization, word: int, draws: Draws) -> Marking | None:
        own = parse_features(out.tree.feats[word])
        # *Clothes* has no singular, and is plural all the same.
        values = tuple(own.get(name, ABSENT).replace("Ptan", "Plur") for name in self.by)
        key = self._forms.key_for(values) if self._forms else None
        if set(values) == {ABSENT} and ABSENT not in (key or ()):
            return None
        if self._forms and key is None:
            raise SettingError(
                f"A rule 'mark' has no form for {'.'.join(values)!r} (by {', '.join(self.by)}), which "
                f"{out.tree.real_form(word)!r} has in sentence {out.index + 1}: "
                f"{' '.join(out.source.forms)[:200]}\n"
                f'Add that key to `forms`, with "" for no ending. In a key, {ANY} stands for any value, and '
                f"{ABSENT} for a feature that the word lacks."
            )
        features = tuple(zip(self.by, values))
        form = self._forms.texts[key] if self._forms and key else self.form
        if form is None:
            form = self._invented(features, draws, out.tree.sounds)
        # A form that serves any value of a feature does not show it, unless it serves all the rest.
        is_shown = [part != ANY for part in key] if key and set(key) != {ANY} else [True] * len(values)
        shown = tuple(item for item, shows in zip(features, is_shown) if shows and item[1] != ABSENT)
        asked = self._asked()
        named = tuple(item for item in own.items() if item in asked and item[0] not in self.by)
        labels = (out.tree.deprels[word], out.tree.relations[word])
        relation = next((label for key, label in zip("01", labels) if (key, label) in asked), "")
        gloss = (
            self._given_gloss(values)
            or gloss_of(shown or named)
            or _fallback(relation, "RED" if self.place == "reduplicate" else form)
        )
        category = ".".join(self.by) or gloss
        name = f"{self.rule_name} {draws.turn}"
        return Marking(
            tuple(morph._replace(category=category) for morph in self._morphs(form, gloss, name)),
            frozenset(item[0] for item in (*shown, *named)),
        )

    def _asked(self) -> set[tuple[str, str]]:
        where = scope_of(self).where
        return {(label.feature, label.value) for label in where.labels} if where else set()

    def _given_gloss(self, values: tuple[str, ...]) -> str | None:
        if self._glosses:
            key = self._glosses.key_for(values)
            return self._glosses.texts[key] if key else None
        return self.gloss if isinstance(self.gloss, str) else None

    def _invented(self, features: Features, draws: Draws, sounds: Sounds) -> str:
        if self.place == "reduplicate":
            return "stem"
        form = invented(features, draws.seed, draws.turn, sounds)
        if self.place == "circumfix":
            return f"{form}...{invented((), ~draws.seed, draws.turn, sounds)}"
        if self.place == "infix":
            # It stands between a consonant and a vowel, so it must start with a vowel.
            onset = max((each for each in sounds.consonants if form.startswith(each)), key=len, default="")
            return form[len(onset) :] + onset
        return form

    def _morphs(self, form: str, gloss: str, name: str) -> tuple[Morph, ...]:
        parts: Iterable[tuple[str, str]]
        if self.place in PLACES:
            parts = [(WORD, form)] if form else []
        elif not form:
            parts = [(PREFIX if self.place == "prefix" else SUFFIX, "")]
        elif self.place == "reduplicate":
            return (Morph("", gloss, COPY, name, _COPIES[form]),)
        elif self.place == "circumfix":
            parts = [part for part in zip((PREFIX, SUFFIX), _GAP.split(form)) if part[1]]
        else:
            parts = [(self.place, form)]
        return tuple(Morph(text, gloss, kind, name, text) for kind, text in parts)

    def write(self, out: Realization, chosen: dict[int, Marking]) -> None:
        if not chosen:
            return
        tree = out.tree
        # Before any word is added, since that makes the units stale.
        firsts = unit_hosts(out, at_start=True) if self.place in ("prefix", "circumfix", BEFORE) else {}
        lasts = unit_hosts(out, at_start=False) if self.place in ("suffix", "circumfix", "after") else {}
        done = set()
        for word, (morphs, shows) in chosen.items():
            tree.expressed[word] = shows.union(tree.expressed.get(word, ()))
            for morph in morphs:
                is_first = morph.kind == PREFIX or self.place == BEFORE
                host = (
                    word if morph.kind in (INFIX, COPY) else (firsts if is_first else lasts).get(word, word)
                )
                if (host, morph.kind) in done:
                    continue
                done.add((host, morph.kind))
                if morph.kind == WORD:
                    add_word(out, word, host, morph, self.place, "dep", "PART")
                else:
                    add_affix(out, host, morph)


def _fallback(relation: str, form: str) -> str:
    return (
        {"nsubj": "SBJ"}.get(relation, relation.replace(":", ".").upper())
        or _GAP.sub(".", form).upper()
        or "ZERO"
    )


@rule("strip", stage="forms")
class Strip(Rule):
    """Replace the word `X` by its stem, which is its lemma.

    It keeps its features, so that `mark` can express them anew, and any affixes that rules gave it. Without
    `where`, every word is stripped.
    """

    picks_words = glosses_words = True
    needs_relations = False

    def describe(self) -> str:
        return "X has none of the inflection that it has in the source language: its stem never changes."

    def __call__(self, out: Realization, draws: Draws) -> None:
        tree, is_english = out.tree, out.lang == "en"
        for match in out.matches:
            word = match["X"]
            form = tree.forms[word]
            if form == tree.lemmas[word] or tree.is_marker(word) or tree.upos[word] == "PUNCT":
                continue
            if is_english and tree.upos[word] == "PRON":
                stem = pronoun_stem(form, tree.lemmas[word], True)
            else:
                stem = lemma_of(tree, word)
            if stem.lower() != form.lower():
                out.respell(word, stem)
