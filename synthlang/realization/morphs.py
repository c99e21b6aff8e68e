"""The morphs that a word is made of, their Leipzig notation, and how CoNLL-U holds them."""

import re
import unicodedata
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from synthlang.syntax.other_languages import with_initial
from synthlang.trees.sentence import parse_features

STEM, PREFIX, SUFFIX, INFIX, COPY, WORD = "stem", "prefix", "suffix", "infix", "copy", "word"
ZERO = "∅"
MISC_KEYS = ("MSeg", "MGloss", "MStem", "MBase", "MRule")
# Latin, Cyrillic and Greek, without their accents.
_VOWELS = "aeiouyıæøœəɛɔаеиоуыэюяієαεηιουω"
# Inside a morph, a sign that parts morphs or items of MISC is written as one that looks like it.
_SIGNS, _STAND_INS = "-|=~<>", "\u2011¦꞊\u223c\u2039\u203a"
_ESCAPED, _UNESCAPED = str.maketrans(_SIGNS, _STAND_INS), str.maketrans(_STAND_INS, _SIGNS)
_INFIX = re.compile("<([^>]*)>")


class Sounds(NamedTuple):
    consonants: tuple[str, ...] = tuple("bdfgklmnprstvz")
    vowels: tuple[str, ...] = tuple("aeiou")
    # The sets of vowels that alternate under harmony.
    sets: tuple[tuple[str, ...], ...] = ()


class Morph(NamedTuple):
    """A morph with no `text` is a zero morph. A circumfix is a prefix and a suffix with one gloss.

    `rule` is the name and turn of the rule that made it, as in `mark 2`, and `base` is the text that it gave.
    An infix stands `at` so many letters into the stem. A `copy` is a reduplicant, which is of the whole stem
    if its `base` is empty. A `word` is a marker that stands by itself. The `category` is what all the
    morphs of its rule show, such as `Number.Class`.
    """

    text: str
    gloss: str
    kind: str = SUFFIX
    rule: str = ""
    base: str = ""
    at: int = 0
    category: str = ""


class Affixes(MutableMapping[int, str]):
    """Each word's prefixes, or its suffixes, as one text. To set that text is to edit the morphs."""

    def __init__(self, morphs: dict[int, list[Morph]], kind: str) -> None:
        self._morphs, self._kind = morphs, kind

    def __getitem__(self, word: int) -> str:
        return "".join(morph.text for morph in self._morphs[word])

    def __setitem__(self, word: int, text: str) -> None:
        """Morphs that still start the text, in any letter case, keep their glosses. The rest is its own."""
        morphs = []
        for old in self._morphs.get(word, ()):
            size = len(old.text)
            if text[:size].lower() != old.text.lower():
                break
            morphs.append(old._replace(text=text[:size]))
            text = text[size:]
        self._morphs[word] = [*morphs, Morph(text, text, self._kind, base=text)] if text else morphs

    def __delitem__(self, word: int) -> None:
        del self._morphs[word]

    def __iter__(self) -> Iterator[int]:
        return iter(self._morphs)

    def __len__(self) -> int:
        return len(self._morphs)

    def __repr__(self) -> str:
        return repr(dict(self))


def _first_vowels(stem: str, vowels: tuple[str, ...]) -> tuple[int, int]:
    """Give where a stem's first run of vowels starts and ends. Both are 0 if it has none."""
    letters = "".join(vowels)

    def is_vowel(at: int) -> bool:
        letter = stem[at].lower()
        is_glide = letter == "y" and at + 1 < len(stem) and stem[at + 1].lower() in "aeiou"
        return letter in letters or (unicodedata.normalize("NFD", letter)[0] in _VOWELS and not is_glide)

    start = end = next(filter(is_vowel, range(len(stem))), len(stem))
    while end < len(stem) and (is_vowel(end) or unicodedata.combining(stem[end])):
        end += 1
    return (start, end) if end > start else (0, 0)


def with_inner(stem: Morph, inner: Sequence[Morph], vowels: tuple[str, ...], lang: str) -> list[Morph]:
    """Give a stem after its reduplicants and infixes, which follow whatever spelling it has come to have."""
    return _with_inner(stem, tuple(inner), vowels, lang).copy()


@lru_cache(maxsize=1 << 14)
def _with_inner(stem: Morph, inner: tuple[Morph, ...], vowels: tuple[str, ...], lang: str) -> list[Morph]:
    start, end = _first_vowels(stem.text, vowels)
    is_shouted = len(stem.text) > 1 and stem.text.isupper()
    plain = (
        stem.text if stem.text[1:] != stem.text[1:].lower() else with_initial(stem.text, lang, capital=False)
    )
    morphs = [
        *(m._replace(text=plain[: end or 1] if m.base else plain) for m in reversed(inner) if m.kind == COPY),
        *(m._replace(at=start) for m in reversed(inner) if m.kind == INFIX),
    ]
    first = morphs[0]
    if is_shouted or plain == stem.text or not first.text or (first.kind == INFIX and start):
        return [*morphs, stem]
    # The capital stays at the start of the word.
    capital = first._replace(text=with_initial(first.text, lang, capital=True))
    return [capital, *morphs[1:], stem._replace(text=plain)]


