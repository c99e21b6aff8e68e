"""All that is true only of English, apart from how words inflect: its words, spelling and Penn tags."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from synthlang.syntax.language_codes import language_code

if TYPE_CHECKING:
    from synthlang.trees.sentence import Word

NUMBER_BY_TAG = {"NN": "sg", "NNP": "sg", "NNS": "pl", "NNPS": "pl"}
TENSE_BY_TAG = {"VBZ": "pres", "VBP": "pres", "VBD": "past"}
MODAL_TAG = "MD"
FINITE_TAGS = frozenset({*TENSE_BY_TAG, MODAL_TAG})
WH_TAGS = frozenset({"WDT", "WP", "WP$", "WRB"})
THIRD_SINGULAR_TAG, OTHER_PRESENT_TAG = "VBZ", "VBP"
POSSESSIVE_TAG, PERSONAL_TAG = "PRP$", "PRP"
NAME_TAGS = ("NNP", "NNPS")
BASE_TAG = "VB"
HYPHEN_TAG, DASH_TAGS = "HYPH", (",", ":")
INFINITIVE_TAG, INFINITIVE_MARKER = "TO", "to"
BARE_RELATIVE = "that"

# Penn's PRP says nothing of number.
PLURAL_WORDS = frozenset(
    "we us they them these those ourselves yourselves themselves both many few several".split()
)
# These have the number of what they are part of, as in *some of the nets*.
PARTITIVES = frozenset("all some most any none more half enough".split())
AND = frozenset({"and", "plus"})
ONE = frozenset({"one", "half", "zero"})
SPEAKERS = frozenset({"i", "me", "we", "us", "you"})
PERSONAL_SUBJECTS = frozenset("i you he she it we they".split())
# These need a noun of one number.
NUMBERED_DETERMINERS = frozenset(
    "a an another each every this that these those both many few several".split()
)
# Nouns that modify a verb with no preposition, as in *left last night*.
BARE_ADVERBIALS = frozenset(
    """today tomorrow tonight yesterday morning afternoon evening night day week weekend month year time hour
    minute moment while spring summer autumn fall winter monday tuesday wednesday thursday friday saturday
    sunday home way bit""".split()
)
# A relative clause on one of these says when, where, how or why, as in *the day she left*.
ADVERBIAL_ANTECEDENTS = (BARE_ADVERBIALS - {"home", "bit"}) | frozenset(
    "second instant date place somewhere anywhere everywhere nowhere reason manner".split()
)
SUBJECT_FORMS = dict(zip("me him her us them whom whomever".split(), "I he she we they who whoever".split()))
# Some parsers take each of these forms for a lemma of its own.
STEMS = {"these": "this", "those": "that", "an": "a", "whom": "who", "whomever": "whoever"}
# Their lemmas, such as *my*, cannot stand alone.
OWN_POSSESSIVES = frozenset("mine yours his hers ours theirs".split())
VOWEL_ARTICLE = "an"
ALWAYS_CAPITAL = "I"
WH_WORDS = frozenset("who whom whose which what when where why how".split())
_APOSTROPHES = "’ ʼ ‘ &apos; &rsquo; &#39; &#x27; &#8217; &#x02bc;".split()
_APOSTROPHE = re.compile("|".join(_APOSTROPHES))
NEGATIVE_CLITICS = frozenset(f"n{mark}t" for mark in ("", "'", *_APOSTROPHES))
_CLITICS = frozenset("n't 's 'd 'll 've 're 'm".split())
OPENING_QUOTE_TAG, CLOSING_QUOTE_TAG = "``", "''"
LIST_MARKER_TAG = "LS"
# Those that Kallini et al. (2024) write with the word before them.
JOINING_CLITICS = frozenset("n't 'll 's 're 've 'm".split())
NEGATORS = NEGATIVE_CLITICS | {"not"}
DEFINITE_WORDS = frozenset({"the", "this", "that", "these", "those"})
# Common words that other languages in Latin letters hardly have.
_TELLING_WORDS = frozenset(
    """the and with that this you it not she they have from his what there were been would can your who which
    their its our some two these those when very thanks please about could should did""".split()
)
_FULL_FORMS = {
    "n't": "not",
    "'ll": "will",
    "wo": "will",
    "ca": "can",
    "sha": "shall",
    "'ve": "have",
    "'re": "are",
}
_FULL_FORMS |= {"'m": "am", "ai": "is", "na": "to", "ta": "to", "gon": "going", "wan": "want"}
_FULL_FORMS |= {form.replace("'", ""): full for form, full in _FULL_FORMS.items()}
_PASSIVE_WITH_OBJECT = frozenset(
    """allow ask assign award call charge consider deny feed give grant hand name offer owe pay promise send
    serve show teach tell""".split()
)
_CLIPPED_HOSTS = frozenset("wo ca sha ai gon wan".split())
_IRREGULAR = {"am": "is", "are": "is", "'m": "is", "'re": "is", "is": "is", "has": "have", "does": "do"}
_SIBILANT_ENDING = re.compile(r"(ss|sh|ch|x|zz|o)es$")


def is_english(lang: str) -> bool:
    return language_code(lang) == "en"


def looks_foreign(counts: Mapping[str, int]) -> bool:
    """Say whether a text is plainly not English, given how often it has each word in lower case.

    A few words in plain letters are no evidence.
    """
    telling = sum(counts.get(word, 0) for word in _TELLING_WORDS)
    accented = sum(not word.isascii() for word in counts)
    in_other_script = sum(min(word) > "\u024f" for word in counts)
    is_evidence = len(counts) >= (20 if accented >= 0.1 * len(counts) else 60)
    is_evidence = is_evidence or in_other_script >= max(3, 0.5 * len(counts))
    return is_evidence and telling < 0.015 * sum(counts.values())


def plainly_spelt(form: str) -> str:
    return _APOSTROPHE.sub("'", form)


def is_clitic(form: str, upos: str) -> bool:
    """Say whether a word is written against the one before it. A bare possessive apostrophe is."""
    spelt = plainly_spelt(form.lower())
    return upos == "PART" if spelt == "'" else spelt in _CLITICS


def is_split_prefix(form: str, upos: str) -> bool:
    """Tell the *re* of *re-examined*, which taggers take for a verb, from the auxiliary of *theyre*."""
    return form == "re" and upos != "AUX"


def full_form(form: str, lemma: str, upos: str) -> str:
    """Give a clitic's whole word, and any other word as it is. Form and lemma are in lower case."""
    spelt = plainly_spelt(form)
    if upos not in ("AUX", "VERB", "PART", "ADV") or is_split_prefix(spelt, upos):
        return form
    if spelt in ("'d", "d"):
        return {"have": "had", "do": "did"}.get(lemma, "would") if upos in ("AUX", "VERB") else form
    if spelt in ("'s", "s"):
        return {"have": "has", "do": "does"}.get(lemma, "is") if upos in ("AUX", "VERB") else form
    return _FULL_FORMS.get(spelt, form) if upos != "ADV" or spelt in NEGATIVE_CLITICS else form


