"""The sounds of an invented language, and the stems and endings that can be made of them."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, product
from unicodedata import category

from synthlang.draws import Draws, Permutation
from synthlang.errors import FieldError
from synthlang.files.reading import composed
from synthlang.language.lemma_ranks import rank_of

Choice = tuple[int, list[str], int]
_CONSONANTS = "bdfghjklmnprstvwz"
_CLUSTERS = (
    "bl br ch dr dv fl fr gl gr kl kr kv kw pl pr sh sk sl sm sn sp st sv tr ts tv vl vr zd zl zv".split()
)
_VOWELS = "a e i o u ai au ei oi ia ua".split()
# Few English words end in one of these, and no regular ending does.
_FINALS = "bfjkmpvz"
# The consonants that may stand before another.
_CLOSING = "klmnrsz"
# Short, common English words that no stem may be.
_ENGLISH = """
bad bag ban bar bat bed beg bet bid big bin bit bob bug bun but cab can cap car cat chap chef chip chop cum
cup cut dab dad data den did dig dim dip dog dot drab drip drop drum fag fan far fat fed fiji fit flap flip
flop fog for from fuk fun gap gem get god got grab grim grip gum gun gut had ham hat hen her hero hid him
hip hit hop hot hub hum hut jam jap jar jet jim job kid kim kin kit lab lad lap lava led leg let lid lip lit
log logo lop lot mad mama man map mat memo men menu met mini mob mom mop mud mum nap nazi net nod nor not
nun nut pan papa pat pen per pet pig pin pit plum pop pot pro prop pub pun pup put ram ran rap rat red rep
rid rim rip rob rot rub rum run sad sam sap sat set sham ship shop sin sip sir sit ski skip slam slap slim
slip snap sob soda sofa son spa stab stem step stop sub sum sun tab tan tap tar ten tin tip tofu tom ton top
trap trim trip tub tuna van vet veto via visa war web wet wig win wit won zero zip
"""
# Stems of two letters are left to particles.
_SHORTEST = 3
_FINISHED = -1
_REGULAR = ("s", "ed", "ing", "er", "est")
# An ending need only differ from the others that its lemma takes.
_ENDINGS = 1 << 14
# Lemmas past this rank get a hash. Among 100,000 of them, two share one under one seed in 3,000.
_ROOMY = 1 << 44


def letters_of(given: str | Sequence[str], key: str) -> tuple[str, ...]:
    """Give the items of a list, or a string's letters, each with its accents. All are in lower case."""
    letters = split_letters("".join(re.split(r"[\s,]", given))) if isinstance(given, str) else given
    letters = [composed(letter.lower()) for letter in letters]
    if not letters:
        raise FieldError(key, "is empty")
    for at, letter in enumerate(letters):
        if not letter[:1].isalpha() or any(category(part)[0] not in "LM" and part != "'" for part in letter):
            raise FieldError(key, f"has {letter!r}, which is not a letter")
        if letter in letters[:at]:
            raise FieldError(key, f"has {letter!r} twice")
    return tuple(letters)


def split_letters(text: str) -> list[str]:
    """Give the letters of a text, each with the accents that follow it."""
    letters: list[str] = []
    for letter in text:
        if letters and category(letter)[0] == "M":
            letters[-1] += letter
        else:
            letters.append(letter)
    return letters


