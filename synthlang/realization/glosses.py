"""A marked word cut into its morphs, as UD's MSeg and MGloss hold them."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple


class Morph(NamedTuple):
    text: str
    gloss: str


def affix_morphs(text: str, noted: Sequence[Morph]) -> list[Morph]:
    """An affix that a rule set without a gloss is its own."""
    if "".join(morph.text for morph in noted).lower() != text.lower():
        return [Morph(text, text)] if text else []
    # Taken from the text, since a rule may have given it a capital.
    ends = accumulate(len(morph.text) for morph in noted)
    return [Morph(text[end - len(own) : end], gloss) for (own, gloss), end in zip(noted, ends) if own]


def gloss_items(morphs: Sequence[Morph]) -> dict[str, str]:
    """Hyphens part the morphs, so one inside a morph becomes U+2011 and the counts stay equal."""

    def joined(parts: list[str]) -> str:
        cells = ("_".join((part.strip("-") or part).split()) for part in parts)
        return "-".join(cell.replace("-", "\u2011").replace("|", "¦").replace("=", "꞊") for cell in cells)

    return {
        "MSeg": joined([morph.text for morph in morphs]),
        "MGloss": joined([morph.gloss for morph in morphs]),
    }
