"""From a family file to all its corpora."""

import os
import warnings
from collections import Counter
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import asdict
from functools import cache
from itertools import compress
from pathlib import Path
from typing import Any

from synthlang.corpus.workers import Workers
from synthlang.errors import InputError, SynthlangWarning
from synthlang.families.cache import Cache
from synthlang.families.description import Family, SharedField
from synthlang.families.identical import warn_of_identical
from synthlang.families.manifest import (
    FORMAT,
    NAME,
    VERSION,
    Manifest,
    OutputEntry,
    SourceEntry,
    TrainingEntry,
)
from synthlang.families.material import Material, Shared
from synthlang.families.material import Stage as Stage
from synthlang.families.planning import Plan
from synthlang.families.sampling import Built
from synthlang.families.side_reader import SideReader
from synthlang.families.splitting.documents import documents_of
from synthlang.families.splitting.duplicates import distinct_subsets
from synthlang.families.splitting.selection import Drops
from synthlang.families.training_sets.making import TrainingSets
from synthlang.families.training_sets.set_files import add_set_files, parts_of_test
from synthlang.families.training_sets.treatments import injected_part
from synthlang.files.digests import file_digest
from synthlang.files.folders import OutputFolder
from synthlang.files.json_files import write_json
from synthlang.files.reading import PathLike
from synthlang.version import __version__


def build(
    family: PathLike | Mapping[str, Any],
    directory: PathLike,
    *,
    data: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    model_dir: PathLike | None = None,
    device: str | None = None,
) -> Manifest:
    """Build a family, which is the same corpus in several languages, line for line and from one parse.

    A second call on the same folder redoes only what has changed.

    Args:
        family: The path of a family's or an experiment's file, the name of a bundled experiment, or a dict
            with a file's keys. In a dict, `languages` may be a table of `Language` objects by name.
        directory: The folder to write to. Each corpus goes in `LANGUAGE/seedS/TARGET/SIZE` under it.
        data: The folder in which its data paths start. By default that is the file's, or else the working
            directory.
        workers: The number of processes. By default a large input gets every core.
        scheduler: The address of a Dask scheduler, whose workers are used instead of local processes.
        model_dir: A folder of Stanza models, in place of the one that the family names.
        device: Where the parser runs, in place of what the family says.

    Returns:
        The manifest, which is also written to `manifest.json`.
    """
    described = Family.load(family, data=data).with_parser(model_dir, device)
    return Build(described, Path(directory), Workers(workers, scheduler)).run()


