"""Take person and number agreement off verbs."""

import re
from dataclasses import dataclass
from functools import lru_cache

from synthlang.rules.casing import cased_like
from synthlang.rules.draws import Draws
from synthlang.trees.labels import VERBAL
from synthlang.trees.morphology import folded_features
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import Sentence, lemma_of

_IRREGULAR = {"am": "is", "are": "is", "'m": "is", "'re": "is", "is": "is", "has": "have", "does": "do"}
_SIBILANT_ENDING = re.compile(r"(ss|sh|ch|x|zz|o)es$")


@dataclass(frozen=True)
class RemoveAgreement:
    """English verbs lose person and number, and keep their tense."""

    signature = "agreement:remove"

    def __call__(self, out: Realization, draws: Draws) -> None:
        for word, form in out.source.derived(_neutral_verbs):
            out.forms[word] = form


@dataclass(frozen=True)
class LemmatizeVerbs:
    """Verbs of any language become their lemmas, losing tense as well."""

    signature = "agreement:lemma"

    def __call__(self, out: Realization, draws: Draws) -> None:
        source = out.source
        for word, upos in enumerate(source.upos):
            if upos in VERBAL:
                out.forms[word] = cased_like(source.forms[word], lemma_of(source, word))


def _neutral_verbs(sentence: Sentence) -> list[tuple[int, str]]:
    forms, lemmas, xpos, feats = sentence.forms, sentence.lemmas, sentence.xpos, sentence.feats
    return [
        (word, neutral_form(forms[word], lemmas[word], xpos[word], feats[word]))
        for word, upos in enumerate(sentence.upos)
        # Every agreeing form passes this test, which spares most verbs the look-up.
        if upos in VERBAL and (forms[word][-1] in "sSeEmM" or lemmas[word] == "be" or xpos[word] == "VBZ")
    ]


@lru_cache(maxsize=1 << 15)
def neutral_form(form: str, lemma: str, xpos: str, feats: str) -> str:
    spelt = form.lower().replace("’", "'")
    neutral = _neutral(spelt, lemma.lower(), xpos, folded_features(feats))
    return form if neutral == spelt else cased_like(form, neutral)


def _neutral(form: str, lemma: str, xpos: str, features: dict[str, str]) -> str:
    tense = features.get("tense")
    finite = features.get("verbform", "fin") == "fin"
    if form == "were":
        return "was"
    if tense == "past" or (tense is None and xpos in ("VBD", "VBN")):
        return form
    if form == "'s":
        return lemma if lemma in ("have", "do") else "is"
    if form in _IRREGULAR:
        return _IRREGULAR[form]
    if not (xpos in ("VBZ", "VBP") or (tense == "pres" and finite)):
        # With neither tags nor features, the lemma alone shows the ending.
        unannotated = not features and not xpos.startswith(("VB", "MD"))
        return lemma if unannotated and lemma in (form[:-1], _without_s(form)) and form[-1] == "s" else form
    if lemma == "be":
        return form if form == "be" else "is"
    if form in ("'ve", "ve"):
        return "have"
    if (
        xpos == "VBZ"
        or is_third_singular(features)
        or (xpos != "VBP" and form.endswith("s") and lemma != "_")
    ):
        return _without_s(form) if lemma == "_" else lemma
    return form


def is_third_singular(features: dict[str, str]) -> bool:
    return features.get("person") in ("3", "three") and features.get("number") == "sing"


def _without_s(form: str) -> str:
    if form.endswith("ies") and len(form) > 4:
        return form[:-3] + "y"
    if _SIBILANT_ENDING.search(form):
        return form[:-2]
    return form[:-1] if form.endswith("s") and not form.endswith("ss") and len(form) > 1 else form
