"""From a parse of the text that the parser saw to a tree over the text that was given."""

import re
from collections.abc import Sequence
from itertools import pairwise

from synthlang.parsers.text.masking import Mask
from synthlang.trees.offsets import Offset, with_space_after, written
from synthlang.trees.sentence import ROOT, SPACED, Range, Sentence

# Tokenizers do not know *DOESN'T* for two words.
_SHOUTED_CONTRACTION = re.compile(r"\b[A-Z]+'(?:[TSDM]|LL|VE|RE)\b")
_PIECE = re.compile(r"\S+(?: \S+)*")


class Masked:
    """`seen` is what the parser gets. Its sentences are then taken back one by one, in order."""

    def __init__(self, given: str, masks: Sequence[Mask], plain_marks: dict[int, int]) -> None:
        self.given = given
        self.seen = plain = given if given.isascii() else given.translate(plain_marks)
        if "'" in plain:
            self.seen = plain = _SHOUTED_CONTRACTION.sub(lambda found: found[0].lower(), plain)
        self._is_as_given = not masks and plain == given
        self._masks, self._cursor = masks, 0
        self._protected = {at for mask in masks if mask.is_protected for at in range(mask.start, mask.end)}
        self._hidden_from = {mask.start: mask.end - mask.start for mask in masks if not mask.stand_in}
        self._hidden_to = {start + size: size for start, size in self._hidden_from.items()}
        if not masks:
            return
        # For each character that is seen, where it starts and ends in what was given.
        self._starts: list[int] = []
        self._ends: list[int] = []
        seen, done, opening = [], 0, None
        for start, end, stand_in, _ in (*masks, Mask(len(given), len(given), "")):
            seen += [plain[done:start], stand_in.translate(plain_marks)]
            starts = [*range(done, start), *[start] * len(stand_in)]
            if starts and opening is not None:
                starts[0], opening = opening, None
            self._starts += starts
            self._ends += [*range(done + 1, start + 1), *[end] * len(stand_in)]
            # What is hidden goes with the word that it touches, as the tags of <i>this</i> do.
            if not stand_in and start < end:
                before, after = given[start - 1 : start], given[end : end + 1]
                if not before.strip() or (after.isalnum() and not before.isalnum()):
                    opening = start
                else:
                    self._ends[-1] = end
            done = end
        self.seen = "".join(seen)

    @property
    def is_finished(self) -> bool:
        return not self.seen[self._cursor :].strip()

    def take(self, sentence: Sentence) -> tuple[Sentence, Offset] | None:
        """The next sentence with its place in what was given, or None if it does not spell the text."""
        start = self._cursor + self.seen.startswith(" ", self._cursor)
        if self._is_as_given and self.seen.startswith(text := written(sentence), start):
            self._cursor = start + len(text)
            return sentence, (start, self._cursor)
        places = self._places(sentence)
        if not places:
            return None
        return self._restored(sentence, places), (places[0][0], places[-1][1])

    def _places(self, sentence: Sentence) -> list[Offset] | None:
        """Each word's. The words of a token such as *du* share one."""
        ranges = {token.first: token for token in sentence.ranges}
        places: list[Offset] = []
        reached = 0
        while (word := len(places)) < len(sentence):
            token = ranges.get(word) or Range(word, word, sentence.forms[word])
            forms = sentence.forms[word : token.last + 1]
            is_plain = "".join(forms) == token.form
            for form in forms if is_plain else [token.form]:
                start = self._cursor + self.seen.startswith(" ", self._cursor)
                if not form or not self.seen.startswith(form, start):
                    return None
                self._cursor = end = start + len(form)
                if self._masks:
                    start, end = self._starts[start], self._ends[end - 1]
                    text = self.given[start:end]
                    start, end = end - len(text.lstrip()), start + len(text.rstrip())
                # The parser has cut a stand-in in two.
                if start < reached or start >= end:
                    return None
                places += [(start, reached := end)] * (1 if is_plain else len(forms))
        return places

    def _restored(self, old: Sentence, places: list[Offset]) -> Sentence:
        """A word keeps its single spaces, as *3 @.@ 5* does. Other white space starts a `goeswith`."""
        given = self.given
        rows: list[list[str]] = []
        heads: list[int] = []
        spans: list[Offset] = []
        firsts, joined = [], []
        for word, (start, end) in enumerate(places):
            form, lemma = old.forms[word], old.lemmas[word]
            pieces = [(start, end)]
            is_shared = places[word] in (*places[max(0, word - 1) : word], *places[word + 1 : word + 2])
            if not is_shared and given[start:end] != form:
                pieces = [found.span() for found in _PIECE.finditer(given, start, end)]
                form, lemma = given[slice(*pieces[0])], self._lemma(lemma, form, start, end)
                # The *n &apos;t* of *doesn &apos;t* is one word, in a token that holds a space.
                if (
                    word
                    and places[word - 1][1] == start
                    and given[start:end].lower().startswith(("n &", "n '", "n ’"))
                ):
                    form, pieces = "".join(given[start:end].split()), [(start, end)]
                    joined.append(word)
            firsts.append(len(rows))
            rows.append(
                [
                    form,
                    lemma,
                    old.upos[word],
                    old.xpos[word],
                    old.feats[word],
                    old.deprels[word],
                    old.misc[word],
                ]
            )
            rows += [[given[slice(*piece)], "_", "X", "_", "_", "goeswith", "_"] for piece in pieces[1:]]
            heads += [old.parents[word], *[word] * (len(pieces) - 1)]
            spans += pieces
        firsts.append(len(rows))
        forms, lemmas, upos, xpos, feats, deprels, misc = map(list, zip(*rows))
        spaces = [given[end:start] for (_, end), (start, _) in pairwise(spans)] + [" "]
        ranges, inside = [], set[int]()
        for first, last in sorted(
            [*(token[:2] for token in old.ranges), *((word - 1, word) for word in joined)]
        ):
            first, last = firsts[first], firsts[last + 1] - 1
            if inside.isdisjoint(range(first, last + 1)) and "goeswith" not in deprels[first : last + 1]:
                form = given[spans[first][0] : spans[last][1]]
                ranges.append(Range(first, last, form, with_space_after("_", spaces[last])))
                inside.update(range(first, last + 1))
        comments = ""
        for word, (start, end) in enumerate(spans):
            if self._protected and not self._protected.isdisjoint(range(start, end)):
                misc[word], comments = f"{misc[word]}|Protected=Yes", "# Protected = Yes\n"
            if any(edges := self._hidden_edges(start, end)):
                misc[word] = f"{misc[word]}|Wrapped={edges[0]},{edges[1]}"
            if " " in forms[word]:
                misc[word] = f"{misc[word]}|{SPACED}"
            misc[word] = with_space_after(misc[word], " " if word in inside else spaces[word])
        parents = [ROOT if head == ROOT else firsts[head] for head in heads]
        sentence = Sentence(forms, lemmas, upos, xpos, feats, parents, deprels, misc, comments, ranges)
        sentence.unparsed = old.unparsed
        return sentence

    def _hidden_edges(self, start: int, end: int) -> tuple[int, int]:
        """How many characters at each end of a word the parser did not see."""
        return self._hidden_from.get(start, 0), self._hidden_to.get(end, 0)

    def _lemma(self, lemma: str, seen: str, start: int, end: int) -> str:
        """With its markup back, or the stand-in would come out wherever a word becomes its lemma."""
        before, after = self._hidden_edges(start, end)
        own = " ".join(self.given[start + before : end - after].split()) or seen
        if lemma.lower() == seen.lower() or not self._protected.isdisjoint(range(start, end)):
            return own
        for mask in self._masks:
            if start <= mask.start and mask.end <= end and mask.stand_in.strip():
                lemma = lemma.replace(mask.stand_in, self.given[mask.start : mask.end].strip(), 1)
        return lemma
