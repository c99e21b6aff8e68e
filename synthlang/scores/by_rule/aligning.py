"""Decide which token of a translation is a try at which word of its reference."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from synthlang.scores.by_rule.references import Expected, References, Shape
from synthlang.scores.by_rule.segmenting import Reading
from synthlang.trees.sentence import ROOT

# A word is tried against this many tokens, and placed by this many neighbours, so time stays linear.
_NEAREST = 24
_ROUNDS = 4
_SIGNS = re.compile(r"[\W_]+")
_APOSTROPHE = re.compile("['’]")


def tokens_of(line: str, forms: Sequence[str], words: list[Expected], references: References) -> list[str]:
    """Split a translation, and part what people write as one: *well-known*, *yes,no* and *don't*."""
    known = {word.shape.text for word in words}
    # Words that were neighbours in the source may have been one token there, as in *cannot*.
    contractions = {
        one.shape.text + other.shape.text: [one.shape.text, other.shape.text]
        for one, other in pairwise(words)
        if one.source is not None and one.source + 1 == other.source
    }
    for pair in pairwise(forms):
        if _APOSTROPHE.search(pair[0][-1] + pair[1]) and all(parts := list(map(references.spelling, pair))):
            contractions["".join(parts)] = parts
    for form in {form for form in forms if " " in form}:
        line = line.replace(form, form.replace(" ", ""))
    tokens = []
    for written in line.split():
        token = references.spelling(written)
        if token in contractions and (token not in known or _APOSTROPHE.search(written)):
            tokens += contractions[token]
        elif token in known:
            tokens.append(token)
        elif token:
            tokens += _parted([references.spelling(part) for part in _SIGNS.split(written)], known, token)
    return tokens


def _parted(parts: list[str], known: set[str], token: str) -> list[str]:
    """Give the words that punctuation joins, if all are known. They may have hyphens between their morphs."""
    parts = list(filter(None, parts))
    if len(parts) > 4 * _NEAREST or "".join(parts) != token:
        return [token]
    ways: dict[int, list[str]] = {0: []}
    for end in range(1, len(parts) + 1):
        for start in list(ways):
            if (word := "".join(parts[start:end])) in known:
                ways.setdefault(end, [*ways[start], word])
    return ways.get(len(parts), [token])


