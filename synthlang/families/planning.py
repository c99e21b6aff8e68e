"""The files of a family, each with the means to make its lines."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product, repeat
from pathlib import Path
from typing import Any

from synthlang.families import record_lines as records
from synthlang.families.cache import cached_lines
from synthlang.families.cache.variants import Renderings
from synthlang.families.contents import Content, selected
from synthlang.families.description import Family
from synthlang.families.links import Links
from synthlang.families.side_reader import SideReader
from synthlang.families.splitting.selection import ALL, Drops, Subset
from synthlang.files.digests import key_of
from synthlang.files.reading import TextFile, split_lines
from synthlang.language.definition import Language

MONOLINGUAL = "mono"
_Lines = Callable[[], Iterable[bytes]]


@dataclass
class Material:
    """What is read of one part. `identities` has a hash for each target's text, and for its links."""

    source: SideReader
    targets: dict[str, SideReader]
    links: dict[str, Links]
    identities: dict[str, tuple[str, str]]
    renderings: Renderings


class Plan:
    def __init__(self, family: Family, materials: dict[str, Material], subsets: list[Subset]) -> None:
        self._family, self._materials, self._subsets = family, materials, subsets
        self._masks = {subset.name: subset.digest for subset in subsets}
        self._is_flipped = family.synthetic_side == "target"
        self._own_side, self._other_side = ("tgt", "src") if self._is_flipped else ("src", "tgt")
        self.contents: dict[str, Content] = {}

    def add_corpora(self, variants: dict[tuple[str, int], Language], parser: str) -> dict[str, Any]:
        """Gives the manifest's entry for each. `parser` is the parser's part of their signatures."""
        family, corpora = self._family, {}
        tokenizers = {
            name: each.subwords.files() if each.subwords else {} for (name, _), each in variants.items()
        }
        for ((name, seed), language), target, size in product(
            variants.items(), family.targets or [""], [*map(str, family.sizes), ALL]
        ):
            folder = f"{name}/seed{seed}/{target or MONOLINGUAL}/{size}"
            corpora[folder] = {"language": name, "seed": seed, "target": target or None, "size": size}
            corpora[folder]["signature"] = "|".join(filter(None, [language.signature, parser]))
            for file, content in tokenizers[name].items():
                self._add(
                    f"{folder}/{file}", key_of(file, language.signature), partial(map, str.encode, content)
                )
            for subset in self._subsets:
                if subset.split != "train" or subset.size == size:
                    for ending, identity, lines in self._files(subset, language, target):
                        recipe = key_of(identity, self._masks[subset.name])
                        self._add(f"{folder}/{subset.split}.{ending}", recipe, lines)
        return corpora

    def _files(self, subset: Subset, language: Language, target: str) -> Iterator[tuple[str, object, _Lines]]:
        """Each one's ending, all that decides it besides the choice of lines, and its lines."""
        material, mask, flipped = self._materials[subset.part], subset.mask, self._is_flipped
        view = partial(material.renderings.path, language=language)
        other, links = material.identities.get(target, (None, None))
        yield self._own_side, view("text").name, partial(_cached, view("text"), mask)
        if language.subwords:
            yield "ids", view("ids").name, partial(_cached, view("ids"), mask)
        if target:
            yield self._other_side, other, partial(_target_lines, material.targets[target], mask)
        if "trees" in self._family.annotations:
            yield "conllu", view("trees").name, partial(_trees, view("trees"), mask)
        if "alignments" in self._family.annotations:
            yield "align", view("alignments").name, partial(_cached, view("alignments"), mask)
        if carrier := material.links.get(target):
            views = material.renderings.path("spellings"), view("positions")
            yield "links", [views[1].name, links, flipped], partial(carrier.carried, *views, mask, flipped)
        if self._needs_records[target]:
            is_shared = target and material.targets[target].side.files == material.source.side.files
            identity = [records.ENDING, view("text").name, other, flipped, is_shared]
            yield records.ENDING, identity, partial(self._records, material, language, target, mask)

    @cached_property
    def _needs_records(self) -> dict[str, bool]:
        materials = self._materials.values()
        for_source = any(
            each.source.has_records or any(fact.has_breaks for fact in each.renderings.facts())
            for each in materials
        )
        return {"": for_source} | {
            target: for_source or any(each.targets[target].has_records for each in materials)
            for target in self._family.targets
        }

    def _records(self, material: Material, language: Language, target: str, mask: bytes) -> Iterator[bytes]:
        source, other = material.source, material.targets.get(target)
        in_source = [
            side
            for side in (source, other)
            if side and side.has_records and side.side.files == source.side.files
        ]
        columns = zip(
            cached_lines(material.renderings.path("text", language)),
            cached_lines(material.renderings.path("breaks", language)),
            source.records() if source.has_records else repeat(None),
            zip(*(side.field_keys() for side in in_source)) if source.has_records else repeat(()),
            other.texts() if other else source.texts() if source.has_records else repeat(""),
        )
        for line, with_breaks, record, fields, given in selected(columns, mask, source.side):
            text = json.loads(with_breaks) if with_breaks else line.decode()
            if other:
                pair = {self._own_side: text, self._other_side: given}
                yield records.with_pair(record or {}, fields, pair, str(source.side))
            elif record is None:
                yield records.with_text({"text": ""}, "text", text)
            else:
                # A missing value, such as null or NA, is read as no text.
                yield records.with_text(record, fields[0], text if given else None)

    def add_line_lists(self, drops: dict[str, Drops]) -> None:
        def numbers(subset: Subset) -> Iterator[bytes]:
            return (b"%d" % line for line in subset.line_numbers())

        def dropped() -> Iterator[bytes]:
            for part, found in drops.items():
                yield from (f"{part}\t{line}\t{reason}".encode() for line, reason in found.listed())

        def omitted() -> Iterator[bytes]:
            for part, material in self._materials.items():
                for line, own in material.renderings.omitted.items():
                    yield from (f"{part}\t{line + 1}\t{at + 1}\t{why}".encode() for at, why in own.items())

        for subset in self._subsets:
            self._add(f"lines/{subset.name}.txt", key_of("lines", subset.digest), partial(numbers, subset))
        self._add("lines/dropped.tsv", key_of(b"\n".join(dropped()).decode()), dropped)
        if listed := b"\n".join(omitted()):
            self._add("lines/dropped-sentences.tsv", key_of(listed.decode()), omitted)

    def _add(self, name: str, recipe: str, lines: _Lines) -> None:
        self.contents.setdefault(recipe, Content(recipe, lines)).names.append(name)


def _cached(path: Path, mask: bytes) -> Iterator[bytes]:
    return selected(cached_lines(path), mask, path)


def _trees(path: Path, mask: bytes) -> Iterator[bytes]:
    for line in _cached(path, mask):
        yield from json.loads(line).encode().split(b"\n")[:-1]


def _target_lines(target: SideReader, mask: bytes) -> Iterator[bytes]:
    if not target.has_records:
        pieces = (piece for path in target.side.files for piece in TextFile(path).pieces())
        return selected(split_lines(pieces), mask, target.side)
    texts = selected(target.texts(), mask, target.side)
    return (text.replace("\r\n", " ").replace("\n", " ").encode() for text in texts)
