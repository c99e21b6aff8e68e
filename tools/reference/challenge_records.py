"""The page of the keys in `challenge.jsonl`, from the classes that define them."""

from collections.abc import Iterator

from synthlang.grammar.sets.challenge_records import Record, TargetNoun, TargetVerb

from .settings import described

INTRODUCTION = """# Challenge records

`synthlang challenge` writes these records beside a [challenge set](../grammars.md#challenge-sets)."""
SECTIONS: dict[str, type] = {"Lines": Record, "Nouns": TargetNoun, "Verbs": TargetVerb}


def page() -> Iterator[str]:
    yield INTRODUCTION
    for title, kind in SECTIONS.items():
        yield from described(title, kind)
