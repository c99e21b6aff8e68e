"""A language that is not yet made, in which any one key of its own or of a rule can be set."""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, cast

from synthlang import registry
from synthlang.errors import FieldError, SettingError, suggestion
from synthlang.files.fields import blaming, checked, converted, key_for
from synthlang.files.reading import PathLike
from synthlang.files.toml import Table
from synthlang.language.definition import Language
from synthlang.language.file_format import KEYS, language_arguments, open_language
from synthlang.language.migrations import from_version_1
from synthlang.language.rules import Rule, as_rule, scope_of
from synthlang.language.rules.forms.agreement import AgreementRule
from synthlang.language.rules.forms.casing import CasingRule
from synthlang.language.scope import SCOPE_KEYS, Scope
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


class Statement(NamedTuple):
    """What a key or a rule says of one setting. `rule` is the rule as written, if it is one that says it."""

    setting: str
    value: object
    rule: Values | None = None

    def clashes_with(self, other: "Statement") -> bool:
        """Would one undo the other, or both do one job?"""
        if self.setting != other.setting:
            return False
        if self.rule is None or other.rule is None:
            return str(self.value).lower() != str(other.value).lower()
        # Each rule has its own keys, and two can share a job if each says which words are its own.
        wheres = {
            getattr(where, "given", where) for where in (self.rule.get("where"), other.rule.get("where"))
        }
        return "." not in self.setting and (None in wheres or len(wheres) == 1)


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
        self._rules += _listed(rules)

    def statements(self) -> list[Statement]:
        """What it says so far. To have no case, or the source's order, is to say nothing."""
        keys = {key: value for key, value in self._keys.items() if value not in ("none", "original")}
        return [each for item in (keys | {"rules": self._rules}).items() for each in self.said_by(*item)]

    def said_by(self, key: str, value: object) -> Iterator[Statement]:
        if key != "rules":
            yield Statement(key, value)
            for name, short in _SHORT_KEYS.items():
                if key in short:
                    yield Statement(f"{name}.{short[key]}", value)
            return
        for rule in _listed(value):
            written = rule if isinstance(rule, dict) else scope_of(rule)._asdict()
            if job := self._job_of(rule):
                yield Statement(job, rule, written)
            for own, each in written.items():
                if each is not None and each != Scope._field_defaults.get(own):
                    yield Statement(f"{_name_of(rule)}.{own}", each, written)

    def _job_of(self, rule: Values | Rule) -> str | None:
        """The key of a language that does what this rule does."""
        if short := _SHORT_KEYS.get(_name_of(rule)):
            return next(iter(short))
        # A rule that cannot be made is refused with the language.
        with suppress(SettingError):
            made = self._made(rule)
            if made.orders == "clauses":
                return "order"
            if isinstance(made, CasingRule | AgreementRule):
                return "casing" if isinstance(made, CasingRule) else "agreement"
        return None

    def meant_by(self, key: str, value: object) -> Iterator[tuple[str, object]]:
        """The kinds of confound that a setting is there to bring about, each with the part that does."""
        if key in ("casing", "agreement", "controlled"):
            yield "stems", (key, value)
        name, dot, _ = key.partition(".")
        for rule in _listed(value) if key == "rules" else self._written(name) if dot else ():
            with suppress(SettingError):
                made, part = self._made(rule), (key, value) if dot else rule
                if made.rule_stage == "words" or made.rule_name == "drop-punctuation":
                    yield "token-count", part
                # A rule that is there to add markers should leave the stems alone.
                respells = made.rule_stage in ("words", "forms") and made.rule_name not in ("case", "mark")
                if respells or made.hides_spellings or isinstance(made, CasingRule):
                    yield "stems", part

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


def _listed(rules: object) -> list[Values | Rule]:
    named = ({"rule": each} if isinstance(each, str) else each for each in converted(rules, list[object]))
    return [as_rule(each) if callable(each) else converted(each, dict) for each in named]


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
