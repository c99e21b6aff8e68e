"""The files of a family, of which a build writes those that are not already right.

A corpus is a folder `LANGUAGE/seedS/TARGET/SIZE`, written `CORPUS` here. With no targets, `TARGET` is `mono`,
and `SIZE` may be a training set's name. `SPLIT` is `train`, `valid` or `test`. Positions within a line count
from 0, and line numbers from 1.

Files:
    CORPUS/SPLIT.src, CORPUS/SPLIT.tgt: The two sides, in the input's order. A newline inside a record becomes
        a space.
    CORPUS/SPLIT.records.jsonl: Written if a side has records or newlines, and keeps them. With no target, the
        transformed text is in the field that was read. With one, `translation.src` and `translation.tgt`
        replace the fields that were read. Numbers keep their spelling, and a column with no name is named by
        its number. Parquet's dates and times become ISO text, its decimals text, and its bytes Base64.
    CORPUS/SPLIT.conllu: The variant's trees, if `annotations` has `trees`.
    CORPUS/SPLIT.align: If `annotations` has `alignments`. `i-j` means that word `i` of the parsed source is
        at position `j` among the variant's words.
    CORPUS/SPLIT.links: If the target has `links`. `i-j` links token `i` of the `.src` line to token `j` of
        the `.tgt` line. Each word of a token such as `Tom's` takes the token's links, and an inserted word
        has none. A line gets none if its words do not spell its text, or if a character such as a no-break
        space leaves it unclear how the aligner counted. A warning counts those lines.
    CORPUS/SPLIT.markers: For a language with markers, their places by character, as in `s7-10 w11-13`. The
        letter is for a prefix, suffix, infix, copy or word. The trainers read it.
    CORPUS/SPLIT.ids, CORPUS/tokenizer*.json: For a language over subwords, the token ids and their tokenizer.
    CORPUS/test-NAME-matching.*, CORPUS/test-NAME-rest.*: With training sets, the test sentences that match
        the pattern of `NAME`, and the rest, one to a line.
    CORPUS/unmatched.*: With training sets, the training sentences that match no pattern.
    lines/SET.txt: Each set's line numbers in the input, which run on through several files. A line of another
        source is `injected N`.
    lines/train-SIZE.words: The number of source words in each training line.
    lines/dropped.tsv: The part of the input, the line and the reason for each pair that was removed. In a
        reason such as `long source`, the sides are named as in the file, whatever `synthetic_side` says.
    lines/dropped-sentences.tsv: The same for sentences that went alone, with the sentence's number after the
        line's.
    lines/matches.tsv: With training sets, the split, input line, sentence and table of each match in `valid`
        and `test`.
    lines/train-SIZE-removed.tsv: The input line, sentence and reason of all that a training set lost.
    manifest.json: The versions of its format, synthlang and the parser, each corpus's signature, the factors,
        the seeds, and the SHA-256 of every input and output. `counts` and `words` have each set's size,
        `sources` each input file's lines, `dropped` the losses by reason, and `training` each training set's
        dose, control and figures.
    cache/*: Parses and whole variants, with their digests in `digests.json`. You can delete it, at the price
        of parsing again. A parse that was made on one device is reused on any other.
    export/*: What `export` wrote, in a folder for each toolkit. A build that changes the family removes it.
"""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from hashlib import sha256
from itertools import compress, islice, product, repeat
from pathlib import Path
from typing import NamedTuple

from synthlang.families import record_lines as records
from synthlang.families.cache import PARSE_ENDING, cached_lines
from synthlang.families.description import Family
from synthlang.families.manifest import DIGESTS, NAME, CorpusEntry, Digests, OutputEntry, read_manifest
from synthlang.families.material import BATCH, Material, selected
from synthlang.families.side_reader import SideReader
from synthlang.families.splitting.selection import ALL, Drops, Subset
from synthlang.families.training_sets.injection import Injection
from synthlang.families.training_sets.making import MadeSet
from synthlang.files.digests import key_of
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import TextFile, split_lines
from synthlang.files.writing import Output
from synthlang.language.definition import Language
from synthlang.realization import marker_spans

MONOLINGUAL = "mono"
_Lines = Callable[[], Iterable[bytes]]
# A file's ending, all that decides it besides the choice of lines, and an item for each of those.
_File = tuple[str, object, _Lines]


