"""Rules that change letters within sets: vowel harmony, and a cipher."""

from collections.abc import Callable, Collection
from functools import lru_cache
from unicodedata import ucd_3_2_0

from synthlang.draws import Draws
from synthlang.errors import FieldError
from synthlang.files.reading import composed
from synthlang.language.inventory import letters_of, split_letters
from synthlang.language.rules import Rule, rule
from synthlang.realization.morphs import COPY, SUFFIX, Morph
from synthlang.realization.tree import Realization, markup_around
from synthlang.syntax.other_languages import cased_like, lowered

Sets = tuple[tuple[str, ...], ...]
# Vowels stay vowels, so that a ciphered word can be pronounced.
_USUAL_SETS: Sets = tuple(
    map(
        tuple,
        """aeiou bcdfghjklmnpqrstvwxyz àáâãäåæèéêëìíîïòóôõöøùúûüýāăąēėęěīįōőœūůűų çðñþćčďđģķļľłńņňřśşšţťźżžșț
        аеёиоуыэюя бвгджзйклмнпрстфхцчшщ ъь αεηιουω άέήίόύώ βγδζθκλμνξπρστφχψ""".split(),
    )
)


def _sets_of(given: tuple[str, ...]) -> Sets:
    sets = tuple(letters_of(each, "sets") for each in given)
    # No letter may be in two.
    letters_of([letter for each in sets for letter in each], "sets")
    return sets


def _changed(letter: str, change: Callable[[str], str], lang: str) -> str:
    """Change a letter, which `change` knows in lower case, and keep its capital."""
    small = lowered(letter, lang)
    return letter if (new := change(small)) == small else cased_like(letter, new, lang)


@rule("harmony", stage="forms")
class Harmony(Rule):
    """Make the vowels of affixes follow the stem's.

    A suffix follows the stem's last vowel that is in a set, and a prefix or infix its first. A vowel in no
    set is neutral: it neither changes nor decides. On a stem that has only those, affixes stay as they were
    given. So do the affixes of later rules, separate words, and labels such as `.nsubj.sg`.

    Attributes:
        sets: Two or more strings of vowels, such as `["aou", "äöü"]`. A vowel of an affix becomes the one at
            the same place in the stem's set.
    """

    sets: tuple[str, ...]
    needs_tree = needs_relations = False
    picks_words = follows_affixes = True

    def __post_init__(self) -> None:
        self._sets = _sets_of(self.sets)
        if len(self._sets) < 2 or len(set(map(len, self._sets))) > 1:
            advice = 'Each vowel needs its counterpart at the same place, as in ["aou", "äöü"].'
            raise FieldError("sets", "must have two or more strings of equal length", advice)
        self.vowel_sets = self._sets
        self._met = f"harmony {self._sets}"

    def describe(self) -> str:
        sets = " and ".join(f"({', '.join(each)})" for each in self._sets)
        return (
            f"The vowels fall into the sets {sets}, and the affixes of X take the set of its stem. So these "
            f"alternate in them: {', '.join(map('/'.join, zip(*self._sets)))}. A suffix follows the last "
            "vowel of the stem that is in a set, and a prefix or infix follows the first. Other vowels "
            "neither change nor count. If the stem has no vowel of any set, an affix has its basic form. "
            "Stems and separate words never change."
        )

    def __call__(self, out: Realization, draws: Draws) -> None:
        tree, is_met = out.tree, False
        for affixes in (tree.prefixes, tree.inner, tree.suffixes):
            for word, morphs in affixes.items():
                ends = _deciding_sets(tree.forms[word], self._sets, out.lang)
                if not ends or not out.is_chosen(word):
                    continue
                for at, morph in enumerate(morphs):
                    if new := _in_harmony(morph, ends[morph.kind == SUFFIX], self._sets, out.lang):
                        morphs[at], is_met = new, True
        if is_met:
            out.matched |= {self._met}

    def complaint(self, matched: Collection[str]) -> str:
        if self._met in matched:
            return ""
        return (
            "the rule 'harmony' changed nothing, since no stem and affix both have a vowel of its `sets`.\n"
            "It acts on the affixes of the rules before it, such as 'mark' and 'case'."
        )


@lru_cache(maxsize=1 << 16)
def _deciding_sets(stem: str, sets: Sets, lang: str) -> tuple[int, int] | None:
    """Give the sets of a stem's first and last vowels that are in one."""
    letters = split_letters(composed(lowered(stem, lang)))
    found = [at for letter in letters for at, vowels in enumerate(sets) if letter in vowels]
    return (found[0], found[-1]) if found else None


