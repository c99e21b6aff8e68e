"""All that is true only of English: its words, its spelling, and the Penn tags."""

import re
from collections.abc import Iterable, Mapping

_PENN_BY_UPOS = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "PRON": "PRP PRP$ WP WP$ WDT EX",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "AUX": "MD",
    "ADJ": "JJ JJR JJS AFX",
    "ADV": "RB RBR RBS WRB",
    "ADP": "IN RP",
    "DET": "DT PDT",
    "NUM": "CD",
    "CCONJ": "CC",
    "PART": "TO POS",
    "INTJ": "UH",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    "SYM": "$ #",
    "X": "FW LS ADD GW",
}
PENN = {tag: upos for upos, tags in _PENN_BY_UPOS.items() for tag in tags.split()}
NUMBER_BY_TAG = {"NN": "sg", "NNP": "sg", "NNS": "pl", "NNPS": "pl"}
WH_TAGS = frozenset({"WDT", "WP", "WP$", "WRB"})
THIRD_SINGULAR_TAG, OTHER_PRESENT_TAG, POSSESSIVE_TAG, PERSONAL_TAG = "VBZ", "VBP", "PRP$", "PRP"
INFINITIVE_TAG, INFINITIVE_MARKER, BARE_RELATIVE = "TO", "to", "that"

# Penn's PRP says nothing of number.
PLURAL_PRONOUNS = frozenset("we us they them these those ourselves yourselves themselves".split())
SPEAKERS = frozenset({"i", "me", "we", "us", "you"})
SUBJECT_FORMS = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they", "whom": "who"}
ALWAYS_CAPITAL = "I"
WH_WORDS = frozenset("who whom whose which what when where why how".split())
NEGATORS = frozenset({"not", "n't", "n’t", "nt"})
DEFINITE_WORDS = frozenset({"the", "this", "that", "these", "those"})
COMMON_WORDS = frozenset("the of and to with that this you it not for he she they are have a".split())
_IRREGULAR = {"am": "is", "are": "is", "'m": "is", "'re": "is", "is": "is", "has": "have", "does": "do"}
_SIBILANT_ENDING = re.compile(r"(ss|sh|ch|x|zz|o)es$")


def language_code(lang: str) -> str:
    """`en` for `en_GB`, `eng` and the like."""
    code = lang.lower().replace("_", "-").partition("-")[0]
    return "en" if code in ("eng", "english") else code


def is_english(lang: str) -> bool:
    return language_code(lang) == "en"


def may_agree(verbs: Iterable[int], forms: list[str], lemmas: list[str], xpos: list[str]) -> list[int]:
    """Every agreeing form passes this test, which spares most verbs the full one."""
    return [at for at in verbs if forms[at][-1] in "sSeEmM" or lemmas[at] == "be" or xpos[at] == "VBZ"]


def without_agreement(form: str, lemma: str, xpos: str, features: Mapping[str, str]) -> str:
    """A verb with its tense, but no person or number. All are given in lower case but the tag."""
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
        or (features.get("person") in ("3", "three") and features.get("number") == "sing")
        or (xpos != "VBP" and form.endswith("s") and lemma != "_")
    ):
        return _without_s(form) if lemma == "_" else lemma
    return form


def _without_s(form: str) -> str:
    if form.endswith("ies") and len(form) > 4:
        return form[:-3] + "y"
    if _SIBILANT_ENDING.search(form):
        return form[:-2]
    return form[:-1] if form.endswith("s") and not form.endswith("ss") and len(form) > 1 else form
