"""What a family knows of a corpus's lines: the source words behind each, and where its markers are."""

from array import array
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from synthlang.corpus.records import lines_of
from synthlang.errors import InputError
from synthlang.families.manifest import Place, place_in_family
from synthlang.families.planning import words_file
from synthlang.files.digests import file_digest
from synthlang.realization import marker_spans
from synthlang.realization.marker_spans import Span, spans_in

Numbers = NDArray[np.int64]


def place_of(path: Path) -> Place | None:
    """The corpus that a file is part of, if the file is still as its family built it."""
    if not (path.is_file() and (place := place_in_family(path.parent))):
        return None
    built = place.manifest["outputs"].get(f"{place.name}/{path.name}")
    return place if built and built["sha256"] == file_digest(path) else None


def _intact(place: Place, name: str) -> Path:
    path = place.root / name
    if not path.is_file() or file_digest(path) != place.manifest["outputs"][name]["sha256"]:
        advice = "Build the family again, or copy your corpus out of it."
        raise InputError(
            str(path), None, "it is changed or gone, and the models of its family need it", advice
        )
    return path


def _words_name(place: Place) -> str:
    return words_file(f"train-{place.manifest['corpora'][place.name]['size']}")


def source_words(train: Path) -> Numbers:
    """The source words of each line of a training file. Outside a family, those are its own words."""
    if place := place_of(train):
        outputs = place.manifest["outputs"]
        if (name := _words_name(place)) in outputs:
            return np.asarray(array("q", map(int, lines_of(_intact(place, name)))))
        # A family that does not list them still has one variant that all the others can count by.
        rest = f"{place.name.partition('/')[2]}/train{'.src' if train.suffix == '.ids' else train.suffix}"
        train = _intact(place, min(name for name in outputs if name.partition("/")[2] == rest))
    return np.asarray(array("q", (len(line.split()) for line in lines_of(train))))


def synthetic_ending(place: Place | None) -> str:
    return "tgt" if place and place.manifest["synthetic_side"] == "target" else "src"


def knows_markers(path: Path) -> bool:
    """Whether this is a variant's text, from a build that wrote down any markers in it."""
    place = place_of(path)
    is_split = path.stem in ("train", "valid", "test") and path.suffix == f".{synthetic_ending(place)}"
    return bool(place and is_split and _words_name(place) in place.manifest["outputs"])


def markers_file(path: Path) -> Path | None:
    """The file that places the markers of a variant's text, if it has any."""
    place = place_of(path)
    if not place or path.suffix != f".{synthetic_ending(place)}":
        return None
    name = f"{place.name}/{path.stem}.{marker_spans.ENDING}"
    return _intact(place, name) if name in place.manifest["outputs"] else None


def spans_of(path: Path) -> Iterator[list[Span]]:
    """Each line's markers, or nothing at all if the file has none."""
    file = markers_file(path)
    return map(spans_in, lines_of(file) if file else ())