def is_hidden_have(word: "Word") -> bool:
    """Say whether the tree shows an *'s* or *'d* to be *has* or *had*. Parsers' lemmas miss that."""
    spelt, head = plainly_spelt(word.form.lower()), word.parent
    if spelt not in ("'s", "'d") or head is None or word.relation not in ("aux", "cop"):
        return False
    later = [other for other in head.children if other.index > word.index]
    if spelt == "'d" and later and later[0].form.lower() == "better" and later[0].index < head.index:
        return True
    verb = next((other for other in later if other.relation in ("aux", "cop")), head)
    form = verb.form.lower()
    if form in ("been", "got", "gotten"):
        return True
    is_participle = verb.xpos == "VBN" or (verb.feats.get("VerbForm"), verb.feats.get("Tense")) == (
        "Part",
        "Past",
    )
    if not is_participle or form == verb.lemma.lower():
        return False
    has_object = any(other.relation == "obj" for other in verb.children)
    return spelt == "'d" or (has_object and verb.lemma.lower() not in _PASSIVE_WITH_OBJECT)


def leans_back(form: str, upos: str) -> bool:
    """Say whether a word in lower case is a reduced one that needs the word before it, as *'m* or *na* do."""
    return form not in _CLIPPED_HOSTS and full_form(form, "", upos) != form


def caseless_form(word: "Word") -> str | None:
    """Give a personal pronoun's subject form, or None for possessives, reflexives and all other words."""
    if word.upos != "PRON" or word.deprel.endswith(":poss") or word.xpos == POSSESSIVE_TAG:
        return None
    feats = word.feats
    if "Poss" in feats or "Reflex" in feats or word.form.lower().endswith(("self", "selves")):
        return None
    is_personal = "Case" in feats or word.xpos == PERSONAL_TAG or feats.get("PronType") == "Prs"
    form = word.lemma if is_personal else word.form
    return SUBJECT_FORMS.get(form.lower(), form if is_personal else None)


def may_agree(verbs: Iterable[int], forms: list[str], lemmas: list[str], xpos: list[str]) -> list[int]:
    """Give the verbs that might show agreement. This quick test spares most verbs the full one."""
    return [at for at in verbs if forms[at][-1] in "sSeEmM" or lemmas[at] == "be" or xpos[at] == "VBZ"]


def without_agreement(form: str, lemma: str, xpos: str, features: Mapping[str, str]) -> str:
    """Give a verb's form with its tense but no person or number. All but the tag is in lower case."""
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
        return lemma if unannotated and lemma in (form[:-1], without_s(form)) and form[-1] == "s" else form
    if lemma == "be":
        return form if form == "be" else "is"
    if form in ("'ve", "ve"):
        return "have"
    if (
        xpos == "VBZ"
        or (features.get("person") in ("3", "three") and features.get("number") == "sing")
        or (xpos != "VBP" and form.endswith("s") and lemma != "_")
    ):
        return without_s(form) if lemma == "_" else lemma
    return form


def regular_ending(word: "Word", form: str) -> str:
    """Give the ending that an inflected word would have if it were regular, or "" if nothing tells."""
    features = word.feats
    if word.upos in ("NOUN", "PROPN"):
        is_plural = features.get("Number") == "Plur" or NUMBER_BY_TAG.get(word.xpos) == "pl"
        return "s" if is_plural else ""
    if word.upos != "VERB":
        degree = features.get("Degree") or {"R": "Cmp", "S": "Sup"}.get(word.xpos[2:], "")
        return {"Cmp": "er", "Sup": "est"}.get(degree, "")
    if features.get("Tense") == "Past" or word.xpos in ("VBD", "VBN"):
        return "ed"
    return next((ending for ending in ("ing", "s") if form.endswith(ending)), "")


def without_s(form: str) -> str:
    if form.endswith("ies") and len(form) > 4:
        return form[:-3] + "y"
    if _SIBILANT_ENDING.search(form):
        return form[:-2]
    return form[:-1] if form.endswith("s") and not form.endswith("ss") and len(form) > 1 else form
