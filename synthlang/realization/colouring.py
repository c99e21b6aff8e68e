"""What colour and gloss each word of a sentence gets."""

from typing import NamedTuple, Protocol
from unicodedata import category, east_asian_width

from synthlang.realization.morphs import STEM, Morph, leipzig
from synthlang.realization.working_tree import Tree
from synthlang.trees.projective import top_down
from synthlang.trees.sentence import ROOT


class Showable(Protocol):
    tree: Tree

    def written_order(self) -> list[int]: ...


class Shown(NamedTuple):
    """`slot` is the word's index in the tree. `role` is S, V, O or empty."""

    slot: int
    prefix: str
    stem: str
    suffix: str
    role: str
    head: int
    deprel: str

    @property
    def text(self) -> str:
        return self.prefix + self.stem + self.suffix


def shown_words(tree: Tree, order: list[int]) -> list[Shown]:
    roles, words, spellings = _roles(tree), [], tree.spelt_out()
    for word in order:
        prefix, suffix = (
            "".join(m.text for m in side.get(word, ())) for side in (tree.prefixes, tree.suffixes)
        )
        parts = (prefix, spellings[word].removeprefix(prefix).removesuffix(suffix), suffix, roles[word])
        if tree.is_added(word):
            # It is coloured as a marker is.
            parts = ("", "", "".join(parts[:3]), "")
        prefix, stem, suffix, role = map(printable, parts)
        words.append(
            Shown(word, prefix, stem, suffix, role, tree.parents[word], printable(tree.deprels[word]))
        )
    return words


def glossed(out: Showable) -> list[tuple[str, str]]:
    """Give each word's segments and gloss in Leipzig's notation, as `("kot-lar", "cat-PL")`."""
    return [leipzig(shown_morphs(out.tree, word)) for word in out.written_order()]


def shown_morphs(tree: Tree, word: int) -> list[Morph]:
    """Give a word's morphs. A hyphen in a stem's gloss alone would seem to part two, so it becomes `_`."""
    return [
        morph._replace(gloss=morph.gloss.replace("-", "_"))
        if morph.kind == STEM and "-" not in morph.text
        else morph
        for morph in tree.morphs(word)
    ]


def needs_glosses(tree: Tree) -> bool:
    """Tell whether rules have done more to words than a reader of the source language can follow."""
    return tree.is_glossed or any((tree.prefixes, tree.suffixes, tree.inner, *tree.glosses.values()))


def width_of(text: str) -> int:
    """Count the columns that a text fills in a font of fixed width."""
    spacing = (letter for letter in text if category(letter) not in ("Mn", "Me"))
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in spacing)


def printable(text: str) -> str:
    """A corpus must not be able to send escape codes to a terminal."""
    return "".join(
        letter if letter.isprintable() else letter.encode("unicode_escape").decode() for letter in text
    )


def _roles(tree: Tree) -> list[str]:
    """A word takes the block that it is in, in the innermost clause that has it."""
    blocks: dict[int, dict[int, str]] = {}
    for clause in () if tree.source.unparsed else tree.clauses:
        blocks[clause.head] = dict.fromkeys(clause.members, "")
        layout = clause.layout
        while layout:
            for role, block in (("S", layout.subject), ("V", layout.verb_group), ("O", layout.objects)):
                blocks[clause.head] |= {clause.members[at]: role for at in block}
            layout = layout.inner  # type: ignore[assignment]
    phrases, roles = {ROOT: ""}, [""] * len(tree.forms)
    for word in top_down(tree.families):
        head = tree.parents[word]
        phrases[word] = blocks[head].get(word, "") if head in blocks else phrases[head]
        roles[word] = blocks[word][word] if word in blocks else phrases[word]
        if not phrases[word] and word not in blocks and tree.upos[word] == "VERB":
            roles[word] = "V"
    return ["" if upos == "PUNCT" else role for role, upos in zip(roles, tree.upos)]
