"""A family file, read and checked.

Paths start at the file's folder, or at `--data`. A pair is one line or record of the source, with its
translations. `build` and `check` also take an experiment's file. That of a parsing experiment gives its three
treebanks as the splits.

Keys:
    version: The format's version, which is 1.
    source: The raw text, records or CoNLL-U to transform, as a path, a list of paths or a table.
    targets: A table of translations by name, each given like the source. Unequal line counts are refused
        before any parsing.
    splits, splits.train, splits.valid, splits.test: For a corpus that is already split, a `source` and
        `targets` for each split, in place of those at the top.
    held_out, held_out.valid, held_out.test: How many pairs to take from the training data for each set, after
        filtering.
    held_out.whole: What stays in one split: `"lines"`, `"documents"`, `"files"`, or as in `{ field = "book"
        }` all records with one value in that field. By default marked documents do.
    duplicates: With `drop`, the default, no source text stands in two splits. `keep` allows it.
    sizes: A list of smaller training sets, in pairs, each contained in the next. The full set is always
        written too, as `all`.
    sizes.words: The same in the source's parsed words, with punctuation. The set `40-words` takes pairs until
        the next would bring it over 40.
    training: A table of training sets that lack or gain a construction, in place of `sizes`.
    split_seed: Decides which pairs are held out, and which go into the smaller sets. The default is 0.
    seeds: Each language is made once with each seed. The default is `[0]`. A language with another seed of
        its own is refused.
    languages: The languages to make.
    language, factors: A base language and the factors that change it, in place of `languages`.
    controlled: Sets `controlled` for every language whose table does not, bundled ones included.
    filter: A table that says which pairs to remove.
    parser, parser.name: The table of settings for raw text, and its `--parser`.
    parser.model, parser.lang, parser.pretokenized, parser.max_words: As the options of those names.
    parser.split_sentences, parser.unwrap, parser.markup, parser.protect: As the options of those names.
    parser.model_dir, parser.device: As the options of those names, which override them.
    annotations: A list of `"trees"`, `"alignments"` or both, to write those too.
    synthetic_side: With `source`, the default, the variant goes in the `.src` files. With `target` it goes in
        the `.tgt` files, and each of the `targets` in the `.src` files. An experiment does not take this key.
    on_error: Whether to `stop` at a broken sentence, which is the default, or to `keep` it.
    filter.blank: Removes a pair if any side is blank. It is true by default.
    filter.min_words, filter.max_words: Removes a pair if any side is too short or too long. The source is
        counted in parsed words, and a target in tokens between white space. By default there is no limit.
    filter.unparsed: Removes a pair whose source has no tree, such as a line that is only markup. It is true
        by default.
    filter.flagged: Removes a pair that a rule of any language flags, with any seed. It is true by default.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from synthlang.errors import FieldError
from synthlang.families.challenges import challenges_in
from synthlang.families.crossing import design_in
from synthlang.families.factors import Design
from synthlang.families.named_languages import languages_in
from synthlang.families.parts import SPLITS as SPLITS
from synthlang.families.parts import Part, Side, parts_in
from synthlang.families.side_reader import SideReader
from synthlang.families.splitting.repeats import text_key
from synthlang.families.training_sets.treatments import Treatment, treatments_in
from synthlang.files.bundled import EXPERIMENTS
from synthlang.files.fields import Count, Positive, distinct
from synthlang.files.reading import PathLike
from synthlang.files.toml import Table
from synthlang.grammar.engine import Grammar
from synthlang.language.definition import Language
from synthlang.parsers import ParserSettings
from synthlang.syntax.patterns import Pattern

FORMAT_VERSION = 1
KEYS = (
    "version", "source", "targets", "splits", "held_out", "sizes", "seeds", "split_seed", "languages",
    "filter", "parser", "on_error", "annotations", "duplicates", "controlled", "training", "language",
    "factors",
)  # fmt: skip
# An experiment takes the keys above. It scores translation out of the synthetic language, and so not these.
_BUILD_KEYS = ("synthetic_side",)
# A family takes these too, so that `build` and `check` can read an experiment's file.
_EXPERIMENT_KEYS = (
    "kind",
    "models",
    "train_all",
    "control",
    "controls",
    "challenge",
    "beam",
    "tokenizer",
    "pairs",
)
Seeds = Annotated[list[int], Meta(min_length=1), distinct]
# A file, a bundled name, or a dict with a file's keys.
Described = PathLike | Mapping[str, Any]
Duplicates = Literal["drop", "keep"]
_RESERVED = ("cache", "lines", "export", "manifest.json")


@dataclass(frozen=True)
class Size:
    """The size of a training set: so many pairs, or at most so many source words."""

    amount: int
    in_words: bool = False

    def __str__(self) -> str:
        return f"{self.amount}-words" if self.in_words else str(self.amount)


@dataclass(frozen=True)
class SharedField:
    """Records with the same value in this field are one document."""

    field: str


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
    """All that a family file says.

    `parts` has `train`, and whichever other splits come as files. `held_out` are cut from `train`.
    """

    file: Path
    parts: dict[str, Part]
    held_out: dict[str, int]
    sizes: list[Size]
    split_seed: int
    variants: dict[tuple[str, int], Language]
    filter: Filter
    parser: ParserSettings
    on_error: str
    whole: Literal["lines", "documents", "files"] | SharedField | None = None
    annotations: tuple[str, ...] = ()
    synthetic_side: Literal["source", "target"] = "source"
    duplicates: Duplicates = "drop"
    challenges: dict[str, Grammar] = field(default_factory=dict)
    training: list[Treatment] = field(default_factory=list)
    design: Design = field(default_factory=Design)

    @classmethod
    def load(
        cls, given: Described, more_languages: Iterable[PathLike] = (), data: PathLike | None = None
    ) -> "Family":
        return cls.from_table(family_table(given, data), more_languages)

    @classmethod
    def from_table(cls, table: Table, more_languages: Iterable[PathLike] = ()) -> "Family":
        parts = parts_in(table)
        held = table.table("held_out").allow((*SPLITS[1:], "whole"))
        if list(held.values) == ["whole"]:
            raise held.error("whole", "needs a number of pairs for 'valid' or 'test'")
        synthetic_side = table.get("synthetic_side", Literal["source", "target"], "source")
        if synthetic_side == "target" and not parts["train"].targets:
            raise table.error("synthetic_side", "needs 'targets', which then become the source side")
        if twice := [name for name in held.values if name in parts]:
            raise held.error(twice[0], "is also given as a file")
        parser = table.get("parser", ParserSettings, ParserSettings())
        # A language that names its own source language is for that one, unless the family names another.
        lang = {"lang": parser.lang} if "lang" in table.table("parser").values else {}
        languages = languages_in(table, more_languages, **lang)
        if not languages:
            raise table.error(
                "languages", "is missing or empty", 'Add, say: languages = ["sov", "random+overt"]'
            )
        for name in languages:
            if name.lower() in _RESERVED:
                raise table.table("languages").error(
                    name, "cannot name a folder, since the build has one of that name"
                )
        if len(langs := {language.lang for language in languages.values()}) > 1:
            raise table.error(
                "languages", f"are for {' and '.join(sorted(langs))}", "Set lang under [parser]."
            )
        seeds = table.get("seeds", Seeds, [0])
        for name, language in languages.items():
            if language.seed not in (0, *seeds):
                cause = f"has {name}, whose seed is {language.seed}, but a family makes all with its own"
                raise table.error("languages", cause, f"Say seeds = [{language.seed}], or remove that seed.")
        parser, training = replace(parser, lang=langs.pop()), treatments_in(table, parts["train"])
        for treatment in training:
            if treatment.remove:
                treatment.remove.require_language(parser.lang)
        return cls(
            file=table.file,
            parts=parts,
            held_out={name: held.get(name, Positive) for name in SPLITS if name in held.values},
            sizes=_sizes(table),
            split_seed=table.get("split_seed", int, 0),
            variants={(name, seed): languages[name].with_seed(seed) for name in languages for seed in seeds},
            filter=table.get("filter", Filter, Filter()),
            parser=parser,
            on_error=table.get("on_error", Literal["stop", "keep"], "stop"),
            whole=held.get("whole", Literal["lines", "documents", "files"] | SharedField, None),
            annotations=table.get("annotations", tuple[Literal["trees", "alignments"], ...], ()),
            synthetic_side=synthetic_side,
            duplicates=table.get("duplicates", Duplicates, "drop"),
            challenges=challenges_in(table, parts["train"].targets),
            training=training,
            design=design_in(table),
        )

    @cached_property
    def reserved(self) -> frozenset[int]:
        """The `text_key` of each sentence that is tested on from outside, and so kept out of training."""
        grammars = self.challenges.values() if self.duplicates == "drop" else ()
        return frozenset(text_key([each.sentence()]) for grammar in grammars for each in grammar.enumerate())

    @property
    def corpus_files(self) -> list[Path]:
        return [path for side in self.sides for path in side.files]

    @property
    def sides(self) -> list[Side]:
        return [side for part in (*self.parts.values(), *self.injected.values()) for side in part.sides()]

    @property
    def injected(self) -> dict[str, Part]:
        """What each treatment injects, by its name."""
        return {each.name: each.inject for each in self.training if each.inject}

    @property
    def patterns(self) -> dict[str, Pattern]:
        """What each treatment removes, by its name."""
        return {each.name: each.remove for each in self.training if each.remove}

    def reader_of(self, part: Part) -> SideReader:
        return SideReader(part.source, self.parser, self.on_error == "keep")

    def source_of(self, part: str) -> SideReader:
        readers = {name: self.reader_of(each) for name, each in self.parts.items()}
        every = [*readers.values(), *map(self.reader_of, self.injected.values())]
        if self.parser.options_for_raw_text and not any(reader.is_raw for reader in every):
            self.parser.refuse_for_parsed(str(readers[part].side))
        return readers[part]

    def targets_of(self, part: Part) -> dict[str, SideReader]:
        return {
            name: SideReader(side, ParserSettings(), self.on_error == "keep", is_target=True)
            for name, side in part.targets.items()
        }

    @property
    def languages(self) -> dict[str, Language]:
        """Each language by name, with one of its seeds."""
        return {name: language for (name, _), language in self.variants.items()}

    @property
    def targets(self) -> list[str]:
        return list(self.parts["train"].targets)

    def with_parser(self, model_dir: PathLike | None, device: str | None) -> "Family":
        """Give the family with another model folder or device. Those belong to the machine, not the file."""
        folder = model_dir or self.parser.model_dir
        folder = Path(folder).absolute() if folder else None
        return replace(
            self, parser=replace(self.parser, model_dir=folder, device=device or self.parser.device)
        )


def open_experiment(given: Described, data: PathLike | None, called: str = "the experiment") -> Table:
    """Its paths start at `data`, or else beside the file. Those of a bundled name or a dict start here."""
    if isinstance(given, Mapping):
        return Table(dict(given), Path(called), Path(data or "."))
    is_bundled = isinstance(given, str) and given in EXPERIMENTS.names()
    path = Path(given) if Path(given).suffix and not is_bundled else EXPERIMENTS.find(given)
    table = Table.load(path, FORMAT_VERSION)
    if data is not None or path.parent == EXPERIMENTS.path:
        table.base = Path(data or ".")
    return table


def family_table(given: Described, data: PathLike | None = None) -> Table:
    """Open a family's file, or the family in an experiment's. A parser's treebanks are its splits."""
    table = open_experiment(given, data, "the family")
    if "toy" in table.values:
        raise table.error(
            "toy", "lists corpora that a grammar makes, and no family", "Write them with `synthlang toy`."
        )
    if "treebanks" in table.values:
        banks = table.table("treebanks")
        kept = {key: value for key, value in table.values.items() if key in KEYS}
        splits = {
            ours: {"source": banks.get(theirs, str | Path)}
            for ours, theirs in zip(SPLITS, ("train", "dev", "test"))
        }
        parser = {"lang": banks.get("lang", str, "en")}
        table.values = {"seeds": [1], **kept, "splits": splits, "parser": parser, "annotations": ["trees"]}
    return table.allow((*KEYS, *_BUILD_KEYS, *_EXPERIMENT_KEYS))


def _sizes(table: Table) -> list[Size]:
    amounts = Annotated[list[Positive], distinct]
    if isinstance(table.values.get("sizes"), dict):
        in_words = table.table("sizes").allow(["words"]).get("words", amounts)
        return [Size(amount, in_words=True) for amount in sorted(in_words)]
    return [Size(amount) for amount in sorted(table.get("sizes", amounts, []))]
