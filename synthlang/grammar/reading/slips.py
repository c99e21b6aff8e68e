"""Parts of a grammar that have no effect. Most are slips, which change a language and break nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from synthlang.grammar.chart import Chart
from synthlang.grammar.production import Definition, Place, Production, Terminal
from synthlang.grammar.reading.checks import never_unifies, unused_productions
from synthlang.grammar.value_sets import Value, ValueSet, common, folded, is_variable

# A symbol and one of its features.
Slot = tuple[str, str]
Slip = tuple[Place, str]
_NEVER = "this contraction never applies, as"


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
        _idle_rules(chart),
        features.stray_members(),
        features.clashing_cells(chart),
        _idle_rows(chart),
        _idle_contractions(definition),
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


def _idle_rules(chart: Chart) -> Iterator[Slip]:
    # A table need not have a word for every rule.
    if not any(schema.production.row for schema in chart.all_schemas):
        yield from ((rule.place, never_unifies(rule)) for rule in unused_productions(chart))


class _Features:
    """Fixed values by kind. Slots that a variable connects are of one kind, whatever their names."""

    def __init__(self, definition: Definition) -> None:
        self._parents: dict[Slot, Slot] = {}
        # The slots that one variable makes agree on a rule's right side.
        self._agreements: dict[tuple[Slot, ...], Place] = {}
        self._written: list[_Written] = []
        for production in definition.productions:
            variables: dict[Value, list[tuple[Slot, bool]]] = defaultdict(list)
            symbols = [(production.symbol, production.features), *production.children]
            for at, (symbol, features) in enumerate(symbols):
                for name, value in features:
                    if is_variable(value):
                        variables[value].append(((symbol, name), at == 0))
                    else:
                        self._written.append(_Written((symbol, name), folded(value), production, at == 0))
            for slots in variables.values():
                for slot, _ in slots:
                    self._parents[self._kind(slot)] = self._kind(slots[0][0])
                if len(below := tuple(slot for slot, is_own in slots if not is_own)) > 1:
                    self._agreements.setdefault(tuple(dict.fromkeys(below)), production.place)
        self._naming: dict[tuple[Slot, str], list[_Written]] = defaultdict(list)
        self._negations: dict[Slot, dict[tuple[ValueSet, bool], None]] = defaultdict(dict)
        for entry in self._written:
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
        """Find rows with a value that nothing agrees with, such as a noun whose number no verb has.

        Such a noun can still be an object, so its row is not idle.
        """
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
                if None in values:
                    continue
                sets = [value for value in values if isinstance(value, ValueSet)]
                for value in plain:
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
    """Find rows that no sentence has, or that one rule loses while it keeps others."""
    # A row may feed several rules, so each pair of a row and a rule is judged alone.
    firsts: dict[tuple[Place, Place], Production] = {}
    used: set[tuple[Place, Place]] = set()
    for schema in chart.all_schemas:
        if row := schema.production.row:
            firsts.setdefault((row, schema.production.place), schema.production)
            if chart.is_used(schema):
                used.add((row, schema.production.place))
    kept = {place for pair in used for place in pair}
    idle = [(pair[0], production) for pair, production in firsts.items() if pair not in used]
    unreached = set()
    for row, production in idle:
        if production.place in kept:
            yield row, f"no sentence can use this row as {production.left_side}"
        elif row not in kept and production.place not in unreached:
            unreached.add(production.place)
            yield row, f"no sentence can use this row, or any other as {production.symbol}"


def _idle_contractions(definition: Definition) -> Iterator[Slip]:
    for rule in definition.contractions:
        side = definition.sides.index(rule.side)
        parts = (part for production in definition.productions for part in production.sides[side].parts)
        terminals = {part for part in parts if not isinstance(part, int)}
        matches = []
        for word, tag in zip(rule.words, rule.tags):
            spellings = [s for s in definition.spellings if s.side == rule.side and s.replacement == word]
            forms = {word}.union(*(spelling.words for spelling in spellings))
            found = {terminal for terminal in terminals if terminal.form in forms}
            matches.append({terminal for terminal in found if tag in ("", terminal.upos)})
            if not matches[-1]:
                if found:
                    tags = ", ".join(sorted({terminal.upos for terminal in found}))
                    yield rule.place, f"{_NEVER} {word!r} never has the tag {tag}, but only {tags}"
                else:
                    hint = "letter case counts, and a tag is in capitals, as in dem/DET"
                    yield rule.place, f"{_NEVER} the side {rule.side} has no word {word!r} ({hint})"
                break
        else:
            if not _can_meet(definition, side, *matches):
                yield rule.place, f"{_NEVER} {rule.words[1]!r} never follows {rule.words[0]!r}"


def _can_meet(definition: Definition, side: int, firsts: set[Terminal], seconds: set[Terminal]) -> bool:
    """Can a second word follow a first? Features are left aside, since another vocabulary may change them."""
    # For each symbol: can it start with the second word, end with the first, or be empty?
    known: dict[str, tuple[bool, bool, bool]] = defaultdict(lambda: (False, False, False))
    has_changed = True
    while has_changed:
        has_changed = False
        for production in definition.productions[::-1]:
            edges = [
                known[production.children[part][0]]
                if isinstance(part, int)
                else (part in seconds, part in firsts, False)
                for part in production.sides[side].parts
            ]
            orders = [edges, edges[::-1]] if production.switches else [edges]
            for order in orders:
                if (found := _joined(order)) is None:
                    return True
                old = known[production.symbol]
                known[production.symbol] = old[0] or found[0], old[1] or found[1], old[2] or found[2]
                has_changed |= known[production.symbol] != old
    return False


def _joined(edges: Iterable[tuple[bool, bool, bool]]) -> tuple[bool, bool, bool] | None:
    """Give the edges of parts in a row, or None if the two words meet among them."""
    starts, ends, is_empty = False, False, True
    for next_starts, next_ends, next_is_empty in edges:
        if ends and next_starts:
            return None
        starts |= is_empty and next_starts
        ends = next_ends or (ends and next_is_empty)
        is_empty &= next_is_empty
    return starts, ends, is_empty
