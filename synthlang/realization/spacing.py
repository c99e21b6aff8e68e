"""Words joined as people write them: as the source had them where it can tell, and else by rule.

The source tells by `SpaceAfter` and `SpacesAfter`, or else by its `# text`. By rule, words have one space
between them, except before a stop or clitic, inside quotes and brackets, after an elided word, between a
number and its sign, around a dash that had none, and in scripts that use none. A sentence that came
tokenized stays so.
"""

import re
import unicodedata
from enum import Enum, auto
from itertools import zip_longest

from synthlang.realization.working_tree import Tree
from synthlang.syntax import english
from synthlang.syntax.other_languages import (
    ELIDING,
    HYPHENATING,
    SPACED_MARKS,
    UNSPACED,
    lowered,
    with_initial,
)
from synthlang.syntax.punctuation import ESCAPED, QUOTES, SEPARATORS, TERMINAL, is_mark, paired_marks
from synthlang.trees.sentence import Range, Sentence, parse_features

# In `Realization.removed`, this says that *Au* follows the letter case of its words, though they were *à le*.
TOKEN_CAPITALS = "token capitals"

_TEXT = re.compile(r"^#[ \t]*text[ \t]*=(.*)", re.MULTILINE)
_SPACE = re.compile(r"\s*")
_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|[stnr])")
_BREAKS = re.compile(r" *[\t-\r\x1c-\x1f\x85\u2028\u2029]\s*")
# Thai, Lao, Burmese, Khmer, kana, Han, and the marks of full width. It is slow to compile, so that waits.
_UNSPACED_SCRIPT = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f"
    "\U00020000-\U0003ffff]"
)
_STOPS = "".join(sorted(SEPARATORS)) + TERMINAL + "॥۔"
_STRAIGHT_QUOTES = ('"', "'")
_OPENING_MARKS = ("¿", "¡", "``", "`", "‘", "“", "«", "‹")
_CLOSING_MARKS = ("''", "’", "”", "»", "›")
# A hyphen is not among these, since it would make a new word of its two sides.
_LINKS = ("--", "---", "—", "–", "/")


class _Lean(Enum):
    """Which new neighbour a word is written against."""

    NEITHER = auto()
    OPENS = auto()
    CLOSES = auto()
    BOTH = auto()
    # Clitics need a word as their host.
    ON_NEXT_WORD = auto()
    ON_LAST_WORD = auto()


def natural_text(tree: Tree, order: list[int], recases_tokens: bool) -> str:
    """Give one line, with no tab or line break."""
    return _BREAKS.sub(" ", "".join(_Line(tree, order, recases_tokens).pieces())).strip()


def _source_gaps(sentence: Sentence) -> list[str | None]:
    """The white space after each word, or None where the source does not say."""
    tokens = _tokens(sentence)
    noted = [_noted_gap(token.misc) for token in tokens]
    after = _gaps_in_text(sentence, tokens)
    if any(gap is not None for gap in noted):
        # Some treebanks show a double space in their text alone.
        after = [(shown or " ") if gap is None else gap for gap, shown in zip_longest(noted, after)]
    gaps: list[str | None] = [None] * len(sentence)
    for token, gap in zip(tokens[:-1], after):
        gaps[token.last] = gap
    for first, last, form, _ in sentence.ranges:
        if "".join(sentence.forms[first : last + 1]) == form:
            gaps[first:last] = [""] * (last - first)
    return gaps


def _tokens(sentence: Sentence) -> list[Range]:
    """The multiword tokens, and each other word as a token of its own."""
    ranges = {token.first: token for token in sentence.ranges}
    tokens, word = [], 0
    while word < len(sentence):
        tokens.append(ranges.get(word) or Range(word, word, sentence.forms[word], sentence.misc[word]))
        word = max(word, tokens[-1].last) + 1
    return tokens


def _noted_gap(misc: str) -> str | None:
    if "Space" not in misc:
        return None
    items = parse_features(misc)
    if "SpacesAfter" in items:
        gap = _ESCAPE.sub(lambda escape: chr(int(escape[1] or "20", 16)), items["SpacesAfter"])
        # Some tokenizers keep markup there too, and a line break is no part of a line.
        return gap if not gap or (gap.isspace() and not re.search(r"\\[tnr]", misc)) else " "
    return "" if items.get("SpaceAfter") == "No" else None


