"""Derivations by number, which lets a finite language be sampled without repeats or memory."""

from bisect import bisect
from collections.abc import Iterable
from typing import Generic, TypeVar

from synthlang.scfg.chart import Chart
from synthlang.scfg.derivation import Node
from synthlang.scfg.unification import Bundle, Join, Schema, filled, unified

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


class Ranking:
    """Numbers every derivation that agrees. Those that break a constraint have a number but give None."""

    def __init__(self, chart: Chart, depth: int) -> None:
        self._start = chart.start
        self._levels: list[dict[tuple[str, Bundle], _Ranges[tuple[Schema, Join, Bundle]]]] = []
        self._inner: dict[int, _Ranges] = {}  # type: ignore[type-arg]
        counts: dict[str, dict[Bundle, int]] = {}
        for _ in range(depth):
            ways: dict[tuple[str, Bundle], list[tuple[tuple[Schema, Join, Bundle], int]]] = {}
            for symbol, schemas in chart.schemas.items():
                for schema in schemas:
                    join = Join(schema, counts)
                    for values, count in join.totals.items():
                        if (key := (symbol, filled(schema.pattern, values))) in chart.useful:
                            ways.setdefault(key, []).append(((schema, join, values), count))
            self._levels.append({key: _Ranges(sized) for key, sized in ways.items()})
            counts = {}
            for (symbol, bundle), ranges in self._levels[-1].items():
                counts.setdefault(symbol, {})[bundle] = ranges.total
        self._tops = _Ranges(counts.get(chart.start, {}).items())
        self.size = self._tops.total

    def __getitem__(self, number: int) -> Node | None:
        return self._node(self._start, *self._tops.locate(number), len(self._levels))

    def _node(self, symbol: str, bundle: Bundle, number: int, depth: int) -> Node | None:
        (schema, join, state), number = self._levels[depth - 1][symbol, bundle].locate(number)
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
        return (
            Node(schema.production, children[::-1]) if values is not None and schema.allows(values) else None
        )
