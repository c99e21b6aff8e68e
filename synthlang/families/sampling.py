"""A finished build, from which the source's own trees can be sampled."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from synthlang.draws import Draws, Permutation
from synthlang.families.description import Family
from synthlang.families.manifest import Manifest
from synthlang.families.material import Material
from synthlang.families.splitting.selection import ALL, Subset
from synthlang.files.digests import key_of
from synthlang.language.definition import Language
from synthlang.trees.sentence import Sentence

# Each sentence with the index of its line, from which its draws come.
Placed = list[tuple[int, Sentence]]


@dataclass(frozen=True)
class Built:
    """`variants` are the languages as the build applied them, by name and seed."""

    family: Family
    manifest: Manifest
    variants: Mapping[tuple[str, int], Language]
    materials: Mapping[str, Material]
    subsets: Sequence[Subset]

    @property
    def key(self) -> str:
        """A digest of all that decides the corpora."""
        manifest = self.manifest
        recipes = {name: entry["recipe"] for name, entry in manifest["outputs"].items()}
        return key_of(recipes, manifest["corpora"], manifest["split_seed"])

    def sample(self, split: str, words: int) -> Placed:
        """Give about so many words of a split, as sentences in an order that `split_seed` decides."""
        subset = next(each for each in self.subsets if each.split == split and each.size == ALL)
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
