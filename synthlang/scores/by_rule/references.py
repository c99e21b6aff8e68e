"""Reference trees as the words, morphs and rules that a translation is held to."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from synthlang.files.reading import composed
from synthlang.realization.morphs import COPY, INFIX, STEM, WORD, Morph, morphs_in
from synthlang.realization.passage import in_lines
from synthlang.trees.context import context_of
from synthlang.trees.labels import VERBAL
from synthlang.trees.sentence import ROOT, Sentence, parse_features

STEMS = "stems"
_HOSTS = dict.fromkeys(("NOUN", "PROPN", "PRON"), "nouns") | dict.fromkeys(VERBAL, "verbs")
_HOSTS |= dict.fromkeys(("ADJ", "ADV", "DET", "NUM"), "modifiers")
_CASES = {"NOM": "subject", "ERG": "subject", "ACC": "object", "DAT": "indirect object", "ABS": "absolutive"}
_CASES |= {"ARG": "argument"}


class Slot(NamedTuple):
    """A morph as it is spelt, or one side of a stem that an infix parts."""

    text: str
    rule: str


class Shape(NamedTuple):
    """All that decides how a token is judged as a try at some word. A marker word has no `stem`."""

    slots: tuple[Slot, ...]
    stem: str
    upos: str

    @property
    def text(self) -> str:
        return "".join(slot.text for slot in self.slots)


class Expected(NamedTuple):
    """A word of a reference line. `source` is its place in the source, and `head` an index into the line."""

    shape: Shape
    head: int = ROOT
    relation: str = ""
    source: int | None = None


def as_lines(sentences: Iterable[Sentence]) -> list[list[Sentence]]:
    return list(in_lines(sentences, lambda sentence: sentence))


def text_of(line: Sequence[Sentence]) -> str:
    """Give a line as `transform` writes it as text."""
    parts = []
    for sentence in line:
        context = context_of(sentence)
        is_blank = sentence.forms == ["_"] and sentence.misc == ["_"] and sentence.upos == ["X"]
        parts += [*context.before.split(), *([] if is_blank else sentence.forms), *context.after.split()]
    return " ".join(parts)


class References:
    """The lines of a reference, and what they show together of the language's morphs.

    Attributes:
        lines: The words of each line, without punctuation.
        rules_of: The rules that have each affix, as `unharmonised` spells it.
        markers: The same for marker words.
        hosts: How often each rule marks each kind of word.
    """

    def __init__(self, lines: Sequence[Sequence[Sentence]]) -> None:
        read = cache(morphs_in)
        words = [(s, word) for line in lines for s in line for word in range(len(s))]
        kinds = Counter((s.forms[word], s.misc[word], s.upos[word]) for s, word in words)
        marks = Counter[tuple[Morph, str]]()
        for (form, misc, upos), count in kinds.items():
            marks.update({(morph, upos): count for morph in read(form, misc) if morph.kind != STEM})
        # Punctuation counts only where it is all that a morph has.
        self._signs = {sign for morph, _ in marks if not _letters(morph.text) for sign in morph.text}
        self._vowels = _alternations(morph for morph, _ in marks)
        self.rules_of: dict[str, set[str]] = defaultdict(set)
        self.markers: dict[str, set[str]] = defaultdict(set)
        self.infixes = {self.spelling(morph.text) for morph, _ in marks if morph.kind == INFIX} - {""}
        self.hosts = Counter[tuple[str, str]]()
        for (morph, upos), count in marks.items():
            rule = _rule_name(morph, upos)
            self.hosts[rule, host_of(upos)] += count
            if text := self.unharmonised(self.spelling(morph.text)):
                (self.markers if morph.kind == WORD else self.rules_of)[text].add(rule)
        self._shapes = {kind: self._shape(read(*kind[:2]), kind[2]) for kind in kinds}
        self.lines = [self._words(line) for line in lines]

    def spelling(self, text: str) -> str:
        """Give what is compared of a text: neither its case, its normal form nor its punctuation."""
        if text.isascii() and text.isalnum():
            return text.lower()
        return _letters(text, self._signs)

    def unharmonised(self, spelling: str) -> str:
        """Spell alike the vowels that harmony exchanges."""
        return spelling.translate(self._vowels) if self._vowels else spelling

    def can_harmonise(self, spelling: str) -> bool:
        return any(ord(letter) in self._vowels for letter in spelling)

    def _shape(self, morphs: list[Morph], upos: str) -> Shape:
        slots: list[Slot] = []
        infixes: list[Slot] = []
        at, stem = 0, ""
        for morph in morphs:
            if morph.kind == STEM:
                halves = self.spelling(morph.text[:at]), self.spelling(morph.text[at:])
                around = [Slot(halves[0], STEMS), *infixes, Slot(halves[1], STEMS)]
                slots += [slot for slot in around if slot.text or slot.rule != STEMS]
                stem = max(halves, key=len)
            elif morph.kind == INFIX:
                infixes.append(Slot(self.spelling(morph.text), _rule_name(morph, upos)))
                at = morph.at
            else:
                slots.append(Slot(self.spelling(morph.text), _rule_name(morph, upos)))
        return Shape(tuple(slots), stem, upos)

    def _words(self, line: Sequence[Sentence]) -> list[Expected]:
        words: list[Expected] = []
        for sentence in line:
            context = context_of(sentence)
            words += self._markup(context.before)
            shapes = [self._shapes[kind] for kind in zip(sentence.forms, sentence.misc, sentence.upos)]
            kept = [word for word, shape in enumerate(shapes) if shape.text]
            index = {word: at for at, word in enumerate(kept, len(words))} | {ROOT: ROOT}
            for word in kept:
                head = ROOT if sentence.unparsed else sentence.parents[word]
                while head not in index:
                    head = sentence.parents[head]
                source = parse_features(sentence.misc[word]).get("SourceId", "")
                # Possessors and particles are placed unlike the rest of their relations.
                is_apart = sentence.deprels[word].endswith((":poss", ":prt"))
                relation = (sentence.deprels if is_apart else sentence.relations)[word]
                words.append(
                    Expected(shapes[word], index[head], relation, int(source) if source.isdecimal() else None)
                )
            words += self._markup(context.after)
        return words

    def _markup(self, text: str) -> Iterator[Expected]:
        for word in filter(None, map(self.spelling, text.split())):
            yield Expected(Shape((Slot(word, STEMS),), word, "X"))


def _letters(text: str, signs: Iterable[str] = ()) -> str:
    # Folding the case of a dotted capital I leaves its dot behind.
    folded = composed(composed(text).casefold().replace("i\u0307", "i"))
    return "".join(c for c in folded if (unicodedata.category(c)[0] not in "PZC" and c != "`") or c in signs)


def _rule_name(morph: Morph, upos: str) -> str:
    """Name a morph's rule by what it shows and the words that it stands on, as in `Number on nouns`."""
    role = _CASES.get(morph.gloss.partition(".")[0])
    if role and morph.gloss.endswith((".SG", ".PL")) and morph.category in ("", "Case", morph.gloss):
        # The rule `case` glosses a verb's marker as it does the argument's.
        is_agreement = upos in VERBAL or (morph.kind == WORD and upos != "ADP")
        return f"{role} agreement" if is_agreement else "case"
    label = morph.category or morph.gloss
    return f"{label} as a word" if morph.kind == WORD else f"{label} on {host_of(upos)}"


def host_of(upos: str) -> str:
    return _HOSTS.get(upos, "other words")


def _alternations(morphs: Iterable[Morph]) -> dict[int, str]:
    """Map each vowel that harmony was seen to exchange to the first of those that it alternates with."""
    groups: dict[str, set[str]] = {}
    for morph in morphs:
        text, base = _letters(morph.text), _letters(morph.base)
        if morph.kind != COPY and len(text) == len(base):
            for pair in zip(text, base):
                if pair[0] != pair[1]:
                    joined = set(pair).union(*(groups.get(vowel, ()) for vowel in pair))
                    groups |= dict.fromkeys(joined, joined)
    return {ord(vowel): min(group) for vowel, group in groups.items()}
