"""The challenge sets that an experiment's file names. Its family keeps their sentences out of training."""

from collections.abc import Iterable
from pathlib import Path

from synthlang.files.toml import Table
from synthlang.grammar.engine import Grammar
from synthlang.grammar.sets.challenge_sets import require_listable, target_side


def challenges_in(table: Table, targets: Iterable[str]) -> dict[str, Grammar]:
    challenges = table.table("challenge").allow(targets)
    return {target: _challenge(challenges, target) for target in challenges.values}


def _challenge(challenges: Table, target: str) -> Grammar:
    table = challenges.table(target).allow(("grammar", "vocabulary"))
    # Each is a file, or else a bundled name.
    given = {
        key: path if (path := table.get(key, Path)).is_file() else table.get(key, str) for key in table.values
    }
    with table.placing_errors():
        grammar = Grammar.load(given.get("grammar", "challenge"), vocabulary=given.get("vocabulary"))
    require_listable(grammar)
    if (side := target_side(grammar)) != target:
        raise challenges.error(
            target,
            f"is a challenge set into {side!r}, but the models translate into {target!r}",
            f"Name a grammar whose target side is {target!r}. "
            f"If the two are one language, call the target {side!r}.",
        )
    return grammar
