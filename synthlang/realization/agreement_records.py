"""Data for agreement prediction (Ravfogel et al. 2019)."""

from typing import TypedDict

from synthlang.realization.working_tree import Tree
from synthlang.syntax.morphology import number_of


class ArgumentRecord(TypedDict):
    role: str
    position: int
    number: str
    distance: int
    attractors: list[int]


class VerbRecord(TypedDict):
    position: int
    arguments: list[ArgumentRecord]


def agreement_records(tree: Tree, order: list[int]) -> list[VerbRecord]:
    """List each verb's arguments. An attractor is a noun between the two that has the other number."""
    sentence, words = tree.snapshot()
    position = {word: at for at, word in enumerate(order)}
    noun_numbers = {
        position[words[at]]: number_of(sentence, at, (), tree.finder.lang)
        for at, upos in enumerate(sentence.upos)
        if upos in ("NOUN", "PROPN")
    }
    verbs: dict[int, list[ArgumentRecord]] = {}
    arguments = sorted(tree.arguments(complete=False), key=lambda argument: position[argument.word])
    for word, role, _, verb, number in arguments:
        if verb is not None:
            start, end = sorted((position[word], position[verb]))
            # A conjunct is part of the argument, and attracts nothing.
            own = {position.get(at) for at in tree.families[word] if tree.relations[at] == "conj"}
            attractors = [
                at for at in range(start + 1, end) if noun_numbers.get(at, number) != number and at not in own
            ]
            found = ArgumentRecord(
                role=role, position=position[word], number=number, distance=end - start, attractors=attractors
            )
            verbs.setdefault(position[verb], []).append(found)
    return [{"position": at, "arguments": verbs[at]} for at in sorted(verbs)]