class Inventory:
    """The stems that some sounds can make. Each is an onset, any pairs of a vowel and a medial, and a tail.

    The choices at each step are distinct texts, so a stem can be put together in one way only.
    """

    def __init__(
        self, consonants: tuple[str, ...], vowels: tuple[str, ...], syllables: tuple[int, int] | None
    ) -> None:
        self.consonants = consonants or tuple(_CONSONANTS)
        self.vowels = vowels or tuple(vowel for vowel in _VOWELS if len(vowel) == 1)
        onsets, nuclei = consonants or [*_CONSONANTS, *_CLUSTERS], vowels or _VOWELS
        if shared := {*split_letters("".join(onsets))} & {*split_letters("".join(nuclei))}:
            advice = "Give both keys, with no letter in common."
            raise FieldError("vowels", f"and 'consonants' both have {min(shared)!r}", advice)
        if len(self.consonants) < 2:
            raise FieldError("consonants", "must have two or more")
        closing = [each for each in self.consonants if each in tuple(_CLOSING)]
        pairs = (first + second for first, second in product(closing, self.consonants) if first != second)
        medials = dict.fromkeys([*onsets, *pairs])
        # Only endings close with this, so a word that has one is never another lemma's stem.
        self._closer = "s" if "s" in self.consonants else min(self.consonants)
        finals = ["", *(final for final in consonants or _FINALS if not final.endswith(self._closer))]
        # A final *e* would make many English words.
        tails = [tail for tail in map("".join, product(nuclei, finals)) if tail != "e" or vowels]
        self._onsets, self._tails = _by_length(onsets), _by_length(tails)
        self._links = _by_length(map("".join, product(nuclei, medials)))
        span: tuple[int, float] = syllables or (1, math.inf)
        self._fewest, self._most = span
        self._known: dict[tuple[int, int], list[Choice]] = {}
        shape = "(?:{})(?:(?:{})(?:{}))*(?:{})".format(*map("|".join, (onsets, nuclei, medials, tails)))
        self._avoided = _by_length(filter(re.compile(shape).fullmatch, _ENGLISH.split()))
        # How many stems there are of each length, up to the first length that has room for all long lemmas.
        self._room: dict[int, int] = {}
        longest = max(self._onsets) + (self._most - 1) * max(self._links) + max(self._tails)
        length = _SHORTEST if self._most > 1 else 1
        while length <= longest and self._room.get(length - 1, 0) < _ROOMY:
            self._room[length] = max(0, self._count(length, 0) - len(self._avoided.get(length, ())))
            length += 1
        self.size = sum(self._room.values())
        self.is_crowded = max(self._room.values()) < _ROOMY

    def stem(self, lemma: str, seed: int) -> str:
        """Give a lemma's stem. Unless the inventory `is_crowded`, no other lemma has it."""
        rank, last = rank_of(lemma), max(self._room)
        ranked = self.size if self.is_crowded else self.size - self._room[last]
        if rank is None or rank >= ranked:
            [rank] = Draws(seed, 0).about(lemma).integers("pseudo-word", 1)
            rank = rank % self.size if self.is_crowded else ranked + rank % self._room[last]
        return self._stem_at(rank, seed)

    def ending(self, key: str, seed: int) -> str:
        """Give an ending in place of a regular one, or for an irregular form."""
        short = list(map("".join, product(self.consonants, self.vowels)))
        if key in _REGULAR[: len(short)]:
            return short[Permutation(len(short), seed, "endings")[_REGULAR.index(key)]] + self._closer
        rank = rank_of(key)
        if rank is None or rank >= _ENDINGS:
            [rank] = Draws(seed, 0).about(key).integers("pseudo-ending", 1)
        return self._stem_at(rank % min(_ENDINGS, self.size), seed) + self._closer

    def _stem_at(self, rank: int, seed: int) -> str:
        length = min(self._room)
        while rank >= (room := self._room[length]):
            rank, length = rank - room, length + 1
        shuffled = Permutation(self._count(length, 0), seed, f"stem {length}")
        avoided = self._avoided.get(length, [])
        # Each English word has a spare place past the last lemma's, whose stem stands in for it.
        while (stem := self._spelt(shuffled[rank], length)) in avoided:
            rank = room + avoided.index(stem)
        return stem

    def _steps(self, done: int) -> Iterator[tuple[int, list[str], int]]:
        """Give the texts of each length that may follow `done` onsets and medials, and the next `done`."""
        if not done:
            yield from ((size, texts, 1) for size, texts in self._onsets.items())
            return
        if done >= self._fewest:
            yield from ((size, texts, _FINISHED) for size, texts in self._tails.items())
        if done < self._most:
            yield from ((size, texts, done + 1) for size, texts in self._links.items())

    def _count(self, length: int, done: int) -> int:
        """Count the ways to finish a stem in `length` letters."""
        if done == _FINISHED or length <= 0:
            return done == _FINISHED and length == 0
        return sum(ways for ways, _, _ in self._choices(length, done))

    def _choices(self, length: int, done: int) -> list[Choice]:
        """Give the `_steps` that can finish a stem in `length` letters, each after its number of ways."""
        if (length, done) not in self._known:
            self._known[length, done] = [
                (ways, texts, then)
                for size, texts, then in self._steps(done)
                if (ways := len(texts) * self._count(length - size, then))
            ]
        return self._known[length, done]

    def _spelt(self, number: int, length: int) -> str:
        stem, done = "", 0
        while done != _FINISHED:
            for ways, texts, then in self._choices(length - len(stem), done):
                if number < ways:
                    number, at = divmod(number, len(texts))
                    stem, done = stem + texts[at], then
                    break
                number -= ways
        return stem


def _by_length(texts: Iterable[str]) -> dict[int, list[str]]:
    return {size: list(group) for size, group in groupby(sorted(sorted(set(texts)), key=len), len)}
