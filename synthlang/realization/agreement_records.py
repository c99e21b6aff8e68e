"""Data for agreement prediction (Ravfogel et al. 2019)."""

from collections.abc import Sequence
from typing import Any

from synthlang.syntax.clause import Argument
from synthlang.syntax.morphology import number_of
from synthlang.trees.sentence import Sentence


def agreement_records(
    source: Sentence, arguments: list[Argument], slots: Sequence[int], lang: str
) -> list[dict[str, Any]]:
    """For each verb, its arguments. An attractor is a noun between the two with the other number."""
    position = {word: at for at, word in enumerate(slots)}
    noun_numbers = {
        position[word]: number_of(source, word, (), lang)
        for word, upos in enumerate(source.upos)
        if upos in ("NOUN", "PROPN") and word in position
    }
    verbs: dict[int, list[dict[str, Any]]] = {}
    kept = [argument for argument in arguments if argument.word in position]
    for word, role, _, verb, number in sorted(kept, key=lambda argument: position[argument.word]):
        if verb is not None and verb in position:
            start, end = sorted((position[word], position[verb]))
            # A conjunct is part of the argument, and attracts nothing.
            own = {position.get(at) for at in source.families[word] if source.relations[at] == "conj"}
            attractors = [
                at for at in range(start + 1, end) if noun_numbers.get(at, number) != number and at not in own
            ]
            found = {"role": role, "position": position[word], "number": number, "distance": end - start}
            verbs.setdefault(position[verb], []).append(found | {"attractors": attractors})
    return [{"position": at, "arguments": verbs[at]} for at in sorted(verbs)]
