"""Release 0.1.0 kept no record in its folders, so there a command's files are told by their content."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from synthlang.errors import InputError
from synthlang.files.names import is_inside
from synthlang.files.reading import require_parallel

_SPLITS = ("train", "valid", "test")
_PARALLEL = [f"{split}.{side}" for split in _SPLITS for side in ("src", "tgt")]
_CACHED = re.compile(r"[0-9a-f]{20}\.((text|flags|facts)\.zst|conllu\.gz)")
_RECORD = re.compile(r'\{"translation": \{"src": "|\{"text": "(?:[^"\\]|\\.)*"\}\n')
_EXPORT_SIGNS = {
    "eole": ("config.yaml", "# eole build_vocab -config config.yaml -n_sample -1\n"),
    "fairseq": ("train.sh", "#!/bin/sh\n# Binarises this folder and trains a Transformer on it."),
}


def _head(path: Path, size: int = 1 << 16) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return file.read(size).decode(errors="replace")


def _has_format(path: Path, kind: str) -> bool:
    return re.match(rf'\{{\s*"format": "synthlang {kind}"', _head(path, 200)) is not None


def _names(folder: Path, paths: Iterable[Path]) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in paths if path.is_file()]


def _present(folder: Path, names: Iterable[str]) -> list[str]:
    return [name for name in names if is_inside(name) and (folder / name).is_file()]


def of_build(folder: Path) -> list[str]:
    cached = _names(folder, (path for path in folder.glob("cache/*") if _CACHED.fullmatch(path.name)))
    if _has_format(folder / "cache/digests.json", "cache digests"):
        cached.append("cache/digests.json")
    # Named, so that their drafts are cleared.
    cached += [
        f"cache/{found[0]}" for p in folder.glob("cache/.*.part") if (found := _CACHED.match(p.name, 1))
    ]
    if _has_format(folder / "manifest.json", "manifest"):
        with suppress(ValueError, KeyError, TypeError):
            outputs = json.loads((folder / "manifest.json").read_bytes())["outputs"]
            return [*cached, "manifest.json", *_present(folder, outputs)]
    # A build that was killed has no manifest. It writes the lists of lines last, after some corpus.
    corpora = _names(folder, (path for name in _PARALLEL for path in folder.glob(f"*/seed*/*/*/{name}")))
    if not (cached and corpora):
        return cached
    lists = ("train-*.txt", "valid.txt", "test.txt", "dropped.tsv")
    return [*cached, *corpora, *_names(folder, (p for name in lists for p in folder.glob(f"lines/{name}")))]


def _are_parallel(paths: Iterable[Path]) -> bool:
    with suppress(InputError):
        return require_parallel(*paths) >= 0
    return False


def of_generate(folder: Path, sides: Sequence[str]) -> Iterator[str]:
    """A set is known by its trees, whose words have not moved, and by having all its files in parallel."""
    for name in ("corpus", *_SPLITS):
        texts = [f"{name}.{ending}" for ending in (*sides, *["align"] * (len(sides) > 1))]
        trees = _head(folder / f"{name}.conllu")
        first = re.match(r"# sent_id = 1\n# text = (.*\n)1\t", trees)
        is_unmoved = {a == b for a, b in re.findall(r"^(\d+)\t.*\t_\tSourceId=(\d+)\n", trees, re.M)} == {
            True
        }
        is_spelt = first and _head(folder / texts[0]).startswith(first[1])
        is_ours = is_unmoved and is_spelt and _are_parallel(folder / text for text in texts)
        # A name with no file is given too, so that its drafts are cleared.
        yield from (file for file in (*texts, f"{name}.conllu") if is_ours or not (folder / file).exists())


def of_toy(folder: Path, words: set[str], sizes: dict[str, int]) -> Iterator[str]:
    for name in _PARALLEL:
        text = _head(folder / name, 1 << 20)
        is_whole = text.count("\n") == sizes[name.partition(".")[0]]
        if is_whole and words.issuperset(re.sub("#[SO]", "", text).split()):
            yield name


def of_challenge(folder: Path, sides: Collection[str]) -> list[str]:
    if not _head(folder / "challenge.jsonl").startswith('{"version": 1, "line": 1, "source": '):
        return []
    return _present(folder, (f"challenge.{ending}" for ending in (*sides, "conllu", "jsonl")))


def of_export(folder: Path, toolkit: str) -> Iterator[str]:
    if toolkit == "huggingface":
        card = _head(folder / "README.md", 1 << 24)
        if card.startswith("---\nconfigs:\n") and card.endswith("---\n\nMade with synthlang.\n"):
            yield "README.md"
            paths = (
                p
                for split in _SPLITS
                for place in ("", "*/seed*/*/*/")
                for p in folder.glob(f"{place}{split}.jsonl")
            )
            yield from _names(folder, (p for p in paths if _RECORD.match(_head(p))))
    elif toolkit in _EXPORT_SIGNS:
        name, start = _EXPORT_SIGNS[toolkit]
        for config in (folder / name, *folder.glob(f"*/seed*/*/*/{name}")):
            if _head(config).startswith(start):
                pairs = (
                    [config.with_name(f"{split}.{side}") for side in ("src", "tgt")] for split in _SPLITS
                )
                yield from _names(folder, [config, *chain(*filter(_are_parallel, pairs))])


def of_model(folder: Path) -> list[str]:
    if not _has_format(folder / "config.json", "(translation|reordering) model"):
        return []
    names = ["config.json", "model.safetensors", "checkpoint.safetensors", "metrics.jsonl"]
    config = _head(folder / "config.json")
    if '"model": "reord"' in config:
        names += ["teacher/config.json", "teacher/model.safetensors"]
    if vocabulary := re.search(r'"vocabulary": "(word|bpe)"', config):
        names += [f"{side}.{'json' if vocabulary[1] == 'word' else 'spm'}" for side in ("src", "tgt")]
    return _present(folder, names)


def of_parse(folder: Path) -> list[str]:
    """The lock file alone shows a run that was killed before its first checkpoint."""
    is_ours = _has_format(folder / "checkpoint.json", "parse checkpoint") or (
        (folder / "lock").is_file()
        and not _head(folder / "lock")
        and not (folder / "checkpoint.json").exists()
    )
    return _present(folder, ("checkpoint.json", "blocks.conllu", "lock")) if is_ours else []


def of_run(folder: Path) -> list[str]:
    is_ours = re.fullmatch("[0-9a-f]{20}", _head(folder / "training-key"))
    return _present(folder, ("training-key", "result.json", "test.hyp", "challenge.hyp")) if is_ours else []


def of_experiment(folder: Path) -> list[str]:
    names = _names(folder, folder.glob("data/*/seed*/*.conllu")) if (folder / "runs").is_dir() else []
    names = [name for name in names if "SourceId=" in _head(folder / name)]
    if re.search(r"\n\d+ of \d+ runs are finished\.\n\Z", _head(folder / "results.md", 1 << 24)):
        names += _present(folder, ("results.md", "results.csv", "curves.png", "targets.png", "sizes.png"))
    return names
