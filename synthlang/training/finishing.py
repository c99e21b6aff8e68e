"""Whether the run in a model folder has ended."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from synthlang.errors import InputError
from synthlang.training.storage import CHECKPOINT, WEIGHTS, read_tensors


def check_finished(folder: Path, config: Mapping[str, Any], allowed: bool = False) -> int | None:
    """Refuse the model of a run that was killed or is still going. If it is `allowed`, give its step."""
    if not (folder / CHECKPOINT).exists():
        return None
    position, step = read_tensors(folder / CHECKPOINT)[1], int(read_tensors(folder / WEIGHTS)[1]["step"])
    planned = config["settings"]["max_steps"]
    # A kill may also come between the last checkpoint and the weights that follow it.
    if (position["stopped"] or position["step"] >= planned) and step == position["best_step"]:
        return None
    if allowed:
        return step
    raise InputError(
        str(folder),
        None,
        f"its training has not finished, and was last saved at step {position['step']:,} of {planned:,}",
        "Run the training command again to finish it, or pass --unfinished to use the model as it is.",
    )
