"""From a family file to all its corpora."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, replace
from functools import cached_property, partial
from itertools import compress
from pathlib import Path
from typing import Any

from synthlang.corpus.rendering import Progress
from synthlang.corpus.saved_parses import parse_file
from synthlang.corpus.shards import Shard
from synthlang.corpus.source import Source
from synthlang.corpus.workers import Workers
from synthlang.errors import InputError, SynthlangWarning
from synthlang.families.cache import PARSE_ENDING, Cache, parse_name
from synthlang.families.cache.omissions import omissions_of
from synthlang.families.cache.variants import Renderings
from synthlang.families.contents import write_contents
from synthlang.families.description import Family, SharedField
from synthlang.families.links import Links
from synthlang.families.manifest import DIGESTS, NAME, Manifest, write_manifest
from synthlang.families.parts import Side
from synthlang.families.planning import Material, Plan
from synthlang.families.side_reader import SideReader
from synthlang.families.splitting.documents import Documents, documents_of
from synthlang.families.splitting.repeated_sentences import Loss, held_out_losses, keys_in, omitting
from synthlang.families.splitting.selection import Drops, Subset, drop_repeats, still_kept, subsets_of
from synthlang.files.digests import file_digest, key_of
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike, count_lines
from synthlang.language.definition import Language
from synthlang.trees.blocks import PARSE_VERSION
from synthlang.version import __version__

# Called with what is about to be done; gives that stage's progress function, if any.
Stage = Callable[[str], AbstractContextManager[Progress | None]]


def build(
    family: PathLike | Mapping[str, Any],
    directory: PathLike,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    model_dir: PathLike | None = None,
    device: str | None = None,
) -> Manifest:
    """Build a family, which is the same corpus in several languages, line for line and from one parse.

    A second call on the same folder redoes only what has changed.

    Args:
        family: The path of a family file, or a dict with its keys. In a dict, `languages` may be a table of
            `Language` objects by name.
        directory: The folder to write to. Each corpus goes in `LANGUAGE/seedS/TARGET/SIZE` under it.
        workers: The number of processes. By default a large input gets every core.
        scheduler: The address of a Dask scheduler, whose workers are used instead of local processes.
        model_dir: A folder of Stanza models, in place of the one that the family names.
        device: Where the parser runs, in place of what the family says.

    Returns:
        The manifest, which is also written to `manifest.json`.
    """
    described = Family.load(family).with_parser(model_dir, device)
    return Build(described, Path(directory), Workers(workers, scheduler)).run()


class Build:
    def __init__(self, family: Family, directory: Path, workers: Workers, stage: Stage | None = None) -> None:
        self._family, self._directory, self._workers = family, directory, workers
        self._stage: Stage = stage or (lambda _: nullcontext())
        inputs = [*family.corpus_files, family.file]
        inputs += [Path(path) for language in family.variants.values() for path in language.files]
        self._folder = OutputFolder(directory, "build", inputs=dict.fromkeys(inputs))
        self._cache = Cache(self._folder)
        self._cached: set[str] = set()
        self._digests: dict[Path, str] = {}
        self._sources = {part: family.source_of(part) for part in family.parts}
        self.files_written = 0

    def run(self) -> Manifest:
        family = self._family
        self._check_inputs()
        materials = {part: self._material(part) for part in family.parts}
        with self._folder:
            self._folder.claim([NAME])
            for material in materials.values():
                self._render(material)
            return self._build({part: self._trimmed(each) for part, each in materials.items()})

    def _check_inputs(self) -> None:
        family = self._family
        for folder in (f for part in family.parts.values() for side in part.sides() for f in side.folders):
            if self._directory.resolve().is_relative_to(folder.resolve()):
                cause = f"it is inside {folder}, so the next build would read it as input"
                raise InputError(str(self._directory), None, cause, "Write to another folder.")
        for path in dict.fromkeys(family.corpus_files):
            if path.exists() and not path.is_file():
                raise InputError(str(path), None, "a family's inputs must be regular files")
            self._digests[path] = file_digest(path)

    @cached_property
    def _has_raw_text(self) -> bool:
        return any(source.is_raw for source in self._sources.values())

    @cached_property
    def _parser(self) -> dict[str, Any] | None:
        return dict(self._family.parser.fingerprint()) if self._has_raw_text else None

    @cached_property
    def _variants(self) -> dict[tuple[str, int], Language]:
        """One part of raw text decides for all, so that a language is the same in every split."""
        variants, parser = self._family.variants, self._family.parser
        return {key: parser.suited(each) if self._has_raw_text else each for key, each in variants.items()}

    def _material(self, part: str) -> Material:
        """Whatever can be refused before parsing is refused here."""
        family, source = self._family, self._sources[part]
        targets = family.targets_of(part)
        links = {name: Links(source, target) for name, target in targets.items() if target.side.links}
        for target in targets.values():
            _require_aligned(source, target.side, target.counts)
        for carrier in links.values():
            _require_aligned(source, carrier.side, list(map(count_lines, carrier.side.files)))
            carrier.check()
        identities = {
            name: (
                self._identity(target.side, target.kind, target.side.field, *target.table_settings),
                self._identity(links[name].side, target.side.links_count) if name in links else "",
            )
            for name, target in targets.items()
        }
        views = [*family.annotations, *(("spellings", "positions") if links else ())]
        views += ["ids"] * any(language.subwords for language in family.variants.values())
        key = key_of([self._parse_key(source, path) for path in source.side.files], __version__)
        renderings = Renderings(self._cache, key, list(self._variants.values()), views)
        return Material(source, targets, links, identities, renderings)

    def _identity(self, side: Side, *settings: object) -> str:
        return key_of([self._digests[path] for path in side.files], *settings)

    def _parse_key(self, source: SideReader, path: Path) -> str:
        field = (source.kind, source.field, *source.table_settings) if source.has_records else ()
        parser = self._parser if source.is_raw else None
        return key_of(self._digests[path], parser, self._family.on_error, PARSE_VERSION, *field)

    def _trimmed(self, material: Material) -> Material:
        """Without the faulty sentences of its longer lines. Which they are is known only once all is made."""
        whole, rules = material.renderings, self._family.filter
        if material.targets:
            return material
        sizes = (fact.sentences for fact in whole.facts())
        if omitted := omissions_of(sizes, whole.faults(rules.unparsed, rules.flagged)):
            material = replace(material, renderings=whole.without(omitted))
            self._render(material)
        return material

    def _render(self, material: Material) -> None:
        source, renderings = material.source, material.renderings
        self._cached.update(renderings.names)
        if not (missing := renderings.missing()):
            return
        if source.is_raw:
            self._folder.claim(parse_name(self._parse_key(source, path)) for path in source.side.files)
        elif source.open(source.side.files[0]).record_kind:
            _warn(
                f"{source.side} is a parse of records. To keep their other fields, name the records instead."
            )
        readers = [
            partial(Source, self._parsed(source, path), "conllu")
            if source.is_raw
            else partial(source.open, path)
            for path in source.side.files
        ]
        title = f"Making {len(missing)} variants of {source.side}"
        with self._stage(title + " without its dropped sentences" * bool(renderings.omitted)) as progress:
            is_training = source is self._sources["train"]
            renderings.render(missing, source, readers, self._workers, progress, is_training)

    def _parsed(self, source: SideReader, path: Path) -> Path:
        name = parse_name(self._parse_key(source, path))
        parsed = self._directory / name
        if not self._cache.has(name):
            with self._stage(f"Parsing {path}") as progress:
                parse_file(source.open(path), parsed, self._workers, Shard(), progress=progress)
            self._cache.record([name])
        return parsed

    def _build(self, materials: dict[str, Material]) -> Manifest:
        family = self._family
        drops = {part: Drops(family.filter, m.renderings, m.targets) for part, m in materials.items()}
        documents = documents_of(family, materials["train"].source, materials["train"].renderings)
        subsets = self._subsets(materials, drops, documents)
        plan = Plan(family, materials, subsets)
        corpora = plan.add_corpora(self._variants, family.parser.signature if self._has_raw_text else "")
        plan.add_line_lists(drops)
        in_use = {NAME, DIGESTS, *self._cached}
        in_use.update(name for content in plan.contents.values() for name in content.names)
        # Old parses stay, since they take hours to make again.
        obsolete = [name for name in self._folder.own - in_use if not name.endswith(PARSE_ENDING)]
        outputs, self.files_written = write_contents(self._folder, list(plan.contents.values()), obsolete)
        for carrier in (c for material in materials.values() for c in material.links.values() if c.lost):
            _warn(
                f"{carrier.side}: {len(carrier.lost):,} lines have no links in some variant, the first being "
                f"line {min(carrier.lost):,}. Their words do not spell their text, or it has unusual spaces."
            )
        return write_manifest(
            self._directory,
            {
                "synthlang": __version__,
                "parser": self._parser,
                "seeds": list(dict.fromkeys(seed for _, seed in family.variants)),
                "split_seed": family.split_seed,
                "whole": asdict(family.whole)
                if isinstance(family.whole, SharedField)
                else family.whole or ("documents" if documents else "lines"),
                "duplicates": family.duplicates,
                "synthetic_side": family.synthetic_side,
                "filter": asdict(family.filter),
                "counts": {subset.name: subset.mask.count(1) for subset in subsets},
                "words": {each.name: sum(compress(drops[each.part].words, each.mask)) for each in subsets},
                "read": {part: len(found) for part, found in drops.items()},
                "dropped": {part: found.counts() for part, found in drops.items()},
                "dropped_sentences": {
                    part: dict(Counter(why for own in m.renderings.omitted.values() for why in own.values()))
                    for part, m in materials.items()
                },
                "corpora": corpora,
                "sources": {part: self._described(source) for part, source in self._sources.items()},
                "inputs": {self._relative(path): {"sha256": d} for path, d in self._digests.items()},
                "outputs": outputs,
            },
        )

    def _subsets(
        self, materials: dict[str, Material], drops: dict[str, Drops], documents: Documents | None
    ) -> list[Subset]:
        family, by_sentence = self._family, False
        if family.duplicates == "drop":
            drop_repeats(drops, family.reserved)
            by_sentence = not family.targets and any(
                fact.sentences > 1 for each in materials.values() for fact in each.renderings.whole.facts()
            )
        if by_sentence:
            taken: set[int] = set()
            for part in (part for part in ("test", "valid", "train") if part in materials):
                if taken:
                    self._omit(materials[part], drops[part], [(bytes(drops[part].kept), taken)])
                if part != "train":
                    taken.update(keys_in(materials[part].renderings, bytes(drops[part].kept)))
        subsets = [each for part in family.parts for each in subsets_of(family, part, drops[part], documents)]
        if by_sentence and family.held_out:
            self._omit(
                materials["train"], drops["train"], held_out_losses(materials["train"].renderings, subsets)
            )
            subsets = [still_kept(family, each, drops[each.part]) for each in subsets]
        return subsets

    def _omit(self, material: Material, drops: Drops, losses: list[Loss]) -> None:
        if (omitted := omitting(material.renderings, drops, losses)) != material.renderings.omitted:
            material.renderings = material.renderings.without(omitted)
            self._render(material)
            drops.recount(material.renderings)

    def _described(self, source: SideReader) -> dict[str, Any]:
        files = source.side.files
        field = source.field if source.has_records else None
        lines = dict(zip(map(self._relative, files), source.counts))
        return {"format": source.kind, "field": field, "lines": lines}

    def _relative(self, path: Path) -> str:
        return os.path.relpath(path.resolve(), self._directory.resolve())


def _require_aligned(source: SideReader, other: Side, counts: list[int]) -> None:
    for ours, expected, path, found in zip(source.side.files, source.counts, other.files, counts):
        if found != expected:
            unit = "records" if source.has_records else "sentences"
            cause = f"it has {found:,} lines, but {ours} has {expected:,} {unit}"
            raise InputError(str(path), None, cause, "Every target needs one line for each of them.")


def _warn(message: str) -> None:
    warnings.warn(message, SynthlangWarning, stacklevel=1)
