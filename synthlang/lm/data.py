"""A corpus folder, as lines of ids."""

from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from itertools import islice
from pathlib import Path

from synthlang.corpus.records import lines_of
from synthlang.errors import InputError, SettingError
from synthlang.families.manifest import UNMATCHED, place_in_family
from synthlang.families.training_sets.treatments import FULL
from synthlang.files.digests import file_digest, key_of
from synthlang.lm.blocks import Blocks, EqualSentences, EqualTokens
from synthlang.lm.inputs import ids_in
from synthlang.lm.settings import FAMILY, OWN, Settings
from synthlang.lm.vocabulary import FILES, Files, Vocabulary, learn_vocabulary
from synthlang.training.lineup import Numbers, markers_file, source_words

_LINES_AT_ONCE = 4096


class Corpus:
    """Where a folder has ids, they are the language, and its text is only a picture of them."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._folder, self._settings = folder, settings
        self.has_ids = (folder / "train.ids").exists()
        self.learns_tokenizer = not self.has_ids and settings.tokenizer in (OWN, FAMILY)

    def file(self, split: str) -> Path:
        return self._folder / f"{split}.{'ids' if self.has_ids else 'src'}"

    @cached_property
    def digests(self) -> dict[str, str]:
        """Of all that training reads, the tokenizer or what it is learnt from included."""
        digests = self._text_digests()
        if self._settings.matched_by == "sentences":
            digests["source words"] = key_of(self._words.tolist(), self._markers)
        if self.learns_tokenizer and self._marked:
            digests["markers"] = key_of([digest for _, digest in self._marked])
        return digests

    def _text_digests(self) -> dict[str, str]:
        files = [self.file("train"), self.file("valid")]
        if self.has_ids:
            return {path.name: file_digest(path) for path in (*files, *(self._folder / n for n in FILES))}
        digests = {path.name: file_digest(path) for path in files}
        if self.learns_tokenizer:
            return digests | {"tokenizer": key_of([digest for _, digest in self._texts])}
        return digests | {"tokenizer": sha256(b"".join(self.vocabulary.files().values())).hexdigest()}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        if self.learns_tokenizer:
            return learn_vocabulary(self._texts, self._settings.vocabulary_size, self._marked)
        return Vocabulary.load(str(self._folder.absolute()) if self.has_ids else self._settings.tokenizer)

    @cached_property
    def _words(self) -> Numbers:
        return source_words(self.file("train"))

    @cached_property
    def _markers(self) -> int:
        """How many the training text has."""
        file = markers_file(self.file("train"))
        return sum(len(line.split()) for line in lines_of(file)) if file else 0

    @cached_property
    def _marked(self) -> Files:
        """The training files whose markers the tokenizer must know, each with the digest of their places."""
        if not self._settings.marker_tokens:
            return ()
        texts = (p.parent.with_name(FULL) / "train.src" if p.stem == UNMATCHED else p for p, _ in self._texts)
        return tuple((text, file_digest(file)) for text in texts if (file := markers_file(text)))

    @cached_property
    def _texts(self) -> Files:
        """The training files that the tokenizer is learnt from, each with its digest."""
        files = [self.file("train")]
        if self._settings.tokenizer == FAMILY:
            if not (place := place_in_family(self._folder)):
                raise SettingError(
                    f"{self._folder} is not a corpus of a built family, so it has no tokenizer to share.\n"
                    "Name a tokenizer, or the folder of a model that has the one you want."
                )
            # A corpus is called LANGUAGE/seedS/TARGET/SIZE.
            rest = place.name.partition("/")[2]
            folders = [
                place.root / n for n in sorted(place.manifest["corpora"]) if n.partition("/")[2] == rest
            ]
            # Training sets share a tokenizer, which must not have seen what one of them lacks.
            stem = UNMATCHED if place.manifest["training"] else "train"
            files = [folder / f"{stem}.src" for folder in folders if not (folder / "train.ids").exists()]
        return tuple((path, file_digest(path)) for path in files)

    def blocks(self, vocabulary: Vocabulary) -> Blocks:
        given = self.lines("train", vocabulary), self._words, vocabulary.end, self._settings
        is_by_tokens = self._settings.matched_by == "tokens"
        return EqualTokens(*given) if is_by_tokens else EqualSentences(*given, self._markers)

    def lines(self, split: str, vocabulary: Vocabulary) -> Iterator[list[int]]:
        path = self.file(split)
        lines = lines_of(path)
        if not self.has_ids:
            while chunk := list(islice(lines, _LINES_AT_ONCE)):
                yield from vocabulary.encode(chunk)
            return
        for number, line in enumerate(lines, 1):
            ids = ids_in(line, str(path), number)
            if ids and max(ids) >= vocabulary.size:
                cause = f"the id {max(ids)} is not in the tokenizer beside it, which has {vocabulary.size:,}"
                raise InputError(str(path), number, cause)
            yield ids