class Corpus(NamedTuple):
    """One folder of a family. Its `size` may be the name of a training set."""

    name: str
    seed: int
    target: str
    size: str
    language: Language

    @property
    def folder(self) -> str:
        return f"{self.name}/seed{self.seed}/{self.target or MONOLINGUAL}/{self.size}"


class _Content(NamedTuple):
    """Lines that one or more files hold. `recipe` is a hash of all that decides them."""

    recipe: str
    lines: _Lines
    names: list[str]


class Plan:
    """`sets` take the place of the training `subsets`. `materials` has all that is read, by part."""

    def __init__(
        self,
        family: Family,
        materials: dict[str, Material],
        subsets: list[Subset],
        variants: dict[tuple[str, int], Language],
        sets: Mapping[str, MadeSet],
    ) -> None:
        self._family, self._materials, self._subsets = family, materials, subsets
        self._variants, self._sets = variants, sets
        self._masks = {subset.name: subset.digest for subset in subsets}
        self._contents: dict[str, _Content] = {}
        self._marked: dict[str, bool] = {}

    def corpora(self) -> Iterator[Corpus]:
        family = self._family
        sizes = list(self._sets) or [*map(str, family.sizes), ALL]
        for (name, seed), target, size in product(self._variants, family.targets or [""], sizes):
            yield Corpus(name, seed, target, size, self._variants[name, seed])

    def add_corpora(self, parser: str) -> dict[str, CorpusEntry]:
        """Plan each corpus, and give its entry in the manifest. `parser` is that part of its signature."""
        entries: dict[str, CorpusEntry] = {}
        variants = self._variants.items()
        tokenizers = {name: each.subwords.files() for (name, _), each in variants if each.subwords}
        for corpus in self.corpora():
            name, seed, target, size, language = corpus
            signature = f"{language.signature}|{parser}" if parser else language.signature
            entries[corpus.folder] = CorpusEntry(
                language=name, seed=seed, target=target or None, size=size, signature=signature
            )
            for file, text in tokenizers.get(name, {}).items():
                recipe = key_of(file, language.signature)
                self.add(f"{corpus.folder}/{file}", recipe, partial(map, str.encode, text))
            for subset in self._subsets:
                if subset.split != "train" or subset.size == size:
                    for ending, identity, lines in self._files_of(subset, corpus):
                        recipe = key_of(identity, self._masks[subset.name])
                        written = partial(_trees, lines) if ending == "conllu" else lines
                        self.add(f"{corpus.folder}/{subset.split}.{ending}", recipe, written)
        return entries

    def _set_of(self, subset: Subset) -> MadeSet | None:
        return self._sets.get(subset.size) if subset.split == "train" else None

    def _files_of(self, subset: Subset, corpus: Corpus) -> Iterator[_File]:
        made = self._set_of(subset)
        files = self.files(made.material if made else self._materials[subset.part], subset.mask, corpus)
        if not (made and (injection := made.injection) and injection.places):
            yield from files
            return
        injected = self.files(injection.material, injection.mask, corpus, like=made.material.source)
        by_ending = {ending: (identity, lines) for ending, identity, lines in injected}
        # Injected pairs need not come with links.
        blank = None, partial(repeat, b"", len(injection.places))
        for ending, identity, lines in files:
            more_identity, more = by_ending.get(ending, blank)
            merged = partial(_merged, injection, subset.mask, lines, more)
            yield ending, [identity, more_identity, injection.places], merged

    def files(
        self, material: Material, mask: bytes, corpus: Corpus, like: SideReader | None = None
    ) -> Iterator[_File]:
        """Give the files that hold these lines of a material. They may be injected into `like`."""
        language, target = corpus.language, corpus.target
        is_flipped = self._family.synthetic_side == "target"
        sides = ("tgt", "src") if is_flipped else ("src", "tgt")
        view = partial(material.renderings.path, language=language)
        yield sides[0], view("text").name, partial(_cached, view("text"), mask)
        if language.subwords:
            yield "ids", view("ids").name, partial(_cached, view("ids"), mask)
        if self._has_markers(language):
            yield marker_spans.ENDING, view("markers").name, partial(_cached, view("markers"), mask)
        other, other_key = material.targets.get(target), None
        if other:
            other_key = material.side_key(other.side, other.kind, other.side.field, *other.table_settings)
            yield sides[1], other_key, partial(_target_lines, other, mask)
        if "trees" in self._family.annotations:
            yield "conllu", view("trees").name, partial(_cached, view("trees"), mask)
        if "alignments" in self._family.annotations:
            yield "align", view("alignments").name, partial(_cached, view("alignments"), mask)
        if other and (links := material.links.get(target)):
            views = material.renderings.path("spellings"), view("positions")
            identity = [views[1].name, material.side_key(links.side, other.side.links_count), is_flipped]
            yield "links", identity, partial(links.carried, *views, mask, is_flipped)
        if self._needs_records[target]:
            is_shared = other.side.files == material.source.side.files if other else ""
            lines = partial(records.lines, material, language, other, sides, mask, like)
            yield records.ENDING, [records.ENDING, view("text").name, other_key, is_flipped, is_shared], lines

    def _has_markers(self, language: Language) -> bool:
        if language.signature not in self._marked:
            paths = (each.renderings.path("markers", language) for each in self._materials.values())
            self._marked[language.signature] = any(any(cached_lines(path)) for path in paths)
        return self._marked[language.signature]

    @cached_property
    def _needs_records(self) -> dict[str, bool]:
        materials = [self._materials[part] for part in self._family.parts]
        for_source = any(
            each.source.has_records or any(fact.has_breaks for fact in each.renderings.facts())
            for each in materials
        )
        return {"": for_source} | {
            target: for_source or any(each.targets[target].has_records for each in materials)
            for target in self._family.targets
        }

    def add_line_lists(self, drops: dict[str, Drops]) -> None:
        def numbers(subset: Subset, injection: Injection | None) -> Iterator[bytes]:
            own = (b"%d" % line for line in subset.line_numbers())
            if not injection:
                return own
            injected = (b"injected %d" % (line + 1) for line in sorted(injection.places))
            return injection.among(own, subset.mask, injected)

        def words(material: Material, mask: bytes, injection: Injection | None = None) -> Iterator[bytes]:
            own = (b"%d" % fact.words for fact in compress(material.renderings.facts(), mask))
            return injection.among(own, mask, words(injection.material, injection.mask)) if injection else own

        def dropped() -> Iterator[bytes]:
            for part, found in drops.items():
                yield from (f"{part}\t{line}\t{reason}".encode() for line, reason in found.listed())

        def omitted() -> Iterator[bytes]:
            for part, material in self._materials.items():
                for line, own in material.omitted.items():
                    yield from (f"{part}\t{line + 1}\t{at + 1}\t{why}".encode() for at, why in own.items())

        for subset in self._subsets:
            injection = made.injection if (made := self._set_of(subset)) else None
            recipe = key_of("lines", subset.digest, *([injection.places] if injection else []))
            self.add(f"lines/{subset.name}.txt", recipe, partial(numbers, subset, injection))
            if subset.split == "train":
                material = made.material if made else self._materials[subset.part]
                read = [material, injection.material] if injection else [material]
                recipe = key_of(recipe, [each.renderings.path("facts").name for each in read])
                self.add(words_file(subset.name), recipe, partial(words, material, subset.mask, injection))
        self.add_listing("lines/dropped.tsv", dropped)
        if any(omitted()):
            self.add_listing("lines/dropped-sentences.tsv", omitted)

    def add_listing(self, name: str, lines: _Lines) -> None:
        """Plan a file that is so quickly made that its content can be its recipe."""
        digest = sha256()
        for line in lines():
            digest.update(line + b"\n")
        self.add(name, key_of(digest.hexdigest()), lines)

    def add(self, name: str, recipe: str, lines: _Lines) -> None:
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


def words_file(subset: str) -> str:
    """Give the name of the file with the source words of each line of a training set, such as `train-all`."""
    return f"lines/{subset}.words"


def _cached(path: Path, mask: bytes) -> Iterator[bytes]:
    return selected(cached_lines(path), mask, path)


def _merged(injection: Injection, mask: bytes, own: _Lines, injected: _Lines) -> Iterator[bytes]:
    return injection.among(own(), mask, injected())


def _trees(lines: _Lines) -> Iterator[bytes]:
    for line in lines():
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
