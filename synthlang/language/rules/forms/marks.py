"""Rules that put morphs on words, and take their own inflection off."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from synthlang.draws import Draws
from synthlang.errors import FieldError, SettingError
from synthlang.files.fields import blaming, distinct
from synthlang.language.rules import Marker, Rule, Slip, rule, scope_of
from synthlang.language.rules.assigning import Feature, give
from synthlang.language.rules.forms.attaching import add_affix, add_word, pronoun_stem, unit_hosts
from synthlang.language.rules.forms.form_tables import ABSENT, ANY, Table, Written, invented
from synthlang.realization.glosses import VALUES, gloss_of, split_name
from synthlang.realization.insertions import BEFORE, PLACES
from synthlang.realization.morphs import COPY, INFIX, PREFIX, SUFFIX, WORD, Morph, Sounds
from synthlang.realization.tree import Realization
from synthlang.realization.working_tree import Tree
from synthlang.syntax.english import STEMS
from synthlang.syntax.other_languages import cased_like
from synthlang.trees.labels import VERBAL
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
_CORE_CASES = {"Nom", "Acc", "Dat", "Erg", "Abs"}
# An address, or a word with markup, cannot be cut.
_UNTOUCHABLE = re.compile("Protected=|Wrapped=")
_COPIES_IN_WORDS = {"stem": "its whole stem", "syllable": "its stem up to the end of the first vowels"}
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
    belong to the stem. A unit, such as a name or a hyphenated word, takes one marker, at its edge. A word
    with no letter or digit takes none. With `by`, `where` may be left out.

    In CoNLL-U, each word has its morphs and glosses in MISC. So has a value that UD forbids in FEATS, such as
    `Oblique=by`.

    Attributes:
        form: The one form. An empty form is a zero morph, which only glosses show. A circumfix has `...`
            between its halves. Under `reduplicate` the form says what is copied: the whole `stem`, which is
            the default, or its first `syllable`, up to the end of its first vowels.
        by: The features that choose the form, such as `["Number", "Class"]`. A word that has none of them
            gets no morph, unless its key in `forms` has a `_`. `Number=Ptan` counts as `Plur`.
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
    needs_relations = False
    violations = ("case", "verb-marking", "concord")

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
        self.needs_features = self.by
        self.needs_names = () if self.by else ("X",)
        self.adds_affixes = self.place not in (*PLACES, "reduplicate")
        self.affix_forms = list(self._forms.texts.values()) if self._forms else []
        self.invents_forms = self.form is None and self.forms is None
        # By all else that decides it, what a word with some features and a relation gets.
        self._known: dict[Hashable, dict[tuple[str, str], Marking | None]] = {}

    def _check(self, form: str) -> None:
        if self.place == "reduplicate" and form not in _COPIES:
            raise FieldError(None, f"must be 'stem' or 'syllable' under 'reduplicate', not {form!r}")
        if self.place == "circumfix" and form and len(_GAP.split(form)) != 2:
            raise FieldError(None, f"must have '...' between the halves of a circumfix, and {form!r} has not")
        if self.place != "circumfix" and _GAP.search(form.strip(".…")):
            raise FieldError(None, f"has {form!r}, which is a circumfix", 'Add place = "circumfix".')

    def describe(self) -> str:
        shown = " and ".join(f"`{name}`" for name in self.by)
        who = "X" if scope_of(self).where else "A word"
        if self.place == "reduplicate":
            kinds = set(self._forms.texts.values() if self._forms else [self.form or "stem"]) - {""}
            what = (
                f"a copy of {' or of '.join(_COPIES_IN_WORDS[kind] for kind in sorted(kinds))}, at its start,"
            )
        else:
            what = _PLACES_IN_WORDS[self.place]
        if not self.by:
            return f"{who} takes {what.rstrip(',')}."
        return f"{who} takes {what} that shows its {shown}, if it has any."

    def __call__(self, out: Realization, draws: Draws) -> None:
        self.write(out, self.choose(out, draws))

    def slips(self, violation: str, out: Realization, draws: Draws) -> Iterator[Slip]:
        """Only what the rest of the sentence decides can be wrong. Another tense is just another meaning."""
        tree, chosen = out.tree, self.choose(out, draws)
        for word, right in chosen.items():
            own = parse_features(tree.feats[word])
            for name in (name for name in self.by if name in right.shows):
                source = tree.agreed.get((word, name))
                if violation != _violation(tree, word, name, source):
                    continue
                for value in self._rivals(name, own[name], is_case=violation == "case"):
                    wrong = self._marking({**own, name: value}, tree.deprels[word], draws, tree.sounds)
                    if wrong and (change := (_texts(right), _texts(wrong)))[0] != change[1]:
                        write = partial(self.write, chosen=chosen | {word: wrong})
                        yield Slip((word, name, value), write, change, source and partial(_is_shown, *source))

    def _rivals(self, name: str, value: str, *, is_case: bool) -> list[str]:
        """Give the other values that the language is sure to have."""
        if self._forms:
            values = [key[self.by.index(name)] for key in self._forms.texts]
        elif value.isdecimal():
            values = ["1", "2", "3"] if "Person" in name else ["1", "2"]
        else:
            values = [usual.title() for usual in VALUES.get(split_name(name)[0], ())][:2]
        if is_case:
            values = [each for each in values if {each, value} <= _CORE_CASES]
        return [each for each in dict.fromkeys(values) if each not in (ANY, ABSENT, value)]

    def carry(self, out: Realization, draws: Draws, good: Realization) -> None:
        """Keep the good member's agreement. Made afresh, it would mend *the bakers sings*."""
        tree = out.tree
        for (word, name), (controller, _) in tree.agreed.items():
            # A stale marker for an object would be a second fault, which the benchmark did not put there.
            is_object = tree.relations[controller] in ("obj", "iobj") and tree.upos[word] in VERBAL
            if name in self.by and (word, name) in good.tree.agreed and not is_object:
                value = parse_features(good.tree.feats[word]).get(name)
                # Another noun may be of another class, which is no fault either.
                if value and split_name(name)[0] in ("Person", "Number"):
                    give(tree, word, {name: value})
        self(out, draws)

    def choose(self, out: Realization, draws: Draws) -> dict[int, Marking]:
        tree, chosen = out.tree, {}
        known = self._known.setdefault((draws.seed, draws.turn, tree.sounds, scope_of(self).where), {})
        for match in out.matches:
            word = match["X"]
            form, key = tree.forms[word], (tree.feats[word], tree.deprels[word])
            if key[1] == "goeswith" or not (form.isalnum() or any(map(str.isalnum, form))):
                continue
            if key not in known:
                own = parse_features(key[0])
                self._require_form(self._values(own), out, word)
                known[key] = self._marking(own, key[1], draws, tree.sounds)
            if marking := known[key]:
                chosen[word] = marking
        return chosen

    def _values(self, own: Mapping[str, str]) -> tuple[str, ...]:
        # *Clothes* has no singular, and is plural all the same.
        return tuple(own.get(name, ABSENT).replace("Ptan", "Plur") for name in self.by)

    def _require_form(self, values: tuple[str, ...], out: Realization, word: int) -> None:
        for at, (name, value) in enumerate(zip(self.by, values)):
            # Or else a key with * would hide it.
            if self._forms and (written := self._forms.misspelling(at, name, value)):
                raise SettingError(
                    f"A rule 'mark' has {written!r} in `forms`, but {out.tree.real_form(word)!r} in sentence "
                    f"{out.index + 1} has {name}={value}.\nWrite {value!r}, or give that a key too."
                )
        if self._forms and set(values) != {ABSENT} and self._forms.key_for(values) is None:
            raise SettingError(
                f"A rule 'mark' has no form for {'.'.join(values)!r} (by {', '.join(self.by)}), which "
                f"{out.tree.real_form(word)!r} has in sentence {out.index + 1}: "
                f"{' '.join(out.source.forms)[:200]}\n"
                f'Add that key to `forms`, with "" for no marker. In a key, {ANY} stands for any value, and '
                f"{ABSENT} for a feature that the word lacks."
            )

    def _marking(self, own: Mapping[str, str], deprel: str, draws: Draws, sounds: Sounds) -> Marking | None:
        values = self._values(own)
        key = self._forms.key_for(values) if self._forms else None
        if (self._forms and key is None) or (set(values) == {ABSENT} and ABSENT not in (key or ())):
            return None
        features = tuple(zip(self.by, values))
        form = self._forms.texts[key] if self._forms and key else self.form
        if form is None:
            form = self._invented(features, draws, sounds)
        # A form that serves any value of a feature does not show it, unless it serves all the rest.
        is_shown = [part != ANY for part in key] if key and set(key) != {ANY} else [True] * len(values)
        shown = tuple(item for item, shows in zip(features, is_shown) if shows and item[1] != ABSENT)
        asked = self._asked()
        named = tuple(item for item in own.items() if item in asked and item[0] not in self.by)
        labels = zip("01", (deprel, deprel.partition(":")[0]))
        relation = next((label for key, label in labels if (key, label) in asked), "")
        gloss = self._given_gloss(values) or gloss_of(shown or named) or self._last_resort(relation, form)
        name, category = f"{self.rule_name} {draws.turn}", ".".join(self.by) or gloss
        morphs = tuple(morph._replace(category=category) for morph in self._morphs(form, gloss, name))
        return Marking(morphs, frozenset(item[0] for item in (*shown, *named)))

    def _last_resort(self, relation: str, form: str) -> str:
        """Give a gloss for a morph that no feature speaks of."""
        if relation:
            return "SBJ" if relation == "nsubj" else relation.replace(":", ".").upper()
        return "RED" if self.place == "reduplicate" else _GAP.sub(".", form).upper() or "ZERO"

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
        # Turned round, it starts with a vowel, as an infix must. No other suffix does, so none is like it.
        onset = max((each for each in sounds.consonants if form.startswith(each)), key=len, default="")
        turned = form[len(onset) :] + onset
        return {"infix": turned, "circumfix": f"{form}...{turned}"}.get(self.place, form)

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
        firsts, lasts = (unit_hosts(out, at_start=at_start) for at_start in (True, False))
        tops = lasts.keys() & chosen
        units = tree.units if tops else {}
        spoken_for = {word for top in tops for word in units.get(top, ()) if word != top}
        for word, (morphs, shows) in chosen.items():
            if word in spoken_for:
                continue
            tree.expressed[word] = shows.union(tree.expressed.get(word, ()))
            for morph in morphs:
                host = (firsts if morph.kind == PREFIX or self.place == BEFORE else lasts).get(word, word)
                if morph.kind == WORD:
                    add_word(out, word, host, morph, self.place, "dep", "PART")
                elif morph.kind in (PREFIX, SUFFIX):
                    add_affix(out, host, morph)
                elif not _UNTOUCHABLE.search(tree.misc[word]):
                    add_affix(out, word, morph)
                elif morph.kind == INFIX:
                    add_affix(out, word, morph._replace(kind=PREFIX))


