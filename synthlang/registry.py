"""These are the lists of back ends, from which the commands take their choices.

Each is a `Registry`, and a plugin adds to it with a decorator such as `@registry.formats.register("shout")`.
The built-in entries register themselves in the same way, when a list is first used.

Attributes:
    formats: The output formats, which `--to` or the output's extension chooses. Each is a function from a
        `Realization` to its text, without the last newline. The texts of a line's sentences are joined by
        spaces.
    parsers: The parsers, which `--parser` chooses. Each is a class that is made from one object with the
        settings `lang`, `model`, `model_dir`, `device`, `pretokenized`, `max_words` and `split_sentences`.
        Its `parse(texts)` gives each text's list of sentences, in any form that `transform` takes. Its
        `fingerprint()` gives a dict of whatever else decides a parse, and an optional `memory()` gives the
        megabytes that a worker needs.
    exporters: The toolkits, which `export --to` chooses. Each is a function of `corpora` and the output
        folder, and yields each file to write as a relative path and its lines. `corpora[name][split][side]`
        is a file, and `corpora[name].signature` is the language's signature if it is known. `corpora.path` is
        the path that the command was given.
    experiments: The kinds of experiment, which `kind` in an experiment's file chooses. Each is a class that
        is made from a `Setup` and has the members of `Runner`.
"""

import warnings
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from inspect import getmodule
from pkgutil import walk_packages
from typing import TYPE_CHECKING, Generic, TypeVar

from synthlang.errors import SettingError, SynthlangWarning, one_of
from synthlang.plugins import is_ours, load_installed_plugins, source_digest

if TYPE_CHECKING:
    from synthlang.corpus.formats import Format
    from synthlang.experiments.cells import Runner, Setup
    from synthlang.families.exporters import Exporter
    from synthlang.parsers import Parser, ParserSettings

T = TypeVar("T")


class Registry(Generic[T]):
    """A registry is a list of classes or functions by name, such as `registry.formats`."""

    def __init__(self, kind: str, room: str) -> None:
        self._kind, self._room = kind, room
        self._registered: dict[str, T] = {}
        self._added: dict[str, T] = {}

    @cached_property
    def built_in(self) -> dict[str, T]:
        """Each module of the room registers its own entries, so a new one takes one file."""
        package = import_module(f"synthlang.{self._room}")
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
        return self._registered

    def register(self, name: str) -> Callable[[T], T]:
        """Give a decorator that adds a class or function to this list.

        Args:
            name: The name by which a command or a file chooses it. The name of a built-in entry is refused.
        """

        def add(item: T) -> T:
            if is_ours(item):
                self._registered[name] = item
                return item
            if name.lower() in self.built_in:
                raise SettingError(f"There is a built-in {self._kind} called {name!r}. Choose another name.")
            self._check_replacing(name, item)
            # Taken now, since the file may be edited while this process runs.
            source_digest(item)
            self._added[name] = item
            return item

        return add

    def _check_replacing(self, name: str, item: T) -> None:
        """An edited plugin, or a notebook's cell that is run again, takes its own name back."""
        first = self._added.get(name, item)
        names = [getattr(each, "__qualname__", "") for each in (first, item)]
        if names[0] == names[1]:
            return
        if getmodule(first) is getmodule(item) and source_digest(item):
            raise SettingError(f"{' and '.join(names)} are both the {self._kind} {name!r}. Rename one.")
        warnings.warn(f"A second {self._kind} {name!r} replaces the first.", SynthlangWarning, 3)

    def __contains__(self, name: object) -> bool:
        """Without the search of installed packages, which is slow."""
        return name in self.built_in or name in self._added

    def names(self) -> list[str]:
        load_installed_plugins()
        return [*sorted(self.built_in), *self._added]

    def __getitem__(self, name: str) -> T:
        if name not in self:
            name = one_of(self._kind, name, self.names())
        return self._added[name] if name in self._added else self.built_in[name]


rules: Registry[type] = Registry("rule", "language.rules")
parsers: "Registry[Callable[[ParserSettings], Parser]]" = Registry("parser", "parsers")
formats: "Registry[Format]" = Registry("format", "corpus.formats")
exporters: "Registry[Exporter]" = Registry("toolkit", "families.exporters")
experiments: "Registry[Callable[[Setup], Runner]]" = Registry("kind of experiment", "experiments.kinds")
