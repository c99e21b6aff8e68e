"""Subtree sizes, and the projective order of least dependency length."""

from collections.abc import Sequence

from synthlang.trees.sentence import ROOT


def top_down(families: Sequence[list[int]], top: int = ROOT) -> list[int]:
    """List every word of the sentence, or of the phrase that `top` heads, each after its head."""
    words = families[ROOT].copy() if top == ROOT else [top]
    for head in words:
        if len(families[head]) > 1:
            words += [word for word in families[head] if word != head]
    return words


def subtree_sizes(parents: Sequence[int], downwards: list[int], counted: Sequence[int]) -> list[int]:
    """Count the words in each subtree. `counted` is 1 for a word that takes up room, and 0 for the others."""
    sizes = [*counted, 0]
    for word in reversed(downwards):
        sizes[parents[word]] += sizes[word]
    return sizes


def shortest_families(
    families: Sequence[list[int]], parents: Sequence[int], counted: Sequence[int]
) -> list[list[int]]:
    """Order each family so that the total dependency length is the least among projective orders.

    Dependents alternate sides from the outside in, largest first, starting away from their head's head
    (Gildea and Temperley 2007). Subtrees with no counted word go to the edge of the side that they were on.
    """
    downwards = top_down(families)
    sizes = subtree_sizes(parents, downwards, counted)
    arranged = list(families)
    precedes_head = [False] * len(parents)
    for head in downwards:
        family = families[head]
        if len(family) == 1:
            continue
        at = family.index(head)
        left = [word for word in family[:at] if not sizes[word]]
        right = [word for word in family[:at:-1] if not sizes[word]]
        goes_left = precedes_head[head]
        for word in sorted(family, key=sizes.__getitem__, reverse=True):
            if word != head and sizes[word]:
                (left if goes_left else right).append(word)
                precedes_head[word] = goes_left
                goes_left = not goes_left
        arranged[head] = [*left, head, *right[::-1]]
    return arranged
