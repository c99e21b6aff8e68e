"""Case paradigms, and the classes that lemmas fall into."""

from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from synthlang.draws import Draws
from synthlang.errors import FieldError, InputError
from synthlang.files.digests import file_digest
from synthlang.files.fields import refuse_unknown
from synthlang.files.reading import PathLike, composed
from synthlang.files.tables import Row, read_table

# By row and number, the marker of each declension class.
Paradigm = Mapping[str, Mapping[str, tuple[str, ...]]]

_Cell = Annotated[str, Meta(pattern=r"^\S*\Z", description="one word, with no white space")]
# A row may be left whole: one entry serves both numbers, and one marker every class.
WrittenRow = tuple[_Cell, ...] | dict[str, tuple[_Cell, ...]]
_DECLENSIONS = {
    "nsubj": {"sg": ("kar", "par", "pa"), "pl": ("kon", "pon", "po")},
    "dobj": {"sg": ("kin", "it", "kit"), "pl": ("ker", "et", "ket")},
    "iobj": {"sg": ("ken", "kez", "ke"), "pl": ("kre", "kr", "re")},
    # Intransitive subjects, under tripartite alignment. The paper has no such row.
    "intr": {"sg": ("kul", "pul", "pu"), "pl": ("kum", "pum", "pe")},
}
_NUMBERS = ("sg", "pl")
PARADIGMS: dict[str, Paradigm] = {
    "overt": {row: {number: (f".{row}.{number}",) for number in _NUMBERS} for row in _DECLENSIONS},
    "implicit": {
        row: {number: cells[number][:1] for number in _NUMBERS} for row, cells in _DECLENSIONS.items()
    },
    "declension": _DECLENSIONS,
    "syncretic": {row: {number: (f".arg.{number}",) for number in _NUMBERS} for row in _DECLENSIONS},
}
CLASS_SHARES = (0.6, 0.3, 0.1)
_LEMMA_HEADERS = ("lemma", "word", "lexeme")
_CLASS_HEADERS = ("class", "decl", "declension")


def spelt_out(written: Mapping[str, WrittenRow], rows: tuple[str, ...]) -> Paradigm:
    refuse_unknown(written, rows)
    cells = {}
    for row in rows:
        if (given := written.get(row)) is None:
            raise FieldError(row, "is missing")
        cells[row] = given if isinstance(given, dict) else dict.fromkeys(_NUMBERS, given)
        if sorted(cells[row]) != sorted(_NUMBERS):
            raise FieldError(row, "must have the keys 'sg' and 'pl'")
    count = max(1, *(len(markers) for row in cells.values() for markers in row.values()))
    for row, numbers in cells.items():
        if any(len(markers) not in (1, count) for markers in numbers.values()):
            raise FieldError(row, f"must have one marker, or {count}: one for each class")
    return {row: {n: cell * (count // len(cell)) for n, cell in cells[row].items()} for row in rows}


class Lexicon:
    """Declension classes given by a file. A lemma that it lacks is in class 1."""

    def __init__(self, path: PathLike, class_count: int = 3) -> None:
        self.classes: dict[str, int] = {}
        rows, lemma_at, class_at = _columns(read_table(path, spaces=True), str(path))
        for line, cells in rows:
            lemma, given = (cells[at] if at < len(cells) else "" for at in (lemma_at, class_at))
            number = _class_number(given)
            if not lemma or number not in range(1, class_count + 1):
                cause = f"expected a lemma and a class from 1 to {class_count}, found {lemma!r} and {given!r}"
                raise InputError(str(path), line, cause)
            if self.classes.setdefault(composed(lemma), int(number)) != number:
                raise InputError(str(path), line, f"{lemma!r} was already given another class")
        self.digest = sha256(repr(sorted(self.classes.items())).encode()).hexdigest()[:12]

    def class_of(self, lemma: str) -> int | None:
        return self.classes.get(lemma) or self.classes.get(lemma.lower())


@lru_cache(maxsize=1 << 15)
def drawn_class(lemma: str, seed: int, turn: int, shares: tuple[float, ...]) -> int:
    """Give a lemma's class, from 0. It is the same in every sentence."""
    return Draws(seed, 0, turn).about(lemma).choice("declension", dict(enumerate(shares)))


def lexicon_in(path: Path, class_count: int) -> Lexicon:
    """Give a file's lexicon. It is parsed once, though a rule is made again for each change of its keys."""
    return _read_lexicon(path, class_count, file_digest(path))


@lru_cache(maxsize=2)
def _read_lexicon(path: Path, class_count: int, digest: str) -> Lexicon:
    return Lexicon(path, class_count)


def _columns(rows: list[Row], name: str) -> tuple[list[Row], int, int]:
    """The rows of data, and where lemma and class are: by header, or else first and last."""
    for at, (_, cells) in enumerate(rows[:5]):
        headers = [cell.strip("_").lower() for cell in cells]
        lemma_at = next((i for i, header in enumerate(headers) if header in _LEMMA_HEADERS), None)
        class_at = next((i for i, header in enumerate(headers) if header in _CLASS_HEADERS), None)
        if lemma_at is not None and class_at is not None and rows[at + 1 :]:
            return rows[at + 1 :], lemma_at, class_at
    if not rows:
        raise InputError(name, None, "the lexicon is empty")
    line, cells = rows[0]
    if len(cells) not in (2, 3):
        advice = "Give lemma and class, or lemma, frequency and class, or name the columns lemma and class."
        raise InputError(name, line, f"the row has {len(cells)} columns", advice)
    return rows, 0, len(cells) - 1


def _class_number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return 0