def spelt(morphs: Sequence[Morph]) -> str:
    """Give the word that these morphs make."""
    text, infixes, at = "", "", 0
    for morph in morphs:
        if morph.kind == INFIX:
            infixes, at = infixes + morph.text, morph.at
        elif morph.kind == STEM:
            text += morph.text[:at] + infixes + morph.text[at:]
        else:
            text += morph.text
    return text


def leipzig(
    morphs: Sequence[Morph], text_as: Callable[[str], str] = str, gloss_as: Callable[[str], str] = str
) -> tuple[str, str]:
    """Give a word's segments and its gloss, as in `wa-su~s<um>ulat-∅` and `PL-IPFV~<PST>write-SG`.

    The two functions are given each morph's text and gloss, and none of the signs between them.
    """
    text = gloss = infixes = ""
    at = 0
    for morph in morphs:
        # Hyphens part the morphs, so an affix's own would be doubled.
        is_whole = morph.kind == STEM and (infixes or len(morphs) == 1)
        own = morph.text if is_whole else morph.text.strip("-") or morph.text or ZERO
        if morph.kind == INFIX:
            infixes, at = f"{infixes}<{text_as(own)}>", morph.at
            gloss += f"<{gloss_as(morph.gloss)}>"
            continue
        sign = "~" if morph.kind == COPY else "-"
        text += (text_as(own[:at]) + infixes + text_as(own[at:]) if infixes else text_as(own)) + sign
        gloss += gloss_as(morph.gloss) + sign
        infixes = ""
    return text[:-1], gloss[:-1]


def _cell(text: str) -> str:
    return "_".join(text.split()).translate(_ESCAPED)


def _gloss_cell(gloss: str) -> str:
    return _cell(gloss.strip("-") or gloss)


@lru_cache(maxsize=1 << 15)
def gloss_items(morphs: tuple[Morph, ...], *, in_full: bool) -> dict[str, str]:
    """Give the items of MISC for a word. Do not change the result.

    `in_full`, MStem says which part of MSeg is the stem, from 1, and MBase is MSeg before harmony, and MRule
    has each morph's category.
    """
    segments, gloss = leipzig(morphs, _cell, _gloss_cell)
    items = {"MSeg": segments, "MGloss": gloss} if len(morphs) > 1 else {"MGloss": gloss}
    if in_full and any(morph.category for morph in morphs):
        items["MRule"] = leipzig([m._replace(gloss=m.category or m.kind) for m in morphs], gloss_as=_cell)[1]
    if in_full and len(morphs) > 1:
        items["MStem"] = str(1 + sum(morph.kind in (PREFIX, COPY) for morph in morphs))
        bases = [m._replace(text=m.base) if m.base and m.kind != COPY else m for m in morphs]
        if (base := leipzig(bases, _cell)[0]).lower() != segments.lower():
            items["MBase"] = base
    return items


def morphs_in(form: str, misc: str) -> list[Morph]:
    """Read the morphs of a word of CoNLL-U. They lack their `rule`, and an affix its own hyphens.

    A treebank's own segments may tell more than the text shows, so such a word is all stem.
    """
    items = parse_features(misc)
    is_added = "Inserted" in items
    texts, glosses = (re.split("[-~]", items.get(key, "")) for key in ("MSeg", "MGloss"))
    if "MSeg" not in items:
        gloss = items.get("MGloss", form).translate(_UNESCAPED)
        is_marker = is_added and ("MRule" in items or gloss.isupper())
        return [Morph(form, gloss, WORD if is_marker else STEM, base=form, category=items.get("MRule", ""))]
    bases = re.split("[-~]", items.get("MBase", items["MSeg"]))
    categories = re.split("[-~]", items.get("MRule") or re.sub("[^-~<>]", "", items.get("MGloss", "")))
    stem = _stem_among(texts, glosses, items.get("MStem", ""))
    is_ours = (is_added or "SourceId" in items) and len(texts) == len(glosses) == len(bases) == len(
        categories
    )
    if stem is None or not is_ours:
        return [Morph(form, form, STEM, base=form)]
    morphs = []
    signs = [*re.findall("[-~]", items["MSeg"]), "-"]
    for at, cells in enumerate(zip(texts, glosses, bases, categories)):
        kind = STEM if at == stem else SUFFIX if at > stem else COPY if signs[at] == "~" else PREFIX
        for parts in zip(*map(_INFIX.findall, cells)):
            morphs.append(_read(*parts, kind=INFIX)._replace(at=texts[at].index("<")))
        morphs.append(_read(*(_INFIX.sub("", cell) for cell in cells), kind=kind))
    is_true = list(filter(str.isalnum, spelt(morphs))) == list(filter(str.isalnum, form))
    return morphs if is_true else [Morph(form, form, STEM, base=form)]


def _stem_among(texts: list[str], glosses: list[str], stated: str) -> int | None:
    """Where MStem is not written, a stem is its own gloss. So is a shorter affix that has none."""
    if stated.isdecimal():
        return int(stated) - 1
    own = [at for at, (text, gloss) in enumerate(zip(texts, glosses)) if text and text == gloss]
    return max(own, key=lambda at: len(texts[at]), default=None)


def _read(*cells: str, kind: str) -> Morph:
    text, gloss, base, category = ("" if cell == ZERO else cell.translate(_UNESCAPED) for cell in cells)
    return Morph(text, gloss, kind, base=base, category="" if kind == STEM else category)
