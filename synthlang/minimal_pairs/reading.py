"""Files of minimal pairs, read for carrying, scoring or export."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from synthlang.corpus.records import FORMATS, lines_of
from synthlang.errors import InputError
from synthlang.files.reading import PathLike, TextFile

# With fewer pairs, the 95% interval of an accuracy can reach over 20 points to either side.
MIN_PAIRS = 20
TEXTS, IDS = ("sentence_good", "sentence_bad"), ("ids_good", "ids_bad")
_MULTIBLIMP = {"sen": TEXTS[0], "wrong_sen": TEXTS[1]}
_MULTIBLIMP_ORDER = ("prefix", "cloze_prompt", "verb_idx", "child_idx", "wo", "distance")
_NO_UID = "none"
# Zorro's files are plain sentences, so only their names tell them from a corpus.
_ZORRO = {
    "agreement_determiner_noun": "across_1_adjective between_neighbors",
    "agreement_subject_verb": "across_prepositional_phrase across_relative_clause in_question_with_aux "
    "in_simple_question",
    "anaphor_agreement": "pronoun_gender",
    "argument_structure": "dropped_argument swapped_arguments transitive",
    "binding": "principle_a",
    "case": "subjective_pronoun",
    "ellipsis": "n_bar",
    "filler-gap": "wh_question_object wh_question_subject",
    "irregular": "verb",
    "island-effects": "adjunct_island coordinate_structure_constraint",
    "local_attractor": "in_question_with_aux",
    "npi_licensing": "matrix_question only_npi_licensor",
    "quantifiers": "existential_there superlative",
}
_FORMATS = (
    "Pairs are JSON Lines or a table, with sentence_good and sentence_bad, or sen and wrong_sen.\n"
    "CLAMS's files are read too, and Zorro's under their own names."
)
Numbered = Iterator[tuple[int, Mapping[str, Any]]]


class Pair(NamedTuple):
    """A pair, as `texts`, `ids` or both, with the good member first. `fields` has BLiMP's names."""

    line: int
    uid: str
    texts: list[str] | None
    ids: list[list[int]] | None
    own_parse: bool
    carried: bool
    fields: dict[str, Any]


def read_pairs(path: PathLike) -> list[Pair]:
    return pairs_in(lines_of(path), TextFile(path).name)


def pairs_in(lines: Iterable[str], file: str) -> list[Pair]:
    lines = list(lines)
    if not any(map(str.strip, lines)):
        raise InputError(file, None, "it has no pairs")
    if _is_syntaxgym(lines):
        cause = "this is a SyntaxGym suite, which compares regions of sentences and is not read"
        raise InputError(file, None, cause, _FORMATS)
    if (records := _records(lines, file)) is None:
        raise InputError(file, None, "this is not a file of pairs", _FORMATS)
    if not (pairs := [as_pair(record, file, line) for line, record in records if record]):
        raise InputError(file, None, "it has no pairs")
    return pairs


def holds_pairs(lines: Sequence[str], file: str) -> bool:
    """Is this a benchmark's file, and so not text or records to be read as prose?"""
    if not (first := _first(lines)).startswith("{"):
        return _records(lines, file) is not None
    keys = (*TEXTS, *IDS, "wrong_sen")
    return _is_syntaxgym(lines) or any(re.search(rf'[{{,]\s*"{key}"\s*:', first) for key in keys)


def _first(lines: Sequence[str]) -> str:
    return next(filter(None, map(str.strip, lines)), "")


def _is_syntaxgym(lines: Sequence[str]) -> bool:
    return _first(lines).startswith("{") and any(re.search(r'(?<!\\)"region_meta"\s*:', x) for x in lines)


def _records(lines: Sequence[str], file: str) -> Numbered | None:
    first, name = _first(lines), Path(file).name.partition(".")[0]
    if first.startswith("{"):
        return enumerate(FORMATS["jsonl"](enumerate(lines, 1), file, "jsonl").records(keep_broken=False), 1)
    columns = {cell.strip(' "') for cell in re.split("[\t,;]", first)}
    for good, bad in (TEXTS, _MULTIBLIMP):
        if {good, bad} <= columns:
            return _table(lines, file, "tsv" if "\t" in first else "csv", good)
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    phenomenon, _, paradigm = name.rpartition("-")
    if paradigm in _ZORRO.get(phenomenon, "").split():
        return _zorro(filled, file, name)
    labels = "".join({"True": "T", "False": "F"}.get(line.partition("\t")[0], "?") for _, line in filled)
    return _clams(filled, name) if re.fullmatch("(?:TF+)++", labels) else None


def _table(lines: Sequence[str], file: str, kind: str, column: str) -> Numbered:
    one, other = (FORMATS[kind](enumerate(lines, 1), file, kind, [column], has_header=True) for _ in range(2))
    records = zip(one.rows(), other.records(keep_broken=False))
    return ((row.line, cells) for row, cells in records if any(cells.values()))


def _zorro(lines: list[tuple[int, str]], file: str, uid: str) -> Numbered:
    """Read Zorro's format, in which each bad sentence stands above its good one."""
    if len(lines) % 2:
        raise InputError(file, lines[-1][0], "a file of Zorro has two lines for each pair, and this is alone")
    for (number, bad), (_, good) in zip(lines[::2], lines[1::2]):
        yield number, {TEXTS[0]: good, TEXTS[1]: bad, "UID": uid}


def _clams(lines: list[tuple[int, str]], uid: str) -> Numbered:
    """Read CLAMS's format, in which a `True` sentence is followed by its `False` ones."""
    good = ""
    for number, line in lines:
        label, _, text = line.partition("\t")
        if label == "True":
            good = text
        else:
            yield number, {TEXTS[0]: good, TEXTS[1]: text, "UID": uid}


def as_pair(record: Mapping[str, Any], file: str, line: int) -> Pair:
    fields = dict(record)
    if "wrong_sen" in record and TEXTS[1] not in record:
        fields = {_MULTIBLIMP.get(key, key): record[key] for key in record if key not in _MULTIBLIMP_ORDER}
        if "phenomenon" in fields:
            fields.setdefault("UID", fields["phenomenon"])
    texts, ids = [fields.get(key) for key in TEXTS], [fields.get(key) for key in IDS]
    has_ids = ids != [None, None]
    has_texts = texts != [None, None] or not has_ids
    if has_texts:
        for key, text in zip(TEXTS, texts):
            _require_text(key, text, file, line)
    if has_ids:
        for key, own in zip(IDS, ids):
            if not isinstance(own, list) or not own or any(type(each) is not int for each in own):
                raise InputError(file, line, f"{key!r} must be a list of whole numbers, and not an empty one")
    return Pair(
        line,
        _NO_UID if fields.get("UID") in (None, "") else str(fields["UID"]),
        [fields[key] for key in TEXTS] if has_texts else None,
        [fields[key] for key in IDS] if has_ids else None,
        # A table has these as text.
        str(fields.get("own_parse")).lower() == "true",
        str(fields.get("carried")).lower() == "true",
        fields,
    )


def _require_text(key: str, text: object, file: str, line: int) -> None:
    if not isinstance(text, str) or not text.strip():
        raise InputError(file, line, f"{key!r} is missing, blank or not text", _FORMATS)
    if re.search(r"[\ud800-\udfff]", text):
        cause = f"{key!r} holds half of a surrogate pair, as when an emoji is cut in two"
        raise InputError(file, line, cause, "Mend or remove that character.")
