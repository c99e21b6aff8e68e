"""Feature agreement. A *bundle* is a derivation's features, and None in it agrees with anything."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from synthlang.grammar.limits import MAX_STEPS, Budget, too_costly
from synthlang.grammar.production import Features, Production
from synthlang.grammar.value_sets import Value, common, folded, is_variable

# Far above the largest count that is kept, and low enough that multiplying stays quick.
_MAX_PRODUCT_BITS = 200_000

Bundle = tuple[Value | None, ...]
# For each feature of a symbol: nothing, a fixed value or set, or the number of a variable.
Pattern = tuple[Value | int | None, ...]
# For each symbol, how many derivations have each bundle.
Counts = Mapping[str, Mapping[Bundle, int]]


@dataclass(eq=False)
class Schema:
    """A production with its features in columns and its variables numbered."""

    production: Production
    pattern: Pattern
    children: tuple[tuple[str, Pattern], ...]
    unequal: list[tuple[list[int], list[int]]]
    unbound: Bundle

    @classmethod
    def of(cls, production: Production, feature_names: Mapping[str, Sequence[str]]) -> "Schema":
        numbers: dict[Value, int] = {}

        def pattern(symbol: str, features: Features) -> Pattern:
            values: dict[str, Value | int] = {
                name: numbers.setdefault(value, len(numbers)) if is_variable(value) else folded(value)
                for name, value in features
            }
            return tuple(values.get(name) for name in feature_names[symbol])

        own = pattern(production.symbol, production.features)
        children = tuple((symbol, pattern(symbol, features)) for symbol, features in production.children)
        unequal = [
            ([numbers[v] for v in left], [numbers[v] for v in right]) for left, right in production.unequal
        ]
        return cls(production, own, children, unequal, (None,) * len(numbers))

    def allows(self, values: Bundle) -> bool:
        return all([values[v] for v in left] != [values[v] for v in right] for left, right in self.unequal)

    def rules_out(self, values: Bundle) -> bool:
        """Is a constraint broken whatever the open variables become?"""
        return any(
            all(isinstance(values[a], str) and values[a] == values[b] for a, b in zip(left, right))
            for left, right in self.unequal
        )

    def counts(self, below: Counts, budget: Budget) -> dict[Bundle, int]:
        """Count this rule's derivations by bundle.

        Those that break a constraint are counted as equalities and taken away. That is linear in the
        vocabulary, where comparing all pairs of words is quadratic.
        """
        totals: dict[Bundle, int] = defaultdict(int)
        if self.unequal:
            compared = sum(len(left) for left, _ in self.unequal)
            budget.spend(2 ** len(self.unequal) * (1 + compared * len(self.unbound) // 100), self.production)
        for size in range(len(self.unequal) + 1):
            for broken in combinations(self.unequal, size):
                schema = self._equating(broken) if broken else self
                for values, count in Join(schema, below, budget).totals.items():
                    totals[filled(schema.pattern, values)] += (-1) ** size * count
        return {bundle: count for bundle, count in totals.items() if count}

    def _equating(self, pairs: Sequence[tuple[list[int], list[int]]]) -> "Schema":
        merged = list(range(len(self.unbound)))
        for left, right in pairs:
            for a, b in zip(left, right):
                merged = [merged[a] if number == merged[b] else number for number in merged]

        def renamed(pattern: Pattern) -> Pattern:
            return tuple(merged[cell] if isinstance(cell, int) else cell for cell in pattern)

        children = tuple((symbol, renamed(pattern)) for symbol, pattern in self.children)
        return Schema(self.production, renamed(self.pattern), children, [], self.unbound)


def filled(pattern: Pattern, values: Bundle) -> Bundle:
    return tuple([values[cell] if isinstance(cell, int) else cell for cell in pattern])


def unified(pattern: Pattern, bundle: Bundle, values: Bundle) -> Bundle | None:
    """Give the variables' values once `pattern` has met `bundle`, or None if they clash."""
    for cell, value in zip(pattern, bundle):
        if cell is None or value is None:
            continue
        if not isinstance(cell, int):
            if cell != value and common(cell, value) is None:
                return None
        elif (known := values[cell]) != value:
            if known is not None and (value := common(known, value)) is None:
                return None
            values = (*values[:cell], value, *values[cell + 1 :])
    return values


