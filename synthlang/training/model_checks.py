"""Whether a trained model may be used: its run must have ended, and it must not have seen the test lines."""

import json
import os
from pathlib import Path

from synthlang.errors import InputError
from synthlang.families.manifest import Digests, place_in_family
from synthlang.files.reading import PathLike
from synthlang.training.storage import CHECKPOINT, CONFIG, WEIGHTS, read_tensors


def origin_of(data: PathLike, model: PathLike) -> dict[str, dict[str, str | None]]:
    """The family's file that a model trains on, if any. A later build may make test lines of its lines."""
    if not place_in_family(data):
        return {}
    file = Path(data, "train.src").resolve()
    return {
        "trained_on": {"path": os.path.relpath(file, Path(model).resolve()), "sha256": Digests().of(file)}
    }


def require_same_build(model: PathLike, tested: PathLike) -> None:
    try:
        origin = json.loads(Path(model, CONFIG).read_bytes())["trained_on"]
        file, digest = Path(Path(model).resolve(), origin["path"]).resolve(), origin["sha256"]
    except (OSError, ValueError, KeyError, TypeError):
        return
    place = place_in_family(Path(tested).parent) if Path(tested).is_file() else None
    if place and file.is_relative_to(place.root) and Digests().of(file) != digest:
        cause = f"{file} has changed since {model} was trained on it, so the model may have seen these lines"
        advice = "Train it again. To go on all the same, copy this file out of the family."
        raise InputError(str(tested), None, cause, advice)


def check_finished(folder: Path, planned: int, allowed: bool | None = None) -> int | None:
    """Refuse the model of a run that was killed or is still going. If it is `allowed`, give its step.

    `allowed` is `None` where the command has no --unfinished.
    """
    if not (folder / CHECKPOINT).exists():
        return None
    position, step = read_tensors(folder / CHECKPOINT)[1], int(read_tensors(folder / WEIGHTS)[1]["step"])
    # A kill may also come between the last checkpoint and the weights that follow it.
    if (position["stopped"] or position["step"] >= planned) and step == position["best_step"]:
        return None
    if allowed:
        return step
    other_way = "" if allowed is None else ", or pass --unfinished to use the model as it is"
    raise InputError(
        str(folder),
        None,
        f"its training has not finished, and was last saved at step {position['step']:,} of {planned:,}",
        f"Run the training command again to finish it{other_way}.",
    )
