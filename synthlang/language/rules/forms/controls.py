"""Rules that close the side channels by which a variant would show its source's order or case."""

from synthlang.draws import Draws
from synthlang.language.rules import Rule, rule
from synthlang.realization.seams import INVARIANT_ARTICLE
from synthlang.realization.tree import Realization
from synthlang.syntax import english
from synthlang.syntax.units import places


@rule("caseless-pronouns", stage="forms", langs={"en"})
class CaselessPronouns(Rule):
    """Give each personal pronoun one form in every role, so that `him` becomes `he`.

    Possessives and reflexives stay as they are. A controlled language has this rule.
    """

    needs_relations = False
    needs_spellings = needs_tagged_arguments = True

    def __call__(self, out: Realization, draws: Draws) -> None:
        out.removed |= {"pronoun case"}
        for word in places(out.tree.upos, "PRON"):
            if form := english.caseless_form(out.tree[word]):
                out.respell(word, form)

    def describe(self) -> str:
        return (
            'A personal pronoun has one stem in every role: "me" is "I", "him" is "he", "her" is "she", '
            '"us" is "we", "them" is "they" and "whom" is "who". Possessives and reflexives are words of '
            "their own."
        )


@rule("invariant-article", stage="forms", langs={"en"})
class InvariantArticle(Rule):
    """Turn the article `an` into `a`, since `an` shows which word used to follow it.

    A controlled language has this rule.
    """

    needs_relations = False

    def __call__(self, out: Realization, draws: Draws) -> None:
        make_article_invariant(out)

    def describe(self) -> str:
        return 'The article "an" is the same word as "a".'


def make_article_invariant(out: Realization) -> None:
    out.removed |= {INVARIANT_ARTICLE}
    forms = out.forms
    for word in places(out.tree.upos, "DET"):
        if forms[word].lower() == english.VOWEL_ARTICLE:
            forms[word] = forms[word][0]
