"""The family's file that a model was trained on. A later build may deal its lines to the test set."""

import json
import os
from pathlib import Path

from synthlang.errors import InputError
from synthlang.families.manifest import Digests, place_in_family
from synthlang.files.reading import PathLike


def origin_of(data: PathLike, model: PathLike) -> dict[str, dict[str, str | None]]:
    """The key for a model's configuration, if its data lies in a family."""
    if not place_in_family(data):
        return {}
    file = Path(data, "train.src").resolve()
    return {
        "trained_on": {"path": os.path.relpath(file, Path(model).resolve()), "sha256": Digests().of(file)}
    }


def require_same_build(model: PathLike, tested: PathLike) -> None:
    try:
        origin = json.loads(Path(model, "config.json").read_bytes())["trained_on"]
        file, digest = Path(Path(model).resolve(), origin["path"]).resolve(), origin["sha256"]
    except (OSError, ValueError, KeyError, TypeError):
        return
    place = place_in_family(Path(tested).parent) if Path(tested).is_file() else None
    if place and file.is_relative_to(place.root) and Digests().of(file) != digest:
        cause = f"{file} has changed since {model} was trained on it, so the model may have seen these lines"
        advice = "Train it again. To go on all the same, copy this file out of the family."
        raise InputError(str(tested), None, cause, advice)
