"""Minimal pairs in BLiMP's form, read for scoring or for export."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from synthlang.errors import InputError

_TEXTS, _IDS = ("sentence_good", "sentence_bad"), ("ids_good", "ids_bad")
_NO_UID = "none"


class Pair(NamedTuple):
    """It has `texts`, `ids` or both, each with the good member first."""

    line: int
    uid: str
    texts: list[str] | None
    ids: list[list[int]] | None


def pairs_in(lines: Iterable[str], file: str) -> list[Pair]:
    pairs = [_pair(line, file, number) for number, line in enumerate(lines, 1) if line.strip()]
    if not pairs:
        raise InputError(file, None, "it has no pairs")
    return pairs


def _pair(line: str, file: str, number: int) -> Pair:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise InputError(file, number, "this is not a JSON object", "A file of pairs has one on each line.")
    texts, ids = ([record.get(key) for key in keys] for keys in (_TEXTS, _IDS))
    has_ids = ids != [None, None]
    has_texts = texts != [None, None] or not has_ids
    for key, text in zip(_TEXTS * has_texts, texts):
        if not isinstance(text, str) or not text.strip():
            raise InputError(file, number, f"{key!r} is missing, blank or not text")
        try:
            text.encode()
        except UnicodeEncodeError:
            raise InputError(file, number, f"{key!r} holds half of a surrogate pair") from None
    for key, own in zip(_IDS * has_ids, ids):
        if not isinstance(own, list) or not own or any(type(each) is not int for each in own):
            raise InputError(file, number, f"{key!r} must be a list of whole numbers, and not an empty one")
    uid = record.get("UID")
    return Pair(
        number,
        _NO_UID if uid is None else str(uid),
        [record[key] for key in _TEXTS] if has_texts else None,
        [record[key] for key in _IDS] if has_ids else None,
    )
