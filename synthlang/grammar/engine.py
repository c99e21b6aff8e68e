"""`Grammar`, which counts, lists and samples derivations."""

import math
import sys
from collections.abc import Iterator
from itertools import islice

from synthlang.draws import Permutation
from synthlang.errors import SettingError
from synthlang.files.reading import PathLike
from synthlang.grammar.chart import Chart
from synthlang.grammar.derivation import Derivation
from synthlang.grammar.enumeration import Enumerator
from synthlang.grammar.limits import MAX_HEIGHT, too_deep
from synthlang.grammar.production import Definition
from synthlang.grammar.ranking import Ranking
from synthlang.grammar.reading.checks import check_derivable, check_names
from synthlang.grammar.reading.loader import load_definition, parse_definition
from synthlang.grammar.reading.slips import refuse_slips
from synthlang.grammar.sampling import Sampler

ENUMERATION_LIMIT = 100_000_000
_SAMPLING_DEPTH = 30
_MAX_DEPTH = 150
_MAX_MISSES = 200_000


class Grammar:
    """A synchronous grammar derives a sentence together with its translations, one on each of its sides.

    Make one with `Grammar.load` or `Grammar.fromstring`.

    Attributes:
        sides: The names of its sides, in order.
        switches: The names of its switches. A switch reverses the rules that are tagged with it.
    """

    def __init__(self, definition: Definition) -> None:
        check_names(definition)
        self.definition = definition
        self._chart = Chart(definition)
        check_derivable(self._chart)
        refuse_slips(definition, self._chart)
        self.sides = definition.sides
        self.switches = definition.switches

    @classmethod
    def load(cls, path: PathLike, *, vocabulary: PathLike | None = None) -> "Grammar":
        """Load a bundled grammar or a grammar file.

        Args:
            path: The name of a bundled grammar, or the path of a file.
            vocabulary: A table of words to use in place of the grammar's own, as a path or a bundled name.
        """
        return cls(load_definition(path, vocabulary))

    @classmethod
    def fromstring(cls, text: str) -> "Grammar":
        """Make a grammar from text.

        Args:
            text: What a grammar file would hold.
        """
        return cls(parse_definition(text))

    @property
    def has_trees(self) -> bool:
        """Whether every rule names a head on the first side, so that the grammar gives dependency trees."""
        firsts = (production.sides[0] for production in self.definition.productions)
        return all(side.head is not None or not side.parts for side in firsts)

    def count(self, depth: int | None = None) -> int | float:
        """Count the derivations. The answer is `math.inf` if there is no end to them.

        Args:
            depth: The most rules that may stand between the root and any word, from 1 to 150.
        """
        bound = self._bound(depth)
        return math.inf if bound is None else self._chart.count(bound)

    def enumerate(
        self, depth: int | None = None, *, limit: int | None = ENUMERATION_LIMIT
    ) -> Iterator[Derivation]:
        """Give every derivation, lazily and in a fixed order.

        Rules are taken in the order written, and a rule's last part varies fastest. If all of a rule's
        symbols are numbered, the numbers give the order of its parts.

        Args:
            depth: The most rules that may stand between the root and any word, from 1 to 150. An infinite
                language needs it.
            limit: A language with more derivations than this is refused. `None` lifts the limit.
        """
        bound = self._walkable(self._finite_bound(depth, "listed"))
        if limit is not None and (size := self.count(depth)) > limit:
            raise SettingError(
                f"The language has {_shown(size)} derivations, and at most {limit:,} are listed. "
                "Sample it, or bound its depth."
            )
        chart, definition = self._chart, self.definition
        return (
            Derivation(definition, node)
            for node, _ in Enumerator(chart).derive(chart.start, chart.anything, bound)
        )

    def sample(
        self, n: int | None = None, *, seed: int = 0, depth: int | None = None, unique: bool = False
    ) -> Iterator[Derivation]:
        """Give a random sample of derivations, lazily.

        Args:
            n: The size of the sample. Without it, the sample goes on for as long as it can.
            seed: The number that decides the sample.
            depth: The most rules that may stand between the root and any word, from 1 to 150. For a recursive
                grammar the default is 30, or more if no derivation fits in that.
            unique: Whether to sample uniformly and without repeats, instead of by the rules' weights. An
                infinite language then needs a `depth`.
        """
        if not unique:
            bound = self._walkable(min(self._bound(depth) or self._default_depth(), MAX_HEIGHT))
            return islice(self._by_weight(seed, bound), n)
        bound = self._walkable(self._finite_bound(depth, "sampled uniformly"))
        size = int(self.count(depth))
        if n is not None and n > size:
            raise SettingError(f"The language has only {size:,} derivations, so {n:,} cannot all differ.")
        return islice(self._without_repeats(seed, bound), n)

    def _by_weight(self, seed: int, depth: int) -> Iterator[Derivation]:
        sampler = Sampler(self._chart, seed)
        while node := sampler.sample(depth):
            yield Derivation(self.definition, node)
        raise SettingError(f"No derivation with a weight above 0 fits in depth {depth}.")

    def _without_repeats(self, seed: int, depth: int) -> Iterator[Derivation]:
        ranking = Ranking(self._chart, depth)
        shuffled = Permutation(ranking.size, seed, "derivations")
        misses = 0
        for number in range(ranking.size):
            if node := ranking[shuffled[number]]:
                misses = 0
                yield Derivation(self.definition, node)
            elif (misses := misses + 1) > _MAX_MISSES:
                raise SettingError("The constraints rule out nearly everything. List the language instead.")

    def _default_depth(self) -> int:
        chart = self._chart
        depths = [depth for rule in chart.schemas[chart.start] for depth in chart.least_depth[rule].values()]
        return max(_SAMPLING_DEPTH, min(depths))

    def _bound(self, depth: int | None) -> int | None:
        if depth is not None and not 1 <= depth <= _MAX_DEPTH:
            raise SettingError(f"The depth must be from 1 to {_MAX_DEPTH}, not {depth}.")
        return min((bound for bound in (depth, self._chart.height) if bound is not None), default=None)

    def _walkable(self, depth: int) -> int:
        """Give the depth back, once Python allows that much recursion. Each rule takes up to three calls."""
        if depth > MAX_HEIGHT:
            raise too_deep(self._chart.schemas[self._chart.start][0].production)
        if depth > _MAX_DEPTH:
            sys.setrecursionlimit(max(sys.getrecursionlimit(), 1_000 + 3 * depth))
        return depth

    def _finite_bound(self, depth: int | None, purpose: str) -> int:
        bound = self._bound(depth)
        if bound is None:
            raise SettingError(
                f"The language is infinite, so it cannot be {purpose}. Bound its depth, or sample by weight."
            )
        return bound


def _shown(size: float) -> str:
    return f"{size:,}" if size < 10**24 else f"about 10^{math.log10(size):.0f}"
