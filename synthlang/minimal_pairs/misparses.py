"""Trees that a plain English sentence does not have. What a language makes of one is no sentence of it."""

from synthlang.syntax import english
from synthlang.trees.labels import PENN, VERBAL
from synthlang.trees.sentence import Sentence, Word

_FINITE = frozenset({*english.TENSE_BY_TAG, english.MODAL_TAG})
_CLAUSES = frozenset({"root", "ccomp", "csubj", "advcl", "acl", "parataxis"})
_NOUN_PHRASES = frozenset({"nsubj", "obj", "iobj", "obl", "nmod", "appos"})


def is_misparsed(sentence: Sentence) -> bool:
    """Errs towards yes, since a pair is better lost than wrong. With no Penn tags, a sentence passes."""
    if not any(tag in PENN for tag in sentence.xpos):
        return False
    is_broken = any(_has_wrong_role(word) or _heads_broken_clause(word) for word in sentence)
    return is_broken or _misses_inversion(sentence)


def _misses_inversion(sentence: Sentence) -> bool:
    """In *whose goats had Ivo fed?*, *had* is an auxiliary, and the subject comes after it."""
    first = next((word for word in sentence if word.xpos in _FINITE), None)
    if sentence.xpos[0] not in english.WH_TAGS or first is None:
        return False
    rest = [word for word in sentence if word.index > first.index and word.upos not in ("PART", "ADV")]
    if not (first.upos == "AUX" or first.lemma in ("be", "have", "do")) or not rest or rest[0].upos in VERBAL:
        return False
    if not any(word.upos == "VERB" or word.form.endswith(("ing", "ed")) for word in rest):
        return False
    verb = first.parent
    if verb is None or _relation(first) != "aux" or verb.parent is not None:
        return True
    return not any(subject.index > first.index for subject in _below(verb, "nsubj", "expl"))


def _relation(word: Word) -> str:
    return word.sentence.relations[word.index]


def _below(word: Word, *relations: str) -> list[Word]:
    return [child for child in word.children if _relation(child) in relations]


def _has_wrong_role(word: Word) -> bool:
    relation, head, sentence = _relation(word), word.parent, word.sentence
    is_punctuated = "punct" in sentence.relations[:-1]
    if word.upos == "VERB":
        is_name = word.index > 0 and word.form.istitle() and not is_punctuated
        if is_name or relation in _NOUN_PHRASES:
            return True
    if word.xpos == "WP":
        # A fronted question word taken for a predicate, put in too high a clause, or given dependents.
        is_predicate = relation == "xcomp" or (head is None and "VERB" in sentence.upos)
        is_raised = relation == "obj" and head is not None and bool(_below(head, "ccomp"))
        if is_predicate or is_raised or _below(word, "obl", "nmod", "advmod", "advcl"):
            return True
    if head is None:
        return False
    if relation == "aux":
        if head.index < word.index or _below(word, "nsubj", "obj"):
            return True
        return not (head.upos in VERBAL or _below(head, "cop"))
    if relation == "amod":
        # As in *was boring Ivo*.
        return head.upos == "PROPN" and word.form.endswith("ing")
    if word.deprel == "compound":
        return word.xpos == "NNS" or (head.upos in VERBAL and not is_punctuated)
    if relation == "obl" and head.upos == "VERB" and word.upos in ("NOUN", "PROPN"):
        # An object in disguise.
        return not _below(word, "case") and word.lemma.lower() not in english.BARE_ADVERBIALS
    if [form.lower() for form in sentence.forms[word.index : word.index + 2]] in (
        ["at", "most"],
        ["at", "least"],
    ):
        return word.index + 1 != head.index and sentence.parents[word.index + 1] != word.index
    # With punctuation, such a word may be a speaker's name or an aside.
    return relation in ("dep", "parataxis") and not is_punctuated


def _heads_broken_clause(word: Word) -> bool:
    relation = _relation(word)
    if relation in ("aux", "cop"):
        return False
    verbs = _below(word, "aux", "cop") + [word] * (word.upos in VERBAL)
    subjects = _below(word, "nsubj", "csubj", "expl")
    if not verbs:
        return bool(subjects) or (relation in _CLAUSES and not _below(word, "mark"))
    inner = [subject for subject in _below(word, "nsubj") if not subject.deprel.endswith(":outer")]
    if len(inner) > 1 or len(_below(word, "obj")) > 1:
        return True
    if verbs[0].xpos not in _FINITE:
        if relation == "root":
            # An order has no subject. With one, a past or present form has only been given the wrong tag.
            return verbs[0].xpos == "VBG" if subjects else verbs[0].xpos != english.BASE_TAG
        if relation == "advcl":
            # *Believes it to be true* and *imagined her singing* have complements.
            is_bare = not _below(word, "mark", "punct", "advmod")
            return verbs[0].form == "be" or (
                is_bare and word.sentence.upos[word.sentence.parents[word.index]] == "VERB"
            )
        # In *there seems to be a cat*, the noun is the subject.
        return word.upos == "NOUN" and "EX" in word.sentence.xpos
    if not subjects:
        is_joined = any(link.index < word.index for link in _below(word, "cc", "punct"))
        return relation != "amod" and not (relation == "conj" and is_joined)
    subject, tag = subjects[0], verbs[0].xpos
    if _below(subject, "conj"):
        # *Fed goats and Ivo fed hens* is two clauses.
        return relation != "root" and (tag == english.THIRD_SINGULAR_TAG or not _below(word, "mark", "cc"))
    # The sentence is good, so a subject that does not agree has the wrong number or the wrong verb.
    number = None if _below(subject, "nmod") else english.NUMBER_BY_TAG.get(subject.xpos)
    return (number, tag) in (("pl", english.THIRD_SINGULAR_TAG), ("sg", english.OTHER_PRESENT_TAG))