def _texts(marking: Marking) -> tuple[str, ...]:
    return tuple(morph.text or morph.kind for morph in marking.morphs)


def _violation(tree: Tree, word: int, name: str, source: tuple[int, str] | None) -> str | None:
    if source:
        return "verb-marking" if tree.upos[word] in VERBAL else "concord"
    return "case" if name == "Case" and tree.relations[word] in ("nsubj", "obj", "iobj") else None


def _is_shown(controller: int, name: str, good: Realization) -> bool:
    """Say whether the finished sentence lets a reader see what a word agrees with."""
    tree = good.tree
    if controller not in tree.present:
        return False
    if name != "Number" or name in tree.expressed.get(controller, ()):
        return True
    if tree.upos[controller] == "PRON":
        own = parse_features(tree.feats[controller])
        return name in own and own.get("Person") != "2"
    return controller not in tree.stripped and tree.upos[controller] in ("NOUN", "PROPN")


@rule("strip", stage="forms")
class Strip(Rule):
    """Replace the word `X` by its stem, which is its lemma.

    It keeps its features, so that `mark` can express them anew, and any affixes that rules gave it. Without
    `where`, every word is stripped.
    """

    picks_words = glosses_words = replaces_stems = True
    needs_relations = False

    def describe(self) -> str:
        return "X has none of the inflection that it has in the source language: its stem never changes."

    def __call__(self, out: Realization, draws: Draws) -> None:
        tree, is_english = out.tree, out.lang == "en"
        for match in out.matches:
            word = match["X"]
            form = tree.forms[word]
            tree.stripped.add(word)
            if is_english and not tree.is_marker(word) and (stem := STEMS.get(tree.lemmas[word].lower())):
                tree.replace(word, cased_like(form, stem), stem)
                continue
            if form == tree.lemmas[word] or tree.is_marker(word) or tree.upos[word] == "PUNCT":
                continue
            if is_english and tree.upos[word] == "PRON":
                stem = pronoun_stem(form, tree.lemmas[word], True)
            else:
                stem = lemma_of(tree, word)
            if stem.lower() != form.lower():
                out.respell(word, stem)
