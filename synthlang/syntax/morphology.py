"""What a word's features say, read from FEATS where they are usable and from Penn tags otherwise."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import compress, count

from synthlang.syntax import english
from synthlang.syntax.other_languages import AND, INFINITIVE_MARKERS, ONE, RELATIVES
from synthlang.trees.labels import PENN
from synthlang.trees.sentence import ROOT, Sentence, lemma_of, parse_features

_NUMBER_BY_FEATURE = {"sing": "sg", "plur": "pl", "ptan": "pl", "dual": "pl", "pauc": "pl", "count": "pl"}
_AT_MOST_ONE = re.compile(r"0*1(?:[.,]0{1,2})?|0*[.,]\d+|0+|1/\d+")
_WH_FEATURE = re.compile(r"PronType=(?:\w+,)*?(?:Int|Rel)")
_KOREAN_PLURAL = re.compile(r"(?:\+들|^우리|^저희|^너희)(?:\+|$)")
_CLAUSE_CHAIN = frozenset({"conj", "ccomp", "xcomp"})


@lru_cache(maxsize=8192)
def folded_features(column: str) -> dict[str, str]:
    """Give features in lower case, since some parsers write `Number=sing`. Do not change the result."""
    return dict(parse_features(column.lower()))


@lru_cache(maxsize=8192)
def stated_number(feats: str, xpos: str) -> str | None:
    return _NUMBER_BY_FEATURE.get(folded_features(feats).get("number", "")) or english.NUMBER_BY_TAG.get(xpos)


def number_of(sentence: Sentence, word: int, wh: Collection[int], lang: str = "en") -> str:
    """Give `sg` or `pl`. `wh` holds the sentence's relative and question words."""
    number = _own_number(sentence, word, lang)
    if number is None and (noun := antecedent(sentence, word, wh, lang)) is not None:
        number = _own_number(sentence, noun, lang)
    return number or "sg"


def _own_number(sentence: Sentence, word: int, lang: str) -> str | None:
    if stated := stated_number(sentence.feats[word], sentence.xpos[word]):
        return stated
    form, lemma = sentence.forms[word].lower(), lemma_of(sentence, word).lower()
    if sentence.upos[word] == "NUM":
        if form[0].isdigit() or form[0] in ".,":
            return "sg" if _AT_MOST_ONE.fullmatch(form) else "pl"
        ones = english.ONE if lang == "en" else ONE.get(lang)
        if ones is None:
            return None
        return "sg" if lemma in ones or form in ones else "pl"
    if lang == "ko":
        # The first word heads a compound, and the last has its endings.
        last = max(at for at in sentence.families[word] if at == word or sentence.relations[at] == "flat")
        return "pl" if _KOREAN_PLURAL.search(sentence.lemmas[last]) else None
    if lang != "en":
        return None
    if form in english.PLURAL_WORDS or lemma in english.PLURAL_WORDS:
        return "pl"
    wholes = (at for at in sentence.families[word] if at > word and sentence.relations[at] in ("nmod", "obl"))
    whole = next(wholes, None) if form in english.PARTITIVES else None
    return None if whole is None else stated_number(sentence.feats[whole], sentence.xpos[whole])


def phrase_number(sentence: Sentence, word: int, number: str, lang: str = "en") -> str:
    """Give the number that a verb sees. *Nora and Ivo* is plural, though each name is not."""
    if number != "sg":
        return number
    relations, families = sentence.relations, sentence.families
    for conjunct in families[word]:
        if relations[conjunct] == "conj" and conjunct != word:
            additive = english.AND if lang == "en" else AND.get(lang, ())
            links = (lemma_of(sentence, at).lower() for at in families[conjunct] if relations[at] == "cc")
            if any(link in additive or link in ("&", "+") for link in links):
                return "pl"
    return number


def antecedent(sentence: Sentence, word: int, wh: Collection[int], lang: str) -> int | None:
    """Find the noun that a relative pronoun stands for."""
    is_that = (
        lang == "en" and sentence.forms[word].lower() == english.BARE_RELATIVE and sentence.feats[word] == "_"
    )
    return _modified_noun(sentence, word) if word in wh or is_that else None


def _modified_noun(sentence: Sentence, word: int) -> int | None:
    """Find the noun whose relative clause this word is an argument of."""
    clause = sentence.parents[word]
    # Bounded, so that a very deep chain stays linear; real ones are a few clauses long.
    for _ in range(10):
        if clause == ROOT or sentence.parents[clause] == ROOT:
            break
        if sentence.relations[clause] == "acl":
            return sentence.parents[clause]
        if sentence.relations[clause] not in _CLAUSE_CHAIN:
            break
        clause = sentence.parents[clause]
    return None


@lru_cache(maxsize=8192)
def _is_wh(xpos: str, feats: str) -> bool:
    return xpos in english.WH_TAGS or _WH_FEATURE.search(feats) is not None


def wh_words(sentence: Sentence, lang: str = "en") -> set[int]:
    """Find the relative and question words."""
    feats, xpos = sentence.feats, sentence.xpos
    if lang in RELATIVES:
        # Some treebanks do not give their pronouns a type.
        untyped = (at for at, lemma in enumerate(sentence.lemmas) if lemma in RELATIVES[lang])
        found = {at for at in untyped if "PronType" not in feats[at] and sentence.upos[at] != "SCONJ"}
        return found | _typed_wh_words(sentence)
    if not english.WH_TAGS.isdisjoint(xpos) or "Int" in (joined := "".join(feats)) or "Rel" in joined:
        return _typed_wh_words(sentence)
    if lang == "en" and xpos[0] not in PENN and feats.count("_") == len(feats):
        return {word for word, form in enumerate(sentence.forms) if form.lower() in english.WH_WORDS}
    return set()


def _typed_wh_words(sentence: Sentence) -> set[int]:
    """Find those whose tags say so. German *das* may also be a demonstrative, so there the tree tells."""
    typed = compress(count(), map(_is_wh, sentence.xpos, sentence.feats))
    return {
        at for at in typed if "Dem," not in sentence.feats[at] or _modified_noun(sentence, at) is not None
    }


def finite_word(sentence: Sentence, head: int, start: int = 0) -> int | None:
    """Find the word that carries a clause's tense: its head, an auxiliary or the copula, from `start` on."""
    for word in sentence.families[head]:
        if word >= start and (word == head or sentence.relations[word] in ("aux", "cop")):
            form = folded_features(sentence.feats[word]).get("verbform")
            if form == "fin" or (form is None and sentence.xpos[word] in english.FINITE_TAGS):
                return word
    return None


def is_negation(sentence: Sentence, word: int, lang: str = "en") -> bool:
    spellings = (sentence.forms[word].lower(), sentence.lemmas[word]) if lang == "en" else ()
    return "Polarity=Neg" in sentence.feats[word] or not english.NEGATORS.isdisjoint(spellings)


def is_infinitival_marker(sentence: Sentence, word: int, lang: str) -> bool:
    if lang == "en":
        is_to = sentence.forms[word].lower() == english.INFINITIVE_MARKER and sentence.upos[word] != "SCONJ"
        is_particle = sentence.upos[word] == "PART" and sentence.lemmas[word] == english.INFINITIVE_MARKER
        return is_to or is_particle or sentence.xpos[word] == english.INFINITIVE_TAG
    return sentence.upos[word] == "PART" and sentence.lemmas[word] in INFINITIVE_MARKERS