class Alignment:
    """Words are paired with tokens by their letters, and words that repeat by their neighbours in the tree.

    Attributes:
        places: The token of each word whose letters were recognised.
        guesses: The token that stands in the place of each word whose letters were not.
    """

    def __init__(
        self,
        words: list[Expected],
        tokens: list[str],
        references: References,
        read: Callable[[str, Shape], Reading],
    ) -> None:
        self.words, self.tokens, self._references, self._read = words, tokens, references, read
        self.places: dict[int, int] = {}
        self.guesses: dict[int, int] = {}
        if tokens == [word.shape.text for word in words]:
            self.places = {at: at for at in range(len(words))}
            return
        self._owners: dict[int, int] = {}
        self._costs: list[dict[int, float]] = [{} for _ in words]
        self._kin: list[list[int]] = [[] if word.head == ROOT else [word.head] for word in words]
        for at, word in enumerate(words):
            if word.head != ROOT and len(self._kin[word.head]) < _NEAREST:
                self._kin[word.head].append(at)
        self._pair(self._same_stems())
        self._pair(self._similar_stems())
        for _ in range(_ROUNDS):
            moves = ((word, token) for word, costs in enumerate(self._costs) for token in costs)
            if not sum(self._move_if_better(*move) for move in moves):
                break
        self._guess()

    def _nearest(self, word: int, tokens: list[int]) -> list[int]:
        """Give those of some tokens that are about as far into the line as a word, by count or by share."""
        if len(tokens) <= _NEAREST:
            return tokens
        middles = (bisect(tokens, place) for place in (word, word * len(self.tokens) // len(self.words)))
        reach = _NEAREST // 3
        return sorted({token for at in middles for token in tokens[max(0, at - reach) : at + reach]})

    def _same_stems(self) -> Iterator[tuple[int, int]]:
        """Give each word with the tokens that hold its stem, or for a marker word with its rule's forms."""
        keys = [word.shape.stem or word.shape.slots[0].rule for word in self.words]
        stems = {word.shape.stem for word in self.words} - {""}
        sizes = set(map(len, stems))
        found: dict[str, set[str]] = defaultdict(set)
        for word, key in zip(self.words, keys):
            found[word.shape.text].add(key)
        longest = max(map(len, found), default=0) + 2 * _NEAREST
        holders: dict[str, list[int]] = defaultdict(list)
        for at, token in enumerate(self.tokens):
            if token not in found and len(token) <= longest:
                found[token] = stems & {token[i : i + size] for size in sizes for i in range(len(token))}
                found[token] |= self._references.markers.get(self._references.unharmonised(token), set())
            for key in found.get(token, ()):
                holders[key].append(at)
        return ((word, token) for word, key in enumerate(keys) for token in self._nearest(word, holders[key]))

    def _similar_stems(self) -> Iterator[tuple[int, int]]:
        """Give the words and tokens left over that share enough pairs of letters to be worth reading."""
        free = [at for at in range(len(self.tokens)) if at not in self._owners]
        for at, word in enumerate(self.words):
            if at not in self.places and (stem := word.shape.stem):
                pairs = [stem[i : i + 2] for i in range(max(1, len(stem) - 1))]
                for token in self._nearest(at, free):
                    text = self.tokens[token]
                    is_like = 2 * sum(pair in text for pair in pairs) >= len(pairs) - 2 * (len(stem) > 3)
                    if is_like and len(text) <= len(word.shape.text) + 2 * _NEAREST:
                        yield at, token

    def _pair(self, candidates: Iterator[tuple[int, int]]) -> None:
        """Pair the longest runs of words first, and among equals the best spelt."""
        pairs = []
        for word, token in candidates:
            reading = self._read(self.tokens[token], self.words[word].shape)
            if reading.is_sure:
                self._costs[word][token] = reading.cost
                pairs.append((word, token))
        up_to: dict[tuple[int, int], int] = {}
        from_on: dict[tuple[int, int], int] = {}
        for word, token in pairs:
            up_to[word, token] = up_to.get((word - 1, token - 1), 0) + 1
        for word, token in reversed(pairs):
            from_on[word, token] = from_on.get((word + 1, token + 1), 0) + 1
        pairs.sort(key=lambda pair: self._costs[pair[0]][pair[1]] - up_to[pair] - from_on[pair])
        for word, token in pairs:
            if word not in self.places and token not in self._owners:
                self._put({word: token})

    def _put(self, changes: dict[int, int | None]) -> None:
        for word in changes:
            if word in self.places:
                del self._owners[self.places.pop(word)]
        for word, token in changes.items():
            if token is not None:
                self.places[word], self._owners[token] = token, word

    def _move_if_better(self, word: int, token: int) -> bool:
        """Give a word a token, and the token's owner the word's old one."""
        old, owner = self.places.get(word), self._owners.get(token)
        if old == token:
            return False
        changes: dict[int, int | None] = {word: token}
        if owner is not None:
            changes[owner] = old if old in self._costs[owner] else None
        undoing = {each: self.places.get(each) for each in changes}
        before = sum(map(self._strain, changes))
        self._put(changes)
        if sum(map(self._strain, changes)) < before - 1e-9:
            return True
        self._put(undoing)
        return False

    def _strain(self, word: int) -> float:
        """Say how badly a word's token fits it: in spelling, and in where its kin and neighbours stand."""
        if (token := self.places.get(word)) is None:
            return 6
        strain = self._costs[word][token]
        for other in self._kin[word]:
            if (place := self.places.get(other)) is not None:
                wanted, found = other - word, place - token
                strain += (wanted * found < 0) + 0.25 * min(abs(abs(found) - abs(wanted)), 8) - 1
        return strain - 0.4 * sum(self.places.get(word + step) == token + step for step in (-1, 1))

    def _guess(self) -> None:
        """Give each word that is left the token that is left beside its neighbour's."""
        size = len(self.words)
        known = {-1: -1, size: len(self.tokens)} | self.places
        free = set(range(len(self.tokens))) - self._owners.keys()
        for step, words in ((1, range(size)), (-1, reversed(range(size)))):
            for word in words:
                if (
                    word not in known
                    and word - step in known
                    and (token := known[word - step] + step) in free
                ):
                    known[word] = self.guesses[word] = token
                    free.remove(token)
