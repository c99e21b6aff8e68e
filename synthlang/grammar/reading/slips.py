"""Parts of a grammar that have no effect. Most are slips, which change a language and break nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from synthlang.grammar.chart import Chart
from synthlang.grammar.production import Definition, Place, Production
from synthlang.grammar.reading.checks import never_unifies, unused_productions
from synthlang.grammar.reading.idle_contractions import idle_contractions
from synthlang.grammar.value_sets import Value, ValueSet, common, folded, is_variable

# A symbol and one of its features.
Slot = tuple[str, str]
Slip = tuple[Place, str]


class _Written(NamedTuple):
    """A fixed value, which a rule's left side gives or its right side asks for."""

    slot: Slot
    value: Value
    production: Production
    is_given: bool


def refuse_slips(definition: Definition, chart: Chart) -> None:
    if definition.allows_unused:
        return
    features = _Features(definition)
    slips = chain(
        _idle_negations(definition),
        ((rule.place, never_unifies(rule)) for rule in _idle_rules(chart)),
        features.stray_members(),
        features.clashing_cells(chart),
        _idle_rows(chart),
        idle_contractions(definition),
    )
    for place, cause in slips:
        # Another vocabulary need not have a word for all that the grammar provides for.
        if not (definition.has_other_vocabulary and place.file == definition.name):
            raise place.error(
                cause, "Check the spelling. If it is meant, add `%allow unused` to the grammar."
            )


def _idle_negations(definition: Definition) -> Iterator[Slip]:
    given: set[str] = set()
    negated: dict[str, Place] = {}
    for production in definition.productions:
        for features in (production.features, *(features for _, features in production.children)):
            for value in (folded(value) for _, value in features):
                if isinstance(value, ValueSet) and value.is_negated:
                    negated |= dict.fromkeys(sorted(value.members - negated.keys()), production.place)
                else:
                    given.update(_members(value))
    for name, place in negated.items():
        if name not in given:
            yield place, f"no rule has the value {name!r}, so != rules out nothing"


def _idle_rules(chart: Chart) -> Iterable[Production]:
    """A table need not have a word for every rule."""
    has_table = any(schema.production.row for schemas in chart.schemas.values() for schema in schemas)
    return () if has_table else unused_productions(chart)


class _Features:
    """Slots that variables connect hold the same kind of value, whatever their names."""

    def __init__(self, definition: Definition) -> None:
        self._parents: dict[Slot, Slot] = {}
        # The slots that one variable makes agree on a rule's right side.
        self._agreements: dict[tuple[Slot, ...], Place] = {}
        written = []
        for production in definition.productions:
            variables: dict[Value, list[tuple[Slot, bool]]] = defaultdict(list)
            for at, (symbol, features) in enumerate(
                ((production.symbol, production.features), *production.children)
            ):
                for name, value in features:
                    if is_variable(value):
                        variables[value].append(((symbol, name), at == 0))
                    else:
                        written.append(_Written((symbol, name), folded(value), production, at == 0))
            for slots in variables.values():
                for slot, _ in slots:
                    self._parents[self._kind(slot)] = self._kind(slots[0][0])
                if len(below := tuple(slot for slot, is_own in slots if not is_own)) > 1:
                    self._agreements.setdefault(tuple(dict.fromkeys(below)), production.place)
        self._written = written
        self._naming: dict[tuple[Slot, str], list[_Written]] = defaultdict(list)
        self._negations: dict[Slot, dict[tuple[ValueSet, bool], None]] = defaultdict(dict)
        for entry in written:
            if isinstance(entry.value, ValueSet) and entry.value.is_negated:
                self._negations[self._kind(entry.slot)][entry.value, entry.is_given] = None
            for member in _members(entry.value):
                self._naming[self._kind(entry.slot), member].append(entry)

    def _kind(self, slot: Slot) -> Slot:
        while (parent := self._parents.get(slot, slot)) != slot:
            self._parents[slot] = self._parents.get(parent, parent)
            slot = parent
        return slot

    def stray_members(self) -> Iterator[Slip]:
        tested = {self._kind(entry.slot) for entry in self._written if not entry.is_given}
        tested |= {self._kind(slots[0]) for slots in self._agreements}
        for entry in self._written:
            kind, production = self._kind(entry.slot), entry.production
            if isinstance(entry.value, str) or entry.value.is_negated or kind not in tested:
                continue
            for member in _members(entry.value):
                is_named = any(
                    other.production is not production and (entry.is_given or other.is_given)
                    for other in self._naming[kind, member]
                )
                is_allowed = any(
                    member in negation and (entry.is_given or is_given)
                    for negation, is_given in self._negations[kind]
                )
                if not (is_named or is_allowed):
                    cause = f"nothing else has the value {member!r} of {entry.slot[1]}={entry.value}"
                    yield production.row or production.place, cause

    def clashing_cells(self, chart: Chart) -> Iterator[Slip]:
        """A noun whose number no verb has can still be an object, so its row is not idle."""
        for slots, place in self._agreements.items():
            offers = {
                (symbol, name): {
                    bundle[chart.feature_names[symbol].index(name)] for bundle in chart.productive[symbol]
                }
                for symbol, name in slots
            }
            plain = sorted(
                {value for values in offers.values() for value in values if isinstance(value, str)}
            )
            for (symbol, name), values in offers.items():
                sets = [value for value in values if isinstance(value, ValueSet)]
                for value in () if None in values else plain:
                    if value in values or any(common(value, found) for found in sets):
                        continue
                    entries = self._naming[self._kind(slots[0]), value]
                    rows = [entry.production.row for entry in entries if entry.production.row]
                    if rows and len(rows) == len(entries) and len({entry.slot for entry in entries}) == 1:
                        rule = f"the rule on line {place.line} of the grammar"
                        yield rows[0], f"no {symbol} has {name}={value}, so {rule} cannot use this row"


def _members(value: Value) -> list[str]:
    return [value] if isinstance(value, str) else sorted(value.members)


def _idle_rows(chart: Chart) -> Iterator[Slip]:
    """Rows that no sentence has, or that one rule loses while it keeps others."""
    kept: set[Place] = set()
    idle = []
    for symbol, schemas in chart.schemas.items():
        is_used: dict[tuple[Place, Place], bool] = defaultdict(bool)
        firsts: dict[tuple[Place, Place], Production] = {}
        for schema in schemas:
            if row := schema.production.row:
                key = row, schema.production.place
                firsts.setdefault(key, schema.production)
                is_used[key] |= any((symbol, bundle) in chart.useful for bundle in chart.least_depth[schema])
        kept.update(place for key, used in is_used.items() if used for place in key)
        idle += [(key[0], firsts[key]) for key, used in is_used.items() if not used]
    unreached = set()
    for row, production in idle:
        if production.place in kept:
            features = ", ".join(f"{name}={value}" for name, value in production.features)
            yield row, f"no sentence can use this row as {production.symbol}[{features}]"
        elif row not in kept and production.place not in unreached:
            unreached.add(production.place)
            yield row, f"no sentence can use this row, or any other as {production.symbol}"
