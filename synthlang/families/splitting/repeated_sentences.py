"""Repeats inside lines of several sentences. With no target side, such a sentence can go alone."""

from collections.abc import Iterable, Iterator, Sequence, Set

from synthlang.families.cache.omissions import Omissions
from synthlang.families.cache.variants import Renderings
from synthlang.families.splitting.repeats import DUPLICATE
from synthlang.families.splitting.selection import ALL, Drops, Subset

# A mask of lines, and the text keys that those lines must lose.
Loss = tuple[bytes, Set[int]]


def keys_in(renderings: Renderings, mask: bytes) -> Iterator[int]:
    return (key for _, keys in renderings.sentence_keys(mask) for key in keys.values() if key)


def held_out_losses(renderings: Renderings, subsets: Sequence[Subset]) -> list[Loss]:
    """A held-out set loses what training has, and `valid` also what `test` has."""
    masks = {each.split: each.mask for each in subsets if each.part == "train" and each.size == ALL}
    held = {split: set(keys_in(renderings, mask)) for split, mask in masks.items() if split != "train"}
    trained = set().union(*held.values()).intersection(keys_in(renderings, masks["train"]))
    tested = held.get("test", set())
    return [(masks[split], trained if split == "test" else trained | tested) for split in held]


def omitting(renderings: Renderings, drops: Drops, losses: Iterable[Loss]) -> Omissions:
    """All that is omitted, with these losses. A line that has nothing else is dropped instead."""
    omitted = dict(renderings.omitted)
    for mask, taken in losses:
        for line, keys in renderings.sentence_keys(mask):
            lost = {at: DUPLICATE for at, key in keys.items() if key in taken}
            if lost and len(lost) == len(keys):
                drops.drop(line, DUPLICATE)
            elif lost:
                omitted[line] = dict(sorted((omitted.get(line, {}) | lost).items()))
    return dict(sorted(omitted.items()))
