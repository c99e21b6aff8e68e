"""Nonce stems in place of a language's own, so that only its structure is left to learn."""

from functools import lru_cache
from itertools import product, takewhile
from typing import Literal

from synthlang.draws import Draws, Permutation
from synthlang.files.reading import composed
from synthlang.language.rules import Rule, rule
from synthlang.language.rules.forms.controls import make_article_invariant
from synthlang.realization.tree import Realization
from synthlang.syntax import english
from synthlang.syntax.morphology import is_negation
from synthlang.syntax.other_languages import cased_like, lowered
from synthlang.trees.sentence import Word

_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")
# Consonants and then vowels, so a stem can be cut into its syllables in one way only.
_ONSETS = "b d f g h j k l m n p r s t v w z bl br dr fl fr gl gr kl kr pl pr sk sn tr sh".split()
_SYLLABLES = list(map("".join, product(_ONSETS, "a e i o u ai au oi".split())))
# Few English words end so, and no ending starts so.
_CODAS = "vzk"
_FEWEST, _MOST = 2, 5


@rule("pseudo-words", stage="forms")
class PseudoWords(Rule):
    """Give each lemma a pronounceable nonce stem, which the seed decides.

    Markers and regular endings stay, and an irregular form gets the regular ending or else a nonce one.
    Digits and punctuation stay too. The rule replaces lemmas as well, so no later rule can bring a real one
    back. English `an` becomes `a`, since every stem starts with a consonant.

    Attributes:
        words: With `all`, every word is replaced. With `content`, only nouns, names, verbs, adjectives and
            adverbs are, and negations stay.
    """

    words: Literal["all", "content"] = "all"
    hides_spellings = True

    def __call__(self, out: Realization, draws: Draws) -> None:
        tree = out.tree
        if out.lang == "en":
            make_article_invariant(out)
        for word in tree:
            real = word if tree.is_added(word.index) else tree.real[word.index]
            if tree.is_marker(word.index) or not self._is_replaced(real, out.lang):
                continue
            form, lemma = (
                composed(lowered(text, out.lang)) for text in (word.form, tree.real_lemma(word.index))
            )
            stem = nonce_stem(lemma, draws.seed)
            nonce = stem + _ending(word, form, lemma, out.lang, draws.seed)
            tree.writable("lemmas")[word.index] = stem
            out.forms[word.index] = cased_like(out.forms[word.index], nonce, out.lang)

    def _is_replaced(self, word: Word, lang: str) -> bool:
        if not any(map(str.isalpha, word.form)) or word.upos == "PUNCT" or "Protected" in word.misc:
            return False
        whole = word.parent if word.deprel == "goeswith" and word.parent else word
        return self.words == "all" or (
            whole.upos in _CONTENT and not is_negation(word.sentence, whole.index, lang)
        )


def _ending(word: Word, form: str, lemma: str, lang: str, seed: int) -> str:
    """A regular one stays. An irregular form gets the regular ending, or else a nonce one of its own."""
    if form == lemma:
        return ""
    if lang == "en":
        if word.upos in _CONTENT and lemma != "be" and (ending := english.regular_ending(word, form)):
            return ending
        # The tags of an ungrammatical sentence, such as a benchmark's, may not fit its forms.
        if form in (lemma + "s", lemma + "es"):
            return "s"
    elif (shared := len(list(takewhile(bool, map(str.__eq__, form, lemma))))) >= max(2, len(lemma) - 2):
        return form[shared:] or nonce_stem(form, seed)[:-1]
    return nonce_stem(form, seed)[:-1]


@lru_cache(maxsize=1 << 16)
def nonce_stem(lemma: str, seed: int) -> str:
    """Short lemmas get short stems, and no two of those the same. Long ones get one of 3 * 2 ** 40."""
    number = 0
    for letter in lemma[:12]:
        number = 26 * number + ord(letter) - ord("a") + 1
    length = max(_FEWEST, -(-(number // len(_CODAS)).bit_length() // 8))
    if not (lemma.isascii() and lemma.isalpha()) or length >= _MOST:
        length, [number] = _MOST, Draws(seed, 0).about(lemma).integers("pseudo-word", 1)
    else:
        number = Permutation(len(_CODAS) << 8 * length, seed, "pseudo-word")[number]
    number, coda = divmod(number, len(_CODAS))
    return "".join(_SYLLABLES[number >> 8 * at & 255] for at in range(length)) + _CODAS[coda]
