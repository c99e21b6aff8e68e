"""One consecutive part of an input, for job arrays."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from synthlang.errors import SettingError
from synthlang.files.reading import PathLike
from synthlang.files.writing import refuse_overwriting


class Shard(NamedTuple):
    number: int = 1
    of: int = 1

    @classmethod
    def parse(cls, text: str | None) -> "Shard":
        found = re.fullmatch(r"(\d+)/(\d+)", "1/1" if text is None else text.strip())
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise SettingError(f"Cannot read the shard {text!r}. Write I/N with I from 1 to N, as in 1/8.")
        return cls(int(found[1]), int(found[2]))

    def span(self, total: int) -> range:
        return range(total * (self.number - 1) // self.of, total * self.number // self.of)


@contextmanager
def rereadable(path: PathLike, *outputs: PathLike) -> Iterator[PathLike]:
    """The path itself, or a copy of what a pipe holds."""
    for output in outputs:
        refuse_overwriting(output, [path])
    if path != "-" and (os.path.isfile(path) or not os.path.exists(path) or os.path.isdir(path)):
        yield path
        return
    with tempfile.TemporaryDirectory() as folder, ExitStack() as files:
        copy = os.path.join(folder, "input")
        pipe = sys.stdin.buffer if path == "-" else files.enter_context(open(path, "rb"))
        with open(copy, "wb") as file:
            shutil.copyfileobj(pipe, file)
        yield copy
