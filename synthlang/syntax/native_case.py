"""Where a source language other than English shows the roles of subject and object, and its words without."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from synthlang.trees.labels import NOMINAL
from synthlang.trees.sentence import Word


def _by_language(table: str) -> dict[str, list[str]]:
    return {code: words.split(",") for code, words in (entry.split(":") for entry in table.split())}


# In `Realization.removed`, this says that the arguments hold no case, and that their stems are final.
NATIVE_CASE = "native case"
# No word of these has a form for its role, and of these only pronouns do. In any other, every nominal may.
UNINFLECTED = frozenset("ja lzh th vi wuu yue zh".split())
PRONOUNS_ONLY = frozenset("af bg ca da es fr gl he id it ms nb nl nn no pt sv".split())
# The particles and adpositions that only mark a role, where the tree cannot tell them from others.
_ROLE_MARKERS = _by_language("""
    bg:на ca:a es:a fa:را gl:a he:את,את_,אותו_ hi:ने,को ja:が,を,は,に,の pt:a ro:pe,pă ur:نے,کو
    ko:이,가,께서,을,를,ㄹ,은,는,ㄴ,에게,께,한테
""")
# A subject's form and then its others, where lemmas differ by role too. `+` ends one that must be plural.
_PRONOUN_ROWS = _by_language("""
    fr:je/me/moi,tu/te/toi,il/le/lui,elle/la,ils/les/leur/eux,qui/que
    id:dia/ia/nya,aku/ku,kamu/mu,engkau/kau
    it:io/mi/me,tu/ti/te,lui/lo/gli/glie/egli,lei/la/le/ella,noi/ci/ce,voi/vi/ve,loro/li/le+/essi
    nl:ik/mij/me,jij/jou/je,hij/hem,zij/haar/ze/hen/hun,wij/ons/we
    ko:나/내,너/네,저/제,누구/누
""")
_SUBJECT_FORMS = {
    code: {form: row.split("/")[0] for row in rows for form in row.split("/")}
    for code, rows in _PRONOUN_ROWS.items()
}
_DECLINING = frozenset({*NOMINAL, "DET", "ADJ"})
_MODIFIERS = frozenset({"det", "amod", "nummod"})
_IN_PHRASE = _MODIFIERS | {"flat", "appos", "conj"}
# These agree only sometimes, as a title or a participle does.
_MAY_AGREE = frozenset({"nmod", "acl", "compound"})
_OWN_CLAUSE = frozenset({"nsubj", "csubj", "cop"})
_MARKS = {
    "VerbForm": {"Part": "ptcp"},
    "Degree": {"Cmp": "cmp", "Sup": "sup"},
    "Polarity": {"Neg": "neg"},
    "Reflex": {"Yes": "refl"},
    "Person": {"1": "1", "2": "2"},
    "Gender": {"Fem": "f", "Neut": "n"},
    "Number": {"Plur": "pl", "Dual": "du"},
    "Definite": {"Def": "def"},
}
# Arabic lemmas have the short vowels that its text leaves out.
_VOWEL_SIGNS = re.compile("[\u064b-\u0652\u0670`]")
# Written Bulgarian keeps this ending for subjects.
_FULL_ARTICLE = re.compile("([ъя])т$")
# The tags of Korean subject and object particles, in the Sejong and KAIST schemes.
_ROLE_TAGS = frozenset({"JKS", "JKO", "jcs", "jco"})
_HINDI_PLURAL = re.compile("वे$|ये$|उन|इन|जिन|किन")


class Caseless(NamedTuple):
    """A word without its case. `lemma` and `xpos` are new too, where they held the case."""

    form: str
    lemma: str
    xpos: str


def reads_lemmas(lang: str) -> bool:
    return lang not in UNINFLECTED and not (lang in PRONOUNS_ONLY and lang in _SUBJECT_FORMS)


def is_dative_object(word: Word, lang: str) -> bool:
    if word.deprel != "obl:arg" or any(child.relation == "case" for child in word.children):
        return False
    if cases := _cases(word):
        return "Dat" in cases
    return lang not in UNINFLECTED and lang not in PRONOUNS_ONLY


def has_role_particle(word: Word, lang: str) -> bool:
    """Say whether a word is a role's particle or ends in one. Its tag tells, wherever the tree puts it."""
    return lang == "ko" and word.xpos.rpartition("+")[2] in _ROLE_TAGS


