"""Rules that edit the words that `where` names."""

from collections.abc import Collection
from typing import Annotated, Literal

from msgspec import Meta

from synthlang.draws import Draws
from synthlang.errors import FieldError
from synthlang.language.rules import Marker, Relation, Rule, Tag, rule
from synthlang.language.rules.forms.casing import cased_for_place
from synthlang.realization.insertions import AFTER, BEFORE
from synthlang.realization.phrases import drop_words, move_phrase
from synthlang.realization.seams import mending
from synthlang.realization.tree import Realization, markup_around
from synthlang.syntax import english
from synthlang.syntax.english_forms import inflected_like
from synthlang.syntax.morphology import folded_features
from synthlang.trees.labels import VERBAL
from synthlang.trees.projective import subtree_sizes, top_down


def _writable(relation: str) -> None:
    if relation.partition(":")[0] == "root":
        raise FieldError(None, "cannot be 'root', since a tree has only one")
    if not all(part.isascii() and part.isalpha() and part.islower() for part in relation.split(":", 1)):
        raise FieldError(None, f"cannot be {relation!r}, since UD writes a subtype in small letters only")


NewRelation = Annotated[Relation, _writable]
Target = Annotated[
    str,
    Meta(pattern=r"^(before|after) +\w+\Z", description="'before' or 'after' and a name, as in 'after Y'"),
]


class Edit(Rule):
    """A rule whose result later rules take for the source."""

    # Whether `--order` and `--case` come after it, whatever its stage.
    precedes_flags = True
    picks_words = True
    needs_names: Collection[str] = ("X",)

    def __call__(self, out: Realization, draws: Draws) -> None:
        if matches := out.matches:
            with mending(out):
                self.edit(out, matches)

    def edit(self, out: Realization, matches: list[dict[str, int]]) -> None:
        raise NotImplementedError


@rule("drop", stage="words")
class Drop(Edit):
    """Remove the word `X` of the pattern `where`.

    Its dependents go to its head. If it is the root, or the first part of a name or a coordination, one of
    them takes its place. Commas, hyphens, quotes and brackets that only it called for go too. A verb that is
    dropped without its phrase can leave its head with two subjects, which UD's validator refuses from
    level 3.

    Attributes:
        phrase: Whether its dependents are removed with it.
        understood: Whether the word is only left unsaid, as under pro-drop. `--order` and `--case` then come
            before this rule, so that a verb still repeats the marker of a subject that is dropped.
    """

    phrase: bool = False
    understood: bool = False

    def __post_init__(self) -> None:
        self.precedes_flags = not self.understood

    def edit(self, out: Realization, matches: list[dict[str, int]]) -> None:
        drop_words(out, [match["X"] for match in matches], with_phrases=self.phrase)

    def describe(self) -> str:
        gone = "X is left out, with all of its phrase." if self.phrase else "X is left out."
        return gone + " It is still understood, and words that agree with it still do." * self.understood


@rule("replace", stage="words")
class Replace(Edit):
    """Make the word `X` of the pattern `where` another word, or give it another relation.

    It keeps its tags, its markers and its alignment, and a capital that it owes to its place.

    Attributes:
        form: Its new spelling. This is also its lemma, unless `lemma` is given.
        lemma: Its new lemma. Without `form`, this is inflected as the word was, which works only for English.
        relation: Its new relation to its head, such as `obl`.
    """

    form: Marker | None = None
    lemma: Marker | None = None
    relation: NewRelation | None = None

    def __post_init__(self) -> None:
        if not (self.form or self.lemma or self.relation):
            raise FieldError("form", "or 'lemma' or 'relation' must be given")
        self.needs_spellings = bool(self.form or self.lemma)
        if self.lemma and not self.form:
            self.langs = ("en",)

    def edit(self, out: Realization, matches: list[dict[str, int]]) -> None:
        words, tree = [match["X"] for match in matches], out.tree
        for word in words:
            if self.form or self.lemma:
                form = self.form or self._inflected(out, word, self.lemma or "")
                start, end = markup_around(tree, word)
                tree.replace(word, start + cased_for_place(out, word, form) + end, self.lemma or form)
            if self.relation:
                out.relabel(word, self.relation)
        if self.form or self.lemma:
            below = (piece for word in words for piece in tree.families[word] if piece != word)
            out.drop([piece for piece in below if tree.relations[piece] == "goeswith"])

    def _inflected(self, out: Realization, word: int, lemma: str) -> str:
        old, lost = out.tree[word], out.removed.union(out.removed_from.get(word, ()))
        form, helper = inflected_like(old, lemma)
        if helper:
            out.insert(helper, BEFORE, word, deprel="advmod", upos="ADV")
        if old.upos in VERBAL and "inflection" in lost:
            return lemma
        if old.upos in VERBAL and "agreement" in lost:
            return english.without_agreement(form, lemma, old.xpos, folded_features(out.tree.feats[word]))
        if old.upos == "PRON" and "pronoun case" in lost and english.caseless_form(old):
            return english.SUBJECT_FORMS.get(form, form)
        return form

    def describe(self) -> str:
        word = [f'is replaced by the word "{self.form or self.lemma}"'] if self.form or self.lemma else []
        role = [f"counts from here on as `{self.relation}`"] if self.relation else []
        return f"X {' and '.join(word + role)}."


