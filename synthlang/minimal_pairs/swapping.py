"""The source sentence that says the reverse: a clause's subject and object have exchanged roles."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from synthlang.draws import Draws
from synthlang.language.definition import Language
from synthlang.language.rules.forms.casing import TrueCase, cased_for_place
from synthlang.language.scoping import DOSE
from synthlang.realization.tree import Realization
from synthlang.syntax import english
from synthlang.syntax.english_forms import agreeing
from synthlang.syntax.morphology import finite_word, number_of, phrase_number, wh_words
from synthlang.trees.context import draw_key
from synthlang.trees.sentence import ROOT, Range, Sentence, Word, parse_features

_OBJECT_FORMS = {subject.lower(): form for form, subject in english.SUBJECT_FORMS.items()}
_PERSONAL = english.PERSONAL_SUBJECTS | english.SUBJECT_FORMS.keys()
# Words that lean on another for their meaning, and so cannot be said in any role.
_BOUND = re.compile(r"\w+sel(f|ves)|any(one|body|thing)?|each|another|own")
_WORD_IN_PURPOSE = re.compile(r"(?<= )\d+$")


class _Phrase(NamedTuple):
    head: Word
    span: range


class Swap(NamedTuple):
    """Two phrases of one clause, and its finite verb."""

    subject: _Phrase
    object: _Phrase
    verb: int


def swaps(language: Language, source: Sentence) -> Iterator[Swap]:
    """Errs towards none, since a pair is better lost than ungrammatical."""
    # Only in English can we put a word into another case. Elsewhere the language must take case off.
    if "obj" not in source.relations or not (language.core.lang == "en" or language.is_controlled):
        return
    fits = _fits_english if language.core.lang == "en" else _agrees_alike
    for head in source:
        roles = [word for word in head.children if word.relation in ("nsubj", "obj", "expl")]
        if sorted(word.deprel for word in roles) != ["nsubj", "obj"] or _shares_subject(head):
            continue
        subject, other = (_phrase(word, language) for word in sorted(roles, key=lambda word: word.deprel))
        verb = finite_word(source, head.index)
        if not subject or not other or verb is None or subject.head.lemma.lower() == other.head.lemma.lower():
            continue
        if fits(swap := Swap(subject, other, verb)):
            yield swap


def _below(word: Word) -> list[Word]:
    words = [word]
    for each in words:
        words += each.children
    return words


def _shares_subject(head: Word) -> bool:
    later = (word for word in head.children if word.relation in ("conj", "parataxis"))
    return any(all(child.relation != "nsubj" for child in word.children) for word in later)


def _phrase(head: Word, language: Language) -> _Phrase | None:
    """A plain noun phrase, which can stand anywhere as it is."""
    source, words = head.sentence, _below(head)
    span = range(min(word.index for word in words), max(word.index for word in words) + 1)
    is_plain = (
        head.upos in ("NOUN", "PROPN", "PRON")
        and len(span) == len(words)
        and wh_words(source, language.core.lang).isdisjoint(span)
        and not any(word.relation == "acl" or (word.upos == "PUNCT" and word.form != "-") for word in words)
        and all((token.first in span) == (token.last in span) for token in source.ranges)
    )
    return _Phrase(head, span) if is_plain else None


def _agrees_alike(swap: Swap) -> bool:
    """Two nouns that ask for the same form of the verb."""
    one, other = swap.subject.head, swap.object.head
    if any(word.upos == "PRON" or "conj" in (c.relation for c in word.children) for word in (one, other)):
        return False
    return all(one.feats.get(name) == other.feats.get(name) for name in ("Number", "Gender"))


def _fits_english(swap: Swap) -> bool:
    (subject, first), (other, second), verb = swap
    source, head = subject.sentence, subject.parent
    assert head
    forms = [form.lower() for form in source.forms]
    if not first.start < head.index < second.start or any(
        _BOUND.fullmatch(forms[w.index]) for w in _below(head)
    ):
        return False
    # *Tom saw Lily* is as likely as its reverse.
    if all(word.upos == "PROPN" or forms[word.index] in _PERSONAL - {"it"} for word in (subject, other)):
        return False
    for span in (first, second):
        pronouns = [at for at in span if forms[at] in _PERSONAL and not source.deprels[at].endswith(":poss")]
        if pronouns and len(span) > 1:
            return False
    # A pronoun follows its verb at once, and a clitic needs the host that it has.
    if subject.upos == "PRON" and second.start != head.index + 1:
        return False
    if any(english.leans_back(forms[at], source.upos[at]) for at in (first.stop, verb)):
        return False
    is_negated = forms[verb + 1] in english.NEGATIVE_CLITICS
    is_sound = agreeing(source[verb], *_person_and_number(subject)) == forms[verb]
    return is_sound and not (is_negated and agreeing(source[verb], *_person_and_number(other)) == "am")


def _person_and_number(word: Word) -> tuple[int, str]:
    form = word.form.lower()
    person = 2 if form == "you" else 1 if form in english.SPEAKERS else 3
    return person, phrase_number(word.sentence, word.index, number_of(word.sentence, word.index, ()))


def swapped(language: Language, good: Realization, swap: Swap) -> Realization:
    """The language's own sentence for the reversed meaning, in which each word has the draws that it had."""
    first, second = sorted((swap.subject.span, swap.object.span), key=min)
    order = [
        *range(first.start),
        *second,
        *range(first.stop, second.start),
        *first,
        *range(second.stop, len(good.source)),
    ]
    out = language.start(_moved(_refitted(language, good.source, swap), order), good.index)
    out.twin, out.twin_places = good, order
    for rule, draws in language.steps(_Renumbered(language.seed, draw_key(good.source, good.index), order)):
        rule(out, draws)
    return out


