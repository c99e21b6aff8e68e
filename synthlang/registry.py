"""These are the lists of back ends, from which the commands take their choices.

Each is a `Registry`, and a plugin adds to it with a decorator such as `@registry.formats.register("shout")`.
The built-in entries are imported on first use.

Attributes:
    formats: The output formats, which `--to` or the output's extension chooses. Each is a function from a
        `Realization` to its text, without the last newline.
    parsers: The parsers, which `--parser` chooses. Each is a class that is made from one object with the
        settings `lang`, `model`, `model_dir`, `device`, `pretokenized`, `max_words` and `split_sentences`.
        Its `parse(texts)` gives each text's list of sentences, in any form that `transform` takes. Its
        `fingerprint()` gives a dict of whatever else decides a parse, and an optional `memory()` gives the
        megabytes that a worker needs.
    exporters: The toolkits, which `export --to` chooses. Each is a function of `corpora` and the output
        folder, and yields each file to write as a relative path and its lines. `corpora[name][split][side]`
        is a file, and `corpora[name].signature` is the language's signature if it is known.
    experiments: The kinds of experiment, which `kind` in an experiment's file chooses. Each is a class that
        is made from a `Setup` and has the members of `Runner`.
"""

import warnings
from collections.abc import Callable
from importlib import import_module
from inspect import getmodule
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

    def __init__(self, kind: str, package: str, **built_in: str) -> None:
        self._kind = kind
        self._homes = {name: f"{package}.{home}" for home in built_in for name in built_in[home].split()}
        self._found: dict[str, T] = {}

    def register(self, name: str) -> Callable[[T], T]:
        """Give a decorator that adds a class or function to this list.

        Args:
            name: The name by which a command or a file chooses it. The name of a built-in entry is refused.
        """

        def add(item: T) -> T:
            if not is_ours(item):
                if name.lower() in self._homes:
                    raise SettingError(
                        f"There is a built-in {self._kind} called {name!r}. Choose another name."
                    )
                self._check_replacing(name, item)
                # Taken now, since the file may be edited while this process runs.
                source_digest(item)
            self._found[name] = item
            return item

        return add

    def _check_replacing(self, name: str, item: T) -> None:
        """An edited plugin, or a notebook's cell that is run again, takes its own name back."""
        first = self._found.get(name, item)
        names = [getattr(each, "__qualname__", "") for each in (first, item)]
        if names[0] == names[1]:
            return
        if getmodule(first) is getmodule(item) and source_digest(item):
            raise SettingError(f"{' and '.join(names)} are both the {self._kind} {name!r}. Rename one.")
        warnings.warn(f"A second {self._kind} {name!r} replaces the first.", SynthlangWarning, 3)

    def __contains__(self, name: object) -> bool:
        """Without the search of installed packages, which is slow."""
        return name in self._homes or name in self._found

    def names(self) -> list[str]:
        load_installed_plugins()
        return list(self._homes | self._found)

    def __getitem__(self, name: str) -> T:
        name = name if name in self else one_of(self._kind, name, self.names())
        if name not in self._found:
            import_module(f"synthlang.{self._homes[name]}")
        return self._found[name]


rules: Registry[type] = Registry(
    "rule",
    "language.rules",
    clause_order="clause-order",
    sides="head-direction correlation-pairs noun-phrase",
    weights="weight-grammar random-projective min-dependency-length fitted",
    linear="shuffle even-odd reverse length",
    hop="hop",
    pseudo_words="pseudo-words",
    case="case",
    controls="caseless-pronouns invariant-article full-forms true-features drop-punctuation",
)
parsers: "Registry[Callable[[ParserSettings], Parser]]" = Registry(
    "parser", "parsers", stanza="stanza", spacy="spacy", whitespace="none"
)
formats: "Registry[Format]" = Registry(
    "format", "corpus.formats", text="text", conllu="conllu", jsonl="jsonl", ids="ids"
)
exporters: "Registry[Exporter]" = Registry(
    "toolkit", "families.exporters", eole="eole", fairseq="fairseq", huggingface="huggingface"
)
# It is not among the exporters, since programs count on each of those to take a family.
PAIRS_TOOLKIT = "lm-eval"
experiments: "Registry[Callable[[Setup], Runner]]" = Registry(
    "kind of experiment",
    "experiments",
    **{f"{name.replace('-', '_')}.runner": name for name in ("translation", "transfer", "language-model")},
)