def _gaps_in_text(sentence: Sentence, tokens: list[Range]) -> list[str]:
    """Empty unless the `# text` comment spells these very tokens."""
    comment = _TEXT.search(sentence.comments)
    text = comment[1].strip() if comment else ""
    gaps, at = [], 0
    for token in tokens:
        if not text.startswith(token.form, at) or not (gap := _SPACE.match(text, at + len(token.form))):
            return []
        gaps.append(gap[0])
        at = gap.end()
    return gaps if at == len(text) else []


class _Line:
    """A realization's words, addressed here by their place in the output."""

    def __init__(self, tree: Tree, order: list[int], recases_tokens: bool) -> None:
        self.tree, self.source, self.lang = tree, tree.source, tree.finder.lang
        self.slots = order
        self.words = list(map(tree.spelt_out().__getitem__, order))
        self.recases_tokens = recases_tokens
        self.gaps = tree.source.derived(_source_gaps)
        self.places = {slot: at for at, slot in enumerate(self.slots)}
        self.closers = tree.source.derived(paired_marks)
        self.openers = {closer: opener for opener, closer in self.closers.items()}
        self.is_tokenized = self._came_tokenized()

    def _came_tokenized(self) -> bool:
        """Do the source's marks all stand apart? Joining one to a new word would then show what moved."""
        spaced = SPACED_MARKS.get(self.lang, ())
        forms = enumerate(self.source.forms[1:])
        stops = [before for before, form in forms if len(form) == 1 and form in _STOPS and form not in spaced]
        inside = [*self.closers, *(closer - 1 for closer in self.openers)]
        return bool(stops) and all(self.gaps[word] for word in (*stops, *inside))

    def pieces(self) -> list[str]:
        """Tokens, and the gaps between them."""
        ranges = {token.first: token for token in self.source.ranges}
        pieces, at = [], 0
        while at < len(self.slots):
            if at:
                pieces.append(self._gap_before(at))
            token = ranges.get(self.slots[at])
            if token and (form := self._as_token(token, at)):
                pieces.append(form)
                at += token.last - token.first
            else:
                pieces.append(self.words[at])
            at += 1
        return pieces

    def _as_token(self, token: Range, at: int) -> str | None:
        """A multiword token in the letter case of its words, unless they have moved or changed."""
        span = range(token.first, token.last + 1)
        words, originals = self.words[at : at + len(span)], self.source.forms[span.start : span.stop]
        if self.slots[at : at + len(span)] != list(span) or not all(map(self._is_alike, words, originals)):
            return None
        if words == originals and not self.recases_tokens:
            return token.form
        if "".join(originals) == token.form:
            return "".join(words)
        if all(word == word.lower() for word in words):
            return lowered(token.form, self.lang)
        return with_initial(token.form, self.lang, capital=words[0][0].isupper())

    def _is_alike(self, form: str, original: str) -> bool:
        return form == original or lowered(form, self.lang) == lowered(original, self.lang)

    def _gap_before(self, at: int) -> str:
        kept = self._kept_gap(at)
        if kept is not None and (kept or self._may_touch(at)):
            return kept
        return " " if self.source.unparsed or self.is_tokenized else self._ruled_gap(at)

    def _kept_gap(self, at: int) -> str | None:
        """The source's gap before a word that still has its old neighbour."""
        slot = self.slots[at]
        return self.gaps[slot - 1] if at and self.slots[at - 1] + 1 == slot < len(self.source) else None

    def _may_touch(self, at: int) -> bool:
        """Can two words that touched in the source still do so, and be read as two?"""
        left, right = self.slots[at - 1 : at + 1]
        before, after = self.words[at - 1 : at + 1]
        if before in (",", ".", ":") and left and self._kept_gap(at - 1) is None:
            # With a new word before it, the comma of *a,5* could make *3,5*.
            return is_mark(after)
        if is_mark(before) or is_mark(after) or before.endswith("-") or after.startswith("-"):
            return True
        is_respelt = not all(self._is_alike(self.tree.forms[w], self.source.forms[w]) for w in (left, right))
        return not (is_respelt or self.tree.suffixes.get(left) or self.tree.prefixes.get(right))

    def _ruled_gap(self, at: int) -> str:
        before, after = (ESCAPED.get(word, word) for word in self.words[at - 1 : at + 1])
        end, start = before[-1:], after[:1]
        unspaced = 0 if (end + start).isascii() else len(re.findall(_UNSPACED_SCRIPT, end + start))
        if unspaced == 2 or (unspaced and self.lang in UNSPACED):
            return ""
        left, right = self._lean(at - 1), self._lean(at)
        if left is _Lean.OPENS:
            return self._own_gap(before, self.slots[at - 1])
        if right is _Lean.CLOSES:
            # *?!* is written as one mark.
            is_run = end in "?!" and start in "?!"
            return "" if is_run else self._own_gap(after, self.slots[at] - 1)
        if right is _Lean.ON_LAST_WORD and (end.isalnum() or (end in ".)" and not start.isalpha())):
            return " " if before == "." else ""
        if left is _Lean.ON_NEXT_WORD and start.isalnum():
            return ""
        if _Lean.BOTH in (left, right) and (end.isalnum() or start.isalnum()):
            return ""
        if (after == "%" and end.isdigit()) or (start.isdigit() and self._is_sign(at - 1)):
            return self._own_gap(after, self.slots[at] - 1)
        is_latin = start.isalnum() and (end.isalnum() or end in ",.:;!?")
        return "" if self.lang in UNSPACED and not is_latin else " "

    def _own_gap(self, mark: str, word: int) -> str:
        """Nothing, but in French the kind of space that the mark had in the source, after `word`."""
        if mark[:1] not in SPACED_MARKS.get(self.lang, ()):
            return ""
        gap = self._gap_after(word)
        return " " if gap is None else gap

    def _gap_after(self, word: int) -> str | None:
        return self.gaps[word] if 0 <= word < len(self.gaps) else None

    def _is_sign(self, at: int) -> bool:
        """A currency sign that goes before its number."""
        word, gap = self.words[at], self._gap_after(self.slots[at])
        is_currency = len(word) == 1 and unicodedata.category(word) == "Sc"
        return is_currency and (self.lang == "en" if gap is None else not gap)

    def _lean(self, at: int) -> _Lean:
        slot, word = self.slots[at], ESCAPED.get(self.words[at], self.words[at])
        if slot >= len(self.source) or not word:
            return _Lean.CLOSES if word and not word.strip(_STOPS) else _Lean.NEITHER
        if slot in self.closers or slot in self.openers:
            other = self.closers[slot] if slot in self.closers else self.openers[slot]
            # Straight quotes look alike, so whichever now comes first opens.
            is_either = word in _STRAIGHT_QUOTES and other in self.places
            opens = at < self.places[other] if is_either else slot in self.closers
            if is_mark(word):
                return _Lean.OPENS if opens else _Lean.CLOSES
        if self._is_enclitic(slot):
            return _Lean.ON_LAST_WORD
        if is_mark(word):
            return self._lean_of_mark(slot, word)
        is_elided = self.lang in ELIDING and word[-1] in "'’" and not self._gap_after(slot)
        return _Lean.ON_NEXT_WORD if is_elided else _Lean.NEITHER

    def _is_enclitic(self, slot: int) -> bool:
        form = self.tree.forms[slot]
        if self.tree.prefixes.get(slot):
            return False
        if self.lang == "en":
            return english.is_clitic(form, self.source.upos[slot])
        is_hyphenated = self.lang in HYPHENATING and form[:1] == "-" and form[1:2].isalpha()
        return is_hyphenated and not self._gap_after(slot - 1)

    def _lean_of_mark(self, slot: int, mark: str) -> _Lean:
        """For one that has no partner."""
        before, after = self._gap_after(slot - 1), self._gap_after(slot)
        if not mark.strip(_STOPS):
            return _Lean.CLOSES
        if mark in _LINKS:
            return _Lean.BOTH if before == after == "" else _Lean.NEITHER
        if mark in QUOTES and (before == "") != (after == ""):
            return _Lean.CLOSES if before == "" else _Lean.OPENS
        if mark in _STRAIGHT_QUOTES:
            tag = self.source.xpos[slot]
            if slot == 0 or tag == english.OPENING_QUOTE_TAG:
                return _Lean.OPENS
            is_closing = slot == len(self.source) - 1 or tag == english.CLOSING_QUOTE_TAG
            return _Lean.CLOSES if is_closing else _Lean.NEITHER
        kinds = set(map(unicodedata.category, mark))
        if mark in _OPENING_MARKS or kinds == {"Ps"}:
            return _Lean.OPENS
        return _Lean.CLOSES if mark in _CLOSING_MARKS or kinds == {"Pe"} else _Lean.NEITHER
