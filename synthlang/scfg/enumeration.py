"""Every derivation, in a fixed order: rules as written, and a rule's last child varying fastest."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from synthlang.scfg.chart import Chart
from synthlang.scfg.derivation import Node
from synthlang.scfg.unification import Bundle, Schema, filled, unified

_KEPT_PER_LIST = 5_000
_KEPT_IN_ALL = 200_000
Found = tuple[Node, Bundle]


class Enumerator:
    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self._kept: dict[tuple[str, Bundle, int], list[Found]] = {}
        self._too_long: set[tuple[str, Bundle, int]] = set()
        self._room = _KEPT_IN_ALL

    def derive(self, symbol: str, wanted: Bundle, depth: int) -> Iterator[Found]:
        for schema in self._chart.viable(symbol, wanted, depth):
            values = unified(schema.pattern, wanted, schema.unbound)
            assert values is not None
            if schema.children:
                yield from self._complete(schema, (), values, depth - 1)
            else:
                yield Node(schema.production, ()), filled(schema.pattern, values)

    def _complete(
        self, schema: Schema, done: tuple[Node, ...], values: Bundle, depth: int
    ) -> Iterator[Found]:
        symbol, pattern = schema.children[len(done)]
        choices = self._recalled(symbol, filled(pattern, values), depth)
        is_last = len(done) + 1 == len(schema.children)
        if is_last and not values:
            production, own = schema.production, filled(schema.pattern, values)
            for child, _ in choices:
                yield Node(production, (*done, child)), own
            return
        for child, bundle in choices:
            now = unified(pattern, bundle, values)
            if now is None:
                continue
            if not is_last:
                yield from self._complete(schema, (*done, child), now, depth)
            elif schema.allows(now):
                yield Node(schema.production, (*done, child)), filled(schema.pattern, now)

    def _recalled(self, symbol: str, wanted: Bundle, depth: int) -> Iterable[Found]:
        """Short lists are made once; long ones are made again each time, so that memory stays flat."""
        key = (symbol, wanted, depth)
        if key in self._kept:
            return self._kept[key]
        found = self.derive(*key)
        if key in self._too_long or self._room <= 0:
            return found
        start = list(islice(found, _KEPT_PER_LIST))
        if len(start) == _KEPT_PER_LIST:
            self._too_long.add(key)
            return chain(start, found)
        self._room -= len(start)
        self._kept[key] = start
        return start
