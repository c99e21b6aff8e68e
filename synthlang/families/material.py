"""One part of a family as a build reads it: its source, its targets, and every variant of its source."""

import warnings
from array import array
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import AbstractContextManager
from copy import copy
from functools import cached_property, partial
from itertools import compress, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from synthlang.corpus.rendering import Progress
from synthlang.corpus.saved_parses import parse_file
from synthlang.corpus.shards import Shard
from synthlang.corpus.source import Source
from synthlang.corpus.workers import Workers
from synthlang.errors import InputError, SynthlangWarning
from synthlang.families.cache import CACHE, PARSE_ENDING, Cache, cached_lines
from synthlang.families.cache.omissions import Omissions, Removal
from synthlang.families.cache.variants import Renderings
from synthlang.families.description import Family
from synthlang.families.links import Links
from synthlang.families.parts import Part, Side
from synthlang.families.side_reader import SideReader
from synthlang.families.training_sets.inventory import Inventory, InventoryView
from synthlang.files.digests import key_of
from synthlang.files.reading import count_lines
from synthlang.language.definition import Language
from synthlang.syntax.patterns import Census, Pattern
from synthlang.trees.blocks import PARSE_VERSION
from synthlang.trees.sentence import Sentence
from synthlang.version import __version__

T = TypeVar("T")
# Called with what is about to be done; gives that stage's progress function, if any.
Stage = Callable[[str], AbstractContextManager[Progress | None]]
# Lines that are taken at once. They are few, since one may be a whole document.
BATCH = 128


class Shared(NamedTuple):
    """What all parts of a build share. `fingerprint` is the parser's, and `digests` has each input's."""

    family: Family
    languages: list[Language]
    fingerprint: Callable[[], object]
    digests: dict[Path, str]
    cache: Cache
    workers: Workers
    stage: Stage


