"""Faults that show only in a grammar as a whole."""

from collections.abc import Iterator

from synthlang.errors import InputError, suggestion
from synthlang.grammar.chart import Chart
from synthlang.grammar.production import Definition, Place, Production
from synthlang.grammar.unification import Schema


def check_names(definition: Definition) -> None:
    declared = definition.feature_names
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
                    advice = suggestion(name, declared[symbol]) if declared[symbol] else ""
                    raise production.place.error(f"no rule gives {symbol} the feature {name!r}", advice)


def check_derivable(chart: Chart) -> None:
    for schema in chart.all_schemas:
        _check_constraints(schema, chart)
    barren = [schema.production for schema in chart.all_schemas if not chart.least_depth[schema]]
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
    # A word whose gender no article has would otherwise drop out of the language without a sign.
    for production in unused_productions(chart):
        if production.row:
            raise production.row.error(never_unifies(production))


def _in_loop(production: Production, chart: Chart) -> Production:
    """Give a rule that is part of the loop itself, and not just above one."""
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


def unused_productions(chart: Chart) -> Iterator[Production]:
    """Give a production for each rule or row whose symbol is used, but never with its features."""
    reached = {symbol for symbol, _ in chart.useful}
    by_place: dict[Place, list[Schema]] = {}
    for schema in chart.all_schemas:
        by_place.setdefault(schema.production.row or schema.production.place, []).append(schema)
    for schemas in by_place.values():
        if any(each.production.symbol in reached for each in schemas) and not any(
            map(chart.is_used, schemas)
        ):
            yield schemas[0].production


def never_unifies(production: Production) -> str:
    return f"{production.left_side} never unifies with any rule that would use it"
