"""Whether the run in a model folder has ended."""

from pathlib import Path

from synthlang.errors import InputError
from synthlang.training.storage import CHECKPOINT, WEIGHTS, read_tensors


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
