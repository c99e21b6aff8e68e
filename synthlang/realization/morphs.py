"""The morphs that a word is made of, and how UD's MSeg and MGloss hold them."""

from collections.abc import Iterator, MutableMapping, Sequence
from typing import NamedTuple


class Morph(NamedTuple):
    text: str
    gloss: str


class Affixes(MutableMapping[int, str]):
    """Each word's prefixes, or its suffixes, as one text. To set that text is to edit the morphs."""

    def __init__(self, morphs: dict[int, list[Morph]]) -> None:
        self._morphs = morphs

    def __getitem__(self, word: int) -> str:
        return "".join(morph.text for morph in self._morphs[word])

    def __setitem__(self, word: int, text: str) -> None:
        """Morphs that still start the text, in any letter case, keep their glosses. The rest is its own."""
        morphs = []
        for old, gloss in self._morphs.get(word, ()):
            if text[: len(old)].lower() != old.lower():
                break
            morphs.append(Morph(text[: len(old)], gloss))
            text = text[len(old) :]
        self._morphs[word] = [*morphs, Morph(text, text)] if text else morphs

    def __delitem__(self, word: int) -> None:
        del self._morphs[word]

    def __iter__(self) -> Iterator[int]:
        return iter(self._morphs)

    def __len__(self) -> int:
        return len(self._morphs)

    def __repr__(self) -> str:
        return repr(dict(self))


def gloss_items(morphs: Sequence[Morph]) -> dict[str, str]:
    """Give MSeg and MGloss. Hyphens part the morphs, so one inside a morph becomes U+2011."""

    def joined(parts: list[str]) -> str:
        cells = ("_".join((part.strip("-") or part).split()) for part in parts)
        return "-".join(cell.replace("-", "\u2011").replace("|", "¦").replace("=", "꞊") for cell in cells)

    return {
        "MSeg": joined([morph.text for morph in morphs]),
        "MGloss": joined([morph.gloss for morph in morphs]),
    }
