"""The files of a family, of which a build writes those that are not already right."""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from hashlib import sha256
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from synthlang.families import record_lines as records
from synthlang.families.cache import PARSE_ENDING, cached_lines
from synthlang.families.description import Family
from synthlang.families.manifest import DIGESTS, NAME, CorpusEntry, Digests, OutputEntry, read_manifest
from synthlang.families.material import BATCH, Material, selected
from synthlang.families.side_reader import SideReader
from synthlang.families.splitting.selection import ALL, Drops, Subset
from synthlang.files.digests import key_of
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import TextFile, split_lines
from synthlang.files.writing import Output
from synthlang.language.definition import Language

MONOLINGUAL = "mono"
_Lines = Callable[[], Iterable[bytes]]


class _Content(NamedTuple):
    """Lines that one or more files hold. `recipe` is a hash of all that decides them."""

    recipe: str
    lines: _Lines
    names: list[str]


class Plan:
    def __init__(self, family: Family, materials: dict[str, Material], subsets: list[Subset]) -> None:
        self._family, self._materials, self._subsets = family, materials, subsets
        self._masks = {subset.name: subset.digest for subset in subsets}
        self._contents: dict[str, _Content] = {}

    def add_corpora(self, variants: dict[tuple[str, int], Language], parser: str) -> dict[str, CorpusEntry]:
        """Plan each corpus, and give its entry in the manifest. `parser` is that part of its signature."""
        family = self._family
        corpora: dict[str, CorpusEntry] = {}
        tokenizers = {name: each.subwords.files() for (name, _), each in variants.items() if each.subwords}
        sizes = [*map(str, family.sizes), ALL]
        for ((name, seed), language), target, size in product(
            variants.items(), family.targets or [""], sizes
        ):
            folder = f"{name}/seed{seed}/{target or MONOLINGUAL}/{size}"
            signature = f"{language.signature}|{parser}" if parser else language.signature
            corpora[folder] = CorpusEntry(
                language=name, seed=seed, target=target or None, size=size, signature=signature
            )
            for file, text in tokenizers.get(name, {}).items():
                self._add(
                    f"{folder}/{file}", key_of(file, language.signature), partial(map, str.encode, text)
                )
            for subset in self._subsets:
                if subset.split != "train" or subset.size == size:
                    for ending, identity, lines in self._files(subset, language, target):
                        recipe = key_of(identity, self._masks[subset.name])
                        self._add(f"{folder}/{subset.split}.{ending}", recipe, lines)
        return corpora

    def _files(self, subset: Subset, language: Language, target: str) -> Iterator[tuple[str, object, _Lines]]:
        """Give each file's ending, all that decides it besides the choice of lines, and its lines."""
        material, mask = self._materials[subset.part], subset.mask
        is_flipped = self._family.synthetic_side == "target"
        sides = ("tgt", "src") if is_flipped else ("src", "tgt")
        view = partial(material.renderings.path, language=language)
        yield sides[0], view("text").name, partial(_cached, view("text"), mask)
        if language.subwords:
            yield "ids", view("ids").name, partial(_cached, view("ids"), mask)
        other, other_key = material.targets.get(target), None
        if other:
            other_key = material.side_key(other.side, other.kind, other.side.field, *other.table_settings)
            yield sides[1], other_key, partial(_target_lines, other, mask)
        if "trees" in self._family.annotations:
            yield "conllu", view("trees").name, partial(_trees, view("trees"), mask)
        if "alignments" in self._family.annotations:
            yield "align", view("alignments").name, partial(_cached, view("alignments"), mask)
        if other and (links := material.links.get(target)):
            views = material.renderings.path("spellings"), view("positions")
            identity = [views[1].name, material.side_key(links.side, other.side.links_count), is_flipped]
            yield "links", identity, partial(links.carried, *views, mask, is_flipped)
        if self._needs_records[target]:
            is_shared = other.side.files == material.source.side.files if other else ""
            lines = partial(records.lines, material, language, other, sides, mask)
            yield records.ENDING, [records.ENDING, view("text").name, other_key, is_flipped, is_shared], lines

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
        self._contents.setdefault(recipe, _Content(recipe, lines, [])).names.append(name)

    def write(self, folder: OutputFolder) -> tuple[dict[str, OutputEntry], int]:
        """Give each file's entry in the manifest, and how many were written. Equal files are hard links."""
        directory = folder.path
        names = [name for content in self._contents.values() for name in content.names]
        cached = (name for material in self._materials.values() for name in material.cached_names)
        unused = folder.own - {NAME, DIGESTS, *cached, *names}
        # Old parses stay, since they take hours to make again.
        obsolete = [name for name in unused if not name.endswith(PARSE_ENDING)]
        folder.claim(names)
        previous = read_manifest(directory)["outputs"] if (directory / NAME).exists() else {}
        recipes = {name: entry["recipe"] for name, entry in previous.items()}
        digests = Digests()
        entries: dict[str, OutputEntry] = {}
        links: dict[str, str] = {}
        unmade: dict[str, _Content] = {}
        for content in self._contents.values():
            made = [name for name in content.names if recipes.get(name) == content.recipe]
            current = [name for name in made if digests.of(directory / name) == previous[name]["sha256"]]
            if current:
                entries |= dict.fromkeys(content.names, previous[current[0]])
            else:
                current = content.names[:1]
                unmade[current[0]] = content
            links |= dict.fromkeys(set(content.names).difference(current), current[0])

        outdated = [*obsolete, *links]
        with folder.writing(unmade, outdated) as open_draft:
            for name, content in unmade.items():
                entries |= dict.fromkeys(content.names, _write(open_draft(name), content))
            if unmade or outdated:
                # Until the new manifest is there, the folder must not pass for a finished build.
                folder.remove([NAME])
        if _digests_in(entries) != _digests_in(previous):
            _remove_exports(directory)
        for name, original in links.items():
            _link(directory / original, directory / name)
        return dict(sorted(entries.items())), len(unmade) + len(links)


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


def _digests_in(outputs: dict[str, OutputEntry]) -> dict[str, str]:
    return {name: entry["sha256"] for name, entry in outputs.items()}


def _remove_exports(directory: Path) -> None:
    """Remove the files that `export` wrote here, since they would still hold the earlier splits."""
    for record in directory.glob("export/*/.synthlang-export-*.json"):
        with OutputFolder(record.parent, record.stem.removeprefix(".synthlang-")) as export:
            export.remove(export.own)


def _write(file: Output, content: _Content) -> OutputEntry:
    digest, count = sha256(), 0
    lines = iter(content.lines())
    while batch := list(islice(lines, BATCH)):
        data = b"\n".join(batch) + b"\n"
        file.write(data)
        digest.update(data)
        count += len(batch)
    file.finish()
    return {"lines": count, "sha256": digest.hexdigest(), "recipe": content.recipe}


def _link(original: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(original, path)
    except OSError:
        shutil.copyfile(original, path)
