"""Runs of words that every order by the tree moves as one word: names, fixed expressions and the like."""

from collections.abc import Container, Iterable, Iterator
from itertools import compress, count, repeat

from synthlang.syntax import english
from synthlang.syntax.morphology import is_negation
from synthlang.trees.projective import top_down
from synthlang.trees.sentence import ROOT, Sentence

_CONTINUING = frozenset({"fixed", "flat", "goeswith"})
_INSIDE_EXPRESSION = _CONTINUING | {"punct", "compound"}
_NAMING = frozenset({"compound", "amod"})
_JOINING = _CONTINUING | _NAMING
_CORE = frozenset({"nsubj", "obj", "iobj", "expl"})
_HYPHENS = ("-", "\u2010", "\u2011", "@-@")
_DASHES = (*_HYPHENS, "\u2013")
# Bounded, so that a huge sentence stays linear. Neighbours join up into longer units anyway.
_MAX_REACH = 12

Span = tuple[int, int]


def natural_spans(sentence: Sentence, lang: str) -> Iterator[Span]:
    """Yield the first and last word of each unit. They may overlap."""
    relations, parents, upos = sentence.relations, sentence.parents, sentence.upos
    for word in compress(count(), map(_JOINING.__contains__, relations)):
        if parents[word] == ROOT:
            continue
        if relations[word] in _CONTINUING:
            yield from _expression(sentence, word)
        elif _is_name(sentence, word):
            yield from _name(sentence, word)
    if "PROPN" in upos and ("nummod" in relations or "nmod:desc" in sentence.deprels):
        yield from _titles_and_numbers(sentence)
    if "PART" in upos or "ADV" in upos:
        yield from _negated_auxiliaries(sentence, lang)
    joined = "".join(sentence.forms)
    if "-" in joined or (not joined.isascii() and any(dash in joined for dash in _DASHES)):
        yield from _hyphenated(sentence)


def may_be_joined(sentence: Sentence, left: int) -> bool:
    """Say whether a unit may hold this word and the next. It is far cheaper than finding all units."""
    relations, upos, right = sentence.relations, sentence.upos, left + 1
    if relations[right] in _INSIDE_EXPRESSION or relations[left] in _CONTINUING:
        is_open = relations[right] in _INSIDE_EXPRESSION or sentence.parents[left] > left
        if is_open and not _CONTINUING.isdisjoint(relations[max(0, left - _MAX_REACH) : right + _MAX_REACH]):
            return True
    is_name = upos[left] == "PROPN" or sentence.xpos[left] in english.NAME_TAGS
    if is_name and (relations[right] == "nummod" or _is_name(sentence, right)):
        return True
    if upos[left] == "AUX" and upos[right] in ("PART", "ADV"):
        return True
    return sentence.forms[left].endswith(_DASHES) or sentence.forms[right].startswith(_DASHES)


def _expression(sentence: Sentence, word: int) -> Iterator[Span]:
    relations, parents = sentence.relations, sentence.parents
    first, last = sorted((word, parents[word]))
    if last - first <= _MAX_REACH and all(
        relations[at] in _INSIDE_EXPRESSION and first <= parents[at] <= last for at in range(first + 1, last)
    ):
        yield first, last
    elif word and parents[word - 1] == parents[word] and relations[word - 1] != "punct":
        yield word - 1, word


def _is_name(sentence: Sentence, word: int) -> bool:
    return sentence.upos[word] == "PROPN" or sentence.xpos[word] in english.NAME_TAGS


def _name(sentence: Sentence, word: int) -> Iterator[Span]:
    head = sentence.parents[word]
    first, last = sorted((word, head))
    if last - first <= _MAX_REACH and all(map(_is_name, repeat(sentence), range(first, last + 1))):
        yield first, last
    elif word + 1 < len(sentence) and sentence.parents[word + 1] == head and _is_name(sentence, word + 1):
        yield word, word + 1


def _titles_and_numbers(sentence: Sentence) -> Iterator[Span]:
    """Yield *Dr. Quill* and *Apollo 11*, which newer treebanks no longer join as compounds."""
    deprels, upos, parents = sentence.deprels, sentence.upos, sentence.parents
    for word in places(deprels, "nmod:desc"):
        if parents[word] == word + 1 and upos[word] == upos[word + 1] == "PROPN":
            yield word, word + 1
    for word in places(deprels, "nummod"):
        if parents[word] == word - 1 != ROOT and upos[word - 1] == "PROPN":
            yield word - 1, word


def places(column: list[str], value: str) -> list[int]:
    """Give the places where a column has this value, with no step in Python for the other words."""
    at = -1
    return [at := column.index(value, at + 1) for _ in range(column.count(value))]


