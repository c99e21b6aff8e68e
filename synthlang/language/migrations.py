"""Older language files, turned into today's form."""

from synthlang.language.rules import Rule, as_rule
from synthlang.language.shorthand import Settings


def from_version_1(settings: Settings) -> Settings:
    """Write out what version 1 did unasked.

    It ran `pseudo-words` after the other rules on words, and gathered phrases before any order by the tree.
    """
    written = settings.get("rules", [])
    hiding = [rule for rule in written if rule.hides_spellings]
    rules: list[Rule] = []
    is_on_line = str(settings.get("order")).strip().lower() == "shuffle"
    for rule in written:
        if rule.rule_stage == "order" and is_on_line:
            rules.append(as_rule("gather"))
            is_on_line = False
        if not rule.hides_spellings:
            rules.append(rule)
        is_on_line |= rule.breaks_phrases or bool(rule.markers)
    place = len(rules)
    if "tokenizer" in settings:
        place = next((at for at, rule in enumerate(rules) if rule.rule_stage == "line"), place)
    return settings | {"rules": [*rules[:place], *hiding, *rules[place:]]}
