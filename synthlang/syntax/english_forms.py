"""How English words inflect, and which article goes before them."""

import re
from typing import NamedTuple

from synthlang.syntax import english
from synthlang.trees.sentence import Word


def _table(text: str) -> dict[str, list[str]]:
    return {lemma: forms for lemma, *forms in (entry.split("/") for entry in text.split())}


# The past, and the participle if it differs.
_VERBS = _table(
    """arise/arose/arisen awake/awoke/awoken be/was/been bear/bore/borne beat/beat/beaten become/became/become
    begin/began/begun bend/bent bet/bet bid/bid bind/bound bite/bit/bitten bleed/bled blow/blew/blown
    break/broke/broken breed/bred bring/brought broadcast/broadcast build/built burst/burst buy/bought
    cast/cast catch/caught choose/chose/chosen cling/clung come/came/come cost/cost creep/crept cut/cut
    deal/dealt dig/dug do/did/done draw/drew/drawn drink/drank/drunk drive/drove/driven eat/ate/eaten
    fall/fell/fallen feed/fed feel/felt fight/fought find/found flee/fled fling/flung fly/flew/flown
    forbid/forbade/forbidden forget/forgot/forgotten forsake/forsook/forsaken freeze/froze/frozen get/got
    give/gave/given go/went/gone grind/ground grow/grew/grown hang/hung have/had hear/heard hide/hid/hidden
    hit/hit hold/held hurt/hurt keep/kept kneel/knelt know/knew/known lay/laid lead/led leave/left lend/lent
    let/let lie/lay/lain light/lit lose/lost make/made mean/meant meet/met pay/paid put/put quit/quit
    read/read relay/relayed rid/rid ride/rode/ridden ring/rang/rung rise/rose/risen run/ran/run say/said
    see/saw/seen seek/sought sell/sold send/sent set/set shake/shook/shaken shed/shed shine/shone shoot/shot
    show/showed/shown shrink/shrank/shrunk shut/shut sing/sang/sung sink/sank/sunk sit/sat slay/slew/slain
    sleep/slept slide/slid sling/slung slit/slit speak/spoke/spoken speed/sped spend/spent spin/spun spit/spat
    split/split spread/spread spring/sprang/sprung stand/stood steal/stole/stolen stick/stuck sting/stung
    stink/stank/stunk stride/strode/stridden strike/struck string/strung strive/strove/striven
    swear/swore/sworn sweep/swept swim/swam/swum swing/swung take/took/taken teach/taught tear/tore/torn
    tell/told think/thought throw/threw/thrown thrust/thrust tread/trod/trodden wake/woke/woken wear/wore/worn
    weave/wove/woven weep/wept win/won wind/wound wring/wrung write/wrote/written"""
)
_VERB_PREFIXES = ("", *"fore for mis out over re un under up with".split())
_PLURALS = _table(
    """aircraft/aircraft alumnus/alumni cactus/cacti calf/calves child/children corpus/corpora
    criterion/criteria datum/data deer/deer echo/echoes elf/elves fish/fish foot/feet fungus/fungi goose/geese
    half/halves hero/heroes human/humans knife/knives leaf/leaves life/lives loaf/loaves louse/lice mouse/mice
    nucleus/nuclei ox/oxen person/people phenomenon/phenomena potato/potatoes quiz/quizzes self/selves
    series/series sheep/sheep shelf/shelves species/species stimulus/stimuli stomach/stomachs that/those
    thief/thieves this/these tomato/tomatoes tooth/teeth wife/wives wolf/wolves"""
)
_DEGREES = _table(
    """bad/worse/worst badly/worse/worst far/further/furthest good/better/best little/less/least
    many/more/most much/more/most well/better/best"""
)
_PRONOUNS = _table(
    """i/I/me/my/mine/myself you/you/you/your/yours/yourself he/he/him/his/his/himself
    she/she/her/her/hers/herself it/it/it/its/its/itself we/we/us/our/ours/ourselves
    they/they/them/their/theirs/themselves"""
)
_SUBJECT, _OBJECT, _POSSESSOR, _POSSESSED, _REFLEXIVE = range(5)
# Longer words that double their last letter, since the stress is on it.
_END_STRESSED = tuple(
    """admit begin commit compel confer control defer deter emit equip expel forbid forget incur occur omit
    patrol permit prefer propel rebel recur refer regret submit transfer transmit""".split()
)
_ONE_SHORT_SYLLABLE = re.compile(r"(?:[^aeiou]*|s?qu)[aeiou][^aeiouwxy]")
_SILENT_H = ("heir", "honest", "hono", "hour")
_CONSONANT_SOUND = re.compile(r"eu|ewe|once|ones?\b|uk|uni(?![mnd])|unanim|u[bfrst][aeiou]")
_VOWEL_NUMBER = re.compile(r"8|1[18](?:\d\d|(?:,?\d{3})*)(?![\d,])")
_INITIALS = re.compile(r"(?:[A-Z]{1,3}|[B-DF-HJ-NP-TV-XZ]+)s?(?![A-Za-z])")


