"""What a grammar can derive, by symbol, features and depth, without listing anything."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property

from synthlang.errors import SettingError
from synthlang.grammar.limits import MAX_HEIGHT, MAX_STEPS, STEPS_PER_PART, Budget, too_deep
from synthlang.grammar.production import Definition
from synthlang.grammar.unification import Bundle, Counts, Join, Schema, agree, filled

_MAX_COUNT_BITS = 10_000


class Chart:
    """The derivations of a grammar, counted. Depth is the most rules between the root and any word."""

    def __init__(self, definition: Definition) -> None:
        self.start = definition.start
        self.feature_names = definition.feature_names
        self.schemas: dict[str, list[Schema]] = {symbol: [] for symbol in self.feature_names}
        self._users: dict[str, list[Schema]] = defaultdict(list)
        for production in definition.productions:
            schema = Schema.of(production, self.feature_names)
            self.schemas[production.symbol].append(schema)
            for child in dict(schema.children):
                self._users[child].append(schema)
        self.all_schemas = [schema for schemas in self.schemas.values() for schema in schemas]
        parts = sum(1 + len(production.children) for production in definition.productions)
        self.budget = Budget(MAX_STEPS + STEPS_PER_PART * parts)
        self.anything: Bundle = (None,) * len(self.feature_names[self.start])
        # For each rule and each bundle that it can give, the least depth that this takes.
        self.least_depth: dict[Schema, dict[Bundle, int]] = defaultdict(dict)
        self.productive = self._find_productive()
        self._viable: dict[tuple[str, Bundle, int], list[Schema]] = {}
        self._totals: dict[int, int] = {}

    def _rules_using(self, symbols: Iterable[str]) -> list[Schema]:
        return list(dict.fromkeys(schema for symbol in symbols for schema in self._users[symbol]))

    def _above(self, symbols: Iterable[str]) -> list[str]:
        """Give the symbols that a change in these can change at the next depth."""
        return list(dict.fromkeys(schema.production.symbol for schema in self._rules_using(symbols)))

    def _find_productive(self) -> Counts:
        known: dict[str, dict[Bundle, int]] = {symbol: {} for symbol in self.schemas}
        pending = self.all_schemas
        position = {schema: at for at, schema in enumerate(pending)}
        depth = 1
        while pending:
            fresh = []
            for schema in sorted(pending, key=position.__getitem__):
                for bundle in schema.counts(known, self.budget):
                    self.least_depth[schema].setdefault(bundle, depth)
                    if bundle not in known[schema.production.symbol]:
                        if depth > MAX_HEIGHT:
                            raise too_deep(schema.production)
                        fresh.append((schema.production.symbol, bundle))
            for symbol, bundle in fresh:
                known[symbol][bundle] = 1
            pending = self._rules_using(dict(fresh))
            depth += 1
        return known

    def viable(self, symbol: str, wanted: Bundle, depth: int) -> list[Schema]:
        """Give the rules that can make such a symbol within that depth."""
        key = (symbol, wanted, depth)
        if key not in self._viable:
            self._viable[key] = [
                schema
                for schema in self.schemas[symbol]
                if any(least <= depth and agree(b, wanted) for b, least in self.least_depth[schema].items())
            ]
        return self._viable[key]

    @cached_property
    def height(self) -> int | None:
        """The depth of the deepest derivation, or None if there is no end to them."""
        all_ways = {symbol: self._ways(symbol, self.productive, self.budget) for symbol in self.schemas}
        shallow: dict[str, dict[Bundle, int]] = {symbol: {} for symbol in self.schemas}
        stale = list(self.schemas)
        depth = 0
        while len(shallow[self.start]) < len(self.productive[self.start]):
            if not stale:
                return None
            # A bundle is at most this deep if every way of making it uses only shallower ones.
            deeper = {
                symbol: {
                    b: 1
                    for b, n in self._ways(symbol, shallow, self.budget).items()
                    if n == all_ways[symbol][b]
                }
                for symbol in stale
            }
            stale = self._above(symbol for symbol in stale if deeper[symbol] != shallow[symbol])
            shallow.update(deeper)
            depth += 1
        return depth

    @cached_property
    def _lexical(self) -> dict[str, Counter[Bundle]]:
        return {
            symbol: Counter(
                filled(schema.pattern, schema.unbound) for schema in schemas if not schema.children
            )
            for symbol, schemas in self.schemas.items()
        }

    def _ways(self, symbol: str, below: Counts, budget: Budget) -> Counter[Bundle]:
        ways = self._lexical[symbol].copy()
        for schema in self.schemas[symbol]:
            if schema.children:
                ways.update(schema.counts(below, budget))
        return ways

    def count(self, depth: int) -> int:
        """Count the derivations within that depth."""

        def ways(symbol: str, below: Counts, _: int) -> dict[Bundle, int]:
            found = self._ways(symbol, below, budget)
            if any(count.bit_length() > _MAX_COUNT_BITS for count in found.values()):
                raise SettingError(f"Up to depth {depth}, the language has more than 10^3000 derivations.")
            return {bundle: count for bundle, count in found.items() if (symbol, bundle) in self.useful}

        if depth not in self._totals:
            budget = copy(self.budget)
            self._totals[depth] = sum(self.climb(depth, ways).values())
        return self._totals[depth]

    def climb(self, depth: int, ways: Callable[[str, Counts, int], dict[Bundle, int]]) -> dict[Bundle, int]:
        """Give the start symbol's counts. `ways` counts a symbol at one level, from the level below it.

        A symbol is visited only at levels where the root can reach it and its children have changed.
        """
        below = {
            symbol: {child for schema in schemas for child, _ in schema.children}
            for symbol, schemas in self.schemas.items()
        }
        reached = [{self.start}]
        while len(reached) < depth:
            reached.append({child for symbol in reached[-1] for child in below[symbol]})
        counts: dict[str, dict[Bundle, int]] = {symbol: {} for symbol in self.schemas}
        stale = set(self.schemas)
        for level in range(1, depth + 1):
            found = {symbol: ways(symbol, counts, level) for symbol in sorted(stale & reached.pop())}
            stale.difference_update(found)
            # The order of bundles decides the numbers of derivations, so it counts as a change.
            stale.update(self._above(s for s in found if [*found[s].items()] != [*counts[s].items()]))
            counts.update(found)
        return counts[self.start]

    def is_used(self, schema: Schema) -> bool:
        """Can this rule be part of a whole sentence?"""
        return any((schema.production.symbol, bundle) in self.useful for bundle in self.least_depth[schema])

    @cached_property
    def useful(self) -> set[tuple[str, Bundle]]:
        """The symbols and bundles that can be part of a whole sentence."""
        useful = {(self.start, bundle) for bundle in self.productive[self.start]}
        joins = {
            symbol: [(s, Join(s, self.productive, self.budget)) for s in schemas if s.children]
            for symbol, schemas in self.schemas.items()
        }
        pending = {self.start: set(self.productive[self.start])}
        while pending:
            symbol = next(iter(pending))
            fresh = pending.pop(symbol)
            for schema, join in joins[symbol]:
                self.budget.spend(len(join.totals) // 4, schema.production)
                states = {values for values in join.totals if filled(schema.pattern, values) in fresh}
                for (child, _), steps in zip(schema.children[::-1], join.steps[::-1]):
                    taken = [step for values in states for step in steps[values]]
                    for group in {group for _, _, group in taken}:
                        for bundle, _ in group.members:
                            if (child, bundle) not in useful:
                                useful.add((child, bundle))
                                pending.setdefault(child, set()).add(bundle)
                    states = {before for before, _, _ in taken}
        return useful
