"""What a grammar can derive, by symbol, features and depth, without listing anything."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from synthlang.errors import SettingError
from synthlang.scfg.production import Definition
from synthlang.scfg.unification import Bundle, Counts, Join, Schema, agree, filled

_MAX_COUNT_BITS = 10_000


class Chart:
    """Depth is the number of rules on the longest path from the root to a word."""

    def __init__(self, definition: Definition) -> None:
        self.start = definition.start
        names: dict[str, set[str]] = defaultdict(set)
        for production in definition.productions:
            names[production.symbol].update(name for name, _ in production.features)
        self.feature_names = {symbol: sorted(found) for symbol, found in names.items()}
        self.schemas: dict[str, list[Schema]] = {symbol: [] for symbol in names}
        for production in definition.productions:
            self.schemas[production.symbol].append(Schema.of(production, self.feature_names))
        self.anything: Bundle = (None,) * len(self.feature_names[self.start])
        # For each rule and each bundle that it can give, the least depth that this takes.
        self.least_depth: dict[Schema, dict[Bundle, int]] = defaultdict(dict)
        self.productive = self._find_productive()
        self._viable: dict[tuple[str, Bundle, int], list[Schema]] = {}
        self._exact: list[Counts] = [{}]

    def _find_productive(self) -> Counts:
        known: dict[str, dict[Bundle, int]] = {symbol: {} for symbol in self.schemas}
        changed: set[str] = set()
        depth = 1
        while depth == 1 or changed:
            fresh = []
            for symbol, schemas in self.schemas.items():
                for schema in schemas:
                    if depth == 1 or any(child in changed for child, _ in schema.children):
                        for bundle in schema.counts(known):
                            self.least_depth[schema].setdefault(bundle, depth)
                            fresh.append((symbol, bundle))
            changed = {symbol for symbol, bundle in fresh if bundle not in known[symbol]}
            for symbol, bundle in fresh:
                known[symbol][bundle] = 1
            depth += 1
        return known

    def viable(self, symbol: str, wanted: Bundle, depth: int) -> list[Schema]:
        """The rules that can give such a symbol within that depth."""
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
        shallow: Counts = {}
        depth = 0
        while len(shallow.get(self.start, ())) < len(self.productive[self.start]):
            # A bundle is at most this deep if every way of making it uses only shallower ones.
            ways = self._level(shallow)
            deeper = {
                symbol: {
                    bundle: 1 for bundle, count in found.items() if count == self._all_ways[symbol][bundle]
                }
                for symbol, found in ways.items()
            }
            if deeper == shallow:
                return None
            shallow, depth = deeper, depth + 1
        return depth

    @cached_property
    def _all_ways(self) -> Counts:
        return self._level(self.productive)

    @cached_property
    def _lexical(self) -> dict[str, Counter[Bundle]]:
        return {
            symbol: Counter(
                filled(schema.pattern, schema.unbound) for schema in schemas if not schema.children
            )
            for symbol, schemas in self.schemas.items()
        }

    def _level(self, below: Counts) -> Counts:
        level = {symbol: found.copy() for symbol, found in self._lexical.items()}
        for symbol, schemas in self.schemas.items():
            for schema in schemas:
                if schema.children:
                    level[symbol].update(schema.counts(below))
        return level

    def counts(self, depth: int) -> Counts:
        while len(self._exact) <= depth:
            below = self._exact[-1]
            level = self._level({symbol: self._used_only(symbol, found) for symbol, found in below.items()})
            if any(
                count.bit_length() > _MAX_COUNT_BITS for found in level.values() for count in found.values()
            ):
                raise SettingError(f"Up to depth {depth}, the language has more than 10^3000 derivations.")
            self._exact.append(level)
        return self._exact[depth]

    def _used_only(self, symbol: str, found: Mapping[Bundle, int]) -> dict[Bundle, int]:
        return {bundle: count for bundle, count in found.items() if (symbol, bundle) in self.useful}

    @cached_property
    def useful(self) -> set[tuple[str, Bundle]]:
        """The symbols and bundles that can be part of a whole sentence."""
        useful = {(self.start, bundle) for bundle in self.productive[self.start]}
        joins = [
            (symbol, s, Join(s, self.productive))
            for symbol, ss in self.schemas.items()
            for s in ss
            if s.children
        ]
        size = 0
        while size < len(useful):
            size = len(useful)
            for symbol, schema, join in joins:
                states = {
                    values for values in join.totals if (symbol, filled(schema.pattern, values)) in useful
                }
                for (child, _), steps in zip(schema.children[::-1], join.steps[::-1]):
                    taken = [step for values in states for step in steps[values]]
                    for group in {group for _, _, group in taken}:
                        useful.update((child, bundle) for bundle, _ in group.members)
                    states = {before for before, _, _ in taken}
        return useful
