"""Did a translation of a challenge sentence keep subject and object apart?"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from synthlang.errors import InputError
from synthlang.files.reading import PathLike, composed, read_lines
from synthlang.grammar.challenge_sets import FORMAT_VERSION

OUTCOMES = ("right", "swapped", "undecidable")
_ROLES = ("subject", "object")
_NEEDED = (
    "subject",
    "object",
    "subject_number",
    "object_number",
    "polarity",
    "target",
    "target_subject",
    "target_object",
)


def role_outcomes(hypotheses: Sequence[str], challenge: PathLike) -> list[str]:
    """One of `OUTCOMES` for each line. Only "right" is a success."""
    records = _read(challenge)
    if len(records) != len(hypotheses):
        raise InputError(
            str(challenge),
            None,
            f"it has {len(records):,} lines, but there are {len(hypotheses):,} translations",
        )
    # A noun in the wrong number still shows which role it was given.
    forms: dict[str, set[str]] = defaultdict(set)
    for record in records:
        for role in _ROLES:
            forms[record[role]].update(_words(record[f"target_{role}"])[-1:])
    outcomes = []
    for hypothesis, record in zip(hypotheses, records):
        nouns = [forms[record[role]] for role in _ROLES]
        found, expected = _subject_first(hypothesis, *nouns), _subject_first(record["target"], *nouns)
        outcome = "undecidable" if None in (found, expected) else "right" if found == expected else "swapped"
        outcomes.append(outcome)
    return outcomes


def role_accuracy(hypotheses: Sequence[str], challenge: PathLike) -> dict[str, dict[str, float]]:
    """Percentages of each outcome: over all lines, by polarity, and by the numbers of subject and object."""
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for outcome, record in zip(role_outcomes(hypotheses, challenge), _read(challenge)):
        for group in ("all", record["polarity"], f"{record['subject_number']}-{record['object_number']}"):
            groups[group][outcome] += 1
    return {
        group: {
            **{outcome: 100 * counts[outcome] / counts.total() for outcome in OUTCOMES},
            "count": counts.total(),
        }
        for group, counts in sorted(
            groups.items(), key=lambda entry: (entry[0] != "all", "-" in entry[0], entry[0])
        )
    }


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", composed(text).lower())


def _subject_first(text: str, subject_forms: set[str], object_forms: set[str]) -> bool | None:
    words = _words(text)
    subjects, objects = (
        [at for at, w in enumerate(words) if w in forms] for forms in (subject_forms, object_forms)
    )
    return subjects < objects if len(subjects) == len(objects) == 1 and subjects != objects else None


def _read(path: PathLike) -> list[dict[str, Any]]:
    records = []
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(
                str(path), number, f"invalid JSON: {error.msg}", "Give a challenge.jsonl."
            ) from None
        for key in _NEEDED:
            if not isinstance(record, dict) or not isinstance(record.get(key), str):
                raise InputError(
                    str(path), number, f"{key!r} is missing", "Give a challenge.jsonl with a target side."
                )
        if record.get("version") != FORMAT_VERSION:
            raise InputError(
                str(path), number, f"this release reads version {FORMAT_VERSION} of challenge files"
            )
        records.append(record)
    return records
