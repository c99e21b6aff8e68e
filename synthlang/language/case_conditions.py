"""The keys of `case` that select arguments, as patterns."""

from collections.abc import Iterable
from copy import copy

from synthlang.files.reading import composed
from synthlang.realization.tree import Realization
from synthlang.syntax.english import DEFINITE_WORDS, PERSONAL_TAG
from synthlang.syntax.morphology import folded_features
from synthlang.syntax.patterns import Pattern
from synthlang.trees.sentence import Sentence, lemma_of

_STATED = "[definite=def]|[prontype=prs|dem]"
_GUESSED = f"[bare, xpos={PERSONAL_TAG}]|[bare, form={'|'.join(sorted(DEFINITE_WORDS))}]"


def _definite(signs: str) -> str:
    """A name or a definite pronoun, or a word that has such a determiner or a possessor."""
    return (
        f"pattern {{ X [upos=PROPN]|{signs} }} or pattern {{ X -[1=det]-> D; D {signs} }}"
        " or pattern { X -[/.*:poss/]-> * }"
    )


class Conditions:
    """Finds the words that meet `only` and `lemmas`."""

    def __init__(self, only: str | None, lemmas: Iterable[str] | None) -> None:
        requests = []
        if only == "pronouns":
            requests.append(["X [upos=PRON]"] * 2)
        if only == "definite":
            requests.append([_definite(_STATED), _definite(f"{_STATED}|{_GUESSED}")])
        if lemmas is not None:
            requests.append([f"X [lemma={'|'.join(map(_spelt, lemmas)) or 'none'}]"] * 2)
        # For any other language, and for English.
        self._patterns = [list(map(Pattern, both)) for both in requests]

    def met_in(self, out: Realization) -> set[int]:
        sentence, words = out.tree.snapshot()
        folded, met = sentence.derived(_folded), set(words)
        for both in self._patterns:
            met &= {words[match["X"]] for match in both[out.lang == "en"].matches(folded)}
        return met


def _spelt(lemma: str) -> str:
    """Give a lemma in a spelling that needs no quoting, whatever its letters."""
    return "x" + composed(lemma).lower().encode(errors="surrogatepass").hex()


def _folded(sentence: Sentence) -> Sentence:
    """Give the sentence as these keys read it: in any letter case, and with `bare` for no features."""
    folded = copy(sentence)
    folded.forms = [form.lower() for form in sentence.forms]
    folded.lemmas = [_spelt(lemma_of(sentence, word)) for word in range(len(sentence))]
    folded.feats = [feats.lower() if folded_features(feats) else "bare=yes" for feats in sentence.feats]
    folded.misc = ["_"] * len(sentence)
    return folded
