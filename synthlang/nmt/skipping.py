"""The pairs that training leaves out of a family's corpus. They are the same in every variant."""

from functools import lru_cache
from pathlib import Path

from synthlang.corpus.records import lines_of
from synthlang.errors import InputError
from synthlang.families.manifest import place_in_family
from synthlang.files.digests import file_digest
from synthlang.files.reading import PathLike


def skipped_in_family(folder: PathLike, split: str, max_length: int) -> list[int] | None:
    """The lines, from 0, that are blank or too long in any variant. None for a corpus of no family.

    Length is in words, since pieces depend on each variant's own vocabulary.
    """
    if not (place := place_in_family(folder)):
        return None
    corpora, outputs = place.manifest["corpora"], place.manifest["outputs"]
    own, files = corpora[place.name], {}
    for side in ("src", "tgt"):
        name = f"{place.name}/{split}.{side}"
        if name not in outputs or outputs[name]["sha256"] != file_digest(place.root / name):
            return None
        for other, corpus in corpora.items():
            if (corpus["target"], corpus["size"]) == (own["target"], own["size"]):
                name = f"{other}/{split}.{side}"
                files[outputs[name]["sha256"]] = place.root / name
    return sorted({line for digest, path in files.items() for line in _unfit(path, digest, max_length)})


@lru_cache(maxsize=1024)
def _unfit(path: Path, digest: str, max_length: int) -> list[int]:
    if not path.is_file() or file_digest(path) != digest:
        cause = "it is changed or gone, and all variants decide which pairs are skipped"
        raise InputError(str(path), None, cause, "Build the family again, or copy your corpus out of it.")
    return [at for at, line in enumerate(lines_of(path)) if not 0 < len(line.split()) <= max_length]
