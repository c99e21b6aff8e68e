"""A folder of parallel text, with what its family says of it."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from synthlang.errors import InputError, SynthlangWarning
from synthlang.files.digests import file_digest, key_of
from synthlang.files.reading import read_lines, require_parallel
from synthlang.nmt import vocabulary
from synthlang.nmt.data import Pairs, Side, Sizes
from synthlang.nmt.settings import Settings
from synthlang.nmt.skipping import skipped_in_family
from synthlang.nmt.vocabulary import Lowered, Vocabulary, learn_vocabularies
from synthlang.training.lineup import Numbers, markers_file, place_of, source_words, synthetic_ending
from synthlang.training.markers import Markers, learn_markers

_SIDES = ("src", "tgt")


class Corpus:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self._settings = settings
        self._files = {split: [folder / f"{split}.{s}" for s in _SIDES] for split in ("train", "valid")}
        self._lines = {split: require_parallel(*sides) for split, sides in self._files.items()}
        for split, size in self._lines.items():
            if not size:
                raise InputError(str(self._files[split][0]), None, "it is empty")
        self._skipped = {
            split: skipped_in_family(folder, split, settings.max_length) for split in self._files
        }
        # The side that differs between variants, and its training file.
        self._side = _SIDES.index(synthetic_ending(place_of(self._files["train"][0])))
        self._variant = self._files["train"][self._side]
        self._marked = markers_file(self._variant) if settings.marker_tokens else None

    @cached_property
    def _words(self) -> Numbers:
        return source_words(self._variant)

    def digests(self) -> dict[str, str]:
        """Of all that training reads."""
        digests = {path.name: file_digest(path) for sides in self._files.values() for path in sides}
        digests |= {f"{split} skipped": key_of(lines) for split, lines in self._skipped.items() if lines}
        return digests | self.family_digests()

    def family_digests(self) -> dict[str, str]:
        """Of what matches the variants with each other."""
        digests = {"markers": file_digest(self._marked)} if self._marked else {}
        if self._settings.matched_by == "sentences":
            digests["source words"] = key_of(self._words.tolist())
        return digests

    @cached_property
    def _markers(self) -> list[Markers]:
        markers, own = [Markers(), Markers()], [self._variant]
        if self._marked:
            markers[self._side] = learn_markers(own, own, self._settings.lowercase)
        return markers

    @cached_property
    def _learnt(self) -> list[Vocabulary]:
        return learn_vocabularies(self._files["train"], self._lines["train"], self._settings, self._markers)

    def vocabulary_files(self) -> dict[str, Callable[[], bytes]]:
        """What makes each file of a new model's vocabularies."""
        source, target = (path.name for path in vocabulary.vocabulary_files(Path(), self._settings))
        files = {source: lambda: self._learnt[0].serialized(), target: lambda: self._learnt[1].serialized()}
        if self._marked:
            files[vocabulary.MARKERS] = lambda: vocabulary.serialized_markers(self._markers)
        return files

    def pairs(self, split: str, vocabularies: list[Vocabulary]) -> Pairs:
        files, skipped, settings = self._files[split], self._skipped[split], self._settings
        source, target = sides = [Side(read_lines(file), own) for file, own in zip(files, vocabularies)]
        pairs = Pairs(source, target, settings, skipped, self._sizes(sides) if split == "train" else None)
        unit = "tokens" if skipped is None else "words, in some variant of the family"
        fault = f"blank on a side or over max_length, {settings.max_length} {unit}"
        if not len(pairs.usable):
            raise InputError(str(files[0]), None, f"every pair is {fault}")
        if pairs.skipped:
            message = f"{files[0]}: skipped {pairs.skipped:,} pairs that are {fault}."
            warnings.warn(message, SynthlangWarning, stacklevel=1)
        return pairs

    def _sizes(self, sides: list[Side]) -> Sizes:
        """Those that every variant shares are the source words, and the tokens of the natural side."""
        settings, natural = self._settings, 1 - self._side
        if settings.matched_by == "tokens":
            return Sizes(self._words, sides[0].lengths, sides[1].lengths)
        lengths = sides[natural].lengths
        if settings.tied and settings.vocabulary == "bpe":
            # Joint pieces depend on the variant. About half of them serve this side.
            file, size = self._files["train"][natural], settings.vocabulary_size
            letters = len({letter for line in read_lines(file) for letter in line})
            alone = replace(settings, vocabulary_size=min(size, size // 2 + letters))
            [own] = learn_vocabularies([file], self._lines["train"], alone)
            lengths = Side(read_lines(file), Lowered(own) if settings.lowercase else own).lengths
        return Sizes(self._words, self._words + 1, lengths)
