"""Faults that show only in a grammar as a whole."""

from synthlang.errors import InputError, suggestion
from synthlang.grammar.chart import Chart
from synthlang.grammar.production import Definition, Place, Production
from synthlang.grammar.unification import Schema
from synthlang.grammar.value_sets import ValueSet, folded


def check_names(definition: Definition) -> None:
    declared: dict[str, set[str]] = {}
    for production in definition.productions:
        declared.setdefault(production.symbol, set()).update(name for name, _ in production.features)
    if definition.start not in declared:
        raise InputError(
            definition.name, definition.start_line, f"the start symbol {definition.start} is undefined"
        )
    for production in definition.productions:
        for symbol, features in production.children:
            if symbol not in declared:
                advice = f"If it is a word, put it in quotes. {suggestion(symbol, list(declared)[:40])}"
                raise production.place.error(f"the symbol {symbol} is undefined", advice)
            for name, _ in features:
                if name not in declared[symbol]:
                    advice = suggestion(name, sorted(declared[symbol])) if declared[symbol] else ""
                    raise production.place.error(f"no rule gives {symbol} the feature {name!r}", advice)
    _check_negations(definition)


def _check_negations(definition: Definition) -> None:
    """A misspelt value after != would rule out nothing, without a sign."""
    given: set[str] = set()
    negated: dict[str, Place] = {}
    for production in definition.productions:
        for features in (production.features, *(features for _, features in production.children)):
            for value in (folded(value) for _, value in features):
                if not isinstance(value, ValueSet):
                    given.add(value)
                elif value.is_negated:
                    negated |= dict.fromkeys(sorted(value.members - negated.keys()), production.place)
                else:
                    given |= value.members
    for name, place in negated.items():
        if name not in given:
            advice = suggestion(name, sorted(given)[:40]) if given else ""
            place.warn(f"no rule has the value {name!r}, so != rules out nothing", advice)


def check_derivable(chart: Chart) -> None:
    schemas = [schema for found in chart.schemas.values() for schema in found]
    for schema in schemas:
        _check_constraints(schema, chart)
    barren = [schema.production for schema in schemas if not chart.least_depth[schema]]
    for production in barren:
        if all(chart.productive[symbol] for symbol, _ in production.children):
            cause = f"the features or constraints of this rule for {production.symbol} never unify"
            raise (production.row or production.place).error(cause, _offers(production, chart))
    if barren:
        stuck = _in_loop(barren[0], chart)
        raise stuck.place.error(f"{stuck.symbol} is unproductive: its rules never end in words")
    for symbol, found in chart.schemas.items():
        if not any(schema.production.weight for schema in found):
            raise found[0].production.place.error(f"bad weights: every rule for {symbol} has weight 0")
    _check_used(schemas, chart)


def _in_loop(production: Production, chart: Chart) -> Production:
    """A rule that is part of the loop itself, and not just above one."""
    seen = set()
    while production not in seen:
        seen.add(production)
        child = next(child for child, _ in production.children if not chart.productive[child])
        production = chart.schemas[child][0].production
    return production


def _offers(production: Production, chart: Chart) -> str:
    offers = []
    for symbol, features in production.children:
        for name, _ in features:
            at = chart.feature_names[symbol].index(name)
            values = sorted({str(bundle[at] or "anything") for bundle in chart.productive[symbol]})
            offers.append(f"{symbol} has {name} = {', '.join(values[:6])}.")
    return " ".join(dict.fromkeys(offers))


def _check_constraints(schema: Schema, chart: Chart) -> None:
    for variable in {variable for left, right in schema.unequal for variable in left + right}:
        sources = [
            (symbol, pattern.index(variable)) for symbol, pattern in schema.children if variable in pattern
        ]
        if all(
            any(not isinstance(bundle[at], str) for bundle in chart.productive[symbol])
            for symbol, at in sources
        ):
            symbol, at = sources[0]
            cause = (
                f"the constraint compares {chart.feature_names[symbol][at]!r}, which some {symbol} leave open"
            )
            raise schema.production.place.error(cause, "Give the feature one value in every rule.")


def _check_used(schemas: list[Schema], chart: Chart) -> None:
    """A word whose gender no article has would otherwise drop out of the language without a sign."""
    reached = {symbol for symbol, _ in chart.useful}
    has_table = any(schema.production.row for schema in schemas)
    used: dict[Place, bool] = {}
    for schema in schemas:
        production = schema.production
        if production.symbol in reached:
            place = production.row or production.place
            is_used = any((production.symbol, bundle) in chart.useful for bundle in chart.least_depth[schema])
            used[place] = used.get(place, False) or is_used
    for schema in schemas:
        production = schema.production
        if not used.pop(production.row or production.place, True):
            features = ", ".join(f"{name}={value}" for name, value in production.features)
            cause = f"{production.symbol}[{features}] never unifies with any rule that would use it"
            if production.row:
                raise production.row.error(cause)
            # A vocabulary need not have a word for every rule.
            if not has_table:
                production.place.warn(cause)
