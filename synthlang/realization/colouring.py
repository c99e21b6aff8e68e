"""What colour each word of a sentence gets."""

from typing import NamedTuple

from synthlang.realization.tree import Realization
from synthlang.trees.projective import top_down
from synthlang.trees.sentence import ROOT


class Shown(NamedTuple):
    """`slot` is the word's source index, or higher if it was inserted. `role` is S, V, O or empty."""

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


def shown_words(out: Realization) -> list[Shown]:
    source, roles = out.source, _roles(out)
    words = []
    for slot in out.slots:
        if slot < len(source):
            parts = (
                out.prefixes.get(slot, ""),
                out.forms[slot],
                out.suffixes.get(slot, ""),
                source.deprels[slot],
            )
            prefix, stem, suffix, deprel = map(printable, parts)
            words.append(Shown(slot, prefix, stem, suffix, roles[slot], source.parents[slot], deprel))
        else:
            inserted = out.insertions[slot - len(source)]
            words.append(Shown(slot, "", "", printable(inserted.form), "", inserted.head, inserted.deprel))
    return words


def printable(text: str) -> str:
    """A corpus must not be able to send escape codes to a terminal."""
    return "".join(
        letter if letter.isprintable() else letter.encode("unicode_escape").decode() for letter in text
    )


def _roles(out: Realization) -> list[str]:
    """A word takes the block that it is in, in the innermost clause that has it."""
    source = out.source
    blocks: dict[int, dict[int, str]] = {}
    for clause in () if source.unparsed else out.clauses:
        blocks[clause.head] = dict.fromkeys(clause.members, "")
        layout = clause.layout
        while layout:
            for role, block in (("S", layout.subject), ("V", layout.verb_group), ("O", layout.objects)):
                blocks[clause.head] |= {clause.members[at]: role for at in block}
            layout = layout.inner  # type: ignore[assignment]
    phrases, roles = {ROOT: ""}, [""] * len(source)
    for word in top_down(source.families):
        head = source.parents[word]
        phrases[word] = blocks[head][word] if head in blocks else phrases[head]
        roles[word] = blocks[word][word] if word in blocks else phrases[word]
        if not phrases[word] and word not in blocks and source.upos[word] == "VERB":
            roles[word] = "V"
    return ["" if upos == "PUNCT" else role for role, upos in zip(roles, source.upos)]