def _negated_auxiliaries(sentence: Sentence, lang: str) -> Iterator[Span]:
    upos, parents = sentence.upos, sentence.parents
    for word in places(upos[:-1], "AUX"):
        after = word + 1
        if upos[after] in ("PART", "ADV") and is_negation(sentence, after, lang):
            is_clitic = lang == "en" and sentence.forms[after].lower() in english.NEGATIVE_CLITICS
            if is_clitic or parents[after] in (word, parents[word]):
                yield word, after


def _hyphenated(sentence: Sentence) -> Iterator[Span]:
    forms, upos, xpos, last = sentence.forms, sentence.upos, sentence.xpos, len(sentence) - 1

    def is_tight(word: int) -> bool:
        # French writes a subject after its verb with a hyphen, and it is still a word of its own.
        is_argument = any(
            sentence.relations[one] in _CORE and sentence.parents[one] == other
            for one, other in ((word, word + 1), (word + 1, word), (word + 2, word))
            if one <= last
        )
        return 0 <= word < last and "SpaceAfter=No" in sentence.misc[word] and not is_argument

    for word, form in [(at, form) for at, form in enumerate(forms) if not form.isalpha() and form != ","]:
        # A range such as *10 - 12*, whose dash some treebanks take for a preposition.
        is_between = form in _DASHES and 0 < word < last and sentence.parents[word + 1] == word - 1
        if is_between and upos[word - 1] == upos[word + 1] == "NUM":
            yield word - 1, word + 1
        if form in _HYPHENS:
            is_dash = xpos[word] in english.DASH_TAGS
            if (
                xpos[word] == english.HYPHEN_TAG
                or form[0] == "@"
                or (is_tight(word - 1) and is_tight(word) and not is_dash)
            ):
                yield max(0, word - 1), min(last, word + 1)
            elif is_tight(word - 1) and not is_dash and word < last and upos[word + 1] == "CCONJ":
                # The first half of *Ein- und Ausgang*.
                yield word - 1, word
        elif (
            form.endswith(_HYPHENS) and form[0].isalnum() and is_tight(word) and forms[word + 1][0].isalnum()
        ):
            yield word, word + 1
        elif form[0] in _HYPHENS and form[-1].isalnum() and is_tight(word - 1) and upos[word] != "PRON":
            yield word - 1, word


def is_early_piece(sentence: Sentence, word: int) -> bool:
    """Say whether a later piece of the same hyphenated word has this word's head and relation.

    spaCy labels each of *co*, *-* and *owner* as the object. Only the last piece is the argument.
    """
    forms, parents, relations = sentence.forms, sentence.parents, sentence.relations
    for after in range(word + 1, min(word + _MAX_REACH, len(forms))):
        is_joined = forms[after] in _HYPHENS or forms[after - 1] in _HYPHENS
        if not is_joined or "SpaceAfter=No" not in sentence.misc[after - 1]:
            break
        is_alike = parents[after] == parents[word] and relations[after] == relations[word]
        if is_alike and forms[after] not in _HYPHENS:
            return True
    return False


def last_piece(sentence: Sentence, word: int) -> int:
    """Find the end of a word that was typed with spaces in it, such as *note book*."""
    last = word
    while sentence.relations[last + 1 : last + 2] == ["goeswith"] and sentence.parents[last + 1] == word:
        last += 1
    return last


def merged(spans: Iterable[Span], size: int) -> list[range]:
    """Join spans that overlap into units, which end before the word `size`."""
    units: list[range] = []
    for first, last in sorted(spans):
        if units and first < units[-1].stop:
            units[-1] = range(units[-1].start, min(size, max(units[-1].stop, last + 1)))
        elif first < min(last, size - 1):
            units.append(range(first, min(size, last + 1)))
    return units


def highest_word(sentence: Sentence, words: range, skipped: Container[int] = ()) -> int:
    """Find the word that the others go along with. Of equals that is the first, but in a name the last."""
    parents, relations = sentence.parents, sentence.relations
    tops = [
        word
        for word in words
        if word not in skipped and (parents[word] not in words or parents[word] in skipped)
    ]
    if len(tops) == 1:
        return tops[0]
    # Words with one head are equally deep, and that is the usual case.
    is_level = len({parents[word] for word in tops}) == 1
    depths = dict.fromkeys(tops, 0) if is_level else sentence.derived(depths_of)
    return min(tops, key=lambda w: (relations[w] == "punct", depths[w], -w if relations[w] in _NAMING else w))


def depths_of(sentence: Sentence) -> list[int]:
    # The last entry is that of ROOT.
    depths = [0] * len(sentence) + [-1]
    for word in top_down(sentence.families):
        depths[word] = depths[sentence.parents[word]] + 1
    return depths
