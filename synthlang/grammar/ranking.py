"""Derivations by number, which lets a finite language be sampled without repeats or memory."""

from bisect import bisect
from collections.abc import Iterable
from copy import copy
from typing import Generic, TypeVar

from synthlang.grammar.chart import Chart
from synthlang.grammar.derivation import Node
from synthlang.grammar.unification import Bundle, Counts, Join, Schema, filled, unified

T = TypeVar("T")


class _Ranges(Generic[T]):
    """Options that each own a run of consecutive numbers."""

    def __init__(self, sized: Iterable[tuple[T, int]]) -> None:
        self._options: list[T] = []
        self._starts: list[int] = []
        self.total = 0
        for option, size in sized:
            self._options.append(option)
            self._starts.append(self.total)
            self.total += size

    def locate(self, number: int) -> tuple[T, int]:
        at = bisect(self._starts, number) - 1
        return self._options[at], number - self._starts[at]


_Way = tuple[Schema, Join, Bundle]


class Ranking:
    """Numbers every derivation that agrees. Those that break a constraint have a number but give None."""

    def __init__(self, chart: Chart, depth: int) -> None:
        self._start = chart.start
        # A symbol has an entry only for the depths at which it may have changed.
        self._depths: dict[str, list[int]] = {symbol: [] for symbol in chart.schemas}
        self._ways: dict[tuple[str, Bundle, int], _Ranges[_Way]] = {}
        self._inner: dict[int, _Ranges] = {}  # type: ignore[type-arg]
        self._only: dict[int, Node] = {}
        self._depth = depth
        useful, budget = chart.useful, copy(chart.budget)

        def number(symbol: str, below: Counts, level: int) -> dict[Bundle, int]:
            ways: dict[Bundle, list[tuple[_Way, int]]] = {}
            for schema in chart.schemas[symbol]:
                # The joins are kept, so even one without children has a price.
                budget.spend(4, schema.production)
                join = Join(schema, below, budget)
                for values, count in join.totals.items():
                    if (symbol, bundle := filled(schema.pattern, values)) in useful:
                        ways.setdefault(bundle, []).append(((schema, join, values), count))
            self._depths[symbol].append(level)
            self._ways.update({(symbol, bundle, level): _Ranges(sized) for bundle, sized in ways.items()})
            return {bundle: self._ways[symbol, bundle, level].total for bundle in ways}

        self._tops = _Ranges(chart.climb(depth, number).items())
        self.size = self._tops.total

    def __getitem__(self, number: int) -> Node | None:
        return self._node(self._start, *self._tops.locate(number), self._depth)

    def _node(self, symbol: str, bundle: Bundle, number: int, depth: int) -> Node | None:
        depths = self._depths[symbol]
        ranges = self._ways[symbol, bundle, depths[bisect(depths, depth) - 1]]
        if id(ranges) in self._only:
            return self._only[id(ranges)]
        (schema, join, state), number = ranges.locate(number)
        children = []
        values: Bundle | None = schema.unbound
        for (child, pattern), steps in zip(schema.children[::-1], join.steps[::-1]):
            ways = steps[state]
            if id(ways) not in self._inner:
                self._inner[id(ways)] = _Ranges((step, step[1] * step[2].total) for step in ways)
            (state, _, group), number = self._inner[id(ways)].locate(number)
            if id(group) not in self._inner:
                self._inner[id(group)] = _Ranges(group.members)
            number, within = divmod(number, group.total)
            below, within = self._inner[id(group)].locate(within)
            node = self._node(child, below, within, depth - 1)
            if node is None or values is None:
                return None
            values = unified(pattern, below, values)
            children.append(node)
        if values is None or not schema.allows(values):
            return None
        node = Node(schema.production, children[::-1])
        if ranges.total == 1:
            self._only[id(ranges)] = node
        return node
