"""Output formats."""

from typing import Protocol

from synthlang import registry
from synthlang.files.compression import content_suffix
from synthlang.files.reading import PathLike
from synthlang.realization.tree import Realization


class Format(Protocol):
    def __call__(self, out: Realization, /) -> str:
        """One sentence's output, less its final newline."""


def format_for(path: PathLike) -> str:
    """The format that a file's extension names, else text."""
    name = content_suffix(str(path))[1:]
    return "conllu" if name == "conll" else name if name in registry.formats else "text"
