"""A build, or any one corpus folder, in the form that another toolkit expects.

The export checks line counts. Some toolkits end a line at a carriage return, a form feed, U+0085, U+2028 and
the like, so those become spaces on both sides. For `eole` and `fairseq`, each run of white space becomes one
space. The text of a `.records.jsonl` file goes to `huggingface` unchanged. With training sets, the matching
test sentences, the rest and `unmatched` are exported beside the splits.

Files:
    CORPUS/SPLIT.src, CORPUS/SPLIT.tgt: For `eole` and `fairseq`, the text.
    CORPUS/config.yaml: For `eole`, a small word-level Transformer. It has absolute paths, and its first lines
        give the commands to run.
    CORPUS/train.sh: For `fairseq`, a script that trains, and resumes if it is run again. With no valid set,
        it turns validation off.
    CORPUS/SPLIT.jsonl: For `huggingface`, the records. A language over subwords also gets `input_ids`.
    README.md: For `huggingface`, a dataset card with a configuration and a signature for each corpus.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Protocol

from synthlang import registry
from synthlang.corpus.records import MAX_RECORD_BYTES, lines_of
from synthlang.errors import InputError, SettingError, one_of
from synthlang.families import record_lines as records
from synthlang.families.manifest import NAME, UNMATCHED, read_manifest, verify
from synthlang.families.parts import SPLITS
from synthlang.families.training_sets.treatments import scored_parts
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike, require_parallel


class Corpus(dict[str, dict[str, Path]]):
    """Its files by split and side. `records` and `ids` have a file for each split, or none at all.

    `selections` has the sentences that a family with training sets picks out, by stem and side.
    """

    def __init__(self, folder: Path, signature: str | None) -> None:
        endings = [end for end in ("src", "tgt", records.ENDING, "ids") if (folder / f"train.{end}").exists()]
        if "src" not in endings:
            raise InputError(str(folder), None, f"it has neither a {NAME} nor a train.src")
        self.signature = signature
        self.paths: list[Path] = []
        self.records: dict[str, Path] = {}
        self.ids: dict[str, Path] = {}
        for split in SPLITS:
            if (folder / f"{split}.src").exists():
                files = {ending: folder / f"{split}.{ending}" for ending in endings}
                require_parallel(*files.values(), max_line_bytes=MAX_RECORD_BYTES)
                self.paths += files.values()
                if records.ENDING in files:
                    self.records[split] = files.pop(records.ENDING)
                if "ids" in files:
                    self.ids[split] = files.pop("ids")
                self[split] = files
        self.selections: dict[str, dict[str, Path]] = {}
        for pattern in (*scored_parts("*"), UNMATCHED):
            for path in sorted(folder.glob(f"{pattern}.src")):
                beside = {end: path.with_suffix(f".{end}") for end in ("src", "tgt", "ids")}
                self.selections[path.stem] = {end: file for end, file in beside.items() if file.exists()}
                self.paths += self.selections[path.stem].values()


class Corpora(Mapping[str, Corpus]):
    """The corpora at `path`, by folder. They are read on first use, so an exporter may read `path` alone."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)

    @cached_property
    def _found(self) -> dict[str, Corpus]:
        if not (self.path / NAME).exists():
            return {".": Corpus(self.path, None)}
        if problems := verify(self.path, inputs=False):
            cause = f"it no longer matches its manifest ({problems[0]})"
            raise InputError(str(self.path), None, cause, "Build it again.")
        entries = read_manifest(self.path)["corpora"]
        return {name: Corpus(self.path / name, entry["signature"]) for name, entry in entries.items()}

    def __getitem__(self, name: str) -> Corpus:
        return self._found[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)


Contents = Iterable[tuple[str | Path, Iterable[str]]]


class Exporter(Protocol):
    def __call__(self, corpora: Corpora, home: Path, /) -> Contents:
        """Give each file to write, as its path within `home` and its lines."""


def export(directory: PathLike, to: str, output: PathLike | None = None) -> Path:
    """Write corpora or pairs in the form that another toolkit expects.

    Args:
        directory: A built family, or one folder of `{train,valid,test}.{src,tgt}`. For `lm-eval`, it is a
            file of minimal pairs.
        to: The toolkit, which is `eole`, `fairseq`, `huggingface`, `lm-eval` or one that you registered.
        output: The folder to write to. By default it is `export/TOOLKIT` inside `directory`, but `lm-eval`
            needs one.

    Returns:
        The folder that was written.
    """
    to = one_of("toolkit", to, registry.exporters.names())
    corpora = Corpora(directory)
    home = Path(directory, "export", to) if output is None else Path(output)
    contents = {Path(path).as_posix(): lines for path, lines in registry.exporters[to](corpora, home)}
    if corpora.path.is_dir():
        inputs = [path for corpus in corpora.values() for path in corpus.paths]
    elif output is None:
        raise SettingError("Name a folder to write to with -o.")
    else:
        inputs = [corpora.path]
    with OutputFolder(home, f"export-{to}", inputs=inputs) as folder:
        folder.write(contents)
    return home


def parallel_text(corpora: Corpora) -> Contents:
    """Give both sides with single spaces. Eole takes the gap between two spaces for a word, and fails."""
    for name, files in corpora.items():
        for split, sides in (files | files.selections).items():
            if "tgt" not in sides:
                raise InputError(
                    str(sides["src"].parent), None, "this toolkit needs a target side, and there is none"
                )
            for side in ("src", "tgt"):
                yield f"{name}/{split}.{side}", (" ".join(line.split()) for line in lines_of(sides[side]))
