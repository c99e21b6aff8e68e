"""Rules that change which words there are."""

from functools import lru_cache

from synthlang.draws import Draws
from synthlang.language.rules import Rule, rule
from synthlang.realization.tree import Realization
from synthlang.syntax import english
from synthlang.syntax.other_languages import ELISIONS, unelided
from synthlang.trees.sentence import usable_lemma


@rule("full-forms", stage="words", langs=("en", *ELISIONS))
class FullForms(Rule):
    """Turn clitics into whole words, so that `wo n't` becomes `will not`, and French `j'` becomes `je`.

    A clitic would show which word it used to lean on. A controlled language has this rule.

    Italian `lo zio` becomes `il zio`. French `l'` becomes `le` or `la`, and `le` where the tree gives no
    gender.
    """

    needs_relations = False
    needs_spellings = True

    def __call__(self, out: Realization, draws: Draws) -> None:
        tree = out.tree
        if out.lang in ELISIONS:
            for word in tree:
                if (full := unelided(word.form.lower(), word, out.lang)) != word.form.lower():
                    out.respell(word.index, full)
        else:
            for index, whole in enumerate(map(_english_full_form, tree.forms, tree.lemmas, tree.upos)):
                if whole in ("is", "would") and english.is_hidden_have(tree[index]):
                    out.respell(index, "has" if whole == "is" else "had", lemma="have")
                elif whole:
                    out.respell(index, whole)

    def describe(self) -> str:
        return "There are no contractions: each is written out as whole, separate words."


@lru_cache(maxsize=1 << 15)
def _english_full_form(form: str, lemma: str, upos: str) -> str | None:
    """Give None for a word that is whole already."""
    full = english.full_form(form.lower(), (usable_lemma(lemma, form) or form).lower(), upos)
    return None if full == form.lower() else full


# It has no stage, so that `--order` comes first and finds the hyphens and quotes that hold words together.
@rule("drop-punctuation")
class DropPunctuation(Rule):
    """Remove every word that is tagged as punctuation. A sentence that would become empty keeps its marks."""

    def __call__(self, out: Realization, draws: Draws) -> None:
        marks = [word.index for word in out.tree if word.upos == "PUNCT"]
        if len(marks) < len(out.tree):
            out.drop(marks)

    def describe(self) -> str:
        return "Punctuation is left out."
