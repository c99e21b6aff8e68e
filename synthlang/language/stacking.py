"""Which rules can follow which. An order that cannot work is refused, and no rule is moved."""

from collections import Counter
from collections.abc import Sequence

from synthlang.errors import SettingError
from synthlang.language.rules import Rule
from synthlang.language.signatures import signature_of
from synthlang.realization.tree import would_undo
from synthlang.syntax.english import language_code


def require_workable(rules: Sequence[Rule], lang: str, has_tokenizer: bool) -> None:
    on_line = hiding = following = None
    has_pieces = has_affixes = False
    for rule in rules:
        name = rule.rule_name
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


def turns_of(rules: Sequence[Rule]) -> list[int]:
    """Count, for each rule, those of its kind that come before it. Its draws depend on that number."""
    seen: Counter[object] = Counter()
    turns = []
    for rule in rules:
        kind = rule.rule_name or id(rule.declared)
        turns.append(seen[kind])
        seen[kind] += 1
    return turns
