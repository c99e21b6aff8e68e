"""Several languages at once, so that the work that they have in common is done once.

Languages that begin with the same rules share what those rules make. If they differ in a rule's `rate`, they
still share each sentence on which their doses agree. Only built-in rules are shared: a user's may keep state.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from synthlang.draws import Draws
from synthlang.language.definition import Language
from synthlang.language.rules import Rule, scope_of
from synthlang.language.scoping import DOSE, Scoped
from synthlang.language.signatures import signature_without_scope
from synthlang.plugins import is_ours
from synthlang.realization.copies import copy_of
from synthlang.realization.passage import Passage
from synthlang.realization.tree import Realization
from synthlang.trees.context import draw_key
from synthlang.trees.long_lists import LongList
from synthlang.trees.sentence import Sentence


class _Stretch(NamedTuple):
    """The rules from `start` up to `stop`, in which no two languages part ways.

    `number` is the same in each language that has these rules here. Only the first one's `rate` may differ.
    """

    number: int
    start: int
    stop: int


class _Result(NamedTuple):
    """What a stretch made of a sentence. A dose is given at every rate above its point."""

    out: Realization
    rate: float
    points: list[float]


class _NotingDraws(Draws):
    """Keeps the point that each dose is drawn from."""

    __slots__ = ("points",)
    points: list[float]

    def uniform(self, purpose: str) -> float:
        point = super().uniform(purpose)
        if purpose.startswith(DOSE):
            self.points.append(point)
        return point


# By the number of the stretch, what it was given, and whether its first rule acts on the sentence.
_Results = defaultdict[tuple[int, Realization | int, bool], list[_Result]]


class Ensemble:
    """Languages that are applied together. A line that several make alike may be one object: edit none."""

    def __init__(self, languages: Sequence[Language]) -> None:
        self._languages = languages
        self._stretches = list(_stretches(languages))

    def apply_lines(self, lines: Sequence[Sequence[Sentence]], first_index: int) -> list[list[Passage]]:
        """Give what `Language.apply_lines` does, for each language."""
        if any(isinstance(line, LongList) for line in lines):
            return [language.apply_lines(lines, first_index) for language in self._languages]
        places = [(sentence, index) for index, line in enumerate(lines, first_index) for sentence in line]
        keys = [draw_key(*place) for place in places]
        results: _Results = defaultdict(list)
        passages: dict[tuple[Realization, ...], Passage] = {}
        variants = []
        for language, stretches in zip(self._languages, self._stretches):
            language.require_suitable(places)
            outs: Sequence[Realization] = ()
            for stretch in stretches:
                outs = _through(language, stretch, outs, places, keys, results)
            done = iter(outs)
            in_lines = [tuple(islice(done, len(line))) for line in lines]
            variants.append([passages.get(own) or passages.setdefault(own, Passage(own)) for own in in_lines])
        return variants


def _through(
    language: Language,
    stretch: _Stretch,
    outs: Sequence[Realization],
    places: list[tuple[Sentence, int]],
    keys: list[str],
    results: _Results,
) -> list[Realization]:
    """Give the sentences after the stretch. It runs on copies of those that have no result yet."""
    first = language.rules[stretch.start] if language.rules else Rule()
    rate = scope_of(first).rate
    takes = first.takes_sentence if isinstance(first, Scoped) and first.is_all_or_nothing else None
    done, to_run = [], []
    for at, key in enumerate(keys):
        is_taken = takes is None or takes(Draws(language.seed, key))
        earlier = results[stretch.number, outs[at] if outs else at, is_taken]
        out = _result_at(rate, earlier)
        if out is None:
            out = copy_of(outs[at]) if outs else language.start(*places[at])
            draws = _NotingDraws(language.seed, key)
            draws.points = []
            earlier.append(_Result(out, rate, draws.points))
            if not out.source.unparsed:
                to_run.append((out, draws))
        done.append(out)
    language.run(to_run, slice(stretch.start, stretch.stop))
    return done


def _result_at(rate: float, results: list[_Result]) -> Realization | None:
    """Give a result in which every dose came out as it would at this rate."""
    for out, other, points in results:
        for point in points:
            if (point < rate) != (point < other):
                break
        else:
            return out
    return None


def _stretches(languages: Sequence[Language]) -> Iterator[list[_Stretch]]:
    """Cut each language's rules where another language may part from it."""
    numbers: dict[Hashable, int] = {}
    paths = []
    for language in languages:
        # A rule's number stands for it and for all that comes before it.
        path = [numbers.setdefault(language.start_key, len(numbers))]
        for rule, turn in zip(language.rules, language.turns):
            path.append(numbers.setdefault((path[-1], _kind(rule), turn), len(numbers)))
        paths.append(path)
    sharers: defaultdict[int, list[Language]] = defaultdict(list)
    for language, path in zip(languages, paths):
        for number in path:
            sharers[number].append(language)
    for language, path in zip(languages, paths):
        cuts = [0]
        for at in range(1, len(language.rules)):
            before, after = sharers[path[at]], sharers[path[at + 1]]
            is_dosed = any(scope_of(other.rules[at]).rate < 1 for other in after)
            if len(after) < len(before) or (is_dosed and len(after) > 1):
                cuts.append(at)
        cuts.append(len(language.rules))
        yield [_Stretch(path[stop], start, stop) for start, stop in pairwise(cuts)]


def _kind(rule: Rule) -> Hashable:
    """Give what two rules have in common if they do the same whenever their doses come out the same."""
    if not is_ours(rule.declared):
        return object()
    if not isinstance(rule, Scoped) or rule.is_all_or_nothing:
        return signature_without_scope(rule)
    scope = scope_of(rule)
    # No dose is drawn at 0 and 1, and the record of a search has the rate in it.
    rate = scope.rate if scope.where or scope.rate in (0, 1) else None
    return signature_without_scope(rule), rule.search_key, rule.is_watched, scope.optional, rate
