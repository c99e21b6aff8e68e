"""What a reader can see of a transitive clause that might tell its subject from its object."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from synthlang.audit.other_clauses import Precedences, evident_orders, precedences
from synthlang.realization.morphs import COPY, STEM, morphs_in
from synthlang.syntax.fronting import fronted_phrases
from synthlang.syntax.morphology import folded_features, is_negation, number_of, phrase_number, wh_words
from synthlang.trees.sentence import ROOT, Sentence, lemma_of

OTHER_CLAUSES = "other_clauses"
CUES = ("order", "markers", "pronouns", "articles", "agreement", OTHER_CLAUSES)
# A marker may sit on another word of its unit, which only these relations lead to.
_INSIDE_UNIT = frozenset({"flat", "fixed", "goeswith", "compound", "amod", "nummod", "nmod", "appos"})
_MAX_UNIT = 12
# After a verb, these belong to its own group or to the next clause.
_NO_PHRASE = frozenset("aux cop mark compound fixed flat goeswith cc conj parataxis".split())
_PRONOUN_KIND = ("person", "number", "gender", "poss", "reflex", "prontype")
_VERB_KIND = ("tense", "verbform", "mood")


class Transitive(NamedTuple):
    subject: int
    verb: int
    object: int

    @property
    def order(self) -> str:
        return "".join(letter for _, letter in sorted(zip(self, "SVO")))


class Sign(NamedTuple):
    """Something `seen` in a clause, which is compared only with what else is seen in the same `context`.

    It means `meaning` here, and would mean `rival` if the two arguments had each other's roles.
    `lemma` is set for an ending, which may belong to the word and not to the grammar. A sign
    `is_meant` if it is a morph that a built-in rule is there to give.
    """

    cue: str
    context: tuple[str, ...]
    seen: str
    meaning: str
    rival: str
    lemma: str = ""
    is_meant: bool = False


class Slots(NamedTuple):
    """The morphs that rules gave a word or a group of verbs, by their category, such as `Person.Number`.

    To lack a category is a sign too, and only the whole corpus shows which there are. `meaning` and `rival`
    are an argument's two roles, or for a verb the features of its subject and of its object.
    """

    cue: str
    context: tuple[str, ...]
    morphs: Mapping[str, str]
    meaning: str | Mapping[str, str]
    rival: str | Mapping[str, str]

    def sign(self, category: str) -> Sign:
        def shown(meaning: str | Mapping[str, str]) -> str:
            if isinstance(meaning, str):
                return meaning
            names = sorted(name for name in meaning if name in category.lower() and name != "case")
            return " ".join(meaning[name] for name in names or ("person", "number"))

        context, seen = (category, *self.context), self.morphs.get(category, "")
        return Sign(self.cue, context, seen, shown(self.meaning), shown(self.rival), is_meant=True)


class Observation(NamedTuple):
    """`frame` is the verb's place, and whether the first argument is a fronted wh-phrase.

    `order` is the clause's own, and `others` is what the sentence's other clauses show of theirs.
    """

    frame: tuple[int, bool]
    is_subject_first: bool
    signs: tuple[Sign, ...]
    slots: tuple[Slots, ...]
    order: Precedences
    others: Precedences


def transitive_clauses(sentence: Sentence) -> list[Transitive]:
    labelled = list(enumerate(zip(sentence.parents, sentence.relations, sentence.deprels)))
    subjects = {
        head: word
        for word, (head, relation, label) in labelled
        if relation == "nsubj" and label != "nsubj:outer"
    }
    objects = {head: word for word, (head, relation, _) in labelled if relation == "obj"}
    verbs = sorted(subjects.keys() & objects.keys() - {ROOT})
    return [Transitive(subjects[verb], verb, objects[verb]) for verb in verbs]


def ends_in_verb(sentence: Sentence, verb: int, lang: str) -> bool:
    """Say whether no phrase of its clause follows a verb, in a sentence without punctuation."""
    return all(
        sentence.relations[word] in _NO_PHRASE
        or _is_inserted(sentence, word)
        or (sentence.relations[word] == "advmod" and is_negation(sentence, word, lang))
        for word in sentence.families[verb]
        if word > verb
    )


def observations(sentence: Sentence, lang: str) -> Iterator[Observation]:
    clauses = transitive_clauses(sentence)
    wh = wh_words(sentence, lang) if clauses else set()
    fronted = fronted_phrases(sentence, wh)
    evident = evident_orders(sentence, fronted) if clauses else {}
    for clause in clauses:
        subject, verb, direct_object = clause
        signs = (
            *_argument_signs(sentence, subject, number_of(sentence, subject, wh, lang), "S", "O"),
            *_argument_signs(sentence, direct_object, number_of(sentence, direct_object, wh, lang), "O", "S"),
            *_verb_signs(sentence, clause, wh, lang),
        )
        slots = tuple(_slots(sentence, clause, wh, lang)) if "MGloss=" in sentence.misc[verb] else ()
        is_fronted = min(subject, direct_object) in fronted.get(verb, ())
        frame = (clause.order.index("V"), is_fronted)
        order = precedences(dict(zip("SVO", clause)), fronted.get(verb, ()))
        others = tuple(pair for head, pairs in evident.items() if head != verb for pair in pairs)
        yield Observation(frame, subject < direct_object, signs, slots, order, others)


def _slots(sentence: Sentence, clause: Transitive, wh: Collection[int], lang: str) -> Iterator[Slots]:
    features, relations = [], sentence.relations
    for word, role, rival in ((clause.subject, "S", "O"), (clause.object, "O", "S")):
        own, number = folded_features(sentence.feats[word]), number_of(sentence, word, wh, lang)
        features.append({"person": "3", **own, "number": phrase_number(sentence, word, number, lang)})
        # Or else *this class is mostly subjects* would pass for case.
        kind = (value for name, value in own.items() if "class" in name or name in ("gender", "person"))
        context = (sentence.upos[word], number, *kind)
        nearest_last = reversed([_categories(sentence, [at]) for at in _unit(sentence, word)])
        yield Slots(
            "markers", context, dict(item for found in nearest_last for item in found.items()), role, rival
        )
        if articles := [at for at in sentence.families[word] if relations[at] == "det" and at != word]:
            yield Slots("articles", context, _categories(sentence, articles), role, rival)
    group = [at for at in sentence.families[clause.verb] if at == clause.verb or relations[at] == "aux"]
    yield Slots("agreement", (), _categories(sentence, group), *features)


def _categories(sentence: Sentence, words: list[int]) -> dict[str, str]:
    markers = [at for word in words for at in sentence.families[word] if _is_inserted(sentence, at)]
    found: dict[str, str] = {}
    for word in (*words, *markers):
        for morph in morphs_in(sentence.forms[word], sentence.misc[word]):
            if morph.category and morph.text:
                text = "~" if morph.kind == COPY else morph.text.lower()
                found[morph.category] = f"{found.get(morph.category, '')} {text}"
    return found


def _argument_signs(sentence: Sentence, word: int, number: str, role: str, rival: str) -> Iterator[Sign]:
    """Yield what a noun phrase shows of its role.

    Each context holds class and number, or else *plurals are mostly objects* would pass for case.
    """
    upos, lemma = sentence.upos[word], lemma_of(sentence, word).lower()
    features, stem = folded_features(sentence.feats[word]), _segments(sentence, word).stem
    yield Sign("markers", ("added", upos, number), _added_markers(sentence, word), role, rival)
    if upos == "PRON":
        kind = (features.get(name, "") for name in _PRONOUN_KIND)
        yield Sign("pronouns", (lemma, *kind), stem, role, rival)
    else:
        yield Sign("markers", ("ending", upos, number), _ending(stem, lemma), role, rival, lemma)
    adpositions = []
    for other in sentence.families[word]:
        if other == word or _is_inserted(sentence, other):
            continue
        if sentence.relations[other] == "det":
            own = folded_features(sentence.feats[other])
            kind = (own.get(name, "") for name in _PRONOUN_KIND)
            context = (lemma_of(sentence, other).lower(), number, features.get("gender", ""), *kind)
            yield Sign("articles", context, _segments(sentence, other).stem, role, rival)
        elif sentence.relations[other] == "case":
            adpositions.append(_segments(sentence, other).stem)
    yield Sign("articles", ("adpositions", upos), " ".join(sorted(adpositions)), role, rival)


def _verb_signs(sentence: Sentence, clause: Transitive, wh: Collection[int], lang: str) -> Iterator[Sign]:
    def person_and_number(word: int) -> str:
        number = phrase_number(sentence, word, number_of(sentence, word, wh, lang), lang)
        return folded_features(sentence.feats[word]).get("person", "3") + number

    meaning, rival = person_and_number(clause.subject), person_and_number(clause.object)
    auxiliaries = [word for word in sentence.families[clause.verb] if sentence.relations[word] == "aux"]
    group = list(dict.fromkeys([clause.verb, *auxiliaries]))
    added = " ".join(sorted(filter(None, (_added_markers(sentence, word) for word in group))))
    yield Sign("agreement", ("added",), added, meaning, rival)
    for word in group:
        features, lemma = folded_features(sentence.feats[word]), lemma_of(sentence, word).lower()
        kind, stem = [features.get(name, "") for name in _VERB_KIND], _segments(sentence, word).stem
        if word == clause.verb:
            yield Sign("agreement", ("ending", *kind), _ending(stem, lemma), meaning, rival, lemma)
        else:
            yield Sign("agreement", ("auxiliary", lemma, *kind), stem, meaning, rival)


class _Segments(NamedTuple):
    stem: str
    affixes: str


def _segments(sentence: Sentence, word: int) -> _Segments:
    """Split a word into its stem and those affixes of rules that have no category."""
    form = sentence.forms[word]
    if "MSeg=" not in sentence.misc[word]:
        return _Segments(form.lower(), "")
    morphs = [morph for morph in morphs_in(form, sentence.misc[word]) if morph.text and not morph.category]
    stem = "".join(morph.text for morph in morphs if morph.kind == STEM)
    affixes = "-".join("~" if morph.kind == STEM else morph.text.lower() for morph in morphs)
    return _Segments(stem.lower(), affixes if len(morphs) > 1 else "")


def _added_markers(sentence: Sentence, head: int) -> str:
    """Give the affixes and inserted words of a word, or of the nearest word in its unit that has any."""
    for word in _unit(sentence, head):
        added = (at for at in sentence.families[word] if at != word and _is_inserted(sentence, at))
        markers = [_segments(sentence, word).affixes]
        markers += [sentence.forms[at] for at in added if "MRule=" not in sentence.misc[at]]
        if any(markers):
            return " ".join(markers)
    return ""


def _unit(sentence: Sentence, head: int) -> Iterator[int]:
    unit = [head]
    for word in unit:
        yield word
        inside = [
            at for at in sentence.families[word] if at != word and sentence.relations[at] in _INSIDE_UNIT
        ]
        unit += inside[: _MAX_UNIT - len(unit)]


def _is_inserted(sentence: Sentence, word: int) -> bool:
    return "Inserted=Yes" in sentence.misc[word]


def _ending(form: str, lemma: str) -> str:
    """Give what a form has beyond its lemma."""
    if lemma in form:
        return form.replace(lemma, "~", 1)
    return "~" + form[_shared_letters(form, lemma) :]


def _shared_letters(first: str, second: str) -> int:
    """Count the letters that two words start with in common."""
    differing = (at for at, (ours, theirs) in enumerate(zip(first, second)) if ours != theirs)
    return next(differing, min(len(first), len(second)))
