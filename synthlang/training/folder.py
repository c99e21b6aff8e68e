"""A model folder while it is being trained."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from synthlang.errors import SynthlangError
from synthlang.files.settings import read_json, write_json
from synthlang.training.storage import CHECKPOINT, CONFIG, METRICS, WEIGHTS


@contextmanager
def training_in(
    folder: Path,
    config: dict[str, Any],
    restart: bool,
    accelerator: Any,
    prepare: Callable[[], None] | None = None,
) -> Iterator[None]:
    """The first process holds the folder. In a new run, it calls `prepare` while the others wait."""
    config = config | {"processes": accelerator.num_processes}
    with ExitStack() as lock:
        if accelerator.is_main_process:
            if not lock.enter_context(_claimed(folder, config, restart)) and prepare:
                prepare()
            write_json(folder / CONFIG, config)
        accelerator.wait_for_everyone()
        yield


@contextmanager
def _claimed(folder: Path, config: dict[str, Any], restart: bool) -> Iterator[bool]:
    """Lock the folder, and say whether it holds a run of this `config` to carry on."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0):
            for draft in folder.glob(".*.part"):
                draft.unlink()
            for name in (CHECKPOINT, WEIGHTS, METRICS, CONFIG) if restart else ():
                (folder / name).unlink(missing_ok=True)
            resumes = (folder / CHECKPOINT).exists()
            if resumes:
                _check_same_run(folder, config)
            elif (folder / WEIGHTS).exists():
                raise SynthlangError(f"{folder} has a model but no checkpoint. Pass --restart to replace it.")
            yield resumes
    except Timeout:
        raise SynthlangError(f"Another run is training in {folder}.") from None


def _check_same_run(folder: Path, config: dict[str, Any]) -> None:
    saved = read_json(folder / CONFIG, config["format"], config["version"])
    changed = [key for key, value in config["settings"].items() if saved["settings"].get(key) != value]
    # A run may be made longer, unless its schedule was planned around its length.
    harmless = {"save_every"} | ({"max_steps"} if config["settings"]["schedule"] != "linear" else set())
    changed = [key for key in changed if key not in harmless]
    changed += [key for key in ("data", "processes") if saved[key] != config[key]]
    if changed:
        raise SynthlangError(
            f"{folder} holds a run with other {', '.join(changed)}.\n"
            "Use another folder, or pass --restart to replace it."
        )
