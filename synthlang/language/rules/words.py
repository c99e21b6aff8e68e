"""Rules that change which words there are."""

from synthlang.draws import Draws
from synthlang.language.rules import Rule, rule
from synthlang.realization.tree import Realization
from synthlang.syntax import english
from synthlang.syntax.other_languages import ELISIONS, unelided
from synthlang.trees.sentence import lemma_of


@rule("full-forms", stage="words", langs=("en", *ELISIONS))
class FullForms(Rule):
    """Turn clitics into whole words, so that `wo n't` becomes `will not`, and French `j'` becomes `je`.

    A clitic would show which word it used to lean on. A controlled language has this rule.
    """

    needs_relations = False
    needs_spellings = True

    def __call__(self, out: Realization, draws: Draws) -> None:
        tree, lang = out.tree, out.lang
        for word in tree.present:
            form = tree.forms[word].lower()
            if lang in ELISIONS:
                full = unelided(form, tree[word], lang)
            else:
                full = english.full_form(form, lemma_of(tree, word).lower(), tree.upos[word])
            if full != form:
                out.respell(word, full)


# It has no stage, so that `--order` comes first and finds the hyphens and quotes that hold words together.
@rule("drop-punctuation")
class DropPunctuation(Rule):
    """Remove every word that is tagged as punctuation. A sentence that would become empty keeps its marks."""

    def __call__(self, out: Realization, draws: Draws) -> None:
        marks = [word.index for word in out.tree if word.upos == "PUNCT"]
        if len(marks) < len(out.tree):
            out.drop(marks)