class Inflected(NamedTuple):
    """`helper` is the *more* or *most* that a long adjective takes in place of an ending."""

    form: str
    helper: str = ""


def indefinite_article(word: str) -> str:
    """Give `a` or `an`, by the sound that this spelling most likely starts with."""
    word = word.lstrip("$£€#")
    plain = word.lower()
    if word[:1].isdigit():
        is_vowel = bool(_VOWEL_NUMBER.match(word))
    elif _INITIALS.match(word) and plain not in ("one", "six", "old", "new"):
        is_vowel = plain[0] in "aefhilmnorsx"
    else:
        is_vowel = plain.startswith((*"aeiou", *_SILENT_H)) and not _CONSONANT_SOUND.match(plain)
    return english.VOWEL_ARTICLE if is_vowel else "a"


def inflected_like(word: Word, lemma: str) -> Inflected:
    """Give the form of `lemma` that `word` is of its own lemma.

    The spelling says more than the tags, which may be wrong, or may still tell of an ending that is gone.
    """
    form = english.full_form(word.form.lower(), word.lemma.lower(), word.upos)
    if word.upos == "PRON" and lemma.lower() in _PRONOUNS:
        return Inflected(_PRONOUNS[lemma.lower()][_pronoun_slot(word, form)])
    if word.upos in ("VERB", "AUX"):
        forms = _verb_forms(word.lemma.lower())
        tag = _slot(forms, form, _verb_tag(word))
        if word.lemma.lower() == "be":
            tag = {"am": "VBP", "are": "VBP", "were": "VBD"}.get(form, tag)
        return Inflected(_be(word, tag) if lemma == "be" else _verb_forms(lemma)[tag])
    if word.upos in ("ADJ", "ADV"):
        ending = english.regular_ending(word, form) if form != word.lemma.lower() else ""
        return _graded(lemma, ending) if ending else Inflected(lemma)
    is_plural = word.feats.get("Number") == "Plur" or english.NUMBER_BY_TAG.get(word.xpos) == "pl"
    if word.upos in ("NOUN", "PROPN"):
        numbers = {"sg": word.lemma.lower(), "pl": _plural(word.lemma.lower())}
        # The lemma of *trousers* is plural itself.
        is_plural = (is_plural and form.endswith("s")) or _slot(
            numbers, form, "pl" if is_plural else "sg"
        ) == "pl"
        return Inflected(_plural(lemma) if is_plural else lemma)
    is_demonstrative = lemma in ("this", "that") and (is_plural or form in english.PLURAL_WORDS)
    return Inflected(_plural(lemma) if is_demonstrative else lemma)


def agreeing(verb: Word, person: int, number: str) -> str:
    """Give a finite verb's form, in lower case, for a subject of this person and number."""
    form, lemma, tag = verb.form.lower(), verb.lemma.lower(), _verb_tag(verb)
    is_singular = number == "sg" and person != 2
    if form in ("was", "were"):
        return "was" if is_singular else "were"
    if tag not in ("VBZ", "VBP"):
        return form
    if is_singular and person == 3:
        return _verb_forms(lemma)["VBZ"]
    if lemma == "be":
        return "am" if is_singular else "are"
    return lemma


def _slot(paradigm: dict[str, str], form: str, tagged: str) -> str:
    """Find the cell that has this form. Among several, or with none, the tag decides."""
    cells = [cell for cell, spelt in paradigm.items() if spelt == form]
    return cells[0] if cells and tagged not in cells else tagged


