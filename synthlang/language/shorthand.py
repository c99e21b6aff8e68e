"""Flags, and a language file's short keys, expanded to rules. Only this module knows them by name."""

from collections.abc import Iterable, Mapping
from itertools import product, takewhile
from typing import Any, TypedDict

from synthlang.errors import SettingError, one_of
from synthlang.files.fields import blaming
from synthlang.files.reading import PathLike
from synthlang.language.rules import STAGES, Rule, as_rule, scope_of, settings_of
from synthlang.language.rules.assigning import Absorb, Classes
from synthlang.language.rules.edits import Edit
from synthlang.language.rules.forms.agreement import AgreementRule
from synthlang.language.rules.forms.case import VERB_MARKINGS, CaseMarking
from synthlang.language.rules.forms.casing import CasingRule
from synthlang.language.rules.forms.paradigms import PARADIGMS
from synthlang.language.rules.order.clause_order import ClauseOrder
from synthlang.language.scope import Scope
from synthlang.realization.glosses import VALUES
from synthlang.syntax.english import is_english
from synthlang.syntax.language_codes import language_code
from synthlang.syntax.other_languages import ELISIONS

_AGREEMENTS = {"remove": "remove-agreement", "keep": None, "lemma": "lemmatize-verbs"}
_CASINGS = {"lower": "lower-case", "keep": None, "true": "true-case", "sentence": "sentence-case"}


class Settings(TypedDict, total=False):
    """The arguments of `Language`, or those of them that a file or some flags give."""

    order: str | Mapping[str, float]
    per_clause: bool
    case: str
    verb_marking: str | None
    lexicon: PathLike | None
    agreement: str | None
    casing: str
    lang: str | None
    subjects: Iterable[str]
    objects: Iterable[str]
    rules: list[Rule]
    controlled: bool | None
    keep_together: Iterable[str]
    spacing: str
    control: str | None
    tokenizer: PathLike | None
    seed: int


def expanded(settings: Settings) -> list[Rule]:
    """Give all of a language's rules: those written, in their order, and around them those of the keys."""
    rules, lang = _with_order_and_case(settings), settings["lang"] or "en"
    first, last = _agreement(settings["agreement"], lang, rules), _casing(settings["casing"], rules)
    if settings["controlled"] is not False:
        # A case rule's own word on `complete` beats the default, but not a `controlled` that was asked for.
        rules = [
            _changed(rule, complete=True)
            if isinstance(rule, CaseMarking) and (settings["controlled"] or rule.complete is None)
            else rule
            for rule in rules
        ]
        closing = ["caseless-pronouns", "invariant-article"] if is_english(lang) else []
        if is_english(lang) or language_code(lang) in ELISIONS:
            closing.append("full-forms")
        if not is_english(lang):
            closing.append("caseless-arguments")
        written = {rule.rule_name for rule in rules}
        first += [as_rule(name) for name in closing if name not in written]
        if "true-features" not in written:
            last.insert(0, as_rule("true-features"))
    first += _clearing(rules, has_no_case=is_english(lang) and settings["controlled"] is not False)
    # Pieces are cut from the finished text.
    on_words = list(takewhile(lambda rule: rule.rule_stage != "line" or not settings["tokenizer"], rules))
    return [*first, *on_words, *last, *rules[len(on_words) :]]


def _clearing(rules: list[Rule], *, has_no_case: bool) -> list[Rule]:
    """Give rules that take away the source's values of the features that `rules` define anew.

    Otherwise *she* would be a third gender beside two classes, and *her* a case beside absorbed adpositions.
    A feature that some rule reads before any gives it is wanted as the source has it.
    """
    defined, given, wanted = set(), set[str](), set[str]()
    for rule in rules:
        where = scope_of(rule).where
        # A label with no feature is a feature's name.
        named = [label.feature or label.value for label in where.labels] if where else []
        read = {*rule.needs_features, *named}
        wanted |= read - given
        given.update(rule.gives_features)
        if isinstance(rule, Classes) or (isinstance(rule, Absorb) and rule.feature == "Case" and has_no_case):
            defined.add(rule.feature)
    return [
        as_rule(
            {
                "rule": "set",
                "where": f"X [{name}]",
                "features": {name: ""},
                "optional": True,
                "description": f"A word has only the {name.lower()} that the rules below give it.",
            }
        )
        for name in sorted((defined - wanted) & {*VALUES, "NounClass"})
    ]


