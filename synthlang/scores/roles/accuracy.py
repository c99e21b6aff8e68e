"""Did the translations of a challenge set keep who does what to whom?"""

from collections import Counter
from collections.abc import Sequence

from synthlang.errors import InputError
from synthlang.files.reading import PathLike, composed
from synthlang.scores.roles.challenge_lines import Line, read_challenge, words_of
from synthlang.scores.roles.outcomes import outcome
from synthlang.scores.roles.target_forms import TargetForms

OUTCOMES = ("right", "swapped", "undecidable", "disagreeing")


def role_outcomes(hypotheses: Sequence[str], challenge: PathLike) -> list[str]:
    """Give one of `OUTCOMES` for each line. Only "right" is a success."""
    return _outcomes(hypotheses, read_challenge(challenge), challenge)


def role_accuracy(hypotheses: Sequence[str], challenge: PathLike) -> dict[str, dict[str, float]]:
    """Give each outcome's percentage over all lines, and by polarity, numbers and construction."""
    lines = read_challenge(challenge)
    outcomes = _outcomes(hypotheses, lines, challenge)
    if not lines:
        return {}
    names = [
        "all",
        *sorted({line.polarity for line in lines}),
        *sorted({line.numbers for line in lines}),
        *sorted({name for line in lines for name in line.constructions}),
    ]
    groups: dict[str, Counter[str]] = {name: Counter() for name in names}
    for found, line in zip(outcomes, lines):
        for name in {"all", line.polarity, line.numbers, *line.constructions}:
            groups[name][found] += 1
    return {
        name: {**{key: 100 * counts[key] / counts.total() for key in OUTCOMES}, "count": counts.total()}
        for name, counts in groups.items()
    }


def check_references(references: Sequence[str], challenge: PathLike) -> None:
    """Refuse references that are not the set's own, in its order."""
    lines = read_challenge(challenge)
    _check_count(references, lines, challenge)
    for number, (reference, line) in enumerate(zip(references, lines), 1):
        if _letters(reference) != _letters(line.target):
            cause = f"its sentence {number:,} is {line.target!r}, but that reference is {reference[:200]!r}"
            advice = "Give the references that were written with this file, in their order."
            raise InputError(str(challenge), None, cause, advice)


def _letters(text: str) -> str:
    return composed("".join(composed(text).casefold().split()))


def _outcomes(hypotheses: Sequence[str], lines: list[Line], path: PathLike) -> list[str]:
    _check_count(hypotheses, lines, path)
    forms = TargetForms(lines)
    return [outcome(words_of(hypothesis), line, forms) for hypothesis, line in zip(hypotheses, lines)]


def _check_count(translations: Sequence[str], lines: list[Line], path: PathLike) -> None:
    if len(lines) != len(translations):
        cause = f"it has {len(lines):,} lines, but there are {len(translations):,} translations"
        raise InputError(str(path), None, cause)
