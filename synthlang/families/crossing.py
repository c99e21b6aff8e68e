"""`language` and `[factors]`, read and checked, and the languages of their cross product.

A level's `rules` follow the base's. `RULE.KEY` needs exactly one rule of that name in each language. If none
is written, `clause-order` and `case` mean the rules that the keys `order` and `case` stand for. In turn, a
factor's `order` or `case` goes to the written rule if the base lacks that key, and `original` or `none`
removes the rule.

Two factors may not decide one setting, whether by a key, by `rules` or by a level's `language`. So only one
may set order, case, casing or agreement, unless each adds a rule with a `where` of its own. The base may not
override what a level's `language` says, and may not name a language if every level names another. Two levels
may not give the same language. A file makes at most 256 languages.

`check` reports no confound for the stems or tokens that a factor is there to change, as `casing`,
`pseudo-words` and `drop` are. It still reports the tokens that markers add.

Keys:
    language: The base, given like one of `languages` but with no `control`. Without it, the factors change
        the default language.
    factors.NAME.key: The key that the factor sets: one of a language file, or `RULE.KEY` for one of a rule.
    factors.NAME.levels: A list of that key's values, or a table of them by name. Without `key`, a table of
        named settings, as in `{ plain = {}, marked = { case = "overt" } }`. The first level is the control.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from synthlang import registry
from synthlang.errors import FieldError, SettingError
from synthlang.families.factors import Design, Factor
from synthlang.files.fields import blaming, converted
from synthlang.files.names import NAME_ADVICE, unsafe_name
from synthlang.files.toml import Table
from synthlang.language.definition import Language
from synthlang.language.drafts import Draft, Statement, Values, require_key
from synthlang.language.file_format import KEYS, language_file

MAX_LANGUAGES = 256
# The columns of an experiment's tables, and how the names of the others start.
_COLUMNS = """model target size seed language training dose treebank task step steps seconds epochs words
    pairs sentences tokens source_words best_step bits perplexity bleu chrf ribes exact las uas accuracy
    order_distance metric control score other difference low high p signature command"""
_PREFIXES = (
    "stem_bits",
    "marker_bits",
    "bits_",
    "bleu_",
    "chrf_",
    "challenge_",
    "roles_",
    "pairs_",
    "valid_",
    "las_",
    "uas_",
)


class _Written(NamedTuple):
    """A factor as its file has it, with the keys that each level sets."""

    name: str
    table: Table
    levels: dict[str, Values]


def design_in(table: Table) -> Design:
    factors = _factors_in(table)
    numbers = [{level: n for level in each.levels if (n := number_in(level)) is not None} for each in factors]
    made = (Factor(each.name, tuple(each.levels), values) for each, values in zip(factors, numbers))
    return Design(tuple(made), _cells(factors))


def number_in(level: str) -> float | None:
    """Give the number that a level's name spells, as an int if it is whole."""
    with suppress(ValueError):
        if math.isfinite(number := float(level)):
            return int(number) if number.is_integer() else number
    return None


def sets_key(table: Table, key: str) -> bool:
    return any(key in keys for factor in _factors_in(table) for keys in factor.levels.values())


def crossed(table: Table, defaults: Values, overrides: Values) -> dict[str, Language]:
    """Make a language for each choice of levels. The one with every first level is the control of all."""
    factors = _factors_in(table)
    if isinstance(table.values.get("language"), str | Path):
        table.values["language"] = {"language": str(table.values["language"])}
    base = table.table("language").allow(("language", *(key for key in KEYS if key != "control")))
    for factor in factors:
        if "language" in base.values and all("language" in keys for keys in factor.levels.values()):
            cause = f"is never used, since each level of the factor {factor.name!r} names another"
            raise table.error("language", cause, "Leave it out, or make it one of the levels.")
    cells, languages = _cells(factors), {}
    for name, levels in cells.items():
        chosen = [
            (each, key, value) for each in factors for key, value in each.levels[levels[each.name]].items()
        ]
        # The factor that gave each setting, by every name of it.
        owners: dict[str, _Written] = {}
        with _blaming_owner(name, owners, table):
            draft = _drafted(base, defaults, chosen, owners)
            languages[name] = draft.language(**overrides, control=next(iter(cells)))
        for _, key, value in chosen:
            for kind, part in draft.meant_by(key, value):
                languages[name].chosen.setdefault(kind, []).append(part)
    for factor in factors:
        _require_effect(factor, cells, languages)
    return languages


