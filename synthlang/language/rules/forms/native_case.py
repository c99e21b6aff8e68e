"""Take the source language's own case off subjects and objects."""

from synthlang.draws import Draws
from synthlang.language.rules import Rule, rule
from synthlang.realization.tree import Realization
from synthlang.syntax.native_case import (
    NATIVE_CASE,
    Caseless,
    agreeing_words,
    has_role_particle,
    is_dative_object,
    is_hidden_plural,
    role_markers,
    without_case,
)
from synthlang.trees.labels import VERBAL

_ARGUMENTS = frozenset({"nsubj", "obj", "iobj"})
_CLAUSES = frozenset({"csubj", "ccomp"})
# The features, and the keys of MISC, that would show which form a word had.
_OF_CASE = ("Case", "PrepCase", "Clitic=Yes", "Strength", "Variant", "Emph", "Typo")
_OF_FORM = (
    *("Case", "CorrectCase", "CorrectForm", "Gloss", "MGloss", "MSeg", "Morf", "OrigForm", "OrigLemma"),
    *("LTranslit", "Translit", "ToDo", "Vform", "Vib", "wordform"),
)


@rule("caseless-arguments", stage="words")
class CaselessArguments(Rule):
    """Take the source's own case off subjects, objects and the words that agree with them.

    Each becomes its lemma, with regular marks for what else it showed, so that German `den Hunden` becomes
    `der:pl Hund:pl`. Particles that only mark a role are dropped, and a dative `obl:arg` with no adposition
    becomes an `iobj`. A controlled language has this rule, unless its source is English.

    The marks are `:1`, `:2`, `:f`, `:n`, `:pl`, `:du`, `:def`, `:refl`, `:neg`, `:cmp`, `:sup`, `:ptcp`, a
    possessor such as `:poss1pl`, and Finnish clitics. A corpus with no lemmas is refused. With no FEATS there
    are no marks, and a warning says so. Where only pronouns have case, as in Spanish or Swedish, only they
    change. In French, Italian, Dutch and Indonesian they take the subject's form. Bulgarian also loses its
    subject's article, and Chinese loses nothing.

    The particles that go are such as Japanese `が`, `を` and `は`, their Korean counterparts, Hindi `ने` and
    `को`, and Spanish `a`. In a language with no list of them, any adposition of a subject or direct object
    goes, unless the phrase has a numeral. Obliques, possessors, predicates, expletive clitics and phrases
    that keep an adposition keep their case. A later rule that reads the source's `Case` of subjects and
    objects is refused, so list this rule after it.

    A word takes its lemma's spelling, so Russian `Пётр` may become `Петр`. A Hindi possessive pronoun still
    agrees with its noun's case. A Korean particle that the tree labels as the argument itself is dropped, and
    its noun gets no marker. A Korean noun is plural only if its lemma shows `+들`.
    """

    needs_spellings = needs_tagged_arguments = True

    def describe(self) -> str:
        return (
            "Subjects, objects and the words that agree with them lose the source's case endings, and any "
            "particle that only shows their role. A word that declines takes its dictionary form, and then "
            "a colon before each other thing that it showed, as in :f for feminine and :pl for plural."
        )

    def __call__(self, out: Realization, draws: Draws) -> None:
        out.removed |= {NATIVE_CASE}
        lang = out.lang
        for word in out.tree:
            if is_dative_object(word, lang):
                out.relabel(word.index, "iobj")
        markers, words = [], set()
        for argument in out.tree:
            if has_role_particle(argument, lang):
                if "+" in argument.xpos:
                    words.add(argument.index)
                else:
                    markers.append(argument)
            if argument.relation in _CLAUSES:
                markers += role_markers(argument, argument, lang)
            elif argument.relation in _ARGUMENTS:
                for word in agreeing_words(argument, lang):
                    markers += role_markers(word, argument, lang)
                    words.add(word.index)
        tree, chosen = out.tree, sorted(filter(out.is_chosen, words))
        for index in chosen:
            if is_hidden_plural(tree[index], lang):
                others = _without(tree.feats[index], ("Number",))
                out.retag(index, tree.xpos[index], f"{others}|Number=Plur".removeprefix("_|"))
        changes = {index: without_case(tree[index], lang) for index in chosen}
        for index, caseless in changes.items():
            if caseless:
                _write(out, index, caseless)
        out.drop(marker.index for marker in markers)


def _write(out: Realization, word: int, caseless: Caseless) -> None:
    tree = out.tree
    if (
        tree.upos[word] not in VERBAL
        or "inflection" not in out.removed
        or caseless.lemma != tree.lemmas[word]
    ):
        out.respell(word, caseless.form)
    # Rules that build on the source's word, as `pseudo-words` does, must not bring its case back.
    tree.replace(word, tree.forms[word], caseless.lemma)
    out.retag(word, caseless.xpos, _without(tree.feats[word], _OF_CASE))
    tree.writable("misc")[word] = _without(tree.misc[word], _OF_FORM)


def _without(column: str, names: tuple[str, ...]) -> str:
    kept = (item for item in column.split("|") if item not in names and item.partition("=")[0] not in names)
    return "|".join(kept) or "_"
