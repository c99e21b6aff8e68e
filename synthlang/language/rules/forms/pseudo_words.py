"""Nonce stems in place of a language's own, so that only its structure is left to learn."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from itertools import takewhile
from typing import Annotated, Literal

from msgspec import Meta

from synthlang.draws import Draws
from synthlang.errors import FieldError
from synthlang.files.digests import key_of
from synthlang.files.reading import composed
from synthlang.language.inventory import Inventory, letters_of
from synthlang.language.rules import Rule, rule
from synthlang.language.rules.forms.controls import make_article_invariant
from synthlang.realization.tree import Realization
from synthlang.syntax import english
from synthlang.syntax.morphology import is_negation
from synthlang.syntax.other_languages import cased_like, lowered
from synthlang.trees.sentence import Sentence, Word

_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")
_Count = Annotated[int, Meta(ge=1, le=12)]
# So that the members of a family, which are made apart, share the stems that are known.
_inventory = lru_cache(maxsize=8)(Inventory)
_nonce_ending = lru_cache(maxsize=1 << 16)(Inventory.ending)


@rule("pseudo-words", stage="forms")
class PseudoWords(Rule):
    """Give each lemma a pronounceable nonce stem of about its own length, which the seed decides.

    No two lemmas share a stem. Markers and regular endings stay, and an irregular form gets the regular
    ending or else a nonce one. Digits and punctuation stay too. The rule replaces lemmas as well, so no later
    rule can bring a real one back. English `an` becomes `a`, since every stem starts with a consonant.

    A stem depends only on its lemma and the seed. Lemmas are numbered by how ordinary their spelling is,
    stems by their length, and the seed shuffles the stems of each length. A long lemma gets a hash of 44 bits
    or more. Stems are longer with few sounds, and for scripts other than Latin and Cyrillic. A few are
    English words or names by chance. A word that the parser gives a wrong lemma gets another stem.

    The `where`, `lemmas` and `lexicon` of a later rule still list real words. Real words also remain in
    CoNLL-U's comments and `MGloss`, in what a later `insert` or `replace` adds, and in a sentence that
    `--on-error keep` passes through.

    Attributes:
        words: With `all`, every word is replaced. With `content`, only nouns, names, verbs, adjectives and
            adverbs are, and negations stay.
        consonants: The consonants, as a string of letters or a list such as `["p", "t", "ng"]`. With this key
            or `vowels`, regular endings are invented too. `mark` invents its forms from the same sounds.
        vowels: The vowels, as a string of letters or a list.
        syllables: How many syllables a stem has: a number, or the fewest and the most, as `[2, 4]`. A low
            limit leaves too few stems for a corpus, and a warning then counts the lemmas that share one.
    """

    words: Literal["all", "content"] = "all"
    consonants: str | tuple[str, ...] | None = None
    vowels: str | tuple[str, ...] | None = None
    syllables: _Count | tuple[_Count, _Count] | None = None
    hides_spellings = replaces_stems = True

    def __post_init__(self) -> None:
        span = (self.syllables, self.syllables) if isinstance(self.syllables, int) else self.syllables
        if span and span[0] > span[1]:
            raise FieldError("syllables", "must give the fewest first, and then the most")
        consonants, vowels = (
            () if given is None else tuple(sorted(letters_of(given, key)))
            for key, given in (("consonants", self.consonants), ("vowels", self.vowels))
        )
        self._key = consonants, vowels, span
        inventory = _inventory(*self._key)
        self._coined = f"stem {key_of(self._key)[:10]}"
        self.sounds = inventory.consonants, inventory.vowels

    def describe(self) -> str:
        which = "Every word" if self.words == "all" else "Every noun, name, verb, adjective and adverb"
        return f"{which} has a stem of its own, which the dictionary gives. Digits and punctuation have none."

    def __call__(self, out: Realization, draws: Draws) -> None:
        tree, inventory = out.tree, _inventory(*self._key)
        if out.lang == "en":
            make_article_invariant(out)
        lang, lemmas = out.lang, tree.writable("lemmas")
        for word in tree.present:
            if tree.is_marker(word) or not self._is_replaced(
                tree if tree.is_added(word) else tree.real, word, lang
            ):
                continue
            form, lemma = _plain(tree.forms[word], lang), _plain(tree.real_lemma(word), lang)
            nonce = stem = nonce_stem(lemma, draws.seed, inventory)
            # An earlier rule may have respelt the form and the lemma alike.
            if form != lemma and form != _plain(lemmas[word], lang) and word not in tree.stripped:
                ending = _regular_ending(tree[word], form, lemma, lang)
                is_kept = ending and not (self.consonants or self.vowels)
                nonce += ending if is_kept else _nonce_ending(inventory, ending or form, draws.seed)
            if inventory.is_crowded:
                out.matched |= {f"{self._coined}\t{draws.seed} {stem}\t{lemma}"}
            lemmas[word], tree.forms[word] = stem, cased_like(tree.forms[word], nonce, lang)

    def complaint(self, matched: Collection[str]) -> str:
        inventory, sharing = _inventory(*self._key), defaultdict(list)
        for _, stem, lemma in (item.split("\t", 2) for item in matched if item.startswith(self._coined)):
            sharing[stem].append(lemma)
        shared = sorted(sorted(lemmas) for lemmas in sharing.values() if len(lemmas) > 1)
        if not shared:
            return ""
        return (
            f"{sum(map(len, shared)):,} of {sum(map(len, sharing.values())):,} lemmas share their stem with "
            f"another, as {shared[0][0]!r} and {shared[0][1]!r} do, since 'pseudo-words' can make only "
            f"{inventory.size:,}.\nAllow more `syllables`, or leave that key out."
        )

    def _is_replaced(self, sentence: Sentence, word: int, lang: str) -> bool:
        form, misc = sentence.forms[word], sentence.misc[word]
        if sentence.upos[word] == "PUNCT" or not (form.isalpha() or any(map(str.isalpha, form))):
            return False
        if "Protected" in misc and "Protected" in sentence[word].misc:
            return False
        if self.words == "all":
            return True
        whole = (sentence.deprels[word] == "goeswith" and sentence[word].parent) or sentence[word]
        return whole.upos in _CONTENT and not is_negation(sentence, whole.index, lang)


@lru_cache(maxsize=1 << 16)
def _plain(text: str, lang: str) -> str:
    return composed(lowered(text, lang))


def _regular_ending(word: Word, form: str, lemma: str, lang: str) -> str:
    """Give the ending that an inflected form has, or would have if it were regular. It may be empty."""
    if lang != "en":
        shared = len(list(takewhile(bool, map(str.__eq__, form, lemma))))
        return form[shared:] if shared >= max(2, len(lemma) - 2) else ""
    if word.upos in _CONTENT and lemma != "be" and (ending := english.regular_ending(word, form)):
        return ending
    # The tags of an ungrammatical sentence, such as a benchmark's, may not fit its forms.
    return "s" if form in (lemma + "s", lemma + "es") else ""


@lru_cache(maxsize=1 << 17)
def nonce_stem(lemma: str, seed: int, inventory: Inventory | None = None) -> str:
    return (inventory or _inventory((), (), None)).stem(lemma, seed)
