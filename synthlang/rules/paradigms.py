"""Case paradigms, and the classes that lemmas fall into."""

import re
from collections.abc import Mapping
from hashlib import sha256

from synthlang.errors import InputError
from synthlang.files.reading import PathLike
from synthlang.files.tables import read_table

# For each cell such as `nsubj.sg`, its marker in each declension class.
Paradigm = Mapping[str, tuple[str, ...]]

_DECLENSIONS = {
    "nsubj.sg": ("kar", "par", "pa"),
    "nsubj.pl": ("kon", "pon", "po"),
    "dobj.sg": ("kin", "it", "kit"),
    "dobj.pl": ("ker", "et", "ket"),
    "iobj.sg": ("ken", "kez", "ke"),
    "iobj.pl": ("kre", "kr", "re"),
}
PARADIGMS: dict[str, Paradigm] = {
    "overt": {cell: (f".{cell}",) for cell in _DECLENSIONS},
    "implicit": {cell: markers[:1] for cell, markers in _DECLENSIONS.items()},
    "declension": _DECLENSIONS,
    "syncretic": {cell: (f".arg.{cell[-2:]}",) for cell in _DECLENSIONS},
}
CLASS_SHARES = (0.6, 0.3, 0.1)
_CLASS_NUMBER = re.compile(r"(\d{1,4})(?:[.,]0+)?")


class Lexicon:
    """Declension classes given by a file. A lemma that it lacks is in class 1."""

    def __init__(self, path: PathLike, class_count: int = 3) -> None:
        self.path = path
        self.classes: dict[str, int] = {}
        rows = read_table(path, spaces=True)
        # A title and a header may come first.
        while rows[:-1] and _is_heading(rows[0][1], rows[1][1]):
            del rows[0]
        if not rows:
            raise InputError(str(path), None, "the lexicon is empty")
        for line, cells in rows:
            if len(cells) not in (2, 3):
                cause = f"the row has {len(cells)} columns"
                raise InputError(
                    str(path), line, cause, "Give lemma and class, or lemma, frequency and class."
                )
            number = _CLASS_NUMBER.fullmatch(cells[-1])
            if not number or not 1 <= int(number[1]) <= class_count or len(cells) < len(rows[0][1]):
                cause = (
                    f"the class of {cells[0]!r} must be a number from 1 to {class_count}, in the last column"
                )
                raise InputError(str(path), line, cause)
            if self.classes.setdefault(cells[0], int(number[1])) != int(number[1]):
                raise InputError(str(path), line, f"{cells[0]!r} was already given another class")
        self.digest = sha256(repr(sorted(self.classes.items())).encode()).hexdigest()[:12]

    def class_of(self, lemma: str) -> int:
        return self.classes.get(lemma) or self.classes.get(lemma.lower(), 1)

    def __repr__(self) -> str:
        return f"Lexicon({self.digest})"


def _is_heading(cells: list[str], next_cells: list[str]) -> bool:
    if len(cells) == 1:
        return not _CLASS_NUMBER.fullmatch(next_cells[-1])
    return (
        bool(re.search("lemma|word|class|decl", " ".join(cells), re.IGNORECASE))
        and not cells[-1][0].isdigit()
    )