class Material:
    """One part. Making it refuses all that can be refused before parsing, and `render` does the work."""

    def __init__(self, part: Part, source: SideReader, shared: Shared) -> None:
        self.source, self._shared = source, shared
        self._is_training = part is shared.family.parts["train"]
        self.targets = shared.family.targets_of(part)
        self.links = {
            name: Links(source, target) for name, target in self.targets.items() if target.side.links
        }
        for target in self.targets.values():
            self._require_aligned(target.side, target.counts)
        for links in self.links.values():
            self._require_aligned(links.side, list(map(count_lines, links.side.files)))
            links.check()
        views = [*shared.family.annotations, "markers"]
        if self.links:
            views += ["spellings", "positions"]
        if any(language.subwords for language in shared.languages):
            views.append("ids")
        self._inventory_view = InventoryView(list(shared.family.patterns.values()))
        of_source = {}
        if shared.family.training:
            views.append("pieces")
            of_source[self._inventory_view.name] = self._inventory_view
        key = key_of(list(map(self._parse_key, source.side.files)), __version__)
        self.renderings = Renderings(shared.cache, key, shared.languages, views, of_source)
        self.cached_names: set[str] = set()

    def _require_aligned(self, other: Side, counts: list[int]) -> None:
        source = self.source
        for ours, expected, path, found in zip(source.side.files, source.counts, other.files, counts):
            if found != expected:
                unit = "records" if source.has_records else "sentences"
                cause = f"it has {found:,} lines, but {ours} has {expected:,} {unit}"
                raise InputError(str(path), None, cause, "Every target needs one line for each of them.")

    def side_key(self, side: Side, *settings: object) -> str:
        """Give a hash of a side's files and of the settings that they are read with."""
        return key_of([self._shared.digests[path] for path in side.files], *settings)

    def render(self) -> None:
        """Make the variants that the cache lacks."""
        source, renderings, shared = self.source, self.renderings, self._shared
        self.cached_names.update(renderings.names)
        if not (missing := renderings.missing()):
            return
        readers = self._readers()
        if not source.is_raw and readers[0]().record_kind:
            advice = "To keep their other fields, name the records instead."
            warnings.warn(f"{source.side} is a parse of records. {advice}", SynthlangWarning, stacklevel=1)
        title = f"Making {len(missing)} variants of {source.side}"
        if renderings.removal:
            title += f" for {renderings.removal.name}"
        elif renderings.omitted:
            title += " without its dropped sentences"
        with shared.stage(title) as progress:
            renderings.render(missing, source, readers, shared.workers, progress, self._is_training)

    def _readers(self) -> list[Callable[[], Source]]:
        """Give what opens the trees of each file, and parse those that have none yet."""
        files = self.source.side.files
        if not self.source.is_raw:
            return [partial(self.source.open, path) for path in files]
        self._shared.cache.folder.claim(map(self._parse_name, files))
        return [partial(Source, self._parsed(path), "conllu") for path in files]

    def sentences(self, lines: Container[int]) -> Iterator[tuple[int, Sentence]]:
        """Give the source's sentences that these lines keep, each with its line. No other tree is built."""
        chunks = (chunk for read in self._readers() for chunk in read().chunks(1))
        for line, chunk in enumerate(chunks):
            if line in lines:
                [sentences], gone = chunk.lines(), self.omitted.get(line, {})
                yield from ((line, sentence) for at, sentence in enumerate(sentences) if at not in gone)

    @property
    def omitted(self) -> Omissions:
        return self.renderings.omitted

    @cached_property
    def inventory(self) -> Inventory:
        entries = cached_lines(self.renderings.whole.path(self._inventory_view.name))
        return Inventory(entries, list(self._shared.family.patterns), by_line=bool(self.targets))

    def unknown_labels(self, pattern: Pattern, matched: bool) -> list[str]:
        """Name the labels of a pattern that the source lacks. Reading ends once all have been seen."""
        census = Census(pattern.labels)
        if matched and all(label.is_known for label in pattern.labels):
            return []
        for read in self._readers():
            for number, sentence in enumerate(read().sentences()):
                census.see(sentence)
                if not number % BATCH and census.is_settled(matched=matched):
                    return []
        return census.complaints(matched=matched)

    def without(self, removal: Removal) -> "Material":
        """Give the part as one training set has it."""
        trimmed = copy(self)
        trimmed.renderings, trimmed._is_training = self.renderings.without(self.omitted, removal), False
        trimmed.render()
        return trimmed

    def omit(self, omitted: Omissions) -> bool:
        """Make the variants again without these sentences, and say whether that changed anything."""
        if omitted == self.renderings.omitted:
            return False
        self.renderings = self.renderings.without(omitted)
        self.render()
        return True

    def omit_faults(self) -> None:
        """Take faulty sentences out of the lines that have a sound one too. One with a target stays whole."""
        if self.targets:
            return
        rules = self._shared.family.filter
        sizes = array("L", (fact.sentences for fact in self.renderings.facts()))
        if max(sizes, default=0) < 2:
            return
        faults: Omissions = {}
        for line, sentence, reason in self.renderings.faults(rules.unparsed, rules.flagged):
            if sizes[line] > 1:
                faults.setdefault(line, {}).setdefault(sentence, reason)
        partly_sound = sorted(line for line, own in faults.items() if len(own) < sizes[line])
        self.omit({line: dict(sorted(faults[line].items())) for line in partly_sound})

    def _parse_key(self, path: Path) -> str:
        source, shared = self.source, self._shared
        field = (source.kind, source.field, *source.table_settings) if source.has_records else ()
        parser = shared.fingerprint() if source.is_raw else None
        return key_of(shared.digests[path], parser, shared.family.on_error, PARSE_VERSION, *field)

    def _parse_name(self, path: Path) -> str:
        return f"{CACHE}/{self._parse_key(path)}{PARSE_ENDING}"

    def _parsed(self, path: Path) -> Path:
        cache, name = self._shared.cache, self._parse_name(path)
        parsed = cache.folder.path / name
        if not cache.has(name):
            with self._shared.stage(f"Parsing {path}") as progress:
                parse_file(self.source.open(path), parsed, self._shared.workers, Shard(), progress=progress)
            cache.record([name])
        return parsed


def selected(lines: Iterable[T], mask: bytes, name: object) -> Iterator[T]:
    """Give the lines that the mask has, and refuse a file of another length."""
    seen, lines = 0, iter(lines)
    while batch := list(islice(lines, BATCH)):
        yield from compress(batch, mask[seen : seen + len(batch)])
        seen += len(batch)
    if seen != len(mask):
        cause = f"it now has {seen:,} lines, not {len(mask):,}"
        raise InputError(str(name), None, cause, "Did it change during the build?")
