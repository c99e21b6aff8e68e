"""One derivation, seen as words, trees and alignments."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from synthlang.errors import SettingError, suggestion
from synthlang.grammar.limits import MAX_SIZE
from synthlang.grammar.production import Definition, Production, Terminal
from synthlang.trees.sentence import BLANK, ROOT, Range, Sentence

if TYPE_CHECKING:
    import nltk

Switches = Collection[str]
_MAX_KEPT_WORDS = 1_000


class Origin(NamedTuple):
    """A word of a tree. `position` and `form` are the text's, so a contraction's two words share them."""

    terminal: Terminal
    path: str
    position: int
    form: str


class Node:
    """A rule over its children. Nodes are shared between derivations, and so are their first side's words."""

    __slots__ = ("children", "plain_words", "production", "size")

    def __init__(self, production: Production, children: Sequence["Node"]) -> None:
        self.production, self.children = production, children
        self.plain_words: list[str] | None = None
        size = production.size
        for child in children:
            size += child.size
        if size > MAX_SIZE:
            cause = f"a sentence from this rule passes the limit of {MAX_SIZE:,} words and rules"
            raise production.place.error(cause, "Repeat fewer symbols, or lower the depth.")
        self.size: int = size

    def parts(self, side: int, switches: Switches) -> Sequence[int | Terminal]:
        parts = self.production.sides[side].parts
        return parts[::-1] if self.is_reversed(switches) else parts

    def is_reversed(self, switches: Switches) -> bool:
        return bool(switches) and len(self.production.switches.intersection(switches)) % 2 == 1

    def first_words(self) -> list[str]:
        words: list[str] = []
        for part in self.production.sides[0].parts:
            if isinstance(part, int):
                child = self.children[part]
                words += child.plain_words or child.first_words()
            else:
                words.append(part.form)
        if len(words) <= _MAX_KEPT_WORDS:
            self.plain_words = words
        return words

    def leaves(self, side: int, switches: Switches, path: str = "") -> Iterator[tuple[Terminal, str]]:
        """Give each word with the path to the rule that gave it, which is the same on every side."""
        for part in self.parts(side, switches):
            if isinstance(part, int):
                yield from self.children[part].leaves(side, switches, f"{path}/{part}")
            else:
                yield part, path


class Derivation:
    """A derivation is one sentence of a grammar, which can be seen as words, trees and alignments."""

    __slots__ = ("_definition", "_root")

    def __init__(self, definition: Definition, root: Node) -> None:
        self._definition, self._root = definition, root

    def words(self, side: int | str = 0, switches: Switches = ()) -> list[str]:
        """Give the words of one side.

        Args:
            side: The name of a side of the grammar, or its number from 0.
            switches: The names of switches. Each reverses the rules that are tagged with it.
        """
        if self._definition.contractions:
            return list({origin.position: origin.form for origin in self.origins(side, switches)}.values())
        if side == 0 and not switches:
            words = self._root.first_words().copy()
        else:
            side = resolve(self._definition, side, switches)
            words = [terminal.form for terminal, _ in self._root.leaves(side, switches)]
        return _respelt(self._definition, side, words) if self._definition.spellings else words

    def text(self, side: int | str = 0, switches: Switches = ()) -> str:
        """Give the words of one side, joined by spaces.

        Args:
            side: The name of a side of the grammar, or its number from 0.
            switches: The names of switches. Each reverses the rules that are tagged with it.
        """
        return " ".join(self.words(side, switches))

    def origins(self, side: int | str = 0, switches: Switches = ()) -> list[Origin]:
        """Each word of a side's tree, with the rule that gave it and its place in the text."""
        side = resolve(self._definition, side, switches)
        leaves = list(self._root.leaves(side, switches))
        terminals = [terminal for terminal, _ in leaves]
        forms = _respelt(self._definition, side, [terminal.form for terminal in terminals])
        joined = _contracted(self._definition, side, forms, terminals)
        origins, position = [], -1
        for at, (terminal, path) in enumerate(leaves):
            if at - 1 not in joined:
                position += 1
            origins.append(Origin(terminal, path, position, joined.get(at, joined.get(at - 1, forms[at]))))
        return origins

    @property
    def constructions(self) -> tuple[str, ...]:
        """The construction labels of the rules that were used, in the grammar's order."""
        found: set[str] = set()
        pending = [self._root] if self._definition.constructions else []
        while pending:
            node = pending.pop()
            found.update(node.production.constructions)
            pending += node.children
        return tuple(name for name in self._definition.constructions if name in found)

    def sentence(self, side: int | str = 0, switches: Switches = ()) -> Sentence:
        """Give the gold dependency tree of one side, ready for `transform`.

        As in Universal Dependencies, a contraction is a multiword token.

        Args:
            side: The name of a side of the grammar, or its number from 0.
            switches: The names of switches. Each reverses the rules that are tagged with it.
        """
        side = resolve(self._definition, side, switches)
        tree = _Dependencies(side, switches)
        tree.add(self._root)
        if not tree.terminals:
            return Sentence.without_tree([], BLANK)
        forms, _, lemmas, upos, xpos, feats = map(list, zip(*tree.terminals))
        empty = ["_"] * len(forms)
        forms = _respelt(self._definition, side, forms)
        joined = _contracted(self._definition, side, forms, tree.terminals)
        ranges = [Range(at, at + 1, form) for at, form in joined.items()]
        return Sentence(forms, lemmas, upos, xpos, feats, tree.parents, tree.deprels, empty, ranges=ranges)

    def tree(self, side: int | str = 0, switches: Switches = ()) -> "nltk.Tree":
        """Give the phrase-structure tree of one side.

        Args:
            side: The name of a side of the grammar, or its number from 0.
            switches: The names of switches. Each reverses the rules that are tagged with it.
        """
        from nltk import Tree

        number = resolve(self._definition, side, switches)
        origins = self.origins(number, switches)
        # A contraction stands where its first word would.
        forms = {origin.position: origin.form for origin in origins}
        words = (forms.pop(origin.position, None) for origin in origins)

        def subtree(node: Node) -> Any:
            parts = node.parts(number, switches)
            below = [subtree(node.children[part]) if isinstance(part, int) else next(words) for part in parts]
            return Tree(node.production.symbol, [part for part in below if part is not None])

        return subtree(self._root)

    def alignment(
        self,
        source: int | str = 0,
        target: int | str = 1,
        switches: Switches = (),
        target_switches: Switches = (),
    ) -> list[tuple[int, int]]:
        """Give the pairs of word positions, from 0, that translate each other.

        Two words of one rule align if their link numbers match.

        Args:
            source: The name or number of the side that comes first in each pair.
            target: The name or number of the side that comes second.
            switches: The switches that apply to the source side.
            target_switches: The switches that apply to the target side.
        """
        ours, theirs = self.origins(source, switches), self.origins(target, target_switches)
        return sorted({(ours[i].position, theirs[j].position) for i, j in links(ours, theirs)})

    def __repr__(self) -> str:
        return f"<Derivation {self.text()!r}>"


