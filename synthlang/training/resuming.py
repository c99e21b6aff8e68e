"""A model folder while it is being trained."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import torch

from synthlang.errors import SynthlangError
from synthlang.files import unrecorded
from synthlang.files.folders import OutputFolder
from synthlang.files.stored import read_json, write_json
from synthlang.training.settings import LATER_SETTINGS
from synthlang.training.storage import CHECKPOINT, CONFIG, METRICS, WEIGHTS


def model_files(folder: Path) -> OutputFolder:
    return OutputFolder(folder, "train", unrecorded.of_model)


@contextmanager
def training_in(
    folder: Path,
    config: dict[str, Any],
    restart: bool,
    accelerator: Any,
    companions: Mapping[str, Callable[[], bytes]] | None = None,
) -> Iterator[None]:
    """The first process holds the folder. In a new run, it makes the `companions` while the others wait."""
    config, companions = config | {"processes": accelerator.num_processes}, companions or {}
    # The loop seeds PyTorch at every step, which the caller's own draws must not feel.
    gpus = [accelerator.device] if accelerator.device.type == "cuda" else []
    with ExitStack() as held, torch.random.fork_rng(gpus):
        if accelerator.is_main_process:
            files = held.enter_context(model_files(folder))
            files.claim([CONFIG, CHECKPOINT, WEIGHTS, METRICS, *companions])
            if (folder / CHECKPOINT).exists() and not restart:
                _check_same_run(folder, config)
            elif (folder / WEIGHTS).exists() and not restart:
                raise SynthlangError(f"{folder} has a model but no checkpoint. Pass --restart to replace it.")
            else:
                files.write({name: make() for name, make in companions.items()})
            write_json(folder / CONFIG, config)
        accelerator.wait_for_everyone()
        yield


def _check_same_run(folder: Path, config: dict[str, Any]) -> None:
    saved = read_json(folder / CONFIG, config["format"], config["version"])
    old = LATER_SETTINGS | saved["settings"]
    changed = [key for key, value in config["settings"].items() if old.get(key) != value]
    # A run may be made longer, unless its schedule was planned around its length.
    harmless = {"save_every", "length_penalty", "lookahead"} | (
        {"max_steps"} if config["settings"]["schedule"] != "linear" else set()
    )
    changed = [key for key in changed if key not in harmless]
    changed += [key for key in ("data", "processes") if saved[key] != config[key]]
    if changed:
        raise SynthlangError(
            f"{folder} holds a run with other {', '.join(changed)}.\n"
            "Use another folder, or pass --restart to replace it."
        )
