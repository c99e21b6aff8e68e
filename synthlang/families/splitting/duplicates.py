"""Keeping a source text out of two splits. With no target side, a sentence can leave its line alone."""

from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import compress, count

from synthlang.families.description import Family
from synthlang.families.material import Material
from synthlang.families.splitting.documents import Documents
from synthlang.families.splitting.repeats import DUPLICATE
from synthlang.families.splitting.selection import ALL, Drops, Subset, still_kept, subsets_of


def distinct_subsets(
    family: Family, materials: Mapping[str, Material], drops: Mapping[str, Drops], documents: Documents | None
) -> list[Subset]:
    """Give every split and size. A given test set stays whole, and the others lose what a later one has."""
    parts = [part for part in ("test", "valid", "train") if part in materials]
    by_sentence = False
    if family.duplicates == "drop":
        taken = set(family.reserved)
        for part in parts:
            own = drops[part]
            if part != "test" and taken:
                for line in compress(count(), map(taken.__contains__, own.text_keys)):
                    own.drop(line, DUPLICATE)
            if part != "train":
                taken.update(filter(None, compress(own.text_keys, own.kept)))
        facts = (fact for material in materials.values() for fact in material.renderings.whole.facts())
        by_sentence = not family.targets and any(fact.sentences > 1 for fact in facts)
    if by_sentence:
        taken = set()
        for part in parts:
            if taken:
                _lose_sentences(materials[part], drops[part], [(bytes(drops[part].kept), taken)])
            if part != "train":
                taken.update(_sentence_keys(materials[part], bytes(drops[part].kept)))
    subsets = [each for part in family.parts for each in subsets_of(family, part, drops[part], documents)]
    if not (by_sentence and family.held_out):
        return subsets
    # A held-out set loses what training has, and `valid` also what `test` has.
    train = materials["train"]
    masks = {each.split: each.mask for each in subsets if each.part == "train" and each.size == ALL}
    held = {split: set(_sentence_keys(train, mask)) for split, mask in masks.items() if split != "train"}
    trained = set().union(*held.values()).intersection(_sentence_keys(train, masks["train"]))
    tested = held.get("test", set())
    losses = [(masks[split], trained if split == "test" else trained | tested) for split in held]
    _lose_sentences(train, drops["train"], losses)
    return [still_kept(family, each, drops[each.part]) for each in subsets]


def _sentence_keys(material: Material, mask: bytes) -> Iterator[int]:
    return (key for _, keys in material.renderings.sentence_keys(mask) for key in keys.values() if key)


def _lose_sentences(material: Material, drops: Drops, losses: Iterable[tuple[bytes, Set[int]]]) -> None:
    """Take the sentences with these keys out of each mask's lines. A line with no other is dropped."""
    omitted = dict(material.renderings.omitted)
    for mask, taken in losses:
        for line, keys in material.renderings.sentence_keys(mask):
            lost = {at: DUPLICATE for at, key in keys.items() if key in taken}
            if lost and len(lost) == len(keys):
                drops.drop(line, DUPLICATE)
            elif lost:
                omitted[line] = dict(sorted((omitted.get(line, {}) | lost).items()))
    if material.omit(dict(sorted(omitted.items()))):
        drops.recount(material.renderings)
