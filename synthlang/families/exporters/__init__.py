"""A build, or any one corpus folder, in the form that another toolkit expects."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Protocol

from synthlang import registry
from synthlang.corpus.records import lines_of
from synthlang.errors import InputError, SettingError, one_of
from synthlang.families import record_lines as records
from synthlang.families.manifest import NAME, read_manifest, verify
from synthlang.families.parts import SPLITS
from synthlang.files import unrecorded
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike


class Corpus(dict[str, dict[str, Path]]):
    """Its files by split and side. `records` and `ids` have a file for each split, or none at all."""

    def __init__(self, folder: Path, signature: str | None) -> None:
        super().__init__(_files(folder))
        self.signature = signature
        self.records, self.ids = (self._beside(folder, ending) for ending in (records.ENDING, "ids"))

    def _beside(self, folder: Path, ending: str) -> dict[str, Path]:
        if not (folder / f"train.{ending}").exists():
            return {}
        paths = {split: folder / f"{split}.{ending}" for split in self}
        for split, path in paths.items():
            _require_parallel(self[split]["src"], path)
        return paths


# By the corpus's folder.
Corpora = Mapping[str, Corpus]
Contents = Iterable[tuple[str | Path, Iterable[str]]]


class Exporter(Protocol):
    def __call__(self, corpora: Corpora, home: Path, /) -> Contents:
        """Each file to write, as its path within `home` and its lines."""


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
    to = one_of("toolkit", to, [*registry.exporters.names(), registry.PAIRS_TOOLKIT])
    if to == registry.PAIRS_TOOLKIT:
        from synthlang.families.exporters.lm_eval import export_pairs

        if output is None:
            raise SettingError("Name a folder for the task with -o.")
        return export_pairs(directory, output)
    home = Path(directory, "export", to) if output is None else Path(output)
    corpora = {
        name: Corpus(Path(directory, name), each) for name, each in _signatures(Path(directory)).items()
    }
    inputs = [path for files in corpora.values() for sides in files.values() for path in sides.values()]
    inputs += [
        path for corpus in corpora.values() for path in (*corpus.records.values(), *corpus.ids.values())
    ]
    contents = {Path(path).as_posix(): lines for path, lines in registry.exporters[to](corpora, home)}
    with OutputFolder(home, f"export-{to}", partial(unrecorded.of_export, toolkit=to), inputs) as folder:
        folder.write(contents)
    return home


def _require_parallel(first: Path, *others: Path) -> None:
    expected = sum(1 for _ in lines_of(first))
    for other in others:
        if (found := sum(1 for _ in lines_of(other))) != expected:
            raise InputError(str(other), None, f"it has {found:,} lines, but {first} has {expected:,}")


def _signatures(directory: Path) -> dict[str, str | None]:
    if not (directory / NAME).exists():
        return {".": None}
    if problems := verify(directory, inputs=False):
        raise InputError(
            str(directory), None, f"it no longer matches its manifest ({problems[0]})", "Build it again."
        )
    return {name: entry.get("signature") for name, entry in read_manifest(directory)["corpora"].items()}


def _files(folder: Path) -> dict[str, dict[str, Path]]:
    sides = [side for side in ("src", "tgt") if (folder / f"train.{side}").exists()]
    if "src" not in sides:
        raise InputError(str(folder), None, f"it has neither a {NAME} nor a train.src")
    files = {}
    for split in SPLITS:
        if (folder / f"{split}.src").exists():
            files[split] = {side: folder / f"{split}.{side}" for side in sides}
            _require_parallel(*files[split].values())
    return files


def parallel_text(corpora: Corpora) -> Contents:
    """Eole takes the gap between two spaces for a word, and then refuses its own vocabulary."""
    for name, files in corpora.items():
        for split, sides in files.items():
            if "tgt" not in sides:
                raise InputError(
                    str(sides["src"].parent), None, "this toolkit needs a target side, and there is none"
                )
            for side, path in sides.items():
                yield f"{name}/{split}.{side}", (" ".join(line.split()) for line in lines_of(path))
