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
from synthlang.training.storage import METRICS, model_files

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
    """A cell's model. One with other data or settings may have taken days, so it is set aside, not lost."""
    model, stamp = folder / "model", folder / "training-key"
    last = stamp.read_text() if stamp.exists() else ""
    if last != key:
        if _is_ours(model):
            _set_aside(folder, last).parent.mkdir(exist_ok=True)
            model.rename(_set_aside(folder, last))
        write_text(stamp, key)
    if not model.exists() and _set_aside(folder, key).exists():
        _set_aside(folder, key).rename(model)
    return model


def has_log(folder: Path, key: str) -> bool:
    """Is the log there of the model with this training key?"""
    stamp = folder / "training-key"
    return (folder / "model" / METRICS).exists() and stamp.exists() and stamp.read_text() == key


def _is_ours(model: Path) -> bool:
    """A folder of somebody else's files stays where it is, and the trainer refuses it."""
    if not model.exists():
        return False
    with model_files(model) as files:
        return bool(files.own)


def _set_aside(folder: Path, key: str) -> Path:
    return folder / "earlier" / key_of(key)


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
