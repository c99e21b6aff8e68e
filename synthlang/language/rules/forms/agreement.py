"""Take person and number agreement off verbs."""

from functools import lru_cache
from itertools import compress, count

from synthlang.draws import Draws
from synthlang.language.rules import Rule, rule
from synthlang.realization.tree import Realization
from synthlang.syntax import english
from synthlang.syntax.morphology import folded_features
from synthlang.syntax.units import last_piece
from synthlang.trees.labels import VERBAL
from synthlang.trees.sentence import Sentence, usable_lemma


class AgreementRule(Rule):
    needs_relations = False
    trusts_parse = True


@rule("remove-agreement", stage="forms", langs={"en"})
class RemoveAgreement(AgreementRule):
    """Take person and number off English verbs, and leave their tense. This is `--agreement remove`.

    `says` becomes `say`, `has` and `'ve` become `have`, `am` and `are` become `is`, and `were` becomes `was`.
    The parser's analysis is trusted, and spelling rules take off an ending only where there is no lemma.
    """

    signature = "agreement:remove"
    needs_spellings = True

    def __call__(self, out: Realization, draws: Draws) -> None:
        out.removed |= {"agreement"}
        sentence, words = out.tree.snapshot()
        for at, form in sentence.derived(_neutral_verbs):
            out.respell(words[at], form)

    def describe(self) -> str:
        return (
            'Verbs lose the English marks of person and number: "walks" becomes "walk", "has" becomes '
            '"have", "am" becomes "is", "are" becomes "is", and "were" becomes "was".'
        )


@rule("lemmatize-verbs", stage="forms")
class LemmatizeVerbs(AgreementRule):
    """Turn the verbs of any language into their lemmas, which have no tense. This is `--agreement lemma`."""

    signature = "agreement:lemma"

    def __call__(self, out: Realization, draws: Draws) -> None:
        out.removed |= {"inflection"}
        for word in out.tree:
            if word.upos in VERBAL:
                out.respell(word.index, word.lemma)

    def describe(self) -> str:
        return "Verbs and auxiliaries lose their own inflection, and start from their dictionary form."


def _neutral_verbs(sentence: Sentence) -> list[tuple[int, str]]:
    forms, lemmas, xpos, feats = sentence.forms, sentence.lemmas, sentence.xpos, sentence.feats
    verbs = compress(count(), map(VERBAL.__contains__, sentence.upos))
    if "goeswith" in sentence.relations:
        forms = ["".join(forms[word : last_piece(sentence, word) + 1]) for word in range(len(forms))]
    agreeing = english.may_agree(verbs, forms, lemmas, xpos)
    return [
        (at, "have" if forms[at][0] in "'’" and english.is_hidden_have(sentence[at]) else form)
        for at in agreeing
        if (form := _neutral_form(forms[at], lemmas[at], xpos[at], feats[at]))
    ]


@lru_cache(maxsize=1 << 15)
def _neutral_form(form: str, lemma: str, xpos: str, feats: str) -> str | None:
    """None if the verb shows no agreement."""
    spelt, lemma = english.plainly_spelt(form.lower()), usable_lemma(lemma, form).lower() or "_"
    neutral = english.without_agreement(spelt, lemma, xpos, folded_features(feats))
    return None if neutral == spelt else neutral
