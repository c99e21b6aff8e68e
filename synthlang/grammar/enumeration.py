"""Every derivation, in a fixed order: rules as written, and a rule's last child varying fastest."""

from collections.abc import Iterable, Iterator
from itertools import chain

from synthlang.grammar.chart import Chart
from synthlang.grammar.derivation import Node
from synthlang.grammar.unification import Bundle, Schema, filled, unified

_KEPT_PER_LIST = 5_000
_KEPT_IN_ALL = 200_000
_SIZE_PER_LIST = 200_000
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
            if not schema.children:
                yield Node(schema.production, ()), filled(schema.pattern, values)
                continue
            # A stack, since a rule may have more children than Python allows calls.
            stack = [self._choices(schema, 0, values, depth - 1)]
            done: list[Node] = []
            while stack:
                values, choices = stack[-1]
                del done[len(stack) - 1 :]
                pattern = schema.children[len(done)][1]
                is_last = len(done) + 1 == len(schema.children)
                if is_last and not values:
                    production, own = schema.production, filled(schema.pattern, values)
                    for child, _ in choices:
                        yield Node(production, (*done, child)), own
                for child, bundle in choices:
                    now = unified(pattern, bundle, values)
                    if now is None:
                        continue
                    if is_last:
                        if schema.allows(now):
                            yield Node(schema.production, (*done, child)), filled(schema.pattern, now)
                    elif now is values or not schema.rules_out(now):
                        done.append(child)
                        stack.append(self._choices(schema, len(done), now, depth - 1))
                        break
                else:
                    stack.pop()

    def _choices(self, schema: Schema, at: int, values: Bundle, depth: int) -> tuple[Bundle, Iterator[Found]]:
        symbol, pattern = schema.children[at]
        return values, iter(self._recalled(symbol, filled(pattern, values), depth))

    def _recalled(self, symbol: str, wanted: Bundle, depth: int) -> Iterable[Found]:
        """Give what `derive` does. A short list is kept, and a long one is made again, to save memory."""
        key = (symbol, wanted, depth)
        if key in self._kept:
            return self._kept[key]
        found = self.derive(*key)
        if key in self._too_long or self._room <= 0:
            return found
        start, size = [], 0
        for one in found:
            start.append(one)
            size += one[0].size
            if len(start) == _KEPT_PER_LIST or size > _SIZE_PER_LIST:
                self._too_long.add(key)
                return chain(start, found)
        self._room -= len(start)
        self._kept[key] = start
        return start