def agree(first: Bundle, second: Bundle) -> bool:
    return all(a is None or b is None or common(a, b) is not None for a, b in zip(first, second))


def is_open(bundle: Bundle) -> bool:
    """Could it agree with a bundle other than itself?"""
    return not all(isinstance(value, str) for value in bundle)


class Group:
    """Bundles of one child that look alike to the rule."""

    def __init__(self) -> None:
        self.members: list[tuple[Bundle, int]] = []
        self.total = 0


# The values before a child, how many ways lead to them, and the child's bundles that continue them.
Step = tuple[Bundle, int, Group]


class Join:
    """The ways in which a rule's children agree, child by child. Constraints are not applied."""

    def __init__(self, schema: Schema, below: Counts, budget: Budget) -> None:
        self.totals: dict[Bundle, int] = {schema.unbound: 1}
        self.steps: list[dict[Bundle, list[Step]]] = []
        patterns = [*(pattern for _, pattern in schema.children), schema.pattern]
        last_use = {n: at for at, pattern in enumerate(patterns) for n in pattern if isinstance(n, int)}
        # A step over many variables takes as long as several over few.
        cost, room = 1 + len(schema.unbound) // 8, MAX_STEPS
        for at, (symbol, pattern) in enumerate(schema.children):
            bundles = below.get(symbol, {})
            budget.spend(cost * (4 + len(bundles)), schema.production)
            needed = {n for n, last in last_use.items() if last > at}
            steps: dict[Bundle, list[Step]] = defaultdict(list)
            for before, found, group in self._meetings(schema, pattern, bundles, needed, budget):
                budget.spend(cost, schema.production)
                # A large grammar has more time, but no more memory.
                if (room := room - cost) < 0:
                    raise too_costly(schema.production)
                # Forgetting what no later child needs keeps the number of states small.
                after = tuple(
                    (a or b if a is None or b is None else common(a, b)) if n in needed else None
                    for n, (a, b) in enumerate(zip(before, found))
                )
                steps[after].append((before, self.totals[before], group))
            self.steps.append(steps)
            self.totals = {
                after: sum(ways * group.total for _, ways, group in ways_in)
                for after, ways_in in steps.items()
            }
            if max(self.totals.values(), default=0).bit_length() > _MAX_PRODUCT_BITS:
                raise schema.production.place.error(
                    "this rule passes the limit of 10^3000 derivations that can be counted",
                    "Sample by weight, or lower the depth.",
                )

    def _meetings(
        self,
        schema: Schema,
        pattern: Pattern,
        bundles: Mapping[Bundle, int],
        needed: set[int],
        budget: Budget,
    ) -> Iterator[tuple[Bundle, Bundle, Group]]:
        bound = {n for values in self.totals for n, value in enumerate(values) if value is not None}
        shared = sorted(bound.intersection(cell for cell in pattern if isinstance(cell, int)))
        relevant = needed | bound
        groups: dict[Bundle, Group] = defaultdict(Group)
        for bundle, count in bundles.items():
            if (values := unified(pattern, bundle, schema.unbound)) is not None:
                group = groups[tuple(value if n in relevant else None for n, value in enumerate(values))]
                group.members.append((bundle, count))
                group.total += count
        by_key: dict[Bundle, list[Bundle]] = defaultdict(list)
        for found in groups:
            by_key[tuple(found[n] for n in shared)].append(found)
        open_keys = [key for key in by_key if is_open(key)]
        for before in self.totals:
            wanted = tuple(before[n] for n in shared)
            keys = list(by_key) if is_open(wanted) else [wanted, *open_keys]
            if len(keys) > 3:
                budget.spend(len(keys) // 4, schema.production)
            for key in keys:
                if agree(key, wanted):
                    for found in by_key.get(key, ()):
                        yield before, found, groups[found]
