"""Rules that close the side channels by which a variant would show its source's order or case."""

from synthlang.draws import Draws
from synthlang.language.rules import rule
from synthlang.language.rules.case import LEMMA_CLASSES
from synthlang.realization.tree import Realization
from synthlang.syntax import english
from synthlang.syntax.other_languages import ELISIONS, unelided
from synthlang.trees.labels import VERBAL

_AGREEMENT = ("Person", "Number")
_INFLECTION = (*_AGREEMENT, "Gender", "Tense", "Mood", "VerbForm", "Voice", "Polarity", "Case")


@rule("caseless-pronouns", langs={"en"})
class CaselessPronouns:
    """Give each personal pronoun one form in every role, so that `him` becomes `he`.

    Possessives and reflexives stay as they are. A controlled language has this rule.
    """

    def __call__(self, out: Realization, draws: Draws) -> None:
        out.removed |= {"pronoun case"}
        for word in out.source:
            if word.upos == "PRON" and (form := english.caseless_form(word)):
                out.respell(word.index, form)


@rule("invariant-article", langs={"en"})
class InvariantArticle:
    """Turn the article `an` into `a`, since `an` shows which word used to follow it.

    A controlled language has this rule.
    """

    def __call__(self, out: Realization, draws: Draws) -> None:
        for word, form in enumerate(out.forms):
            if form.lower() == english.VOWEL_ARTICLE and out.source.upos[word] == "DET":
                out.forms[word] = form[0]


@rule("full-forms", langs=("en", *ELISIONS))
class FullForms:
    """Turn clitics into whole words, so that `wo n't` becomes `will not`, and French `j'` becomes `je`.

    A clitic would show which word it used to lean on. A controlled language has this rule.
    """

    def __call__(self, out: Realization, draws: Draws) -> None:
        for word in out.source:
            form = out.forms[word.index].lower()
            if out.lang in ELISIONS:
                full = unelided(form, word, out.lang)
            else:
                full = english.full_form(form, word.lemma.lower(), word.upos)
            if full != form:
                out.respell(word.index, full)


@rule("true-features")
class TrueFeatures:
    """Take out of FEATS and XPOS the agreement and case that earlier rules took out of the forms.

    Put it last, since it describes what the rules before it did. A controlled language has this rule.
    """

    def __call__(self, out: Realization, draws: Draws) -> None:
        for word in out.source:
            xpos = word.xpos
            lost: tuple[str, ...] = ()
            if word.upos in VERBAL and "inflection" in out.removed:
                xpos, lost = english.BASE_TAG if xpos.startswith(english.BASE_TAG) else "_", _INFLECTION
            elif word.upos in VERBAL and "agreement" in out.removed:
                xpos, lost = xpos.replace(english.THIRD_SINGULAR_TAG, english.OTHER_PRESENT_TAG), _AGREEMENT
            elif out.lang != "en" and word.index in out.marked and word.upos in LEMMA_CLASSES:
                xpos, lost = "_", ("Case", "Definite")
            elif "pronoun case" in out.removed and english.caseless_form(word):
                lost = ("Case",)
            if lost:
                kept = [
                    item for item in out.feats[word.index].split("|") if item.partition("=")[0] not in lost
                ]
                out.retag(word.index, xpos, "|".join(kept) or "_")


@rule("drop-punctuation")
class DropPunctuation:
    """Remove every word that is tagged as punctuation. A sentence that would become empty keeps its marks."""

    def __call__(self, out: Realization, draws: Draws) -> None:
        marks = [word.index for word in out.source if word.upos == "PUNCT"]
        if len(marks) < len(out.source):
            out.drop(marks)