def is_hidden_plural(word: Word, lang: str) -> bool:
    """Say whether a word is plural though FEATS does not say so, so that its lemma would lose that."""
    feats = word.feats
    if lang == "hi" and word.upos in ("PRON", "DET") and "Number" not in feats:
        # A relative has its antecedent's number under this name.
        is_relative = word.lemma == "जो" and feats.get("Number[psor]") == "Plur"
        return is_relative or bool(_HINDI_PLURAL.match(word.form))
    # Slavic *two*, *three* and *four* govern the genitive singular.
    return (feats.get("Case"), feats.get("Number")) == ("Gen", "Sing") and any(
        child.deprel == "nummod:gov" and "Gen" not in _cases(child) for child in word.children
    )


def role_markers(word: Word, argument: Word, lang: str) -> list[Word]:
    """Give the particles and adpositions of a word in an argument that say no more than the role.

    The tree calls a phrase an oblique if its adposition means more. It does not for *about* before a numeral,
    and some treebanks do not for indirect objects.
    """
    found = [child for child in word.children if child.relation == "case" and not child.children]
    if lang in _ROLE_MARKERS or lang in UNINFLECTED or lang in PRONOUNS_ONLY:
        return [child for child in found if child.form.lower() in _ROLE_MARKERS.get(lang, ())]
    is_counted = any(other.upos == "NUM" for other in (word, *word.children))
    if is_counted or word != argument or argument.relation not in ("nsubj", "obj"):
        return []
    return [child for child in found if child.upos == "ADP"]


def agreeing_words(argument: Word, lang: str) -> Iterator[Word]:
    """Yield an argument's head and the words that share its case.

    A phrase that keeps an adposition has its case from that, and so has none of these.
    """
    waiting = [argument]
    while waiting:
        word = waiting.pop()
        markers = [marker.index for marker in role_markers(word, argument, lang)]
        kept = [child.index for child in word.children if child.relation == "case" and child.upos == "ADP"]
        if kept and not markers and word.upos != "NUM":
            # One that stands between conjuncts, as Japanese *to* does, says nothing of the later ones.
            conjuncts = (child for child in word.children if child.relation == "conj")
            waiting += (at for at in conjuncts if word.index < min(kept) and max(kept) < at.index)
            continue
        yield word
        for child in word.children:
            if _agrees(child, word) or (lang == "ko" and child.relation == "dep"):
                waiting.append(child)
            elif child.relation == "nmod":
                # As Hindi *kā* does, which follows the possessor and agrees with what is possessed.
                yield from (at for at in child.children if at.relation == "case" and "Gender" in at.feats)


def _agrees(word: Word, head: Word) -> bool:
    cases = _cases(word)
    if word.deprel == "acl:relcl" or any(child.relation in _OWN_CLAUSE for child in word.children):
        return False
    if word.deprel == "nmod:poss" and word.upos == "PRON":
        # Its lemma is the plain pronoun, which possesses nothing.
        return False
    if word.relation in _MAY_AGREE:
        is_governed = word.relation != "acl" and not cases.isdisjoint({"Gen", "Par"})
        has_adposition = any(child.relation == "case" for child in word.children)
        return bool(cases & _cases(head)) and not is_governed and not has_adposition
    if word.relation not in _IN_PHRASE:
        return False
    if not cases:
        return not (_cases(head) and "Poss" in word.feats)
    # A numeral may have the phrase's case and give its noun another. A possessor has its own.
    is_possessor = word.relation in ("det", "amod") and cases.isdisjoint({"Nom", "Acc", *_cases(head)})
    return not is_possessor or (not _cases(head) and "Gen" not in cases)


def _cases(word: Word) -> set[str]:
    return set(filter(None, word.feats.get("Case", "").split(",")))


def without_case(word: Word, lang: str) -> Caseless | None:
    """Give the one form that a word has in every role, or `None` if it has no other."""
    if lang in UNINFLECTED:
        return None
    if lang == "ko":
        return _without_particles(word, _ROLE_MARKERS[lang], _SUBJECT_FORMS[lang])
    feats = word.feats
    if lang == "bg" and feats.get("Definite") == "Def" and feats.get("Gender") == "Masc":
        short = _FULL_ARTICLE.sub(lambda ending: ending[1].replace("ъ", "а"), word.form.lower())
        return Caseless(short, word.sentence.lemmas[word.index], "_")
    if lang in PRONOUNS_ONLY:
        if word.upos != "PRON" or "Poss" in feats or "Reflex" in feats:
            return None
        if _is_article(word, lang):
            return Caseless(word.form, word.form.lower(), "_")
        if forms := _SUBJECT_FORMS.get(lang):
            if feats.get("PronType") == "Int":
                return None
            spelt = word.form.lower()
            form = (feats.get("Number") == "Plur" and forms.get(f"{spelt}+")) or forms.get(spelt)
            return Caseless(form, form, "_") if form else None
        if "Case" not in feats and feats.get("PronType", "Prs") != "Prs":
            return None
    elif word.upos not in _DECLINING and "Case" not in feats:
        return None
    return Caseless(_declined(word, lang), word.sentence.lemmas[word.index], "_")