def _with_order_and_case(settings: Settings) -> list[Rule]:
    rules, order, per_clause = settings["rules"], settings["order"], settings["per_clause"]
    verb_marking, lexicon = settings["verb_marking"], settings["lexicon"]
    # With no case or order of its own to refine, a setting goes to the rule that has one.
    if settings["case"] == "none" and _has(rules, CaseMarking):
        marking = {"verb_marking": verb_marking, "lexicon": lexicon}
        rules = _each_changed(rules, CaseMarking, **{key: value for key, value in marking.items() if value})
        verb_marking = lexicon = None
    if per_clause and order == "original" and _has(rules, ClauseOrder):
        rules = _each_changed(rules, ClauseOrder, per_clause=True)
        per_clause = False
    name = order.strip().lower() if isinstance(order, str) else None
    made = _case(settings["case"], verb_marking, lexicon)
    for key, rule in product(made, filter(_is_partial, rules)):
        if isinstance(rule, CaseMarking) and _markers_of(rule) == _markers_of(key):
            raise SettingError(
                f"The case {settings['case']!r} marks every argument, whatever the rule 'case' has as its "
                "`where` and `rate`.\nTo mark only some, keep the rule alone."
            )
    if name not in ("original", "shuffle"):
        made.insert(0, ClauseOrder(order if isinstance(order, str) else dict(order), per_clause))
    elif per_clause:
        raise SettingError(f"The order {name!r} draws nothing per clause. Use 'random' or weights.")
    rules = placed(rules, made)
    if name == "shuffle":
        rules = _after_stages(("words", "features", "forms"), rules, [as_rule("shuffle")])
    return rules


def placed(rules: list[Rule], made: list[Rule]) -> list[Rule]:
    """Put the rules that the keys `order` and `case` stand for among those that are written."""
    return _after_stages(("words", "features"), rules, made)


def _after_stages(earlier: tuple[str, ...], rules: list[Rule], made: list[Rule]) -> list[Rule]:
    """Put `made` after edits and the rules of the earlier stages, as far as no later stage comes first."""
    place = 0
    for at, rule in enumerate(rules, 1):
        if rule.precedes_flags if isinstance(rule, Edit) else rule.rule_stage in earlier:
            place = at
        elif rule.rule_stage in STAGES:
            break
    return [*rules[:place], *made, *rules[place:]]


def _agreement(agreement: str | None, lang: str, rules: list[Rule]) -> list[Rule]:
    default = "remove" if is_english(lang) and not _has(rules, AgreementRule) else "keep"
    agreement = chosen("agreement", agreement or default, _AGREEMENTS)
    if agreement == "remove" and not is_english(lang):
        raise SettingError(
            f"Agreement removal is a rule about English. For {lang!r}, choose 'keep' or 'lemma'."
        )
    return [as_rule(name)] if (name := _AGREEMENTS[agreement]) else []


def _casing(casing: str, rules: list[Rule]) -> list[Rule]:
    casing = chosen("casing", casing, _CASINGS)
    is_replaced = casing == "lower" and _has(rules, CasingRule)
    return [] if casing == "keep" or is_replaced else [as_rule(_CASINGS[casing])]


def _case(case: str, verb_marking: str | None, lexicon: PathLike | None) -> list[Rule]:
    case = chosen("case", case, ("none", *PARADIGMS))
    if lexicon is not None and case != "declension":
        raise SettingError(f"A lexicon gives declension classes, which the case {case!r} does not have.")
    if case != "none":
        keys = {"paradigm": case, "verb_marking": verb_marking or None, "lexicon": lexicon}
        return [as_rule({"rule": "case", **keys})]
    if chosen("verb_marking", verb_marking or "none", VERB_MARKINGS) != "none":
        raise SettingError("Verb marking repeats case suffixes, so it needs a case other than 'none'.")
    return []


