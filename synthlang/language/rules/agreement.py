"""Take person and number agreement off verbs."""

from functools import lru_cache

from synthlang.draws import Draws
from synthlang.language.rules.casing import cased_like
from synthlang.trees import english
from synthlang.trees.labels import VERBAL
from synthlang.trees.morphology import folded_features
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import Sentence


def remove_agreement(out: Realization, draws: Draws) -> None:
    """English verbs lose person and number, and keep their tense."""
    for word, form in out.source.derived(_neutral_verbs):
        out.forms[word] = form


def lemmatize_verbs(out: Realization, draws: Draws) -> None:
    """Verbs of any language become their lemmas, losing tense as well."""
    for word in out.source:
        if word.upos in VERBAL:
            out.forms[word.index] = cased_like(word.form, word.lemma)


def _neutral_verbs(sentence: Sentence) -> list[tuple[int, str]]:
    forms, lemmas, xpos, feats = sentence.forms, sentence.lemmas, sentence.xpos, sentence.feats
    verbs = [word for word, upos in enumerate(sentence.upos) if upos in VERBAL]
    return [
        (word, _neutral_form(forms[word], lemmas[word], xpos[word], feats[word]))
        for word in english.may_agree(verbs, forms, lemmas, xpos)
    ]


@lru_cache(maxsize=1 << 15)
def _neutral_form(form: str, lemma: str, xpos: str, feats: str) -> str:
    spelt = form.lower().replace("’", "'")
    neutral = english.without_agreement(spelt, lemma.lower(), xpos, folded_features(feats))
    return form if neutral == spelt else cased_like(form, neutral)
