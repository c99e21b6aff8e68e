"""The training sets of one build: what each holds, and the manifest's account of them."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import compress
from operator import mul
from pathlib import Path

from synthlang.corpus.records import lines_of
from synthlang.errors import SynthlangError, SynthlangWarning
from synthlang.families.cache.omissions import Removal
from synthlang.families.description import Family
from synthlang.families.manifest import TrainingEntry, TreatmentEntry
from synthlang.families.material import Material
from synthlang.families.splitting.selection import Drops, Subset
from synthlang.families.training_sets.injection import Injection, largest_injection
from synthlang.families.training_sets.inventory import both, zeros_of
from synthlang.families.training_sets.losses import CONTROL, MATCH, REASONS, Losses
from synthlang.families.training_sets.reading_back import matches_in, origins
from synthlang.families.training_sets.treatments import FULL, TrainingSet, injected_part, sets_of
from synthlang.language.definition import Language


@dataclass(frozen=True)
class MadeSet:
    """The lines of a set, in a `material` whose lines lack the sentences that it has `lost`."""

    described: TrainingSet
    subset: Subset
    material: Material
    lost: bytes
    injection: Injection | None


class TrainingSets:
    """`splits` has the whole of each split."""

    def __init__(
        self,
        family: Family,
        materials: Mapping[str, Material],
        drops: Mapping[str, Drops],
        splits: list[Subset],
    ) -> None:
        self._family, self._materials, self._drops = family, materials, drops
        self.splits = {subset.split: subset for subset in splits}
        # For each split, the units that it holds.
        self.present = {
            subset.split: materials[subset.part].inventory.within(subset.mask, materials[subset.part].omitted)
            for subset in splits
        }
        self._inventory = materials["train"].inventory
        self._require_matches()
        injections = dict(self._injections())
        gains = {name: injection.words for name, injection in injections.items()}
        losses = Losses(self._inventory, self.present["train"], family.split_seed).of_sets(
            family.training, gains
        )
        losses[FULL] = bytes(len(self._inventory))
        self.made = {
            each.name: self._made(each, losses[each.name], injections.get(each.name))
            for each in sets_of(family.training)
        }

    def matching(self, split: str, treatment: str) -> bytes:
        """Give the units of a split that match a treatment's pattern."""
        return both(
            self.present[split], self._materials[self.splits[split].part].inventory.matches[treatment]
        )

    def _require_matches(self) -> None:
        for treatment in self._family.training:
            if not treatment.remove:
                continue
            matched = 1 in self.matching("train", treatment.name)
            unknown = " ".join(self._materials["train"].unknown_labels(treatment.remove, matched))
            if not matched:
                raise treatment.table.error("remove", "matches no sentence of the training data", unknown)
            if unknown:
                warnings.warn(f"{treatment.name}: {unknown}", SynthlangWarning, stacklevel=1)

    def _injections(self) -> Iterator[tuple[str, Injection]]:
        if not self._family.injected:
            return
        tested = set(self._family.reserved)
        for subset in self.splits.values():
            if subset.split != "train":
                tested.update(compress(self._drops[subset.part].text_keys, subset.mask))
                for _, keys in self._materials[subset.part].renderings.sentence_keys(subset.mask):
                    tested.update(keys.values())
        for treatment in self._family.training:
            if treatment.inject:
                part = injected_part(treatment.name)
                words = map(mul, self._drops["train"].words, self.splits["train"].mask)
                largest = largest_injection(
                    treatment,
                    self._materials[part],
                    self._drops[part],
                    tested - {0},
                    words,
                    self._family.split_seed,
                )
                yield from ((each.name, largest.first(int(each.dose or 0))) for each in treatment.dosed)

    def _made(self, described: TrainingSet, lost: bytes, injection: Injection | None) -> MadeSet:
        inventory, material, whole = self._inventory, self._materials["train"], self.splits["train"]
        stays, mask, is_trimmed = self._staying(lost), bytearray(whole.mask), False
        if 1 not in stays and not injection:
            raise SynthlangError(f"The training set {described.name} would be empty. Narrow its pattern.")
        for line, _, _ in inventory.places(lost):
            units = inventory.units_of(line)
            mask[line] = stays.find(1, units.start, units.stop) >= 0
            is_trimmed |= bool(mask[line])

        def places(line: int) -> list[int]:
            return [at for at, unit in enumerate(inventory.units_of(line)) if lost[unit] and mask[line]]

        if is_trimmed:
            material = material.without(Removal(described.name, sha256(lost).hexdigest(), places))
        subset = replace(whole, size=described.name, mask=bytes(mask))
        return MadeSet(described, subset, material, lost, injection)

    def _staying(self, lost: bytes) -> bytes:
        return both(self.present["train"], zeros_of(lost))

    def lines_and_words(self) -> Iterator[tuple[str, int, int]]:
        whole = sum(compress(self._drops["train"].words, self.splits["train"].mask))
        for made in self.made.values():
            lines, words = made.subset.mask.count(1), whole - self._inventory.words_in(made.lost)
            if made.injection:
                lines, words = lines + len(made.injection.places), words + made.injection.words
            yield made.subset.name, lines, words

    def read_back(self, file: Path, name: str, language: Language) -> Counter[str]:
        """Count the matches in a set's written file, and stop the build if they are not those intended."""
        made = self.made[name]
        sources = [(self._materials["train"], made.subset.mask, self._staying(made.lost))]
        if injection := made.injection:
            own = injection.material
            sources.append((own, injection.mask, own.inventory.within(injection.mask, own.omitted)))
        intended = Counter[str]()
        for material, _, stays in sources:
            intended.update(
                {key: both(stays, marks).count(1) for key, marks in material.inventory.matches.items()}
            )
        expected, *injected = (origins(material, language, mask, stays) for material, mask, stays in sources)
        if injection:
            expected = injection.among(expected, made.subset.mask, injected[0])
        found = matches_in(lines_of(file), expected)
        lines = sum(mask.count(1) for _, mask, _ in sources)
        if found != intended or sum(1 for _ in lines_of(file)) != lines:
            raise SynthlangError(
                f"{file} should have {lines:,} lines with the matches {dict(intended)}, but reading it back "
                f"found {dict(found)}.\nThis is a fault in synthlang. Do not train on this folder."
            )
        return found

    def treatment_entries(self) -> dict[str, TreatmentEntry]:
        entries = {}
        for treatment in self._family.training:
            pattern = treatment.remove
            counts = {
                split: self.matching(split, treatment.name).count(1) for split in self.splits if pattern
            }
            entries[treatment.name] = TreatmentEntry(
                remove=pattern.given if pattern else None,
                signature=pattern.signature if pattern else None,
                matching=counts,
            )
        return entries

    def entry(self, name: str, matches_left: Counter[str]) -> TrainingEntry:
        made, inventory, present = self.made[name], self._inventory, self.present["train"]
        stays, injection = self._staying(made.lost), made.injection
        units, words = stays.count(1), inventory.words_in(stays)
        if injection:
            own = injection.material
            units += own.inventory.within(injection.mask, own.omitted).count(1)
            words += injection.words
        aimed = bytes(reason in (MATCH, CONTROL) for reason in made.lost)
        return TrainingEntry(
            treatment=made.described.treatment,
            dose=made.described.dose,
            control=made.described.control,
            sentences=units,
            removed={
                why: made.lost.count(code) for code, why in enumerate(REASONS) if code and code in made.lost
            },
            share_removed=round(1 - stays.count(1) / max(1, present.count(1)), 4),
            injected=len(injection.places) if injection else 0,
            matches_left={key: matches_left[key] for key in inventory.matches},
            mean_length=round(words / max(1, units), 2),
            mean_length_removed=round(inventory.words_in(aimed) / aimed.count(1), 2) if 1 in aimed else None,
        )
