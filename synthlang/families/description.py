"""A family file, read and checked. docs/families.md describes it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from synthlang.adapters.stanza_parser import Parser
from synthlang.errors import InputError, one_of
from synthlang.families.languages import languages_in
from synthlang.files.names import NAME_ADVICE, unsafe_name
from synthlang.files.reading import PathLike
from synthlang.files.settings import Table
from synthlang.language import Language

FORMAT_VERSION = 1
SPLITS = ("train", "valid", "test")
KEYS = (
    "version", "source", "targets", "splits", "held_out", "sizes", "seeds", "split_seed", "languages",
    "filter", "parser", "on_error",
)  # fmt: skip
_RESERVED = ("cache", "lines", "export", "manifest.json")


@dataclass(frozen=True)
class Part:
    """A source file and the target files that are aligned with it."""

    source: Path
    targets: dict[str, Path]


@dataclass(frozen=True)
class Filter:
    min_words: int = 0
    max_words: int | None = None
    blank: bool = True
    unparsed: bool = True
    flagged: bool = True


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
    parser: Parser
    on_error: str

    @classmethod
    def load(cls, path: PathLike, more_languages: Iterable[PathLike] = ()) -> "Family":
        return cls.from_table(Table.load(path, FORMAT_VERSION).allow(KEYS), more_languages)

    @classmethod
    def from_table(cls, table: Table, more_languages: Iterable[PathLike] = ()) -> "Family":
        parts = _parts(table)
        held = table.table("held_out").allow(SPLITS[1:])
        for name in set(held.values) & set(parts):
            raise held.error(name, "is also given as a file")
        sizes, seeds = sorted(table.list_of("sizes", int)), table.list_of("seeds", int, [0])
        if sizes and sizes[0] < 1:
            raise table.error("sizes", "must all be at least 1")
        if not seeds:
            raise table.error("seeds", "is empty")
        parser = _parser(table.table("parser"))
        languages = languages_in(table, parser.lang)
        for file in more_languages:
            name = Path(file).name.removesuffix(".toml")
            if name in languages:
                raise table.error("languages", f"already has one called {name!r}")
            if unsafe_name([*languages, name]) is not None or name.lower() in _RESERVED:
                raise InputError(str(file), None, f"its name, {name!r}, cannot name a folder", NAME_ADVICE)
            languages[name] = Language.load(file, lang=parser.lang)
        if not languages:
            raise table.error(
                "languages", "is missing or empty", 'Add, say: languages = ["sov", "random+overt"]'
            )
        for name in languages:
            if name.lower() in _RESERVED:
                raise table.table("languages").error(name, "is the name of one of the build's own folders")
        with table.placing_errors():
            on_error = one_of("on_error", table.get("on_error", str, "stop"), ("stop", "keep"))
        return cls(
            file=table.file,
            parts=parts,
            held_out={name: held.at_least(name, 1, 1) for name in SPLITS if name in held.values},
            sizes=sizes,
            split_seed=table.get("split_seed", int, 0),
            variants={
                (name, seed): language.with_seed(seed)
                for name, language in languages.items()
                for seed in seeds
            },
            filter=_filter(table.table("filter")),
            parser=parser,
            on_error=on_error,
        )

    @property
    def corpus_files(self) -> list[Path]:
        return [path for part in self.parts.values() for path in (part.source, *part.targets.values())]

    @property
    def targets(self) -> list[str]:
        return list(self.parts["train"].targets)

    def with_parser(self, model_dir: PathLike | None, device: str | None) -> "Family":
        """Where the models are and what they run on belong to the machine, so a command can override them."""
        folder = self.parser.model_dir if model_dir is None else str(Path(model_dir).absolute())
        return replace(
            self, parser=replace(self.parser, model_dir=folder, device=device or self.parser.device)
        )


def _parts(table: Table) -> dict[str, Part]:
    if "splits" not in table.values:
        return {"train": _part(table)}
    for key in ("source", "targets"):
        if key in table.values:
            raise table.error(key, "cannot stand beside 'splits'", "Move it under [splits.train].")
    splits = table.table("splits").allow(SPLITS)
    splits.require("train", dict)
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
    return Part(table.path("source"), {name: targets.path(name) for name in targets.names()})


def _parser(table: Table) -> Parser:
    table.allow(("lang", "model_dir", "device", "pretokenized", "max_words"))
    return Parser(
        lang=table.get("lang", str, "en"),
        model_dir=str(table.path("model_dir").absolute()) if "model_dir" in table.values else None,
        device=table.get("device", str, "auto"),
        pretokenized=table.get("pretokenized", bool, False),
        max_words=table.at_least("max_words", 1, 300),
    )


def _filter(table: Table) -> Filter:
    table.allow(("min_words", "max_words", "blank", "unparsed", "flagged"))
    least = table.at_least("min_words", 0, 0)
    most = table.at_least("max_words", max(1, least), 1) if "max_words" in table.values else None
    return Filter(least, most, *(table.get(key, bool, True) for key in ("blank", "unparsed", "flagged")))
