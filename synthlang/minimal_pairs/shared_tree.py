"""A tree for a bad sentence. Parsers are unreliable on those, so it takes its good twin's where it can."""

from synthlang.syntax import english
from synthlang.syntax.morphology import wh_words
from synthlang.trees.sentence import Sentence, lemma_of

_CLASSES = {"PROPN": "NOUN", "AUX": "VERB"}


def substituted(good: Sentence, bad: Sentence) -> list[int]:
    """The places where two sentences of one length have different words."""
    return [at for at, (one, other) in enumerate(zip(good.forms, bad.forms)) if one.lower() != other.lower()]


def with_tree_of(good: Sentence, bad: Sentence, lang: str) -> Sentence | None:
    """None unless the bad sentence only substitutes words."""
    changed = substituted(good, bad)
    have_moved = {good.forms[at].lower() for at in changed} & {bad.forms[at].lower() for at in changed}
    if len(good) != len(bad) or have_moved:
        return None
    lemmas, xpos, feats = good.lemmas.copy(), good.xpos.copy(), good.feats.copy()
    for at in changed:
        lemmas[at], xpos[at], feats[at] = _tags(good, bad, at, lang)
    columns = (bad.forms, lemmas, good.upos, xpos, feats, good.parents, good.deprels, bad.misc)
    return Sentence(*columns, bad.comments, bad.ranges)


def _tags(good: Sentence, bad: Sentence, at: int, lang: str) -> tuple[str, str, str]:
    """The new word's lemma, XPOS and features. Its own are trusted only if it was read as the same class."""
    was, now = (_CLASSES.get(each.upos[at], each.upos[at]) for each in (good, bad))
    form, lemma = bad.forms[at].lower(), lemma_of(good, at)
    is_bare = form == lemma.lower()
    if lang == "en" and (is_bare or lemma.lower() in (form.removesuffix("s"), english.without_s(form))):
        # The spelling says more than the parser, which may read the verb of *dogs chases cats* as a noun.
        if good.upos[at] == "NOUN":
            return (lemma, "NN", "Number=Sing") if is_bare else (lemma, "NNS", "Number=Plur")
        if was == "VERB" != now:
            agreement = "" if is_bare else "Number=Sing|Person=3|"
            return lemma, "VBP" if is_bare else "VBZ", f"{agreement}Tense=Pres|VerbForm=Fin"
    is_trusted = was == now and (at in wh_words(good, lang)) == (at in wh_words(bad, lang))
    tagged = bad if is_trusted else good
    return bad.lemmas[at], tagged.xpos[at], tagged.feats[at]
