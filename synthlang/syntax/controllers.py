"""Which word controls another's agreement, and what it has to give."""

import re

from synthlang.syntax.clause import ClauseFinder
from synthlang.syntax.english import OTHER_PRESENT_TAG, SPEAKERS, THIRD_SINGULAR_TAG
from synthlang.syntax.morphology import (
    antecedent,
    finite_word,
    number_of,
    phrase_number,
    stated_number,
    wh_words,
)
from synthlang.trees.labels import NOMINAL, VERBAL
from synthlang.trees.sentence import ROOT, Sentence, parse_features

HELPERS = ("aux", "cop")
_MODIFIERS = ("det", "amod", "nummod")
_ROLES = {"subject": "nsubj", "object": "dobj", "indirect object": "iobj"}
_RELATIONS = {"subject": ("nsubj", "csubj", "expl"), "object": ("obj",), "indirect object": ("iobj",)}
_NUMBERS = {"sg": "Sing", "pl": "Plur"}
# These say how a noun inflects, and what agrees with it is singular or plural.
_LEXICAL_NUMBERS = {"Ptan": "Plur", "Count": "Plur", "Coll": "Sing"}
_NUMBER_BY_VERB_TAG = {THIRD_SINGULAR_TAG: "Sing", OTHER_PRESENT_TAG: "Plur"}
_YEAR = re.compile(r"1\d{3}|20\d\d")
# Real chains of conjuncts are short. The bound keeps a very deep one linear.
_MAX_DEPTH = 10


def noun_of(sentence: Sentence, word: int) -> int | None:
    """Find the word that a determiner, adjective or numeral modifies, alone or as a conjunct."""
    for _ in range(_MAX_DEPTH):
        head = sentence.parents[word]
        if head == ROOT:
            break
        if sentence.relations[word] in _MODIFIERS:
            return head
        if sentence.relations[word] != "conj" or sentence.upos[word] in (*VERBAL, "NOUN", "PROPN", "PRON"):
            break
        word = head
    return None


def modifiers(sentence: Sentence) -> list[int]:
    """Find the words that have a `noun_of`."""
    return [
        word
        for word, relation in enumerate(sentence.relations)
        if relation in _MODIFIERS or (relation == "conj" and noun_of(sentence, word) is not None)
    ]


def finite_words(sentence: Sentence) -> list[int]:
    """Find the word of each clause that agrees: a finite verb, auxiliary or copula."""
    found = set()
    for head in {_clause_of(sentence, word) for word, upos in enumerate(sentence.upos) if upos in VERBAL}:
        found.add(finite_word(sentence, head))
        if (start := _inner_start(sentence, head)) is not None:
            found.add(finite_word(sentence, head, start))
    return sorted(word for word in found if word is not None and sentence.upos[word] in VERBAL)


def _clause_of(sentence: Sentence, word: int) -> int:
    is_helper = sentence.relations[word] in HELPERS and sentence.parents[word] != ROOT
    return sentence.parents[word] if is_helper else word


def _inner_start(sentence: Sentence, head: int) -> int | None:
    """In *the fact is that she left*, both clauses have one head. Give the place after the outer copula."""
    if "nsubj:outer" not in sentence.deprels and "csubj:outer" not in sentence.deprels:
        return None
    below = [word for word in sentence.families[head] if word != head]
    if not any(sentence.deprels[word].endswith(":outer") for word in below):
        return None
    return next((word + 1 for word in below if sentence.relations[word] == "cop"), None)


def argument_of(sentence: Sentence, word: int, role: str, finder: ClauseFinder) -> int | None:
    """Find the subject or an object of a predicate, or of the one whose auxiliary or copula `word` is."""
    head = _clause_of(sentence, word)
    below = [other for other in sentence.families[head] if other != head]
    if (start := _inner_start(sentence, head)) is not None:
        is_outer = word < start and word != head
        below = [other for other in below if sentence.deprels[other].endswith(":outer") == is_outer]
        if is_outer and role != "subject":
            return None
    for relation in _RELATIONS[role]:
        for other in below:
            if sentence.relations[other] == relation:
                return other
    if sentence.relations[head] not in ("conj", "acl", "ccomp", "xcomp"):
        return None
    for each in sentence.derived(finder.understood):
        if each.role == _ROLES[role] and each.verb is not None and _clause_of(sentence, each.verb) == head:
            return each.word
    return None


def _implied_number(sentence: Sentence, word: int) -> str:
    """Give the number of a word that states none, as in *some do* or *2005 is*, or "" if nothing tells."""
    # The English verb is the same for *I*, *we* and either *you*.
    is_speaker = sentence.forms[word].lower() in SPEAKERS or "Person=2" in sentence.feats[word]
    is_subject = sentence.relations[word] == "nsubj" and not is_speaker
    verb = finite_word(sentence, sentence.parents[word]) if is_subject else None
    if verb is not None:
        stated = parse_features(sentence.feats[verb]).get("Number")
        if number := stated or _NUMBER_BY_VERB_TAG.get(sentence.xpos[verb]):
            return number
    return "Sing" if sentence.upos[word] == "NUM" and _YEAR.fullmatch(sentence.forms[word]) else ""


def features_shown(sentence: Sentence, word: int, lang: str, *, as_phrase: bool) -> dict[str, str]:
    """Give the features that another word takes from this one.

    A relative pronoun stands for its noun. A nominal that states no person or number has them all the same.
    With `as_phrase`, *Nora and I* is first person plural.
    """
    feats = sentence.feats
    wh = wh_words(sentence, lang) if sentence.upos[word] not in ("NOUN", "PROPN") else ()
    shown = dict(parse_features(feats[word]).items())
    if (noun := antecedent(sentence, word, wh, lang)) is not None:
        # Its case belongs to its own clause.
        shown |= {name: value for name, value in parse_features(feats[noun]).items() if name != "Case"}
        word = noun
    is_argument = sentence.relations[word] in ("nsubj", "csubj", "expl", "obj", "iobj")
    if sentence.relations[word] == "csubj" and sentence.upos[word] not in NOMINAL:
        return {"Person": "3", "Number": "Sing"}
    if sentence.upos[word] in VERBAL and not is_argument:
        return shown
    stated = shown.get("Number") or _NUMBERS.get(stated_number("_", sentence.xpos[word]) or "")
    stated = stated or _implied_number(sentence, word)
    number = stated.capitalize() or _NUMBERS[number_of(sentence, word, wh, lang)]
    shown["Number"] = _LEXICAL_NUMBERS.get(number, number)
    shown.setdefault("Person", "3")
    if as_phrase and phrase_number(sentence, word, "sg", lang) == "pl":
        conjuncts = (at for at in sentence.families[word] if at != word and sentence.relations[at] == "conj")
        persons = [parse_features(feats[at]).get("Person", "3") for at in conjuncts]
        shown |= {"Number": "Plur", "Person": min([shown["Person"], *persons])}
    return shown