def _drafted(
    base: Table, defaults: Values, chosen: list[tuple[_Written, str, object]], owners: dict[str, _Written]
) -> Draft:
    start, source = base.get("language", str, None), base
    for factor, key, value in chosen:
        if key == "language":
            _claim(key, factor, owners)
            start, source = str(value), factor.table
    with source.placing_errors():
        draft = Draft(base.base, start and language_file(base, start))
    # What each factor says in this language.
    said = [(owners["language"], each) for each in draft.statements()] if "language" in owners else []
    with base.placing_errors():
        for key, value in sorted({**defaults, **base.values}.items(), key=lambda item: _turn(item[0])):
            if key == "rules":
                with blaming(key):
                    draft.add(value)
            elif key != "language":
                draft.set(key, value)
            if key in base.values and (clash := _clash(draft.said_by(key, value), said)):
                cause = f"would override {clash[1]!r} in {start}, a level of the factor {clash[0].name!r}"
                raise base.error(key, cause, "Leave it out of 'language', or out of the levels.")
    for factor, key, value in sorted(chosen, key=lambda each: _turn(each[1])):
        if key == "rules":
            owners[key] = factor
            with blaming(key):
                draft.add(value)
        elif key != "language":
            _claim(key, factor, owners)
            if (setting := draft.set(key, value)) != key:
                _claim(setting, factor, owners)
        own = list(draft.said_by(key, value))
        if clash := _clash(own, [each for each in said if each[0] is not factor]):
            cause = f"sets {clash[1]!r} as the factor {clash[0].name!r} does"
            raise factor.table.error(_place(factor), cause, "Make the two one factor, with named levels.")
        said += [(factor, each) for each in own]
    return draft


def _clash(ours: Iterable[Statement], said: list[tuple[_Written, Statement]]) -> tuple[_Written, str] | None:
    """The first factor that has already decided one of these settings, and the setting."""
    pairs = product(ours, said)
    return next(((factor, one.setting) for one, (factor, other) in pairs if one.clashes_with(other)), None)


def _turn(key: str) -> int:
    """An order or case comes before what refines it, and a rule before its keys."""
    return 3 if "." in key else {"order": 0, "case": 0, "rules": 2}.get(key, 1)


def _claim(key: str, factor: _Written, owners: dict[str, _Written]) -> None:
    if key in owners:
        twice = "twice" if owners[key] is factor else f"as the factor {owners[key].name!r} does"
        raise factor.table.error(_place(factor), f"sets {key!r} {twice}", "Let one factor set each key.")
    owners[key] = factor


def _place(factor: _Written) -> str:
    return "key" if "key" in factor.table.values else "levels"


@contextmanager
def _blaming_owner(name: str, owners: Mapping[str, _Written], table: Table) -> Iterator[None]:
    """Place an error at the factor that set the key at fault, or else at the language that they change."""
    try:
        yield
    except SettingError as error:
        cause, _, advice = str(error).partition("\n")
        cause = f"cannot give {name}: {cause.rstrip('.')}"
        if owner := owners.get(str(error.keys[0]) if error.keys else ""):
            raise table.table("factors").error(owner.name, cause, advice) from None
        raise table.error("language" if "language" in table.values else "factors", cause, advice) from None


def _require_effect(
    factor: _Written, cells: Mapping[str, Mapping[str, str]], languages: Mapping[str, Language]
) -> None:
    """Two levels may agree at some levels of the other factors, as `per_clause` does at a fixed order."""
    made: dict[str, list[str]] = {level: [] for level in factor.levels}
    for name, levels in cells.items():
        made[levels[factor.name]].append(languages[name].signature)
    for first, second in combinations(made, 2):
        if made[first] == made[second]:
            raise factor.table.error("levels", f"{first} and {second} give the same language")


