"""Orders that ignore the tree. They move words, or pieces in a language that has a tokenizer."""

from typing import Annotated, Literal

from msgspec import Meta

from synthlang.draws import Draws
from synthlang.errors import FieldError
from synthlang.files.fields import Count, Positive
from synthlang.language.rules import Marker, Rule, rule
from synthlang.language.rules.line.fixed_permutations import fixed_permutation
from synthlang.realization.insertions import AFTER, BEFORE
from synthlang.realization.tree import Realization
from synthlang.trees.sentence import ROOT


class _TokenRule(Rule):
    """A rule that treats all tokens alike, whether they are words, markers or pieces."""

    needs_tree = needs_relations = needs_words = False
    breaks_phrases = True


def _line(out: Realization) -> list[int]:
    return out.ids if out.subwords else out.order


def _set_line(out: Realization, line: list[int]) -> None:
    if out.subwords:
        out.ids = line
    else:
        out.order = line


@rule("shuffle", stage="line")
class Shuffle(_TokenRule):
    """Permute the words of each sentence, punctuation included, without regard to the tree.

    In a language with a tokenizer, it permutes pieces instead.

    Attributes:
        window: Words move only within consecutive windows of this size. By default the whole sentence is one
            window.
        by_length: Whether all sentences of one length share a permutation, which the language's seed decides.
        fixed: A seed for NumPy. Every window or sentence of one length gets the permutation that NumPy draws
            from it, whatever the language's own seed. It cannot be used with `by_length`.
    """

    window: Annotated[int, Meta(ge=2)] | None = None
    by_length: bool = False
    fixed: Annotated[int, Meta(ge=0, lt=2**32)] | None = None

    def __post_init__(self) -> None:
        if self.by_length and self.fixed is not None:
            raise FieldError("fixed", "cannot stand beside 'by_length'")
        options = {
            f"+window={self.window}": self.window is not None,
            "+by-length": self.by_length,
            f"+fixed={self.fixed}": self.fixed is not None,
        }
        self.signature = "order:shuffle" + "".join(option for option in options if options[option])
        if not any(options.values()):
            self.orders = "clauses"
            self.hides_order = True

    def __call__(self, out: Realization, draws: Draws) -> None:
        line = _line(out)
        size, window = len(line), self.window or len(line) or 1
        if self.fixed is None:
            keys = (draws.about(size) if self.by_length else draws).integers("shuffle", size)
            places = sorted(range(size), key=keys.__getitem__)
            if window < size:
                places.sort(key=lambda place: place // window)
        else:
            starts = range(0, size, window)
            places = [
                at + step for at in starts for step in fixed_permutation(self.fixed, min(window, size - at))
            ]
        _set_line(out, list(map(line.__getitem__, places)))
        out.drawn_order = "shuffle"

    def describe(self) -> str:
        within = f" within each run of {self.window}" if self.window else ""
        if self.by_length or self.fixed is not None:
            return f"Words and punctuation are shuffled{within}, in one way for all sentences of one length."
        return f"Words and punctuation are shuffled at random{within}."


@rule("even-odd", stage="line")
class EvenOdd(_TokenRule):
    """Put the words at even positions, counted from 0, before those at odd positions.

    In a language with a tokenizer, it moves pieces instead.
    """

    def __call__(self, out: Realization, draws: Draws) -> None:
        line = _line(out)
        _set_line(out, line[::2] + line[1::2])

    def describe(self) -> str:
        return "The first, third, fifth word and so on come first, and then the rest. Punctuation counts."


@rule("reverse", stage="line")
class Reverse(_TokenRule):
    """Put a marker in a random gap of the sentence, and then reverse none, some or all of it.

    For one seed, the three choices of `part` share their gaps. In a language with a tokenizer, the rule moves
    pieces instead of words.

    Attributes:
        part: What is reversed: `nothing`, the `rest` after the marker, or `everything` with the marker.
        marker: The word that is inserted.
    """

    part: Literal["nothing", "rest", "everything"]
    marker: Marker = "R"

    def __post_init__(self) -> None:
        self.markers = [self.marker]
        self.breaks_phrases = self.part != "nothing"

    def __call__(self, out: Realization, draws: Draws) -> None:
        line = _line(out)
        gap = draws.choice("reverse", dict.fromkeys(range(len(line) + 1), 1))
        if self.part == "rest":
            line = line[:gap] + line[gap:][::-1]
        elif self.part == "everything":
            line, gap = line[::-1], len(line) - gap
        if out.subwords:
            out.ids = [*line[:gap], out.subwords.marker_id(self.marker), *line[gap:]]
        elif line:
            out.order = line
            anchor, place = (line[gap - 1], AFTER) if gap else (line[0], BEFORE)
            out.insert(self.marker, place, anchor, head=out.tree.families[ROOT][0])

    def describe(self) -> str:
        then = {
            "nothing": "",
            "rest": " All that follows it is written in reverse order.",
            "everything": " The whole sentence is then written in reverse order.",
        }
        return f'The word "{self.marker}" is put in at a random place.{then[self.part]}'


@rule("length", stage="line")
class Length(_TokenRule):
    """Flag a sentence that is too short or too long, so that `build` drops it from every variant.

    It changes no text. It counts words, or pieces in a language with a tokenizer.

    Attributes:
        least: A sentence that is shorter than this is flagged.
        most: A sentence that is longer than this is flagged. By default there is no limit.
    """

    least: Count = 0
    most: Positive | None = None
    breaks_phrases = False

    def __call__(self, out: Realization, draws: Draws) -> None:
        if (size := len(_line(out))) < self.least or size > (self.most or size):
            out.flag = "too short" if size < self.least else "too long"

    def describe(self) -> str:
        return ""
