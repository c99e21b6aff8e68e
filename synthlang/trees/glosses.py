"""A marked word cut into its morphs, as UD's MSeg and MGloss hold them."""

from collections.abc import Sequence
from typing import NamedTuple


class Morph(NamedTuple):
    text: str
    gloss: str


def affix_morphs(text: str, noted: Sequence[Morph]) -> list[Morph]:
    """An affix that a rule set without a gloss is its own."""
    is_whole = "".join(morph.text for morph in noted) == text
    return [morph for morph in (noted if is_whole else [Morph(text, text)]) if morph.text]


def gloss_items(morphs: Sequence[Morph]) -> dict[str, str]:
    """Hyphens part the morphs, so one inside a morph becomes U+2011 and the counts stay equal."""

    def joined(parts: list[str]) -> str:
        cells = ("_".join((part.strip("-") or part).split()) for part in parts)
        return "-".join(cell.replace("-", "\u2011").replace("|", "¦").replace("=", "꞊") for cell in cells)

    return {
        "MSeg": joined([morph.text for morph in morphs]),
        "MGloss": joined([morph.gloss for morph in morphs]),
    }
