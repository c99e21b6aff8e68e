"""Which rules can follow which. An order that cannot work is refused, and no rule is moved."""

import warnings
from collections import Counter
from collections.abc import Sequence

from synthlang.errors import SettingError, SynthlangWarning
from synthlang.files.reading import composed
from synthlang.language.rules import Rule, scope_of
from synthlang.language.signatures import signature_of
from synthlang.realization.tree import would_undo
from synthlang.syntax.language_codes import language_code

_ROLE_CASES = frozenset({"Nom", "Acc", "Dat", "Par", "Erg", "Abs"})


def require_workable(rules: Sequence[Rule], lang: str, has_tokenizer: bool) -> None:
    _require_case(rules)
    on_line = hiding = following = None
    has_pieces = has_affixes = False
    for at, rule in enumerate(rules):
        name = rule.rule_name
        for earlier in rules[:at] if rule.vowel_sets else ():
            _require_distinct(earlier, rule.vowel_sets)
        if rule.langs and language_code(lang) not in map(language_code, rule.langs):
            raise SettingError(f"The rule {name!r} is for {', '.join(rule.langs)} only, not {lang!r}.")
        if rule.needs_pieces and not has_tokenizer:
            raise SettingError(f"A {name} can count pieces only in a language that has a tokenizer.")
        if rule.needs_words and has_pieces:
            raise SettingError(
                f"{signature_of(rule)} needs words, so it must come before the rules that move pieces."
            )
        if rule.needs_spellings and hiding:
            raise SettingError(f"The rule {name!r} needs real words, so it must come before {hiding!r}.")
        if following and (rule.replaces_stems or (rule.adds_affixes and not has_affixes)):
            raise SettingError(
                f"The rule {following!r} fits affixes to stems, so it must come after {name!r}."
            )
        if rule.rule_stage == "order" and on_line and not rule.mends_phrases:
            raise SettingError(f"The rule {name!r} orders by the tree, {would_undo(on_line)}")
        if rule.mends_phrases:
            on_line = None
        if rule.breaks_phrases or rule.markers:
            on_line = name
        if rule.hides_spellings:
            hiding = name
        if rule.follows_affixes:
            following = name
        has_affixes |= rule.adds_affixes
        has_pieces |= has_tokenizer and rule.rule_stage == "line"


def _require_distinct(rule: Rule, sets: Sequence[Sequence[str]]) -> None:
    """Harmony must not merge a paradigm's affixes. Those that the user wrote may be meant to merge."""
    basic = {vowel: first for each in sets for vowel, first in zip(each, sets[0])}
    seen: dict[str, str] = {}
    # Labels such as .nsubj.sg never alternate.
    for form in (form for form in rule.affix_forms if rule.adds_affixes and not form.startswith(".")):
        other = seen.setdefault("".join(basic.get(letter, letter) for letter in composed(form)), form)
        if other != form:
            whose = f"the case {rule.paradigm_name!r}" if rule.paradigm_name else f"a rule {rule.rule_name!r}"
            message = (
                f"Harmony makes the affixes {other!r} and {form!r} of {whose} alike.\n"
                "Choose other `sets`, or write forms that differ in more than the vowels that alternate."
            )
            if rule.paradigm_name:
                raise SettingError(message)
            warnings.warn(message, SynthlangWarning, stacklevel=1)


def _require_case(rules: Sequence[Rule]) -> None:
    """A rule that reads the source's case too late would find it on all words but subjects and objects."""
    is_gone = False
    for rule in rules:
        if is_gone and _reads_role_cases(rule):
            raise SettingError(
                f"The rule {rule.rule_name!r} reads Case, which 'caseless-arguments' has taken off subjects "
                "and objects. A controlled language starts with that rule.\nList 'caseless-arguments' after "
                f"{rule.rule_name!r} in `rules`, or pass --no-controlled to keep the source's endings too."
            )
        is_gone = (is_gone or rule.rule_name == "caseless-arguments") and "Case" not in rule.gives_features


def _reads_role_cases(rule: Rule) -> bool:
    where = scope_of(rule).where
    labels = [label for label in where.labels if not label.is_known] if where else []
    if values := {label.value for label in labels if label.feature == "Case"}:
        is_asked = not values.isdisjoint(_ROLE_CASES)
    else:
        is_asked = any(label.value == "Case" for label in labels)
    return is_asked or "Case" in rule.needs_features


def turns_of(rules: Sequence[Rule]) -> list[int]:
    """Count, for each rule, those of its kind that come before it. Its draws depend on that number."""
    seen: Counter[object] = Counter()
    turns = []
    for rule in rules:
        kind = rule.rule_name or id(rule.declared)
        turns.append(seen[kind])
        seen[kind] += 1
    return turns
