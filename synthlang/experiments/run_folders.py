"""A cell's folder under `runs/`: its lock, its model and its `result.json`."""

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from synthlang.errors import SynthlangError
from synthlang.files.digests import file_digest, key_of
from synthlang.files.folders import OutputFolder
from synthlang.files.json_files import read_json, write_json
from synthlang.files.writing import write_text
from synthlang.training.launcher import model_files

_FORMAT, _VERSION = "synthlang experiment result", 3


@contextmanager
def run_folder(path: Path, wait: bool = True) -> Iterator[None]:
    """Hold a cell's folder. Where shards want one teacher, the first trains it while the others wait."""
    with OutputFolder(path, "run", wait=wait) as folder:
        folder.claim(["training-key", "result.json", "test.hyp", "challenge.hyp"])
        yield


@contextmanager
def run_folder_if_free(path: Path) -> Iterator[bool]:
    with ExitStack() as held:
        try:
            held.enter_context(run_folder(path, wait=False))
        except SynthlangError:
            is_free = False
        else:
            is_free = True
        yield is_free


def model_folder(folder: Path, key: str) -> Path:
    """A cell's model, emptied if it was trained on other data or settings."""
    stamp = folder / "training-key"
    if not stamp.exists() or stamp.read_text() != key:
        with model_files(folder / "model") as files:
            files.remove(files.own)
        write_text(stamp, key)
    return folder / "model"


def save_result(folder: Path, key: str, content: Mapping[str, object]) -> None:
    write_json(folder / "result.json", {"format": _FORMAT, "version": _VERSION, "key": key, **content})


def last_result(folder: Path) -> dict[str, Any]:
    """The stored result, whatever data and settings gave it. It is empty if the file is gone or cut short."""
    path = folder / "result.json"
    try:
        json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return read_json(path, _FORMAT, _VERSION)


def translation_key(model: tuple[str, int], source: Path, translations: Path) -> str | None:
    """A digest of a model's training key and beam, of a source and of its translations, if both are there."""
    if not (source.is_file() and translations.is_file()):
        return None
    return key_of(*model, [file_digest(source), file_digest(translations)])
