"""The markers of a family's text, as patterns by which a tokenizer finds them in any text."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

from synthlang.corpus.records import lines_of
from synthlang.realization.morphs import PREFIX, SUFFIX, WORD
from synthlang.training.lineup import spans_of

# Unicode keeps these from all text. One starts a suffix that is set apart, and one ends a prefix.
JOINS_LAST, JOINS_NEXT = "\ufdd0", "\ufdd1"
_LETTER = r"[^\W_]"
_START, _END = f"(?<!{_LETTER})", f"(?!{_LETTER})"
_STEM, _CHUNK = re.compile(f"{_LETTER}+"), re.compile(r"\S+")
_MOST_STEMS, _LONGEST_STEM = 20_000, 40
_NOTHING = r"[^\s\S]"


@dataclass(frozen=True)
class Markers:
    """`stems` only look as if they had an affix, as *worker* does beside *-ker*.

    `depth` is the most prefixes that a word has. Python and Hugging Face read the patterns alike.
    """

    suffixes: Sequence[str] = ()
    prefixes: Sequence[str] = ()
    words: Sequence[str] = ()
    stems: Sequence[str] = ()
    depth: int = 0

    def __bool__(self) -> bool:
        return bool(self.suffixes or self.prefixes or self.words)

    @cached_property
    def _ending(self) -> str:
        return f"(?=(?:{any_of(self.suffixes)})*{_END})"

    @cached_property
    def stem_pattern(self) -> str:
        return f"{_START}(?:{any_of(self.stems)}){self._ending}"

    @cached_property
    def whole_pattern(self) -> str:
        """A prefix that is set apart, or a marker that is a word."""
        return f"{_START}(?:(?:{any_of(self.prefixes)}){JOINS_NEXT}|(?:{any_of(self.words)}){self._ending})"

    @cached_property
    def suffix_pattern(self) -> str:
        """It holds only where `whole_pattern` and `stem_pattern` have not matched first."""
        return rf"(?<=\S)(?:{any_of(self.suffixes)}){self._ending}"

    @cached_property
    def prefix_pattern(self) -> str:
        """A word's first prefix, unless `JOINS_NEXT` has already set that apart."""
        return rf"{_START}(?!{self.whole_pattern}|{self.stem_pattern})(?:{any_of(self.prefixes)})(?=\S)"

    @cached_property
    def _compiled(self) -> tuple[re.Pattern[str], re.Pattern[str]]:
        suffix = f"{self.whole_pattern}|{self.stem_pattern}|({self.suffix_pattern})"
        return re.compile(self.prefix_pattern), re.compile(suffix)

    def apart(self, line: str) -> str:
        """The line with each affix as a word of its own. `joined` undoes it."""
        prefix, suffix = self._compiled
        for _ in range(self.depth):
            line = prefix.sub(rf"\g<0>{JOINS_NEXT} ", line)
        return suffix.sub(lambda found: f" {JOINS_LAST}{found[1]}" if found[1] else found[0], line)

    @staticmethod
    def joined(line: str) -> str:
        return re.sub(f" ?{JOINS_LAST}|{JOINS_NEXT} ?", "", line)

    @cached_property
    def _any(self) -> re.Pattern[str]:
        suffix, prefix, word = map(any_of, (self.suffixes, self.prefixes, self.words))
        return re.compile(rf" {JOINS_LAST}(?:{suffix})|(?:{prefix}){JOINS_NEXT} | (?:{word})(?!\S)")

    def without(self, line: str) -> str:
        """The line as it would be with no markers, which is what pieces are learnt from."""
        return self._any.sub("", f" {self.apart(line)}")[1:] if self else line


def any_of(texts: Iterable[str]) -> str:
    """A pattern for the longest of these texts that fits. As a tree, it is quick however many they are."""
    distinct = sorted(set(texts))
    branches = [
        re.escape(first) + ("" if rests == [""] else f"(?:{any_of(rests)})")
        for first, own in groupby(filter(None, distinct), lambda text: text[0])
        for rests in [[text[1:] for text in own]]
    ]
    return "|".join([*branches, *[""] * ("" in distinct)]) if distinct else _NOTHING


def learn_markers(marked: Iterable[Path], texts: Iterable[Path], lowercase: bool = False) -> Markers:
    """The markers that the family put in the `marked` files, and the stems of `texts` that look like them."""
    folded = str.lower if lowercase else str
    found: dict[str, set[str]] = {SUFFIX: set(), PREFIX: set(), WORD: set()}
    # Each marked word, with a space in place of each letter of its affixes.
    bare: dict[str, str] = {}
    depth = 0
    for path in marked:
        for spans, line in zip(spans_of(path), lines_of(path)):
            blanked, run, last = list(line), 0, None
            for kind, start, stop in spans:
                if kind in found:
                    found[kind].add(folded(line[start:stop]))
                if kind == PREFIX:
                    run, last = run * (start == last) + 1, stop
                    depth = max(depth, run)
                if kind in (PREFIX, SUFFIX):
                    blanked[start:stop] = " " * (stop - start)
            if (stems := "".join(blanked)) != line:
                for chunk in _CHUNK.finditer(line):
                    if (own := stems[chunk.start() : chunk.end()]) != chunk[0]:
                        bare[chunk[0]] = own
    markers = Markers(sorted(found[SUFFIX]), sorted(found[PREFIX]), sorted(found[WORD]), depth=depth)
    if not bare:
        return markers
    counts: Counter[str] = Counter()
    for word, count in Counter(w for path in texts for line in lines_of(path) for w in line.split()).items():
        for stem in _STEM.findall(folded(bare.get(word, word))):
            counts[stem] += count
    starts, ends = _edges(markers.prefixes, backwards=False), _edges(markers.suffixes, backwards=True)
    alike = [s for s in counts if len(s) <= _LONGEST_STEM and (s.startswith(starts) or s.endswith(ends))]
    alike.sort(key=lambda stem: (-counts[stem], stem))
    return replace(markers, stems=sorted(alike[:_MOST_STEMS]))


def _edges(affixes: Collection[str], backwards: bool) -> tuple[str, ...]:
    """The affixes, and what makes one of them together with another, as *k* makes *-kar* with *-ar*."""
    edges = set(affixes)
    for affix in affixes:
        for cut in range(1, len(affix)):
            edge, rest = (affix[:cut], affix[cut:]) if backwards else (affix[cut:], affix[:cut])
            fits = str.startswith if backwards else str.endswith
            if any(fits(rest, other) or fits(other, rest) for other in affixes):
                edges.add(edge)
    return tuple(edges)