def _pronoun_slot(word: Word, form: str) -> int:
    if form.endswith(("self", "selves")):
        return _REFLEXIVE
    if word.deprel.endswith(":poss") or word.xpos == english.POSSESSIVE_TAG:
        return _POSSESSOR
    if form in english.OWN_POSSESSIVES:
        return _POSSESSED
    if form in english.PERSONAL_SUBJECTS and form not in ("you", "it"):
        return _SUBJECT
    is_subject = word.relation in ("nsubj", "expl") or word.feats.get("Case") == "Nom"
    return _SUBJECT if is_subject and form not in english.SUBJECT_FORMS else _OBJECT


def _verb_tag(word: Word) -> str:
    if word.xpos in ("VB", "VBP", "VBZ", "VBD", "VBN", "VBG"):
        return word.xpos
    kind, tense = word.feats.get("VerbForm"), word.feats.get("Tense")
    if kind in ("Part", "Ger"):
        return "VBN" if tense == "Past" else "VBG"
    if tense == "Pres":
        return "VBZ" if (word.feats.get("Person"), word.feats.get("Number")) == ("3", "Sing") else "VBP"
    return "VBD" if tense == "Past" else "VB"


def _verb_forms(lemma: str) -> dict[str, str]:
    past = [_with_ending(lemma, "ed")]
    for prefix in _VERB_PREFIXES:
        if lemma.startswith(prefix) and (irregular := _VERBS.get(lemma[len(prefix) :])):
            past = [prefix + form for form in irregular]
            break
    third = {"be": "is", "have": "has"}.get(lemma) or (
        lemma + "es" if lemma[-2:] in ("do", "go", "to") else ""
    )
    return {
        "VBP": lemma,
        "VB": lemma,
        "VBZ": third or _with_s(lemma),
        "VBD": past[0],
        "VBN": past[-1],
        "VBG": _with_ending(lemma, "ing"),
    }


def _be(word: Word, tag: str) -> str:
    """*Be* shows more of its subject than any other verb does."""
    clause = word.parent if word.relation in ("aux", "cop") and word.parent else word
    while clause.relation == "conj" and clause.parent and all(w.relation != "nsubj" for w in clause.children):
        clause = clause.parent
    subject = next((each for each in clause.children if each.relation == "nsubj"), None)
    spelt = subject.form.lower() if subject else ""
    if tag == "VBP":
        return "am" if spelt == "i" else "are"
    if tag != "VBD":
        return _verb_forms("be")[tag]
    is_plural = word.feats.get("Number") == "Plur" or spelt == "you" or spelt in english.PLURAL_WORDS
    if subject and not is_plural:
        is_plural = subject.feats.get("Number") == "Plur" or english.NUMBER_BY_TAG.get(subject.xpos) == "pl"
    return "were" if is_plural else "was"


def _plural(lemma: str) -> str:
    if lemma in _PLURALS:
        return _PLURALS[lemma][0]
    if lemma.endswith("man") and lemma.islower():
        return lemma[:-2] + "en"
    return lemma[:-2] + "es" if lemma.endswith("sis") else _with_s(lemma)


def _graded(lemma: str, ending: str) -> Inflected:
    if lemma in _DEGREES:
        return Inflected(_DEGREES[lemma][ending == "est"])
    syllables = len(re.findall("[aeiouy]+", lemma.removesuffix("e")))
    is_adverb = lemma.endswith("ly") and len(lemma) > len("early")
    if syllables <= 1 or (syllables == 2 and lemma.endswith(("y", "ow")) and not is_adverb):
        return Inflected(_with_ending(lemma, ending))
    return Inflected(lemma, "more" if ending == "er" else "most")


def _with_s(lemma: str) -> str:
    if re.search("[^aeiou]y$", lemma) and lemma.islower():
        return lemma[:-1] + "ies"
    return lemma + ("es" if lemma.endswith(("s", "sh", "ch", "x", "z")) else "s")


def _with_ending(lemma: str, ending: str) -> str:
    """Add an ending that starts with a vowel."""
    if ending == "ing" and lemma.endswith("e"):
        if lemma.endswith("ie"):
            return lemma[:-2] + "ying"
        return (lemma if lemma == "be" or lemma.endswith(("ee", "oe", "ye")) else lemma[:-1]) + ending
    if ending != "ing" and re.search("[^aeiou]y$", lemma):
        return lemma[:-1] + "i" + ending
    stems = (lemma.removeprefix(prefix) for prefix in _VERB_PREFIXES)
    if lemma.endswith(_END_STRESSED) or any(map(_ONE_SHORT_SYLLABLE.fullmatch, stems)):
        return lemma + lemma[-1] + ending
    return lemma.removesuffix("e") + ending