@lru_cache(maxsize=1 << 12)
def _in_harmony(morph: Morph, wanted: int, sets: Sets, lang: str) -> Morph | None:
    """Give an affix with the vowels of the set `wanted`, or `None` if it has none that could change."""
    if morph.kind == COPY or morph.text.startswith(".") or not _deciding_sets(morph.text, sets, lang):
        return None
    partners = {vowel: new for vowels in sets for vowel, new in zip(vowels, sets[wanted])}
    letters = split_letters(composed(morph.text))
    return morph._replace(
        text="".join(_changed(each, lambda v: partners.get(v, v), lang) for each in letters)
    )


@rule("cipher", stage="forms")
class Cipher(Rule):
    """Put each letter for another of its set, as the seed decides.

    Stems, lemmas and the markers of earlier rules change alike. Capitals, digits and punctuation stay. Words
    keep their lengths and their likenesses, so a reader can break the cipher, as they cannot `pseudo-words`.

    Attributes:
        sets: Strings of letters, such as `["aeiou", "ptk"]`. A letter in none stays. By default a letter of
            any script becomes another of that script. In Latin, Cyrillic and Greek a vowel stays a vowel.
    """

    sets: tuple[str, ...] | None = None
    needs_tree = needs_relations = False
    picks_words = hides_spellings = True

    def __post_init__(self) -> None:
        self._sets = None if self.sets is None else _sets_of(self.sets)
        if self._sets is not None and min(map(len, self._sets), default=0) < 2:
            raise FieldError(
                "sets", "must have strings of two or more letters", 'Write them as ["aeiou", "ptk"].'
            )
        for letter in (letter for each in self._sets or () for letter in each):
            if len(letter) > 1:
                raise FieldError("sets", f"has {letter!r}, which Unicode cannot write as one letter")

    def describe(self) -> str:
        return "X is spelt in a cipher, which puts each letter for another. The dictionary has that spelling."

    def __call__(self, out: Realization, draws: Draws) -> None:
        tree, key = out.tree, (self._sets, draws.seed, draws.turn, out.lang)
        lemmas = tree.writable("lemmas")
        for word in filter(out.is_chosen, tree.present):
            if tree.upos[word] == "PUNCT" or "Protected=" in tree.misc[word]:
                continue
            start, end = markup_around(tree, word) if "Wrapped=" in tree.misc[word] else ("", "")
            form = tree.forms[word].removeprefix(start).removesuffix(end)
            tree.forms[word] = start + _ciphered(form, *key) + end
            lemmas[word] = _ciphered(lemmas[word], *key)
            if marker := tree.markers.get(word):
                tree.markers[word] = marker._replace(base=_ciphered(marker.base, *key))
            for affixes in (tree.prefixes, tree.inner, tree.suffixes):
                for at, morph in enumerate(affixes.get(word, ())):
                    if morph.kind != COPY:
                        text, base = _ciphered(morph.text, *key), _ciphered(morph.base, *key)
                        affixes[word][at] = morph._replace(text=text, base=base)


@lru_cache(maxsize=1 << 17)
def _ciphered(text: str, sets: Sets | None, seed: int, turn: int, lang: str) -> str:
    def change(letter: str) -> str:
        own = next((each for each in sets or _USUAL_SETS if letter in each), None)
        return _successors(own or (() if sets else _neighbours(letter)), seed, turn).get(letter, letter)

    return "".join(_changed(letter, change, lang) for letter in composed(text))


@lru_cache(maxsize=1 << 10)
def _successors(letters: tuple[str, ...], seed: int, turn: int) -> dict[str, str]:
    """The letters make one cycle, so that none stands for itself."""
    letters = tuple(sorted(letters))
    order = Draws(seed, 0, turn).about("".join(letters)).permutation("cipher", len(letters))
    return {letters[old]: letters[new] for old, new in zip(order, order[1:] + order[:1])}


@lru_cache(maxsize=1 << 14)
def _neighbours(letter: str) -> tuple[str, ...]:
    """Give the letters of its script that are in its run of 128 code points, and in no usual set."""
    if len(letter) > 1 or not (script := _script_of(letter)):
        return ()
    start = ord(letter) // 128 * 128
    return tuple(other for other in map(chr, range(start, start + 128)) if _script_of(other) == script)


@lru_cache(maxsize=1 << 16)
def _script_of(letter: str) -> str:
    """By Unicode 3.2, which every Python has. A letter that would not survive a change of case has none."""
    is_plain = ucd_3_2_0.category(letter) in ("Ll", "Lo") and letter.upper().lower() == letter == composed(
        letter
    )
    is_free = is_plain and not any(letter in each for each in _USUAL_SETS)
    return ucd_3_2_0.name(letter, "").partition(" ")[0] if is_free else ""
