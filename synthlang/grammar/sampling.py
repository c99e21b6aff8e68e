"""Derivations drawn by weight."""

import random
from bisect import bisect
from itertools import accumulate

from synthlang.grammar.chart import Chart
from synthlang.grammar.derivation import Node
from synthlang.grammar.unification import Bundle, Schema, filled, unified

_MAX_TRIES = 20_000
_MAX_NODES = 1_000_000
_Menu = tuple[list[tuple[Schema, Bundle]], list[float]]


class Sampler:
    """Top down and left to right, each rule is drawn among those that fit the features so far and the
    depth that is left. If its children then clash, they alone are drawn again, so the rule keeps its share.
    """

    def __init__(self, chart: Chart, seed: int) -> None:
        self._chart = chart
        # `random()` from a given seed is the one sequence that Python promises never to change.
        self._uniform = random.Random(f"synthlang {seed}").random
        self._menus: dict[tuple[str, Bundle, int], _Menu] = {}
        self._budget = 0

    def sample(self, depth: int) -> Node | None:
        self._budget = _MAX_NODES
        found = self._draw(self._chart.start, self._chart.anything, depth)
        return found[0] if found else None

    def _draw(self, symbol: str, wanted: Bundle, depth: int) -> tuple[Node, Bundle] | None:
        options, thresholds = self._menus.get((symbol, wanted, depth)) or self._menu(symbol, wanted, depth)
        if not options:
            return None
        schema, given = options[bisect(thresholds, self._uniform())] if thresholds else options[0]
        for _ in range(_MAX_TRIES):
            self._budget -= 1
            if self._budget < 0:
                cause = f"a sample grows past the limit of {_MAX_NODES:,} rules drawn, at this rule"
                raise schema.production.place.error(
                    cause, "Lower the weights of recursive rules or the depth, or repeat fewer symbols."
                )
            values: Bundle | None = given
            children = []
            for child, pattern in schema.children:
                assert values is not None
                found = self._draw(child, filled(pattern, values) if pattern else (), depth - 1)
                if found and pattern:
                    values = unified(pattern, found[1], values)
                if not found or values is None:
                    break
                children.append(found[0])
            else:
                assert values is not None
                if not schema.unequal or schema.allows(values):
                    return Node(schema.production, children), filled(schema.pattern, values) if wanted else ()
        cause = f"this rule's features and constraints were not met in {_MAX_TRIES:,} draws"
        raise schema.production.place.error(cause, "Check for weights of 0, or sample uniformly.")

    def _menu(self, symbol: str, wanted: Bundle, depth: int) -> _Menu:
        schemas = [schema for schema in self._chart.viable(symbol, wanted, depth) if schema.production.weight]
        sums = list(accumulate(schema.production.weight for schema in schemas))
        options = [(schema, unified(schema.pattern, wanted, schema.unbound) or ()) for schema in schemas]
        menu = self._menus[symbol, wanted, depth] = (options, [part / sums[-1] for part in sums[:-1]])
        return menu