def _cells(factors: list[_Written]) -> dict[str, dict[str, str]]:
    """Give each language's level of each factor. The last factor changes fastest."""
    return {_name_of(levels): levels for levels in _choices(factors)}


def _choices(factors: list[_Written]) -> list[dict[str, str]]:
    names = [factor.name for factor in factors]
    return [dict(zip(names, levels)) for levels in product(*(each.levels for each in factors)) if levels]


def _name_of(levels: Mapping[str, str]) -> str:
    return "+".join(f"{factor}-{level}" for factor, level in levels.items())


def _factors_in(table: Table) -> list[_Written]:
    if "factors" not in table.values:
        if "language" in table.values:
            advice = "Add them, or list the languages under 'languages'."
            raise table.error("language", "is what [factors] change, and there are none", advice)
        return []
    if "languages" in table.values:
        advice = "Name the one that the factors change as 'language'."
        raise table.error("languages", "cannot stand beside 'factors'", advice)
    entries, factors = table.table("factors"), []
    for name in entries.names():
        if name.lower() in _COLUMNS.split() or name.lower().startswith(_PREFIXES):
            advice = "Give the factor another name. A key of the whole file goes above [factors]."
            raise entries.error(name, "is the name of another column of the results", advice)
        own = entries.table(name).allow(("key", "levels"))
        factors.append(_Written(name, own, _levels(own)))
    if not factors:
        raise table.error(
            "factors", "is empty", 'Add, say: order = { key = "order", levels = ["SOV", "VSO"] }'
        )
    if (count := math.prod(len(factor.levels) for factor in factors)) > MAX_LANGUAGES:
        raise table.error("factors", f"make {count:,} languages, and the most is {MAX_LANGUAGES}")
    if (clash := unsafe_name(map(_name_of, _choices(factors)))) is not None:
        raise table.error("factors", f"give a folder the name {clash!r}, which is taken or too long")
    return factors


def _levels(table: Table) -> dict[str, Values]:
    key = table.get("key", str, None)
    if key is not None:
        with table.placing_errors(), blaming("key"):
            require_key(key)
    if isinstance(table.get("levels", object), Mapping):
        named = [(str(name), value) for name, value in table.values["levels"].items()]
    elif key is None:
        raise table.error("key", "is missing", "Give it, or make 'levels' a table of named settings.")
    else:
        named = [(level_name(value), value) for value in table.get("levels", list[object])]
    names = [name for name, _ in named]
    if len(names) < 2:
        raise table.error("levels", "must be at least two", "What does not vary goes in 'language'.")
    seen = set()
    for name in names:
        if (same := name.lower() if number_in(name) is None else number_in(name)) in seen:
            raise table.error("levels", f"has {name} twice")
        seen.add(same)
        if not name or unsafe_name([f"x-{name}"]) is not None:
            advice = f"Name each level, as in levels = {{ one = ..., other = ... }}. {NAME_ADVICE}"
            raise table.error("levels", f"has {name[:40]!r}, which cannot name a folder", advice)
    if key is not None:
        return {name: {key: value} for name, value in named}
    with table.placing_errors(), blaming("levels"):
        return {name: _settings(name, value) for name, value in named}


def level_name(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(number_in(str(value)) if isinstance(value, float) and math.isfinite(value) else value)


def _settings(level: str, given: object) -> Values:
    """TOML reads `case.rate = 1` as a table `case`, which is put back as one key."""
    with blaming(level):
        if not isinstance(given, Mapping):
            raise FieldError(None, "must be a table of settings", "Or give the factor a 'key' for it to set.")
        settings: Values = {}
        for key, value in converted(given, dict[str, object]).items():
            is_rule = isinstance(value, Mapping) and (key not in KEYS or key in registry.rules.names())
            settings |= {f"{key}.{own}": each for own, each in value.items()} if is_rule else {key: value}
        for key in settings:
            require_key(key)
        return settings
