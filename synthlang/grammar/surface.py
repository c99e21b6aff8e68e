"""How neighbouring words change each other: respelling, and then contraction."""

from collections.abc import Sequence
from itertools import pairwise

from synthlang.grammar.production import Definition, Terminal


def respelt(definition: Definition, side: int, words: list[str]) -> list[str]:
    """The same list, with the `%spell` rules applied."""
    for spelling in definition.spellings:
        if spelling.side == definition.sides[side] and not spelling.words.isdisjoint(words):
            for at, word in enumerate(words):
                beside = at + spelling.offset
                if (
                    word in spelling.words
                    and 0 <= beside < len(words)
                    and spelling.context.is_at_edge(words[beside], at_start=spelling.offset > 0)
                ):
                    words[at] = spelling.replacement
    return words


def contracted(
    definition: Definition, side: int, words: Sequence[str], terminals: Sequence[Terminal]
) -> dict[int, str]:
    """The form of each contraction, by the position of the first of its two words."""
    found: dict[int, str] = {}
    rules = [rule for rule in definition.contractions if rule.side == definition.sides[side]]
    for at, pair in enumerate(pairwise(words) if rules else ()):
        for rule in rules:
            if (
                rule.words == pair
                and at - 1 not in found
                and all(tag in ("", word.upos) for tag, word in zip(rule.tags, terminals[at : at + 2]))
            ):
                found.setdefault(at, rule.replacement)
    return found
