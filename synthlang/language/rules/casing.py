"""Letter case."""

from synthlang.draws import Draws
from synthlang.trees.english import ALWAYS_CAPITAL
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import Sentence

_SENTENCE_BREAKS = frozenset([".", "?", "!", ":", '"', "“", "``", "‘", "«", "„"])


def lower_case(out: Realization, draws: Draws) -> None:
    """Lower every word, since a capital would give away the original first word."""
    # One call for the sentence is twice as fast as one a word.
    lowered = "\t".join(out.forms).lower().split("\t")
    out.forms = lowered if len(lowered) == len(out.forms) else [form.lower() for form in out.forms]


def true_case(out: Realization, draws: Draws) -> None:
    """Lower only the capitals that words owe to their position."""
    opens_sentence = True
    for word, form in enumerate(out.source.forms):
        if not any(map(str.isalnum, form)):
            opens_sentence = opens_sentence or form in _SENTENCE_BREAKS
            continue
        if opens_sentence and not _owns_capital(out.source, word) and out.forms[word] != ALWAYS_CAPITAL:
            out.forms[word] = out.forms[word][:1].lower() + out.forms[word][1:]
        opens_sentence = False


def _owns_capital(sentence: Sentence, word: int) -> bool:
    form, lemma, upos = sentence.forms[word], sentence.lemmas[word], sentence.upos[word]
    if upos == "PROPN" or form == ALWAYS_CAPITAL or form[1:] != form[1:].lower():
        return True
    # Some lemmatisers copy the form, capital and all, so trust them only for classes that have names.
    return lemma[:1].isupper() and upos in ("NOUN", "ADJ")


def cased_like(model: str, word: str) -> str:
    """`word` with the capitals of the form that it replaces."""
    if not model[:1].isupper():
        return word
    if len(model) > 1 and model.isupper():
        return word.upper()
    return word[:1].upper() + word[1:]
