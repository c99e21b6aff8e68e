"""Flags laid over a language file. Each replaces what the file says of its subject, or is refused."""

from typing import Any

from synthlang.errors import SettingError
from synthlang.language.rules import with_settings
from synthlang.language.rules.case import CaseMarking
from synthlang.language.rules.clause_order import ClauseOrder


def overridden(arguments: dict[str, Any], overrides: dict[str, Any], name: str) -> dict[str, Any]:
    arguments, overrides = dict(arguments), dict(overrides)
    rules = arguments.get("rules", [])
    if "order" in overrides:
        arguments.pop("per_clause", None)
        order = str(overrides["order"]).strip().lower()
        if order in ("original", "shuffle"):
            rules = [rule for rule in rules if not isinstance(rule, ClauseOrder)]
        for rule in rules:
            if getattr(rule, "orders", None) in ("clauses", "phrases" if order == "shuffle" else "clauses"):
                raise SettingError(
                    f"The rule {rule.rule_name!r} of {name} would undo the order {overrides['order']!r}.\n"
                    "Leave one out, or stack them yourself in a language file."
                )
    if "case" in overrides:
        arguments = {key: value for key, value in arguments.items() if key not in ("lexicon", "verb_marking")}
        rules = [rule for rule in rules if not isinstance(rule, CaseMarking)]

    # A flag goes to the rule that does its job, if the file has one.
    ordering = {key: overrides[key] for key in ("order", "per_clause") if key in overrides}
    marking = {key: overrides[key] for key in ("lexicon", "verb_marking") if key in overrides}
    if "order" in ordering and any(isinstance(rule, ClauseOrder) for rule in rules):
        arguments.pop("order", None)
    for kind, flags, subject in ((ClauseOrder, ordering, "order"), (CaseMarking, marking, "case")):
        if flags and any(isinstance(rule, kind) for rule in rules):
            changes: dict[Any, Any] = {"per_clause": False} | flags if "order" in flags else flags
            rules = with_settings(rules, kind, **changes)
            if subject not in arguments:
                overrides = {key: value for key, value in overrides.items() if key not in flags}
    return arguments | overrides | {"rules": [*rules, *overrides.get("rules", ())]}