@rule("insert", stage="words")
class Insert(Edit):
    """Add a word as a dependent of the word `X` of the pattern `where`.

    It goes along with `X` when later rules move that, and is aligned to no word of the source.

    Attributes:
        form: The new word.
        place: Whether it stands `before` or `after` the word `X` itself, or at an edge of its phrase.
        relation: Its relation to `X`. With `dep`, it plays no part in what later rules take for a clause.
        upos: Its part of speech. A `PART` is a marker, which `pseudo-words` and `--casing lower` leave
            alone.
        gloss: What it means, such as `Q`. CoNLL-U output shows it in MISC. A word with a gloss is a marker.
    """

    form: Marker
    place: Literal["before", "after", "before phrase", "after phrase"]
    relation: NewRelation = "dep"
    upos: Tag = "PART"
    gloss: Marker | None = None

    def edit(self, out: Realization, matches: list[dict[str, int]]) -> None:
        for match in matches:
            word, gloss = match["X"], self.gloss or ""
            out.insert(self.form, self.place, word, deprel=self.relation, upos=self.upos, gloss=gloss)

    def describe(self) -> str:
        side, _, phrase = self.place.partition(" ")
        return f'The word "{self.form}" is added just {side} {"the whole phrase of X" if phrase else "X"}.'


@rule("move", stage="order")
class Move(Edit):
    """Move the phrase of the word `X` of the pattern `where` to one side of another word's phrase.

    If either word is in the other's phrase, the higher one counts as a word alone. `X` keeps its head. No
    other word moves, but commas and quotes find their places as under any order. No word leaves or enters
    quotes or brackets. A later order by the tree takes `X` back into its head's phrase.

    Attributes:
        to: `before Y` or `after Y`, where `Y` is the name of another word of the pattern.
        relation: A new relation for `X`, such as `obl`.
    """

    to: Target
    relation: NewRelation | None = None

    def __post_init__(self) -> None:
        self._side, self._name = self.to.split()
        if self._name == "X":
            raise FieldError("to", "must name a word other than X, which is the one that moves")
        self.needs_names = ("X", self._name)

    def edit(self, out: Realization, matches: list[dict[str, int]]) -> None:
        # Phrases that land in one place keep their order.
        for match in reversed(matches) if self._side == AFTER else matches:
            if match[self._name] in out.tree.present:
                move_phrase(out, match["X"], self._side, match[self._name])
                if self.relation:
                    out.relabel(match["X"], self.relation)

    def describe(self) -> str:
        return f"X moves, with its phrase, to stand just {self.to}."


@rule("by-length", stage="order")
class ByLength(Rule):
    """Sort each word's dependents by the length of their phrases, into the places that they hold.

    The head stays where it is, and phrases of one length keep their order. Punctuation and markers are
    neither sorted nor counted. With `where`, only the dependents of `X` are sorted.

    Attributes:
        order: `short-first` or `long-first`.
        relations: Only dependents with these relations, or their subtypes, are sorted. An empty list allows
            any.
    """

    order: Literal["short-first", "long-first"]
    relations: tuple[Relation, ...] = ()
    picks_words = True

    def __post_init__(self) -> None:
        self.orders = (
            "phrases" if self.relations and {"nsubj", "obj"}.isdisjoint(self.relations) else "clauses"
        )

    def __call__(self, out: Realization, draws: Draws) -> None:
        tree, position = out.tree, {word: at for at, word in enumerate(out.order)}
        counted = [
            relation != "punct" and not tree.is_marker(word) for word, relation in enumerate(tree.relations)
        ]
        sizes = subtree_sizes(tree.parents, top_down(tree.families), counted)
        # The inner words of a unit go where its highest does, so they hold no place.
        inner = {word for top, unit in tree.units.items() for word in unit if word != top}
        with mending(out):
            for head in [match["X"] for match in out.matches]:
                family = [word for word in tree.families[head] if word == head or not tree.is_marker(word)]
                family.sort(key=position.__getitem__)
                held = [
                    word
                    for word in family
                    if word != head and counted[word] and word not in inner and self._is_sorted(out, word)
                ]
                ranked = sorted(held, key=sizes.__getitem__, reverse=self.order == "long-first")
                if ranked != held:
                    taking = dict(zip(held, ranked))
                    out.arrange(head, [taking.get(word, word) for word in family])

    def _is_sorted(self, out: Realization, word: int) -> bool:
        labels = {out.tree.relations[word], out.tree.deprels[word]}
        return not self.relations or not labels.isdisjoint(self.relations)

    def describe(self) -> str:
        kinds = f" as {' or '.join(f'`{name}`' for name in self.relations)}" if self.relations else ""
        first = "shortest" if self.order == "short-first" else "longest"
        return f"The phrases that belong to X{kinds} swap places, so that the {first} comes first."
