"""A language that is not yet made, in which any one key of its own or of a rule can be set."""

import inspect
from collections.abc import Mapping
from pathlib import Path
from typing import cast

from synthlang import registry
from synthlang.errors import FieldError, SettingError, suggestion
from synthlang.files.fields import blaming, checked, converted, key_for
from synthlang.files.reading import PathLike
from synthlang.files.toml import Table
from synthlang.language.definition import Language
from synthlang.language.file_format import KEYS, language_arguments, open_language
from synthlang.language.migrations import from_version_1
from synthlang.language.rules import Rule, as_rule, scope_of
from synthlang.language.scope import SCOPE_KEYS
from synthlang.language.shorthand import Settings, placed

# The short keys that stand for each rule, with the rule's own name for each. The first makes the rule.
_SHORT_KEYS = {
    "clause-order": {"order": "order", "per_clause": "per_clause"},
    "case": {"case": "paradigm", "verb_marking": "verb_marking", "lexicon": "lexicon"},
}
_NO_RULE = ("original", "shuffle", "none")
Values = dict[str, object]


def require_key(key: str) -> None:
    """Refuse what is neither a key of a language nor `RULE.KEY`."""
    name, dot, own = key.partition(".")
    if not dot:
        known = ["language", *(each for each in KEYS if each != "control")]
        if key not in known:
            advice = f"{suggestion(key, known)}\nWrite a rule's key with the rule, as in 'case.rate'."
            raise FieldError(None, f"names {key!r}, which is no key of a language", advice)
    elif name not in (rules := registry.rules.names()):
        raise FieldError(None, f"names {key!r}, but there is no rule {name!r}", suggestion(name, rules))
    else:
        known = [*map(key_for, inspect.signature(registry.rules[name]).parameters), *SCOPE_KEYS]
        if own not in known:
            raise FieldError(None, f"names {key!r}, but that rule has no {own!r}", suggestion(own, known))


class Draft:
    """Its rules stay as they were written, since a rule that is made has already filled in its defaults.

    Paths start at `base`. An error from `language` has the key that is at fault, if one is.
    """

    def __init__(self, base: Path, start: PathLike | None = None) -> None:
        self._base = base
        self._keys: Values = {}
        self._rules: list[Values | Rule] = []
        # Further keys for the rules that short keys stand for.
        self._refinements: dict[str, Values] = {}
        self._files: list[PathLike] = []
        # The rules that were there when `order` was set.
        self._before_order: list[Values | Rule] = []
        if start is not None:
            self._open(open_language(start))

    def _open(self, file: Table) -> None:
        arguments = language_arguments(file)
        written = dict(zip(map(id, arguments.get("rules", ())), file.get("rules", list[object], [])))
        if file.values.get("version") == 1:
            arguments = from_version_1(arguments)
        for rule in arguments.pop("rules", ()):
            self._rules.append(_located(written.get(id(rule)), rule, file.base.absolute()))
        self._keys.update(arguments)
        self._files.append(file.file)

    def add(self, rules: object) -> None:
        for given in converted(rules, list[object]):
            if isinstance(given, str):
                given = {"rule": given}
            self._rules.append(as_rule(given) if callable(given) else converted(given, dict))

    def set(self, key: str, value: object) -> str:
        """Set a key, and give the name of what was set. Two keys for one setting give the same name."""
        name, dot, own = key.partition(".")
        if dot:
            return self._set_in_rule(name, own, value)
        with blaming(key):
            value = converted(value, KEYS[key], self._base)
        if key == "tokenizer" and (self._base / str(value)).is_dir():
            value = self._base / str(value)
        if key == "order" and str(value).lower() != "original":
            self._before_order = list(self._rules)
        for name, short in _SHORT_KEYS.items():
            if key == next(iter(short)) and _makes_no_rule(value):
                self._rules = [rule for rule in self._rules if _name_of(rule) != name]
            elif key in short and not self._has_key_for(name) and self._written(name):
                return self._set_in_rule(name, short[key], value)
        self._keys[key] = value
        return key

    def _set_in_rule(self, name: str, own: str, value: object) -> str:
        key, written = f"{name}.{own}", self._written(name)
        if len(written) > 1:
            advice = "Leave one in the language, and let a table of levels give the others as 'rules'."
            raise FieldError(key, f"could be in any of the language's {len(written)} rules {name!r}", advice)
        if written:
            written[0][own] = value
        elif not self._has_key_for(name):
            advice = f'Add {{ rule = "{name}" }} to its rules.'
            raise FieldError(key, f"needs a rule {name!r}, and the language has none", advice)
        elif short := next((short for short, field in _SHORT_KEYS[name].items() if field == own), None):
            return self.set(short, value)
        else:
            self._refinements.setdefault(name, {})[own] = value
        return key

    def _written(self, name: str) -> list[Values]:
        return [rule for rule in self._rules if isinstance(rule, dict) and _name_of(rule) == name]

    def _has_key_for(self, name: str) -> bool:
        key = next(iter(_SHORT_KEYS.get(name, ())), "")
        return key in self._keys and not _makes_no_rule(self._keys[key])

    def language(self, **overrides: object) -> Language:
        keys, rules, made = dict(self._keys), list(map(self._made, self._rules)), []
        for name, short in _SHORT_KEYS.items():
            first, *others = short
            if self._has_key_for(name) and self._refinements:
                own = {field: keys.pop(key) for key, field in short.items() if key in keys}
                made.append(self._made({"rule": name, **own, **self._refinements.get(name, {})}))
            elif first in keys and not self._has_key_for(name) and not self._written(name):
                # They refine the other levels of a factor, of which this one has no order or case.
                keys = {key: value for key, value in keys.items() if key not in others}
        for rule in map(self._made, self._before_order):
            if rule.orders == "clauses":
                raise FieldError("order", f"would be undone by the rule {rule.rule_name!r}")
        language = Language(**cast(Settings, {**keys, "rules": placed(rules, made), **overrides}))
        language.files += self._files
        return language

    def _made(self, rule: Values | Rule) -> Rule:
        try:
            return as_rule(rule, self._base)
        except SettingError as error:
            error.keys = (".".join([_name_of(rule), *map(str, error.keys[:1])]), *error.keys[1:])
            raise


def _makes_no_rule(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() in _NO_RULE


def _name_of(rule: Values | Rule) -> str:
    return str(rule.get("rule", "rules") if isinstance(rule, dict) else rule.rule_name).lower()


def _located(written: object, rule: Rule, folder: Path) -> Values:
    """Give a file's rule as it was written, but with paths that hold from any folder."""
    kind = type(rule.declared)
    fields = list(map(key_for, inspect.signature(kind).parameters))
    own = {key: written[key] for key in fields if key in written} if isinstance(written, Mapping) else {}
    values = {key_for(name): value for name, value in checked(kind, own, folder).items()}
    scope = {key: value for key, value in scope_of(rule)._asdict().items() if key not in fields}
    return {"rule": rule.rule_name, **scope, **values}
