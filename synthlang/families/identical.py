"""A warning for corpora that should differ and do not, since a comparison of them would measure nothing."""

import warnings
from collections.abc import Callable, Iterator, Mapping

from synthlang.errors import SynthlangWarning
from synthlang.families.manifest import CorpusEntry, OutputEntry
from synthlang.families.parts import SPLITS

_FILES = [f"{split}.{ending}" for split in SPLITS for ending in ("src", "tgt", "ids")]


def warn_of_identical(corpora: Mapping[str, CorpusEntry], outputs: Mapping[str, OutputEntry]) -> None:
    for message in identical(corpora, outputs):
        warnings.warn(message, SynthlangWarning, stacklevel=1)


def identical(
    corpora: Mapping[str, CorpusEntry], outputs: Mapping[str, OutputEntry], shown: Callable[[str], str] = str
) -> Iterator[str]:
    """Seeds are left alone, as a language that draws nothing is rightly the same with each."""
    by_language: dict[str, list[str]] = {}
    by_size: dict[str, list[str]] = {}
    for folder, entry in corpora.items():
        digests = [outputs[name]["sha256"] for file in _FILES if (name := f"{folder}/{file}") in outputs]
        by_language.setdefault(entry["language"], []).extend(digests)
        by_size.setdefault(entry["size"], []).extend(digests)
    for kind, contents in (("languages", by_language), ("training sets", by_size)):
        for *others, last in _alike(contents):
            yield f"The {kind} {', '.join(map(shown, others))} and {shown(last)} came out identical."


def _alike(contents: Mapping[str, list[str]]) -> Iterator[list[str]]:
    names: dict[tuple[str, ...], list[str]] = {}
    for name, digests in contents.items():
        names.setdefault(tuple(digests), []).append(name)
    return (group for group in names.values() if len(group) > 1)
