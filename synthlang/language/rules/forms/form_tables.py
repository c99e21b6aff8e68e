"""The forms that `mark` chooses among: a table of the user's, or forms invented from the seed."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache, reduce

from synthlang.draws import Draws, Permutation
from synthlang.errors import FieldError
from synthlang.realization.glosses import VALUES, split_name
from synthlang.realization.morphs import Sounds

ABSENT, ANY = "_", "*"
# TOML reads the bare key Plur.1 as a table inside a table.
Written = dict[str, str | dict[str, object]]
# So many rules of a language share the short forms.
_RULES = 16
# Invented forms depend on these places, so add only at the end.
_FUNCTION_WORDS = """the a not of in to for on with at from by as 's about into like after over between before
through during out than up since under without against around within near off per via across along among
behind towards toward until upon despite down outside inside above below beyond throughout will would can
could may might must shall should have be do and or but if because that this never no""".split()
_COUNTS = ("yes", *map(str, range(1, 31)), "no")
_HASHED = 200_000


class Table:
    """Texts by the values of some features. Of two keys that fit, the one with more values wins."""

    def __init__(self, written: Mapping[str, object], by: Sequence[str]) -> None:
        self.texts: dict[tuple[str, ...], str] = {}
        for key, text in _flattened(written):
            values = tuple(value.strip() for value in key.split(".")) if len(by) > 1 else (key.strip(),)
            values = values * len(by) if values == (ANY,) else values
            if len(values) != len(by) or "" in values:
                advice = f"Join one value for each of {', '.join(by)} with dots. {ANY} stands for any value."
                raise FieldError(None, f"has the key {key!r}, which does not fit `by`", advice)
            if not isinstance(text, str) or len(text.split()) > 1 or text != text.strip():
                raise FieldError(None, f"must have one word in quotes for {key!r}, not {text!r}")
            if any(_folded(values) == _folded(other) for other in self.texts):
                raise FieldError(None, f"has the key {key!r} twice")
            self.texts[values] = text
        self._keys = sorted(self.texts, key=lambda key: (key.count(ANY), [value == ANY for value in key]))

    def key_for(self, values: Sequence[str]) -> tuple[str, ...] | None:
        folded = _folded(values)
        fitting = (key for key in self._keys if all(a in (ANY, b) for a, b in zip(_folded(key), folded)))
        return next(fitting, None)

    def misspelling(self, at: int, feature: str, value: str) -> str | None:
        """Give what the keys have in place of a value of UD that they lack, such as `Plural` for `Plur`."""
        usual, value = VALUES.get(split_name(feature)[0], {}), value.lower()
        written = sorted({key[at] for key in self.texts})
        if value not in usual or value in _folded(written):
            return None
        for given, folded in zip(written, _folded(written)):
            # Under `absorb`, any lemma may be a case.
            if folded in usual or folded in _FUNCTION_WORDS or (feature == "Case" and given == folded):
                continue
            is_near = SequenceMatcher(None, value, folded).ratio() >= 0.75
            if is_near or folded.startswith(value) or folded == usual[value].lower():
                return given
        return None


def _folded(values: Sequence[str]) -> list[str]:
    """Some parsers write `Number=sing`."""
    return [value.lower() for value in values]


def _flattened(table: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    for key, entry in table.items():
        if isinstance(entry, Mapping):
            yield from ((f"{key}.{rest}", text) for rest, text in _flattened(entry))
        else:
            yield key, entry


@lru_cache(maxsize=1 << 13)
def invented(features: tuple[tuple[str, str], ...], seed: int, turn: int, sounds: Sounds) -> str:
    """Give open syllables, fewest for the commonest values.

    Each rule and usual combination has a number of its own, and so a form of its own. Other values are hashed
    to numbers beyond those.
    """
    ranks = [_rank(*feature) for feature in features]
    number = (reduce(_paired, ranks or [1]) - 1) * _RULES + turn
    if turn >= _RULES or min(ranks, default=0) < 0 or not 0 <= number < _HASHED // 2:
        key = [value.lower() for _, value in features]
        number = _HASHED // 2 + Draws(seed, 0, turn).about(key).integers("affix", 1)[0] % _HASHED
    # Harmony would make two forms alike if they differed only in vowels that alternate.
    basic = {vowel: first for each in sounds.sets for vowel, first in zip(each, sounds.sets[0])}
    vowels = {"".join(basic.get(letter, letter) for letter in vowel) for vowel in sounds.vowels}
    syllables = sorted({onset + vowel for onset in sounds.consonants for vowel in vowels})
    # With one syllable, only length could tell forms apart.
    syllables = syllables if len(syllables) > 1 else [*syllables, sounds.vowels[0]]
    size, length = len(syllables), 1
    while number >= size**length:
        number, length = number - size**length, length + 1
    number = Permutation(size**length, seed, "affix")[number]
    return "".join(syllables[number // size**at % size] for at in range(length))


def _rank(feature: str, value: str) -> int:
    """Give 0 if the value is absent, and -1 if it is not a usual one."""
    if value == ABSENT:
        return 0
    usual = [*VALUES.get(split_name(feature)[0], _COUNTS)]
    usual += [""] * (32 - len(usual)) + _FUNCTION_WORDS
    return usual.index(value.lower()) + 1 if value.lower() in usual else -1


def _paired(first: int, second: int) -> int:
    """Szudzik's pairing, which gives each two numbers one of their own."""
    return first * first + first + second if first >= second else second * second + first