def _refitted(language: Language, source: Sentence, swap: Swap) -> Sentence:
    """The words where they stood, but with the labels, forms and spaces of their new places."""
    new = source.twin()
    columns = (source.forms, source.xpos, source.feats, source.deprels, source.misc)
    new.forms, new.xpos, new.feats, new.deprels, new.misc = map(list, columns)
    plain, cased = language.start(source, 0), language.start(source, 0)
    TrueCase()(plain, Draws(0, 0))
    for (head, span), (other, place) in (swap[:2], swap[1::-1]):
        new.deprels[head.index] = other.deprel
        new.forms[span.start] = plain.forms[span.start]
        if language.core.lang == "en" and (form := head.form.lower()) in _PERSONAL:
            forms, case = (_OBJECT_FORMS, "Acc") if other.deprel == "obj" else (english.SUBJECT_FORMS, "Nom")
            new.forms[head.index] = forms.get(form, form)
            new.feats[head.index] = _with(source.feats[head.index], Case=case)
        new.forms[span.start] = cased_for_place(cased, place.start, new.forms[span.start])
        own, spaces = source.misc[span[-1]].split("|"), source.misc[place[-1]].split("|")
        misc = [each for each in own if "After=" not in each] + [each for each in spaces if "After=" in each]
        new.misc[span[-1]] = "|".join(each for each in misc if each != "_") or "_"
    if language.core.lang == "en":
        verb, (person, number) = swap.verb, _person_and_number(swap.object.head)
        form = agreeing(source[verb], person, number)
        if form != source.forms[verb].lower():
            new.forms[verb] = cased_for_place(cased, verb, form)
        stated = {"Person": str(person), "Number": "Sing" if number == "sg" else "Plur"}
        new.feats[verb] = _with(source.feats[verb], **stated)
        if english.TENSE_BY_TAG.get(source.xpos[verb]) == "pres":
            is_third = (person, number) == (3, "sg")
            new.xpos[verb] = english.THIRD_SINGULAR_TAG if is_third else english.OTHER_PRESENT_TAG
    new.ranges = [
        token
        if new.forms[(words := slice(token.first, token.last + 1))] == source.forms[words]
        else token._replace(form="".join(new.forms[words]))
        for token in source.ranges
    ]
    return new


def _with(feats: str, **values: str) -> str:
    """Change those of the features that the column has."""
    return "|".join(f"{name}={values.get(name, was)}" for name, was in parse_features(feats).items()) or "_"


def _moved(source: Sentence, order: list[int]) -> Sentence:
    place = {word: at for at, word in enumerate(order)} | {ROOT: ROOT}
    columns = (
        source.forms,
        source.lemmas,
        source.upos,
        source.xpos,
        source.feats,
        source.deprels,
        source.misc,
    )
    forms, lemmas, upos, xpos, feats, deprels, misc = ([cells[word] for word in order] for cells in columns)
    parents = [place[source.parents[word]] for word in order]
    ranges = sorted(Range(place[each.first], place[each.last], *each[2:]) for each in source.ranges)
    comments = re.sub(r"(?m)^# text = .*\n", "", source.comments)
    return Sentence(forms, lemmas, upos, xpos, feats, parents, deprels, misc, comments, ranges)


class _Renumbered(Draws):
    """A purpose that ends in a word's index gets the one that it had. A dose follows its word anyway."""

    __slots__ = ("order",)

    def __init__(self, seed: int, index: str, order: list[int]) -> None:
        super().__init__(seed, index)
        self.order = {str(at): str(word) for at, word in enumerate(order)}

    def _key(self, purpose: str) -> bytes:
        if not purpose.startswith(DOSE):
            purpose = _WORD_IN_PURPOSE.sub(lambda found: self.order.get(found[0], found[0]), purpose)
        return super()._key(purpose)
