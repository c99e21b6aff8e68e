"""From a family file to all its corpora."""

import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from synthlang.corpus.families.contents import Content, selected_lines, write_contents
from synthlang.corpus.families.description import Family
from synthlang.corpus.families.manifest import NAME, Manifest, write_manifest
from synthlang.corpus.families.rendering import CACHE, Renderings, is_whole
from synthlang.corpus.families.selection import ALL, Drops, Subset, subsets_of
from synthlang.corpus.parsing import parse_file
from synthlang.corpus.shards import Shard
from synthlang.corpus.source import Source
from synthlang.corpus.transforming import Progress
from synthlang.corpus.workers import Workers
from synthlang.errors import InputError, SynthlangWarning
from synthlang.files import unrecorded
from synthlang.files.digests import file_digest, key_of
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike, count_lines
from synthlang.version import __version__

# Called with what is about to be done; gives that stage's progress function, if any.
Stage = Callable[[str], AbstractContextManager[Progress | None]]
MONOLINGUAL = "mono"
_PARSE_ENDING = ".conllu.gz"


def build(
    family: PathLike | Mapping[str, Any],
    directory: PathLike,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    model_dir: PathLike | None = None,
    device: str | None = None,
) -> Manifest:
    """Write every corpus of a family file, or of a dict with its keys, and give the manifest."""
    described = Family.load(family).with_parser(model_dir, device)
    return Build(described, Path(directory), Workers(workers, scheduler)).run()


class Build:
    def __init__(self, family: Family, directory: Path, workers: Workers, stage: Stage | None = None) -> None:
        self._family, self._directory, self._workers = family, directory, workers
        self._stage: Stage = stage or (lambda _: nullcontext())
        inputs = [*family.corpus_files, family.file]
        inputs += [Path(path) for language in family.variants.values() for path in language.files]
        self._folder = OutputFolder(directory, "build", unrecorded.of_build, dict.fromkeys(inputs))
        self._digests: dict[Path, str] = {}
        self._parser: dict[str, Any] | None = None
        self._contents: dict[str, Content] = {}
        self.files_written = 0

    def run(self) -> Manifest:
        family = self._family
        for path in family.corpus_files:
            if path.exists() and not path.is_file():
                raise InputError(str(path), None, "a family's inputs must be regular files")
            self._digests[path] = file_digest(path)
        for part in family.parts:
            self._check_line_counts(part)
        with self._folder:
            self._folder.claim([NAME])
            return self._build()

    def _build(self) -> Manifest:
        family = self._family
        renderings = {part: self._rendered(part) for part in family.parts}
        drops = {part: Drops(family, part, renderings[part]) for part in family.parts}
        subsets = [subset for part in family.parts for subset in subsets_of(family, part, drops[part])]
        corpora = self._plan_corpora(subsets, renderings)
        self._plan_line_lists(subsets, drops)
        in_use = {NAME, *(name for rendering in renderings.values() for name in rendering.names)}
        in_use.update(name for content in self._contents.values() for name in content.names)
        # Old parses stay, since they take hours to make again.
        obsolete = [name for name in self._folder.own - in_use if not name.endswith(_PARSE_ENDING)]
        outputs, self.files_written = write_contents(self._folder, list(self._contents.values()), obsolete)

        home = self._directory.resolve()
        return write_manifest(
            self._directory,
            {
                "synthlang": __version__,
                "parser": self._parser,
                "seeds": list(dict.fromkeys(seed for _, seed in family.variants)),
                "split_seed": family.split_seed,
                "filter": asdict(family.filter),
                "counts": {subset.name: subset.mask.count(1) for subset in subsets},
                "read": {part: len(found) for part, found in drops.items()},
                "dropped": {part: found.counts() for part, found in drops.items()},
                "corpora": corpora,
                "inputs": {
                    os.path.relpath(p.resolve(), home): {"sha256": d} for p, d in self._digests.items()
                },
                "outputs": outputs,
            },
        )

    def _source(self, path: Path) -> Source:
        return Source(path, on_error=self._family.on_error, parser=self._family.parser)

    def _check_line_counts(self, name: str) -> None:
        part = self._family.parts[name]
        expected = self._source(part.source).count() if part.targets else 0
        for path in part.targets.values():
            if (found := count_lines(path)) != expected:
                cause = f"it has {found:,} lines, but {part.source} has {expected:,} sentences"
                raise InputError(
                    str(path), None, cause, "Every target needs one line for each source sentence."
                )

    def _rendered(self, part: str) -> Renderings:
        family = self._family
        path = family.parts[part].source
        source = self._source(path)
        if source.is_raw:
            self._parser = self._parser or family.parser.fingerprint()
        parse_key = key_of(self._digests[path], self._parser if source.is_raw else None, family.on_error)
        renderings = Renderings(self._folder, key_of(parse_key, __version__), list(family.variants.values()))
        if not (missing := renderings.missing()):
            return renderings
        read: Callable[[], Source] = partial(self._source, path)
        if source.is_raw:
            self._folder.claim([name := f"{CACHE}/{parse_key}{_PARSE_ENDING}"])
            if not is_whole(parsed := self._directory / name):
                with self._stage(f"Parsing {path}") as progress:
                    parse_file(source, parsed, self._workers, Shard(), progress=progress)
            read = partial(Source, parsed, "conllu")
        with self._stage(f"Making {len(missing)} variants of {path}") as progress:
            tally = renderings.render(missing, read, self._workers, progress)
        for message in dict.fromkeys(message for language in missing for message in tally.warnings(language)):
            warnings.warn(f"{path}: {message}", SynthlangWarning, stacklevel=1)
        return renderings

    def _plan_corpora(self, subsets: list[Subset], renderings: dict[str, Renderings]) -> dict[str, Any]:
        family = self._family
        masks = {subset.name: subset.digest for subset in subsets}
        corpora = {}
        for ((name, seed), language), target, size in product(
            family.variants.items(), family.targets or [""], [*map(str, family.sizes), ALL]
        ):
            folder = f"{name}/seed{seed}/{target or MONOLINGUAL}/{size}"
            corpora[folder] = {"language": name, "seed": seed, "target": target or None, "size": size}
            corpora[folder]["signature"] = language.signature
            for subset in subsets:
                if subset.split == "train" and subset.size != size:
                    continue
                text = renderings[subset.part].text(language)
                sides = {"src": (text, text.name)}
                if target:
                    path = family.parts[subset.part].targets[target]
                    sides["tgt"] = (path, self._digests[path])
                for side, (path, identity) in sides.items():
                    lines = partial(selected_lines, path, subset.mask)
                    self._plan(f"{folder}/{subset.split}.{side}", key_of(identity, masks[subset.name]), lines)
        return corpora

    def _plan_line_lists(self, subsets: list[Subset], drops: dict[str, Drops]) -> None:
        def numbers(subset: Subset) -> Iterator[bytes]:
            return (b"%d" % line for line in subset.line_numbers())

        def dropped() -> Iterator[bytes]:
            for part, found in drops.items():
                yield from (f"{part}\t{line}\t{reason}".encode() for line, reason in found.listed())

        for subset in subsets:
            self._plan(f"lines/{subset.name}.txt", key_of("lines", subset.digest), partial(numbers, subset))
        self._plan("lines/dropped.tsv", key_of(b"\n".join(dropped()).decode()), dropped)

    def _plan(self, name: str, recipe: str, lines: Callable[[], Any]) -> None:
        self._contents.setdefault(recipe, Content(recipe, lines)).names.append(name)
