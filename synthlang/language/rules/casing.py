"""Letter case."""

from synthlang.draws import Draws
from synthlang.trees.english import ALWAYS_CAPITAL
from synthlang.trees.other_languages import lowered
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import Sentence

_SENTENCE_BREAKS = frozenset([".", "?", "!", ":", '"', "“", "``", "‘", "«", "„"])


def lower_case(out: Realization, draws: Draws) -> None:
    """Lower every word, since a capital would give away the original first word."""
    # One call for the sentence is twice as fast as one a word.
    forms = lowered("\t".join(out.forms), out.core.lang).split("\t")
    out.forms = forms if len(forms) == len(out.forms) else [lowered(form, out.lang) for form in out.forms]


def true_case(out: Realization, draws: Draws) -> None:
    """Lower only the capitals that words owe to their position."""
    opens_sentence = True
    for word, form in enumerate(out.source.forms):
        if not any(map(str.isalnum, form)):
            opens_sentence = opens_sentence or form in _SENTENCE_BREAKS
            continue
        is_pronoun_i = out.lang == "en" and out.forms[word] == ALWAYS_CAPITAL
        if opens_sentence and not _owns_capital(out.source, word) and not is_pronoun_i:
            out.forms[word] = lowered(out.forms[word][:1], out.lang) + out.forms[word][1:]
        opens_sentence = False


def _owns_capital(sentence: Sentence, word: int) -> bool:
    form, lemma, upos = sentence.forms[word], sentence.lemmas[word], sentence.upos[word]
    if upos == "PROPN" or form[1:] != form[1:].lower():
        return True
    # Some lemmatisers copy the form, capital and all, so trust them only for classes that have names.
    return lemma[:1].isupper() and upos in ("NOUN", "ADJ")
