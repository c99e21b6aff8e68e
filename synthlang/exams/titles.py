"""A few words that say what a rule is about."""

from collections.abc import Mapping, Sequence

from synthlang.display.escaping import markdown_text
from synthlang.exams.terms import feature_name, gloss_meaning, listed, value_name
from synthlang.exams.tracing import Trace
from synthlang.language.rules import Rule

_QUOTED = 3
# For the rules whose own names say too little.
_BY_NAME = {
    "correlation-pairs": "order within phrases",
    "full-forms": "contractions",
    "head-direction": "order within phrases",
    "move": "a phrase that moves",
    "noun-phrase": "order around a noun",
    "pseudo-words": "stems",
    "strip": "no inflection from the source",
}


def title(rule: Rule, place: int, traces: Sequence[Trace], removed: Sequence[str]) -> str:
    """Give Markdown. `removed` has the words that the rule leaves out, quoted, the commonest first."""
    if removed:
        return f"leaving out {', '.join(removed[:_QUOTED])}" + " and others" * (len(removed) > _QUOTED)
    return markdown_text(_subject(rule, place, traces))


def _subject(rule: Rule, place: int, traces: Sequence[Trace]) -> str:
    name, declared = rule.rule_name or "", rule.declared
    if name == "mark" and declared.by:
        return f"marking {listed(map(feature_name, declared.by), 'and')}"
    if name == "agree":
        names = list(map(feature_name, declared.features))
        return f"agreement in {listed(names, 'and')}" if 0 < len(names) <= _QUOTED else "agreement"
    if name == "set" and isinstance(declared.features, Mapping):
        return f"what counts as {listed((_value(*each) for each in declared.features.items()), 'and')}"
    glosses = {
        gloss for trace in traces for (_, (_, gloss, _)), maker in trace.makers.items() if maker == place
    }
    if len(glosses) == 1:
        return f"marking {gloss_meaning(*glosses)}"
    return _BY_NAME.get(name) or name.replace("-", " ").replace("_", " ")


def _value(feature: str, value: str) -> str:
    if value == "Yes":
        return feature_name(feature)
    return value_name(feature, value) if value else f"having no {feature_name(feature)}"
