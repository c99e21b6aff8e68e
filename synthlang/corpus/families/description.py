"""A family file, read and checked. docs/families.md describes it."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from synthlang.corpus.families.named_languages import languages_in
from synthlang.corpus.parsers import ParserSettings
from synthlang.errors import FieldError, InputError, SynthlangWarning
from synthlang.files.fields import Count, Positive, distinct
from synthlang.files.names import NAME_ADVICE, unsafe_name
from synthlang.files.reading import PathLike
from synthlang.files.toml import Table
from synthlang.language.definition import Language

FORMAT_VERSION = 1
SPLITS = ("train", "valid", "test")
KEYS = (
    "version", "source", "targets", "splits", "held_out", "sizes", "seeds", "split_seed", "languages",
    "filter", "parser", "on_error",
)  # fmt: skip
Seeds = Annotated[list[int], Meta(min_length=1), distinct]
_RESERVED = ("cache", "lines", "export", "manifest.json")


@dataclass(frozen=True)
class Part:
    """A source file and the target files that are aligned with it."""

    source: Path
    targets: dict[str, Path]


@dataclass(frozen=True)
class Filter:
    min_words: Count = 0
    max_words: Positive | None = None
    blank: bool = True
    unparsed: bool = True
    flagged: bool = True

    def __post_init__(self) -> None:
        if self.max_words and self.max_words < self.min_words:
            raise FieldError("max_words", f"must be at least {self.min_words}")


@dataclass(frozen=True)
class Family:
    """`parts` has `train`, and whichever other splits come as files. `held_out` are cut from `train`."""

    file: Path
    parts: dict[str, Part]
    held_out: dict[str, int]
    sizes: list[int]
    split_seed: int
    variants: dict[tuple[str, int], Language]
    filter: Filter
    parser: ParserSettings
    on_error: str

    @classmethod
    def load(cls, given: PathLike | Mapping[str, Any], more_languages: Iterable[PathLike] = ()) -> "Family":
        table = (
            Table(dict(given), Path("the family"))
            if isinstance(given, Mapping)
            else Table.load(given, FORMAT_VERSION)
        )
        return cls.from_table(table.allow(KEYS), more_languages)

    @classmethod
    def from_table(cls, table: Table, more_languages: Iterable[PathLike] = ()) -> "Family":
        parts = _parts(table)
        held = table.table("held_out").allow(SPLITS[1:])
        for name in set(held.values) & set(parts):
            raise held.error(name, "is also given as a file")
        parser = table.get("parser", ParserSettings, ParserSettings())
        # A language that names its own source language is for that one, unless the family names another.
        lang = {"lang": parser.lang} if "lang" in table.table("parser").values else {}
        languages = languages_in(table, **lang)
        for file in more_languages:
            name = Path(file).name.removesuffix(".toml")
            if name in languages:
                raise table.error("languages", f"already has one called {name!r}")
            if unsafe_name([*languages, name]) is not None or name.lower() in _RESERVED:
                raise InputError(str(file), None, f"its name, {name!r}, cannot name a folder", NAME_ADVICE)
            languages[name] = Language.load(file, **lang)
        if not languages:
            raise table.error(
                "languages", "is missing or empty", 'Add, say: languages = ["sov", "random+overt"]'
            )
        for name in languages:
            if name.lower() in _RESERVED:
                raise table.table("languages").error(name, "is the name of one of the build's own folders")
        if len(langs := {language.lang for language in languages.values()}) > 1:
            raise table.error(
                "languages", f"are for {' and '.join(sorted(langs))}", "Set lang under [parser]."
            )
        seeds = table.get("seeds", Seeds, [0])
        for name in (name for name in languages if languages[name].seed not in (0, *seeds)):
            message = (
                f"The seed of {name} is not used. A family makes each language with its own seeds, {seeds}."
            )
            warnings.warn(message, SynthlangWarning, stacklevel=1)
        return cls(
            file=table.file,
            parts=parts,
            held_out={name: held.get(name, Positive) for name in SPLITS if name in held.values},
            sizes=sorted(table.get("sizes", Annotated[list[Positive], distinct], [])),
            split_seed=table.get("split_seed", int, 0),
            variants={(name, seed): languages[name].with_seed(seed) for name in languages for seed in seeds},
            filter=table.get("filter", Filter, Filter()),
            parser=replace(parser, lang=langs.pop()),
            on_error=table.get("on_error", Literal["stop", "keep"], "stop"),
        )

    @property
    def corpus_files(self) -> list[Path]:
        return [path for part in self.parts.values() for path in (part.source, *part.targets.values())]

    @property
    def targets(self) -> list[str]:
        return list(self.parts["train"].targets)

    def with_parser(self, model_dir: PathLike | None, device: str | None) -> "Family":
        """Where the models are and what they run on belong to the machine, so a command can override them."""
        folder = model_dir or self.parser.model_dir
        changes: dict[str, Any] = {
            "model_dir": folder and Path(folder).absolute(),
            "device": device or self.parser.device,
        }
        return replace(self, parser=replace(self.parser, **changes))


def _parts(table: Table) -> dict[str, Part]:
    if "splits" not in table.values:
        return {"train": _part(table)}
    for key in ("source", "targets"):
        if key in table.values:
            raise table.error(key, "cannot stand beside 'splits'", "Move it under [splits.train].")
    splits = table.table("splits").allow(SPLITS)
    splits.get("train", dict)
    parts = {
        name: _part(splits.table(name).allow(("source", "targets")))
        for name in SPLITS
        if name in splits.values
    }
    for name, part in parts.items():
        if part.targets.keys() != parts["train"].targets.keys():
            raise splits.error(name, "must have the same targets as 'train'")
    return parts


def _part(table: Table) -> Part:
    targets = table.table("targets")
    return Part(table.get("source", Path), {name: targets.get(name, Path) for name in targets.names()})