def _is_article(word: Word, lang: str) -> bool:
    """Treebanks tag Spanish *lo* as an object pronoun even in *lo siguiente* and *lo que*."""
    is_before_clause = word.form.lower() == "lo" and _next_form(word).lower() in ("que", "cual")
    return lang == "es" and (word.relation == "det" or is_before_clause)


def _next_form(word: Word) -> str:
    return "".join(word.sentence.forms[word.index + 1 : word.index + 2])


def _declined(word: Word, lang: str) -> str:
    form, stem = word.form, _stem(word, lang)
    if not any(map(str.isalpha, form)):
        return form
    if word.relation == "compound" and _next_form(word) == "-":
        # The last piece shows the features of the whole. In German no other declines.
        return form if lang == "de" else stem
    if "Case" not in word.feats and form.lower().replace("ё", "е") == stem.lower():
        # A word that declines must take its lemma's spelling, or *ё* would tell its case.
        stem = form
    return ":".join([stem, *_marks(word)])


def _stem(word: Word, lang: str) -> str:
    stem = word.lemma
    if "-" not in stem:
        # Finnish has the lemma *tasa#arvo* for *tasa-arvo*.
        start, hyphen, _ = word.form.partition("-")
        if hyphen and word.sentence.lemmas[word.index].lower().startswith(f"{start.lower()}#"):
            stem = f"{stem[: len(start)]}-{stem[len(start) :]}"
    return (_VOWEL_SIGNS.sub("", stem) or stem) if lang == "ar" else stem


def _marks(word: Word) -> Iterator[str]:
    """Yield what a form says beyond its case and its lemma. No mark may depend on the role."""
    feats = dict(word.feats)
    is_modifier = word.relation in _MODIFIERS or word.relation in ("acl", "case")
    if is_modifier and word.parent is not None and "," in feats.get("Gender", ""):
        # Genders fall together in some cases, and in the plural.
        feats["Gender"] = word.parent.feats.get("Gender", "")
    is_noun = word.upos in ("NOUN", "PROPN")
    unmarked = {
        "VerbForm": word.upos != "VERB",
        "Gender": is_noun or feats.get("Person") == "1" or (is_modifier and feats.get("Number") == "Plur"),
        "Number": word.upos == "NUM",
        "Person": "Poss" in feats,
        "Reflex": "Poss" in feats or feats.get("Person") in ("1", "2"),
        "Definite": word.upos in ("DET", "PRON"),
    }
    for name, marks in _MARKS.items():
        if not unmarked.get(name) and (mark := marks.get(feats.get(name, ""))):
            yield mark
    possessor = feats.get("Person[psor]", "") + "".join(
        _MARKS[name].get(feats.get(f"{name}[psor]", ""), "") for name in ("Gender", "Number")
    )
    if possessor and ("Person[psor]" in feats or "Poss" in feats or word.upos != "PRON"):
        yield f"poss{possessor}"
    if feats.get("Clitic", "Yes") != "Yes":
        yield from feats["Clitic"].lower().split(",")


def _without_particles(word: Word, markers: Collection[str], pronouns: Mapping[str, str]) -> Caseless | None:
    """A Korean lemma spells the whole word, as *복수+를*, and its XPOS tags each particle with J."""
    morphemes, tags, form = word.sentence.lemmas[word.index].split("+"), word.xpos.split("+"), word.form
    size = len(morphemes)
    while len(morphemes) > 1 and morphemes[-1] in markers and tags[-1][:1] in "Jj_":
        particle = morphemes.pop()
        tags = tags[:-1] or tags
        form = form.removesuffix(particle) if form[1:].endswith(particle) else "".join(morphemes)
    if len(morphemes) == size:
        return None
    if word.upos == "PRON" and form in pronouns:
        morphemes = [form := pronouns[form]]
    return Caseless(form, "+".join(morphemes), "+".join(tags))
