"""A finished build, from which the source's own trees can be sampled."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from synthlang.draws import Draws, Permutation
from synthlang.families.description import Family
from synthlang.families.manifest import Manifest
from synthlang.families.material import Material
from synthlang.families.splitting.documents import Documents, document_numbers
from synthlang.families.splitting.selection import ALL, Subset
from synthlang.families.training_sets.set_files import Sentences
from synthlang.files.digests import key_of
from synthlang.language.definition import Language
from synthlang.trees.sentence import Sentence

# Each sentence with the index of its line, from which its draws come.
Placed = list[tuple[int, Sentence]]


@dataclass(frozen=True)
class Built:
    """`variants` are the languages as the build applied them, by name and seed.

    `dealt` are the documents that the held-out sets kept whole, and `scored` the parts of the test set.
    """

    family: Family
    manifest: Manifest
    variants: Mapping[tuple[str, int], Language]
    materials: Mapping[str, Material]
    subsets: Sequence[Subset]
    dealt: Documents | None
    scored: Sequence[Sentences]

    @property
    def key(self) -> str:
        """A digest of all that decides the corpora."""
        manifest = self.manifest
        recipes = {name: entry["recipe"] for name, entry in manifest["outputs"].items()}
        return key_of(recipes, manifest["corpora"], manifest["split_seed"])

    def _whole(self, split: str) -> Subset:
        return next(each for each in self.subsets if each.split == split and each.size == ALL)

    @cached_property
    def test_documents(self) -> Sequence[int]:
        """The document of each line of the source that the test set is from."""
        part = self._whole("test").part
        material = self.materials[part]
        return document_numbers(self.dealt if part == "train" else None, material.source, material.renderings)

    def documents_by_stem(self) -> dict[str, list[int]]:
        """Give the document of each line that is written for the test set, and for each part of it."""
        lines = {"test": [number - 1 for number in self._whole("test").line_numbers()]}
        for stem, material, units in self.scored:
            lines[stem] = [line for line, _, _ in material.inventory.places(units)]
        return {stem: [self.test_documents[line] for line in own] for stem, own in lines.items()}

    def sample(self, split: str, words: int) -> Placed:
        """Give about so many words of a split, as sentences in an order that `split_seed` decides."""
        subset = self._whole(split)
        lines, seed = [number - 1 for number in subset.line_numbers()], self.family.split_seed
        name = max(self.manifest["counts"], key=self.manifest["counts"].__getitem__)
        per_line = max(1, self.manifest["words"][name] / self.manifest["counts"][name])
        order = Permutation(len(lines), seed, f"sample {split}")
        chosen = {lines[order[at]] for at in range(min(len(lines), math.ceil(words / per_line)))}
        return sampled(list(self.materials[subset.part].sentences(chosen)), words, seed)


def sampled(sentences: Placed, words: int, seed: int) -> Placed:
    taken = []
    for at in Draws(seed, 0).permutation("sample", len(sentences)):
        if words <= 0:
            break
        taken.append(sentences[at])
        words -= len(sentences[at][1])
    return taken
