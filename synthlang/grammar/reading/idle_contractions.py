"""Finding a `%contract` that can never apply."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from synthlang.grammar.production import Definition, Place, Terminal

_NEVER = "this contraction never applies, as"


def idle_contractions(definition: Definition) -> Iterator[tuple[Place, str]]:
    for rule in definition.contractions:
        side = definition.sides.index(rule.side)
        parts = (part for production in definition.productions for part in production.sides[side].parts)
        terminals = {part for part in parts if not isinstance(part, int)}
        matches = []
        for word, tag in zip(rule.words, rule.tags):
            spellings = [s for s in definition.spellings if s.side == rule.side and s.replacement == word]
            forms = {word}.union(*(spelling.words for spelling in spellings))
            found = {terminal for terminal in terminals if terminal.form in forms}
            matches.append({terminal for terminal in found if tag in ("", terminal.upos)})
            if not matches[-1]:
                if found:
                    tags = ", ".join(sorted({terminal.upos for terminal in found}))
                    yield rule.place, f"{_NEVER} {word!r} never has the tag {tag}, but only {tags}"
                else:
                    hint = "letter case counts, and a tag is in capitals, as in dem/DET"
                    yield rule.place, f"{_NEVER} the side {rule.side} has no word {word!r} ({hint})"
                break
        else:
            if not _can_meet(definition, side, *matches):
                yield rule.place, f"{_NEVER} {rule.words[1]!r} never follows {rule.words[0]!r}"


def _can_meet(definition: Definition, side: int, firsts: set[Terminal], seconds: set[Terminal]) -> bool:
    """Features are left aside, since another vocabulary may bring the two words together."""
    # For each symbol: can it start with the second word, end with the first, or be empty?
    known: dict[str, tuple[bool, bool, bool]] = defaultdict(lambda: (False, False, False))
    has_changed = True
    while has_changed:
        has_changed = False
        for production in definition.productions[::-1]:
            edges = [
                known[production.children[part][0]]
                if isinstance(part, int)
                else (part in seconds, part in firsts, False)
                for part in production.sides[side].parts
            ]
            for order in (edges, edges[::-1])[: 1 + bool(production.switches)]:
                if (found := _joined(order)) is None:
                    return True
                old = known[production.symbol]
                known[production.symbol] = old[0] or found[0], old[1] or found[1], old[2] or found[2]
                has_changed |= known[production.symbol] != old
    return False


def _joined(edges: Iterable[tuple[bool, bool, bool]]) -> tuple[bool, bool, bool] | None:
    """The edges of parts in a row, or None if the two words meet among them."""
    starts, ends, is_empty = False, False, True
    for next_starts, next_ends, next_is_empty in edges:
        if ends and next_starts:
            return None
        starts |= is_empty and next_starts
        ends = next_ends or (ends and next_is_empty)
        is_empty &= next_is_empty
    return starts, ends, is_empty
