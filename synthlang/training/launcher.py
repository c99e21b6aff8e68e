"""Start a training run in a model folder, or resume the one that is there."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path

import torch

from synthlang.errors import SynthlangError
from synthlang.files.json_files import write_json
from synthlang.files.reading import PathLike
from synthlang.training.hardware import accelerator_for
from synthlang.training.loop import Loop, Task, seed_torch, steps_for
from synthlang.training.metrics import Metrics, Report
from synthlang.training.migrations import completed_settings
from synthlang.training.settings import BUDGETS, LoopSettings
from synthlang.training.storage import CHECKPOINT, CONFIG, METRICS, WEIGHTS, Format, model_files, read_config
from synthlang.version import __version__


class Launcher:
    def __init__(
        self, kind: Format, folder: PathLike, settings: LoopSettings, device: str, restart: bool
    ) -> None:
        self._kind, self._settings, self._restart = kind, settings, restart
        self._accelerator = accelerator_for(device)
        self.folder = Path(folder)
        self.device: torch.device = self._accelerator.device

    @property
    def resumes(self) -> bool:
        return (self.folder / CHECKPOINT).exists() and not self._restart

    def train(
        self,
        make_task: Callable[[], Task],
        details: Mapping[str, object],
        report: Report | None,
        companions: Mapping[str, Callable[[], bytes]],
    ) -> Metrics:
        """Run the loop to its end, and give the metrics of the best validation.

        Args:
            make_task: Makes the model and its data. PyTorch is seeded for the weights when it is called.
            details: What the trainer adds to `config.json`. Its `data` must not change while a run lasts.
            report: A function that is given each line of the metrics.
            companions: What makes each further file of a new run, such as a vocabulary.
        """
        folder, accelerator = self.folder, self._accelerator
        config = {
            "format": self._kind.name,
            "version": self._kind.version,
            "synthlang": __version__,
            "settings": asdict(self._settings),
            **details,
            "processes": accelerator.num_processes,
        }
        # The loop seeds PyTorch at every step, which the caller's own draws must not feel.
        gpus = [self.device] if self.device.type == "cuda" else []
        with ExitStack() as held, torch.random.fork_rng(gpus):
            # The first process holds the folder and writes in it, while the others wait.
            if accelerator.is_main_process:
                files = held.enter_context(model_files(folder))
                files.claim([CONFIG, CHECKPOINT, WEIGHTS, METRICS, *companions])
                if self.resumes:
                    config |= self._check_same_run(config)
                elif (folder / WEIGHTS).exists() and not self._restart:
                    raise SynthlangError(
                        f"{folder} has a model but no checkpoint. Pass --restart to replace it."
                    )
                else:
                    files.write({name: make() for name, make in companions.items()})
                    write_json(folder / CONFIG, config)
            accelerator.wait_for_everyone()
            seed_torch(self._settings.seed, "weights")
            task = make_task()
            steps = steps_for(task, self._settings, accelerator.num_processes)
            settings = replace(self._settings, max_steps=steps)
            if accelerator.is_main_process:
                write_json(folder / CONFIG, config | {"settings": asdict(settings)})
            return Loop(task, settings, folder, accelerator).run(report).best()

    def _check_same_run(self, config: Mapping[str, object]) -> dict[str, object]:
        """Refuse another run, and give what the saved configuration must keep."""
        saved = read_config(self.folder, self._kind)
        old = completed_settings(type(self._settings), saved["settings"])
        harmless = {"save_every", "length_penalty", "lookahead"}
        # A run may be made longer, unless its schedule was planned around its length.
        if self._settings.schedule != "linear":
            harmless.update(BUDGETS)
        elif old.get("epochs") or old.get("words"):
            harmless.add("max_steps")
        changed = [key for key, value in vars(self._settings).items() if old.get(key) != value]
        changed = [key for key in changed if key not in harmless]
        changed += [key for key in ("data", "processes") if saved[key] != config[key]]
        if changed:
            raise SynthlangError(
                f"{self.folder} holds a run with other {', '.join(changed)}.\n"
                "Use another folder, or pass --restart to replace it."
            )
        is_earlier = "matched_by" in old and "matched_by" not in saved["settings"]
        return {"begun_earlier": True} if is_earlier or saved.get("begun_earlier") else {}
