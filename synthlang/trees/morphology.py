"""What a word's features say, read from FEATS where they are usable and from Penn tags otherwise."""

import re
from functools import lru_cache
from itertools import compress, count

from synthlang.trees import english
from synthlang.trees.english import PENN
from synthlang.trees.sentence import ROOT, Sentence, parse_features

_NUMBER_BY_FEATURE = {"sing": "sg", "plur": "pl", "ptan": "pl", "dual": "pl", "pauc": "pl", "count": "pl"}
_WH_FEATURE = re.compile("PronType=(?:Int|Rel)")
_CLAUSE_CHAIN = frozenset({"conj", "ccomp", "xcomp"})


@lru_cache(maxsize=8192)
def folded_features(column: str) -> dict[str, str]:
    """Features in lower case, since some parsers write `Number=sing`. Do not change the result."""
    return dict(parse_features(column.lower()))


@lru_cache(maxsize=8192)
def stated_number(feats: str, xpos: str) -> str | None:
    return _NUMBER_BY_FEATURE.get(folded_features(feats).get("number", "")) or english.NUMBER_BY_TAG.get(xpos)


def number_of(sentence: Sentence, word: int, wh: set[int]) -> str:
    """`sg` or `pl`. `wh` holds the sentence's relative and question words."""
    number = stated_number(sentence.feats[word], sentence.xpos[word]) or _pronoun_number(sentence, word)
    if number is None and (noun := _antecedent(sentence, word, wh)) is not None:
        number = stated_number(sentence.feats[noun], sentence.xpos[noun]) or _pronoun_number(sentence, noun)
    return number or "sg"


def _pronoun_number(sentence: Sentence, word: int) -> str | None:
    return (
        "pl"
        if sentence.feats[word] == "_" and sentence.forms[word].lower() in english.PLURAL_PRONOUNS
        else None
    )


def _antecedent(sentence: Sentence, word: int, wh: set[int]) -> int | None:
    is_that = sentence.forms[word].lower() == english.BARE_RELATIVE and sentence.feats[word] == "_"
    if not (word in wh or is_that):
        return None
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


def wh_words(sentence: Sentence) -> set[int]:
    """The relative and question words."""
    feats, xpos = sentence.feats, sentence.xpos
    if not english.WH_TAGS.isdisjoint(xpos) or _WH_FEATURE.search("".join(feats)):
        return set(compress(count(), map(_is_wh, xpos, feats)))
    if xpos[0] not in PENN and feats.count("_") == len(feats):
        return {word for word, form in enumerate(sentence.forms) if form.lower() in english.WH_WORDS}
    return set()


def is_negation(sentence: Sentence, word: int) -> bool:
    return "Polarity=Neg" in sentence.feats[word] or sentence.forms[word].lower() in english.NEGATORS


def is_infinitival_marker(sentence: Sentence, word: int) -> bool:
    if (
        sentence.xpos[word] == english.INFINITIVE_TAG
        or sentence.forms[word].lower() == english.INFINITIVE_MARKER
    ):
        return sentence.upos[word] != "SCONJ" or sentence.xpos[word] == english.INFINITIVE_TAG
    return sentence.upos[word] == "PART" and sentence.lemmas[word] in ("to", "zu", "att", "å", "at")


def is_definite(sentence: Sentence, word: int) -> bool:
    """A name, a personal or demonstrative pronoun, or a phrase with such a determiner or a possessor."""
    if sentence.upos[word] == "PROPN":
        return True
    for member in sentence.families[word]:
        if member != word and sentence.deprels[member].endswith(":poss"):
            return True
        if member == word or sentence.relations[member] == "det":
            features = folded_features(sentence.feats[member])
            if features.get("definite") == "def" or features.get("prontype") in ("prs", "dem"):
                return True
            if not features and (
                sentence.xpos[member] == english.PERSONAL_TAG
                or sentence.forms[member].lower() in english.DEFINITE_WORDS
            ):
                return True
    return False