def chosen(key: str, value: object, valid: Iterable[str]) -> str:
    with blaming(key):
        return one_of(key.replace("_", " "), value, valid)


def overridden(settings: Settings, flags: Settings, name: str) -> Settings:
    """Lay flags over the file `name`. Each replaces what the file says of its subject, or is refused."""
    settings, flags = settings.copy(), flags.copy()
    rules = settings.get("rules", [])
    # These say where the file's general order or case does not hold, so a flag replaces that and not them.
    exceptions = [
        *_exceptions(rules, ClauseOrder, has_key=settings.get("order", "original") != "original"),
        *_exceptions(rules, CaseMarking, has_key=settings.get("case", "none") != "none"),
    ]

    def is_flagged(rule: Rule, kind: type) -> bool:
        return isinstance(rule, kind) and rule not in exceptions

    if "order" in flags:
        settings.pop("per_clause", None)
        order = str(flags["order"]).strip().lower()
        if order in ("original", "shuffle"):
            rules = [rule for rule in rules if not isinstance(rule, ClauseOrder)]
        for rule in rules:
            if rule.orders == "clauses" or (rule.orders == "phrases" and order == "shuffle"):
                raise SettingError(
                    f"The rule {rule.rule_name!r} of {name} would undo the order {flags['order']!r}.\n"
                    "Leave one out, or stack them yourself in a language file."
                )
    if "case" in flags:
        settings.pop("lexicon", None)
        settings.pop("verb_marking", None)
        paradigm = chosen("case", flags["case"], ("none", *PARADIGMS))
        partial = [rule for rule in rules if is_flagged(rule, CaseMarking) and _is_partial(rule)]
        if paradigm == "none":
            exceptions.clear()
        elif partial:
            # The flag says how arguments are marked, and `where` and `rate` still say which.
            del flags["case"]
            settings.pop("case", None)
            marking = as_rule({"rule": "case", "paradigm": paradigm})
            rules = [_changed(marking, scope_of(rule)) if rule in partial else rule for rule in rules]
        if "case" in flags:
            rules = [rule for rule in rules if not is_flagged(rule, CaseMarking)]

    # A flag goes to the rule that does its job, if the file has one.
    if "order" in flags and any(is_flagged(rule, ClauseOrder) for rule in rules):
        settings.pop("order", None)
        flags.setdefault("per_clause", False)
    jobs = (
        (ClauseOrder, "order", ("order", "per_clause")),
        (CaseMarking, "case", ("lexicon", "verb_marking")),
    )
    for kind, subject, keys in jobs:
        changes = {key: value for key, value in flags.items() if key in keys}
        if changes and any(is_flagged(rule, kind) for rule in rules):
            rules = [_changed(rule, **changes) if is_flagged(rule, kind) else rule for rule in rules]
            if subject not in settings:
                for key in changes:
                    del flags[key]  # type: ignore[misc]
    flags["rules"] = [*rules, *flags.get("rules", ())]
    settings.update(flags)
    return settings


def _has(rules: list[Rule], kind: type) -> bool:
    return any(isinstance(rule, kind) for rule in rules)


def _markers_of(rule: Rule) -> list[object]:
    return [settings_of(rule)[key] for key in ("paradigm", "form")]


def _is_partial(rule: Rule) -> bool:
    return not scope_of(rule).is_everything


def _exceptions(rules: list[Rule], kind: type, *, has_key: bool) -> list[Rule]:
    """Give the rules of a kind that have `where` or `rate`, if another rule or a key acts everywhere."""
    alike = [rule for rule in rules if isinstance(rule, kind)]
    return list(filter(_is_partial, alike)) if has_key or not all(map(_is_partial, alike)) else []


def _changed(rule: Rule, scope: Scope | None = None, /, **changes: Any) -> Rule:
    return type(rule)(**settings_of(rule) | changes | {"_where_and_rate": scope or scope_of(rule)})


def _each_changed(rules: list[Rule], kind: type, **changes: Any) -> list[Rule]:
    return [_changed(rule, **changes) if isinstance(rule, kind) else rule for rule in rules]
