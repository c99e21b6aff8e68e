"""The files that a family has only if it has training sets, besides the sets themselves."""

from collections.abc import Iterator, Mapping
from functools import partial
from hashlib import sha256
from itertools import compress
from typing import NamedTuple

from synthlang.families.cache import cached_lines
from synthlang.families.cache.views import Pieces
from synthlang.families.manifest import UNMATCHED
from synthlang.families.material import Material
from synthlang.families.planning import Plan
from synthlang.families.training_sets.inventory import both, zeros_of
from synthlang.families.training_sets.losses import REASONS
from synthlang.families.training_sets.making import MadeSet, TrainingSets
from synthlang.families.training_sets.treatments import scored_parts
from synthlang.files.digests import key_of
from synthlang.language.definition import Language


class Sentences(NamedTuple):
    """Some units of a split, which are written one to a line under the name `stem`."""

    stem: str
    material: Material
    units: bytes

    def lines(self, language: Language, ending: str) -> Iterator[bytes]:
        inventory = self.material.inventory
        for line, view in enumerate(cached_lines(self.material.renderings.whole.path("pieces", language))):
            span = inventory.units_of(line)
            if 1 in (own := self.units[span.start : span.stop]):
                pieces = Pieces.read(view)
                yield from map(str.encode, compress(pieces.ids if ending == "ids" else pieces.texts, own))
                if self.stem == UNMATCHED and pieces.markup:
                    yield pieces.markup.encode()


def parts_of_test(sets: TrainingSets, materials: Mapping[str, Material]) -> Iterator[Sentences]:
    """Give the test sentences that match each pattern, and the rest."""
    if test := sets.splits.get("test"):
        material = materials[test.part]
        for name in material.inventory.matches:
            matching = sets.matching("test", name)
            rest = both(sets.present["test"], zeros_of(matching))
            for stem, units in zip(scored_parts(name), (matching, rest)):
                yield Sentences(stem, material, units)


def add_set_files(plan: Plan, sets: TrainingSets, materials: Mapping[str, Material]) -> dict[str, int]:
    """Plan the files, and give the source words of each that holds chosen sentences, by its stem."""
    train = materials["train"]
    parts = list(parts_of_test(sets, materials))
    if not train.targets:
        # A tokenizer that is learnt from these is the same for every set, and has seen no match.
        parts.append(Sentences(UNMATCHED, train, both(sets.present["train"], train.inventory.matches_none)))
    for part in parts:
        _add_sentences(plan, part)
    for made in sets.made.values():
        if any(made.lost):
            plan.add_listing(f"lines/{made.subset.name}-removed.tsv", partial(_removed, made))
    plan.add_listing("lines/matches.tsv", partial(_held_out_matches, sets, materials))
    return {part.stem: part.material.inventory.words_in(part.units) for part in parts}


def _add_sentences(plan: Plan, part: Sentences) -> None:
    digest = sha256(part.units).hexdigest()
    for corpus in plan.corpora():
        folder, language = corpus.folder, corpus.language
        if corpus.target:
            for ending, identity, lines in plan.files(part.material, part.units, corpus):
                if ending in ("src", "tgt", "ids"):
                    plan.add(f"{folder}/{part.stem}.{ending}", key_of(identity, digest), lines)
            continue
        view = part.material.renderings.whole.path("pieces", language).name
        for ending in ("src", "ids") if language.subwords and part.stem != UNMATCHED else ("src",):
            recipe = key_of(view, ending, digest, part.stem == UNMATCHED)
            plan.add(f"{folder}/{part.stem}.{ending}", recipe, partial(part.lines, language, ending))


def _removed(made: MadeSet) -> Iterator[bytes]:
    for line, at, unit in made.material.inventory.places(made.lost):
        yield f"{line + 1}\t{at + 1}\t{REASONS[made.lost[unit]]}".encode()


def _held_out_matches(sets: TrainingSets, materials: Mapping[str, Material]) -> Iterator[bytes]:
    for split, subset in sets.splits.items():
        if split != "train":
            inventory = materials[subset.part].inventory
            for name in inventory.matches:
                for line, at, _ in inventory.places(sets.matching(split, name)):
                    yield f"{split}\t{line + 1}\t{at + 1}\t{name}".encode()
