"""Output folders with no record, as release 0.1.0 left them. Their files are recognised by their content."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from synthlang.errors import InputError
from synthlang.files.bundled import VOCABULARIES
from synthlang.files.names import is_inside
from synthlang.files.reading import require_parallel

_SPLITS = ("train", "valid", "test")
_PARALLEL = [f"{split}.{side}" for split in _SPLITS for side in ("src", "tgt")]
_CORPUS = "*/seed*/*/*"
_CACHED = re.compile(r"[0-9a-f]{20}\.([a-z]+\.zst|conllu\.gz)")
_RECORD = re.compile(r'\{"translation": \{"src": "|\{"text": "(?:[^"\\]|\\.)*"\}\n')
_CHALLENGE_START = '{"version": 1, "line": 1, "source": '
_EOLE_START = "# eole build_vocab -config config.yaml -n_sample -1\n"
_FAIRSEQ_START = "#!/bin/sh\n# Binarises this folder and trains a Transformer on it."
_TABLE_STARTS = {
    "results.tex": r"% Made with synthlang\. ",
    "significance.csv": "metric,control,model,",
    "curves.csv": r".*,seed,.*step,.*valid_\w+\r?\n",
}
_TOY_LINES = {"train": 8_266, "valid": 1_033, "test": 1_033}


def unrecorded_files(folder: Path, command: str, planned: Iterable[str] = ()) -> list[str]:
    """Give the names that the command's record would list, if the folder had one.

    A grammar chooses the endings of its files, so those are found only from the names that are `planned`.
    """
    endings = dict.fromkeys(name.rpartition(".")[2] for name in planned)
    sides = [ending for ending in endings if ending not in ("conllu", "jsonl", "align")]
    found: Iterable[str] = ()
    match command:
        case "build":
            found = _of_build(folder)
        case "generate" if sides:
            found = _of_generate(folder, sides)
        case "challenge" if _head(folder / "challenge.jsonl").startswith(_CHALLENGE_START):
            found = [f"challenge.{ending}" for ending in endings]
        case "toy":
            found = _of_toy(folder)
        case "export-eole":
            found = _of_toolkit(folder, "config.yaml", _EOLE_START)
        case "export-fairseq":
            found = _of_toolkit(folder, "train.sh", _FAIRSEQ_START)
        case "export-huggingface":
            found = _of_dataset(folder)
        case "train" if _has_format(folder / "config.json", "(translation|reordering) model"):
            found = _of_model(folder)
        case "parse" if _is_checkpoint(folder):
            found = ["checkpoint.json", "blocks.conllu", "lock"]
        case "run" if re.fullmatch("[0-9a-f]{20}", _head(folder / "training-key")):
            found = ["training-key", "result.json", "test.hyp", "challenge.hyp"]
        case "experiment":
            found = _of_experiment(folder)
    return list(filter(is_inside, found))


def _head(path: Path, size: int = 1 << 16) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return file.read(size).decode(errors="replace")


def _has_format(path: Path, kind: str) -> bool:
    return re.match(rf'\{{\s*"format": "synthlang {kind}"', _head(path, 200)) is not None


def _matching(folder: Path, *patterns: str) -> list[str]:
    paths = (path for pattern in patterns for path in folder.glob(pattern))
    return [path.relative_to(folder).as_posix() for path in paths if path.is_file()]


def _are_parallel(folder: Path, names: Iterable[str]) -> bool:
    try:
        require_parallel(*(folder / name for name in names))
    except InputError:
        return False
    return True


def _of_build(folder: Path) -> list[str]:
    cached = [f"cache/{path.name}" for path in folder.glob("cache/*") if _CACHED.fullmatch(path.name)]
    if _has_format(folder / "cache/digests.json", "cache digests"):
        cached.append("cache/digests.json")
    # A file that is only a draft is named too, so that the draft is cleared.
    for draft in folder.glob("cache/.*.part"):
        if found := _CACHED.match(draft.name, 1):
            cached.append(f"cache/{found[0]}")
    if _has_format(folder / "manifest.json", "manifest"):
        with suppress(ValueError, KeyError, TypeError):
            return [*cached, "manifest.json", *json.loads((folder / "manifest.json").read_bytes())["outputs"]]
    # A build that was killed has no manifest. It writes the lists of lines last, after some corpus.
    corpora = _matching(folder, *(f"{_CORPUS}/{name}" for name in _PARALLEL))
    if not (cached and corpora):
        return cached
    lists = _matching(folder, "lines/train-*.txt", "lines/valid.txt", "lines/test.txt", "lines/dropped.tsv")
    return [*cached, *corpora, *lists]


def _of_generate(folder: Path, sides: Sequence[str]) -> Iterator[str]:
    """A set is known by its trees, whose words have not moved, and by having all its files in parallel."""
    endings = [*sides, "align"] if len(sides) > 1 else sides
    for name in ("corpus", *_SPLITS):
        texts = [f"{name}.{ending}" for ending in endings]
        trees = _head(folder / f"{name}.conllu")
        first = re.match(r"# sent_id = 1\n# text = (.*\n)1\t", trees)
        places = re.findall(r"^(\d+)\t.*\t_\tSourceId=(\d+)\n", trees, re.MULTILINE)
        is_unmoved = places and all(now == before for now, before in places)
        is_spelt = first and _head(folder / texts[0]).startswith(first[1])
        is_ours = is_unmoved and is_spelt and _are_parallel(folder, texts)
        # A name with no file is given too, so that its drafts are cleared.
        yield from (file for file in (*texts, f"{name}.conllu") if is_ours or not (folder / file).exists())


def _of_toy(folder: Path) -> Iterator[str]:
    words = {"the", "de", "het", *re.findall(r"\w+", _head(VOCABULARIES.find("toy")))}
    for name in _PARALLEL:
        text = _head(folder / name, 1 << 20)
        is_whole = text.count("\n") == _TOY_LINES[name.partition(".")[0]]
        if is_whole and words.issuperset(re.sub("#[SO]", "", text).split()):
            yield name


def _of_toolkit(folder: Path, script: str, start: str) -> Iterator[str]:
    for name in _matching(folder, script, f"{_CORPUS}/{script}"):
        if _head(folder / name).startswith(start):
            yield name
            for split in _SPLITS:
                pair = [f"{name.removesuffix(script)}{split}.{side}" for side in ("src", "tgt")]
                if _are_parallel(folder, pair):
                    yield from pair


def _of_dataset(folder: Path) -> list[str]:
    card = _head(folder / "README.md", 1 << 24)
    if not (card.startswith("---\nconfigs:\n") and card.endswith("---\n\nMade with synthlang.\n")):
        return []
    names = _matching(
        folder, *(f"{place}{split}.jsonl" for split in _SPLITS for place in ("", f"{_CORPUS}/"))
    )
    return ["README.md", *(name for name in names if _RECORD.match(_head(folder / name)))]


def _of_model(folder: Path) -> list[str]:
    names = ["config.json", "model.safetensors", "checkpoint.safetensors", "metrics.jsonl"]
    config = _head(folder / "config.json")
    if '"model": "reord"' in config:
        names += ["teacher/config.json", "teacher/model.safetensors"]
    if '"vocabulary": "word"' in config:
        names += ["src.json", "tgt.json"]
    elif '"vocabulary": "bpe"' in config:
        names += ["src.spm", "tgt.spm"]
    return names


def _is_checkpoint(folder: Path) -> bool:
    if (folder / "checkpoint.json").exists():
        return _has_format(folder / "checkpoint.json", "parse checkpoint")
    # An empty lock file alone shows a run that was killed before its first checkpoint.
    return (folder / "lock").is_file() and not _head(folder / "lock")


def _of_experiment(folder: Path) -> Iterator[str]:
    if (folder / "runs").is_dir():
        trees = _matching(folder, "data/*/seed*/*.conllu")
        yield from (name for name in trees if "SourceId=" in _head(folder / name))
    if re.search(r"\n\d+ of \d+ runs are finished\.\n\Z", _head(folder / "results.md", 1 << 24)):
        yield from ("results.md", "results.csv", "curves.png", "targets.png", "sizes.png")
    for name, start in _TABLE_STARTS.items():
        if re.match(start, _head(folder / name)):
            yield name
