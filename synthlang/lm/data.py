"""A corpus folder, as lines of ids."""

from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from itertools import islice
from pathlib import Path

from synthlang.corpus.records import lines_of
from synthlang.errors import InputError, SettingError
from synthlang.families.manifest import UNMATCHED, place_in_family
from synthlang.files.digests import file_digest, key_of
from synthlang.lm.inputs import ids_in
from synthlang.lm.settings import FAMILY, OWN, Settings
from synthlang.lm.vocabulary import FILES, Vocabulary, learn_vocabulary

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
            return learn_vocabulary(self._texts, self._settings.vocabulary_size)
        return Vocabulary.load(str(self._folder.absolute()) if self.has_ids else self._settings.tokenizer)

    @cached_property
    def _texts(self) -> tuple[tuple[Path, str], ...]:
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

    def lines(self, split: str, vocabulary: Vocabulary) -> Iterator[list[int]]:
        """Without the empty ones."""
        path = self.file(split)
        lines = lines_of(path)
        if not self.has_ids:
            while chunk := list(islice(lines, _LINES_AT_ONCE)):
                yield from filter(None, vocabulary.encode(chunk))
            return
        for number, line in enumerate(lines, 1):
            if ids := ids_in(line, str(path), number):
                if max(ids) >= vocabulary.size:
                    cause = (
                        f"the id {max(ids)} is not in the tokenizer beside it, which has {vocabulary.size:,}"
                    )
                    raise InputError(str(path), number, cause)
                yield ids