class Build:
    """One run of `build`, which makes every variant, then chooses the lines, and then writes the files."""

    def __init__(self, family: Family, directory: Path, workers: Workers, stage: Stage | None = None) -> None:
        self._family, self._directory, self._workers = family, directory, workers
        self._stage: Stage = stage or (lambda _: nullcontext())
        self._pattern_files = [Path(path) for each in family.patterns.values() for path in each.files]
        inputs = [*family.corpus_files, *self._pattern_files, family.file]
        inputs += [Path(path) for language in family.variants.values() for path in language.files]
        self._folder = OutputFolder(directory, "build", inputs=dict.fromkeys(inputs))
        self.files_written = 0

    def run(self) -> Manifest:
        return self.built().manifest

    def built(self) -> Built:
        family = self._family
        parts = family.parts | {injected_part(name): part for name, part in family.injected.items()}
        sources = {
            name: family.source_of(name) if name in family.parts else family.reader_of(part)
            for name, part in parts.items()
        }
        digests = self._input_digests()
        # One part of raw text decides for all, so that a language is the same in every split.
        is_raw = any(source.is_raw for source in sources.values())
        variants = family.variants
        if is_raw:
            _require_trees_for_patterns(family)
            variants = {key: family.parser.suited(language) for key, language in variants.items()}
        # It needs the parser's models, so it waits until the inputs have been checked.
        fingerprint = cache(family.parser.fingerprint)
        languages = list(variants.values())
        shared = Shared(
            family, languages, fingerprint, digests, Cache(self._folder), self._workers, self._stage
        )
        materials = {part: Material(parts[part], source, shared) for part, source in sources.items()}
        with self._folder:
            self._folder.claim([NAME])
            for material in materials.values():
                material.render()
            for material in materials.values():
                material.omit_faults()
            drops = {part: Drops(family.filter, m.renderings, m.targets) for part, m in materials.items()}
            documents = documents_of(family, sources["train"], materials["train"].renderings)
            splits = subsets = distinct_subsets(family, materials, drops, documents)
            sets = TrainingSets(family, materials, drops, subsets) if family.training else None
            if sets:
                subsets = [each for each in subsets if each.split != "train"]
            counts = {subset.name: subset.mask.count(1) for subset in subsets}
            words = {each.name: sum(compress(drops[each.part].words, each.mask)) for each in subsets}
            made = sets.made if sets else {}
            plan = Plan(
                family, materials, [*subsets, *(each.subset for each in made.values())], variants, made
            )
            corpora = plan.add_corpora(family.parser.signature if is_raw else "")
            plan.add_line_lists(drops)
            if sets:
                for name, lines, size in sets.lines_and_words():
                    counts[name], words[name] = lines, size
                words |= add_set_files(plan, sets, materials)
            outputs, self.files_written = plan.write(self._folder)
            training = self._read_back(sets, plan, outputs) if sets else {}
            warn_of_identical(corpora, outputs)
            for material in materials.values():
                _warn_of_lost_links(material)
            whole = family.whole or ("documents" if documents else "lines")
            manifest = Manifest(
                format=FORMAT,
                version=VERSION,
                synthlang=__version__,
                parser=dict(fingerprint()) if is_raw else None,
                factors={factor.name: list(factor.levels) for factor in family.design.factors},
                levels={name: dict(levels) for name, levels in family.design.levels.items()},
                seeds=list(dict.fromkeys(seed for _, seed in variants)),
                split_seed=family.split_seed,
                whole=asdict(whole) if isinstance(whole, SharedField) else whole,
                duplicates=family.duplicates,
                synthetic_side=family.synthetic_side,
                filter=asdict(family.filter),
                counts=counts,
                words=words,
                read={part: len(found) for part, found in drops.items()},
                dropped={part: found.counts() for part, found in drops.items()},
                dropped_sentences={
                    part: dict(Counter(why for own in m.omitted.values() for why in own.values()))
                    for part, m in materials.items()
                },
                treatments=sets.treatment_entries() if sets else {},
                training=training,
                corpora=corpora,
                sources={part: self._described(source) for part, source in sources.items()},
                inputs={self._relative(path): {"sha256": digest} for path, digest in digests.items()},
                outputs=outputs,
            )
            write_json(self._directory / NAME, manifest)
        scored = list(parts_of_test(sets, materials)) if sets else []
        return Built(family, manifest, variants, materials, splits, documents, scored)

    def _read_back(
        self, sets: TrainingSets, plan: Plan, outputs: dict[str, OutputEntry]
    ) -> dict[str, TrainingEntry]:
        """Count the matches in every variant of every set, and give each set's entry."""
        ending = "tgt" if self._family.synthetic_side == "target" else "src"
        left, seen = {}, set()
        for corpus in plan.corpora():
            name = f"{corpus.folder}/train.{ending}"
            if (key := (corpus.size, outputs[name]["sha256"])) not in seen:
                seen.add(key)
                left[corpus.size] = sets.read_back(self._directory / name, corpus.size, corpus.language)
        return {name: sets.entry(name, found) for name, found in left.items()}

    def _input_digests(self) -> dict[Path, str]:
        family = self._family
        for folder in (f for side in family.sides for f in side.folders):
            if self._directory.resolve().is_relative_to(folder.resolve()):
                cause = f"it is inside {folder}, so the next build would read it as input"
                raise InputError(str(self._directory), None, cause, "Write to another folder.")
        for path in family.corpus_files:
            if path.exists() and not path.is_file():
                raise InputError(str(path), None, "a family's inputs must be regular files")
        return {
            path: file_digest(path) for path in dict.fromkeys([*family.corpus_files, *self._pattern_files])
        }

    def _described(self, source: SideReader) -> SourceEntry:
        lines = dict(zip(map(self._relative, source.side.files), source.counts))
        return {"format": source.kind, "field": source.field if source.has_records else None, "lines": lines}

    def _relative(self, path: Path) -> str:
        return os.path.relpath(path.resolve(), self._directory.resolve())


def _require_trees_for_patterns(family: Family) -> None:
    for each in family.training:
        if family.parser.name == "none" and each.remove and each.remove.needs_tree:
            advice = "Choose a parser, or match only `form` and `text`."
            raise each.table.error("remove", "needs a parse, and the parser is 'none'", advice)


def _warn_of_lost_links(material: Material) -> None:
    for links in material.links.values():
        if links.lost:
            message = (
                f"{links.side}: {len(links.lost):,} lines have no links in some variant, the first being "
                f"line {min(links.lost):,}. Their words do not spell their text, or it has unusual spaces."
            )
            warnings.warn(message, SynthlangWarning, stacklevel=1)