def links(source: Sequence[Origin], target: Sequence[Origin]) -> list[tuple[int, int]]:
    """Give the pairs of words that align, by their places in the two trees."""
    partners: dict[tuple[str, str], list[int]] = {}
    for at, origin in enumerate(target):
        partners.setdefault((origin.path, origin.terminal.link), []).append(at)
    return [
        (at, partner)
        for at, origin in enumerate(source)
        for partner in partners.get((origin.path, origin.terminal.link), ())
    ]


def resolve(definition: Definition, side: int | str, switches: Switches) -> int:
    """Check that a side and the switches exist, and give the side's number."""
    if isinstance(switches, str):
        raise TypeError("switches is a list of names, not one name")
    for switch in switches:
        if switch not in definition.switches:
            advice = suggestion(switch, definition.switches) if definition.switches else "It has none."
            raise SettingError(f"The grammar has no switch {switch!r}. {advice}")
    if isinstance(side, int) and 0 <= side < len(definition.sides):
        return side
    if side not in definition.sides:
        raise SettingError(f"The grammar has no side {side!r}. {suggestion(str(side), definition.sides)}")
    return definition.sides.index(side)


def _respelt(definition: Definition, side: int, words: list[str]) -> list[str]:
    """Apply the `%spell` rules to the list itself, and give it back."""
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


def _contracted(
    definition: Definition, side: int, words: Sequence[str], terminals: Sequence[Terminal]
) -> dict[int, str]:
    """Give the form of each contraction, by the position of the first of its two words."""
    found: dict[int, str] = {}
    rules = [rule for rule in definition.contractions if rule.side == definition.sides[side]]
    if not rules:
        return found
    for at, pair in enumerate(pairwise(words)):
        for rule in rules:
            if (
                rule.words == pair
                and at - 1 not in found
                and all(tag in ("", word.upos) for tag, word in zip(rule.tags, terminals[at : at + 2]))
            ):
                found.setdefault(at, rule.replacement)
    return found


class _Dependencies:
    def __init__(self, side: int, switches: Switches) -> None:
        self._side, self._switches = side, switches
        self.terminals: list[Terminal] = []
        self.parents: list[int] = []
        self.deprels: list[str] = []

    def add(self, node: Node) -> int | None:
        """Add a node's words, and give its head word unless it is empty."""
        parts, relations, head_at = node.production.sides[self._side]
        if head_at is None and parts:
            advice = "Mark one part with :head, and the others with their relations, as in NP:nsubj."
            raise node.production.place.error(
                "this rule names no head, so it gives no dependency tree", advice
            )
        heads = {}
        places = range(len(parts))
        for at in reversed(places) if node.is_reversed(self._switches) else places:
            part = parts[at]
            if not isinstance(part, int):
                heads[at] = len(self.terminals)
                self.terminals.append(part)
                self.parents.append(ROOT)
                self.deprels.append("root")
            elif (word := self.add(node.children[part])) is not None:
                heads[at] = word
        if not heads:
            return None
        # Where the head came out empty, a dependent takes its place, as in UD's treatment of ellipsis.
        head = heads.pop(head_at if head_at in heads else min(heads))
        for at, word in heads.items():
            self.parents[word], self.deprels[word] = head, relations[at]
        return head
