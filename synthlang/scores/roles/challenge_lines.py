"""Reads `challenge.jsonl`, in any version, for scoring."""

import json
import unicodedata
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from synthlang.errors import InputError
from synthlang.files.reading import PathLike, composed, read_lines
from synthlang.grammar.sets.challenge_records import FORMAT_VERSION
from synthlang.scores.roles.migrations import upgraded

Words = tuple[str, ...]
_NEEDED = (
    *("subject", "subject_number", "object", "object_number"),
    *("polarity", "target", "target_subject", "target_object"),
)


class Noun(NamedTuple):
    """A `TargetNoun` of the file, with its text cut into words."""

    lemma: str
    number: str
    role: str
    relative: bool
    verb: int | None
    host: int | None
    word: Words
    phrase: Words


class Verb(NamedTuple):
    lemma: str
    subject: int | None
    words: Words


class Line(NamedTuple):
    """Nouns and verbs are in the reference's order."""

    target: str
    reference: Words
    nouns: tuple[Noun, ...]
    verbs: tuple[Verb, ...]
    polarity: str
    numbers: str
    constructions: tuple[str, ...]


def words_of(text: str) -> Words:
    """In lower case and without punctuation, so that tokenizing a translation changes nothing."""
    return tuple(word for token in text.split() for word in _words_in_token(token))


@lru_cache(maxsize=8192)
def _words_in_token(token: str) -> Words:
    # A vowel sign is a mark, which `\w` would take for the end of a word.
    runs = groupby(composed(token).lower(), lambda letter: unicodedata.category(letter)[0] in "LMN")
    return tuple("".join(letters) for is_word, letters in runs if is_word)


def read_challenge(path: PathLike) -> list[Line]:
    lines = []
    for number, text in enumerate(read_lines(path), 1):
        if not text.strip():
            continue
        try:
            lines.append(_line(json.loads(text)))
        except json.JSONDecodeError as error:
            cause = f"invalid JSON: {error.msg}"
            raise InputError(str(path), number, cause, "Give a challenge.jsonl.") from None
        except ValueError as error:
            advice = "Give a challenge.jsonl with a target side, as synthlang challenge writes it."
            raise InputError(str(path), number, str(error), advice) from None
    return lines


def _line(record: Any) -> Line:
    for key in _NEEDED:
        _get(record, key, str)
    if record.get("version") not in range(1, FORMAT_VERSION + 1):
        raise ValueError(f"this release reads challenge files of versions up to {FORMAT_VERSION}")
    record = upgraded(record, words_of)
    reference = words_of(record["target"])
    labels = _get(record, "constructions", list) if "constructions" in record else []
    if not all(isinstance(label, str) for label in labels):
        raise ValueError("'constructions' is not a list of names")
    nouns, verbs = _nouns_and_verbs(record)
    numbers = f"{record['subject_number']}-{record['object_number']}"
    return Line(record["target"], reference, nouns, verbs, record["polarity"], numbers, tuple(labels))


def _nouns_and_verbs(record: Any) -> tuple[tuple[Noun, ...], tuple[Verb, ...]]:
    nouns, verbs = _get(record, "target_nouns", list), _get(record, "target_verbs", list)

    def text(entry: Any, key: str) -> Words:
        return words_of(_get(entry, key, str))

    def place(entry: Any, key: str, entries: list[Any]) -> int | None:
        found: int | None = entry.get(key)
        if found is not None and not (isinstance(found, int) and 0 <= found < len(entries)):
            raise ValueError(f"{key!r} is {found!r}, which is no place in a list of {len(entries)}")
        return found

    return tuple(
        Noun(
            _get(noun, "lemma", str),
            _get(noun, "number", str),
            _get(noun, "role", str),
            _get(noun, "relative", bool),
            place(noun, "verb", verbs),
            place(noun, "host", nouns),
            text(noun, "word"),
            text(noun, "phrase"),
        )
        for noun in nouns
    ), tuple(
        Verb(_get(verb, "lemma", str), place(verb, "subject", nouns), text(verb, "words")) for verb in verbs
    )


def _get(entry: Any, key: str, kind: type) -> Any:
    if not isinstance(entry, dict) or key not in entry:
        raise ValueError(f"{key!r} is missing")
    if not isinstance(entry[key], kind):
        raise ValueError(f"{key!r} cannot be {json.dumps(entry[key])[:30]}")
    return entry[key]
