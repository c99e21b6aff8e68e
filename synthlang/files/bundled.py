"""Files that ship with the package."""

import os
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from synthlang.errors import SettingError, suggestion
from synthlang.files.reading import PathLike


class Bundle(NamedTuple):
    package: str
    folder: str
    suffix: str

    @property
    def path(self) -> Path:
        return Path(import_module(self.package).__path__[0], self.folder)

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.path.glob(f"*{self.suffix}"))

    def find(self, name: PathLike) -> Path:
        """Give the path of a name or a file. `toy` is always the bundled one, and `./toy` is the file."""
        if isinstance(name, str) and name in self.names():
            return self.path / f"{name}{self.suffix}"
        if not os.path.exists(name):
            advice = suggestion(str(name), self.names())
            raise SettingError(f"{name} is neither a file nor a bundled name. {advice}")
        return Path(name)


GRAMMARS, VOCABULARIES = (Bundle("synthlang.grammars", "", suffix) for suffix in (".scfg", ".csv"))
LANGUAGES, EXPERIMENTS, MARKUPS = (
    Bundle(f"synthlang.{home}", "bundled", ".toml") for home in ("language", "experiments", "parsers")
)
CONSTRUCTIONS = Bundle("synthlang.syntax.patterns", "bundled", ".grew")
