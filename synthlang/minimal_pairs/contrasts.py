"""Whether the bad member of a carried pair is still bad in a language."""

from synthlang.minimal_pairs.shared_tree import substituted
from synthlang.realization.tree import Realization
from synthlang.syntax import english
from synthlang.syntax.morphology import finite_word, folded_features, is_negation, stated_number
from synthlang.syntax.punctuation import TERMINAL
from synthlang.trees.labels import VERBAL
from synthlang.trees.sentence import ROOT, Sentence, lemma_of


def differ_in_final_mark(good: list[str], bad: list[str]) -> bool:
    """And in nothing else."""
    return good != bad and _without_final_mark(good) == _without_final_mark(bad)


def _without_final_mark(words: list[str]) -> list[str]:
    return words[:-1] if words and words[-1] in TERMINAL else words


def lost_agreement(good: Realization, bad: Realization, verb_disagrees: bool) -> str | None:
    """All that is left of an agreement error, if the language has none. The two share a tree.

    `verb_disagrees` says that a marker of the language's own is wrong on the bad member's verb.
    """
    removed = good.removed.union(*good.removed_from.values())
    if verb_disagrees or removed.isdisjoint({"agreement", "inflection"}):
        return None
    changed = [at for at in range(len(good.source)) if _shown(good, at) != _shown(bad, at)]
    tenses = [at for at in changed if _is_other_tense(good.source, bad.source, at)]
    subjects = [at for at in changed if _is_free_subject(good.source, bad.source, at)]
    if not changed or len(tenses) + len(subjects) < len(changed):
        return None
    return "only tense" if tenses else "only the subject's number"


def lost_cue(good: Realization, bad: Realization) -> bool:
    """Say whether an edit took away what shows that the bad member is bad. The two share a tree.

    Without its subject, *he are* is as good as *he is*.
    """
    source, tree = good.source, good.tree
    if tree.real is source and isinstance(tree.present, range):
        return False
    cues = set()
    for word in substituted(source, bad.source):
        head = source.parents[word]
        cues |= {word, head}
        for other in {*source.families[word], *source.families[head]}:
            is_own = source.parents[other] == word
            if (
                source.relations[other] in ("nsubj", "expl", "aux", "cop")
                or is_negation(source, other, good.lang)
                or (is_own and _shows_number(source, other))
            ):
                cues.add(other)
    return any(_is_lost(good, word) for word in cues - {ROOT} if source.upos[word] != "PUNCT")


def stripped_cue(good: Realization, bad: Realization) -> bool:
    """Say whether a noun that changed in number alone has nothing left to disagree with.

    If *this* shows no number, *this dogs* is as good as *this dog*.
    """
    source, tree = good.source, good.tree
    for word in substituted(source, bad.source) if tree.stripped else ():
        if source.upos[word] == "NOUN" and _is_same_lemma(source, bad.source, word):
            cues = [at for at in source.families[word] if at != word and _shows_number(source, at)]
            verb = finite_word(source, source.parents[word]) if source.relations[word] == "nsubj" else None
            cues += [] if verb is None else [verb]
            bare = (at in tree.stripped and "Number" not in tree.expressed.get(at, ()) for at in cues)
            if cues and all(bare) and all(source.relations[at] != "nummod" for at in cues):
                return True
    return False


def _is_lost(out: Realization, word: int) -> bool:
    """Was the word dropped, or replaced by one that does not inflect as it did?"""
    source, real = out.source, out.tree.real
    if word not in out.tree.present:
        return True
    if real.forms[word] == source.forms[word]:
        return False
    was_bare, is_bare = (each.forms[word].lower() == lemma_of(each, word).lower() for each in (source, real))
    return source.upos[word] not in ("NOUN", "PROPN", "VERB", "ADJ") or was_bare != is_bare


def _shown(out: Realization, word: int) -> tuple[str, str | None, str | None]:
    return out.forms[word].lower(), out.prefixes.get(word), out.suffixes.get(word)


def _is_same_lemma(good: Sentence, bad: Sentence, word: int) -> bool:
    return lemma_of(good, word).lower() == lemma_of(bad, word).lower()


def _is_other_tense(good: Sentence, bad: Sentence, word: int) -> bool:
    if good.upos[word] not in VERBAL or not _is_same_lemma(good, bad, word):
        return False
    was = _finite_tense(good, word)
    # Without agreement a bare form is a present one, whatever it was in *she come here*.
    is_bare = bad.forms[word].lower() == lemma_of(bad, word).lower() != "be"
    now = "pres" if is_bare else _finite_tense(bad, word)
    return was is not None and now is not None and was != now


def _finite_tense(sentence: Sentence, word: int) -> str | None:
    features = folded_features(sentence.feats[word])
    stated = features.get("tense") if features.get("verbform") == "fin" else None
    return stated or english.TENSE_BY_TAG.get(sentence.xpos[word])


def _is_free_subject(good: Sentence, bad: Sentence, word: int) -> bool:
    """Did a subject change in number or person, with nothing in its own phrase to agree with it?"""
    if good.relations[word] != "nsubj":
        return False
    if good.upos[word] == "PRON":
        forms = {each.forms[word].lower() for each in (good, bad)}
        return forms <= english.PERSONAL_SUBJECTS and _verb_agreed(good, word)
    numbers = {stated_number(each.feats[word], each.xpos[word]) for each in (good, bad)}
    if len(numbers) == 1 and not _is_same_lemma(good, bad, word):
        return False
    is_agreement = _is_same_lemma(good, bad, word) or _verb_agreed(good, word)
    return is_agreement and not any(_shows_number(good, at) for at in good.families[word] if at != word)


def _verb_agreed(sentence: Sentence, subject: int) -> bool:
    """Does the source's verb show its subject's number?"""
    clause = sentence.parents[subject]
    verbs = (
        at for at in sentence.families[clause] if at == clause or sentence.relations[at] in ("aux", "cop")
    )
    return any(_finite_tense(sentence, at) == "pres" or sentence.forms[at] in ("was", "were") for at in verbs)


def _shows_number(sentence: Sentence, word: int) -> bool:
    if sentence.relations[word] == "nummod":
        return True
    return sentence.relations[word] in ("det", "amod") and (
        "Number=" in sentence.feats[word] or sentence.forms[word].lower() in english.NUMBERED_DETERMINERS
    )
