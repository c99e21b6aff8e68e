"""Steps, validation and checkpoints, for any task."""

import json
import math
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import accumulate, count
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import torch

from synthlang.draws import Draws
from synthlang.errors import SynthlangError
from synthlang.files.writing import write_text
from synthlang.machine.process import tune_for_models
from synthlang.training import storage
from synthlang.training.hardware import reduced_precision
from synthlang.training.metrics import Metrics, Report
from synthlang.training.muon import Muon
from synthlang.training.settings import LoopSettings, TextSettings

_REPORT_EVERY = 25


class Plan(NamedTuple):
    """A batch before it is made. `weight` is what its summed loss is divided by.

    `words` are the source words that it stands for, where a task counts them.
    """

    examples: Any
    tokens: int
    weight: int
    words: int = 0


class Validation(NamedTuple):
    """A higher `score` is better. `is_perfect` ends the run, since nothing is left to gain."""

    score: float
    metrics: dict[str, float]
    is_perfect: bool = False


class Task(Protocol):
    """`model(batch)` gives a batch's summed loss."""

    @property
    def model(self) -> torch.nn.Module: ...
    def epoch(self, number: int) -> Sequence[Plan]: ...
    def batch(self, plan: Plan, device: torch.device) -> Any: ...
    def validate(self, device: torch.device) -> Validation: ...


@dataclass
class Position:
    """All that a run needs to carry on, apart from tensors. Random state is a function of the step."""

    step: int = 0
    epoch: int = 0
    batch: int = 0
    best_score: float | None = None
    best_step: int = 0
    since_best: int = 0
    stopped: bool = False
    seconds: float = 0.0
    log: list[Metrics] = field(default_factory=list)

    def best(self) -> Metrics:
        """The metrics of the best validation, with the length of the whole run."""
        entry = next(entry for entry in self.log if entry["step"] == self.best_step)
        return entry | {"steps": self.step, "seconds": self.seconds}


def steps_for(task: Task, settings: LoopSettings, processes: int) -> int:
    """The fewest steps that use up the budget, whatever it is given in."""
    if not (isinstance(settings, TextSettings) and (settings.epochs or settings.words)):
        return settings.max_steps
    left = settings.words or max(1, round(settings.epochs * _words_in(task.epoch(0))))
    plans = (plan for number in count() for plan in task.epoch(number))
    batches = next(n for n, seen in enumerate(accumulate(plan.words for plan in plans), 1) if seen >= left)
    return -(-batches // (settings.accumulate * processes))


def _words_in(plans: Sequence[Plan]) -> int:
    return sum(plan.words for plan in plans)


def seed_torch(seed: int, purpose: str, index: int = 0) -> None:
    torch.manual_seed(Draws(seed, index).integers(purpose, 1)[0] >> 1)


def _optimizer(model: torch.nn.Module, settings: LoopSettings, device: torch.device) -> torch.optim.Optimizer:
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    if settings.optimizer == "sgd":
        return torch.optim.SGD(parameters, lr=1.0, weight_decay=settings.weight_decay)
    adam = partial(Muon, model) if settings.optimizer == "muon" else partial(torch.optim.AdamW, parameters)
    return adam(
        betas=(0.9, settings.beta2), weight_decay=settings.weight_decay, fused=device.type in ("cpu", "cuda")
    )


class Loop:
    def __init__(self, task: Task, settings: LoopSettings, folder: Path, accelerator: Any) -> None:
        self._task, self._settings, self._folder, self._accelerator = task, settings, folder, accelerator
        self._device: torch.device = accelerator.device
        tune_for_models()
        task.model.to(self._device)
        self._parameters = [parameter for parameter in task.model.parameters() if parameter.requires_grad]
        self._optimizer = _optimizer(task.model, settings, self._device)
        self.position = Position()
        if (folder / storage.CHECKPOINT).exists():
            self.position = Position(
                **storage.read_checkpoint(folder / storage.CHECKPOINT, task.model, self._optimizer)
            )
        self._shared_model = accelerator.prepare_model(task.model)
        self._plans = plans = task.epoch(self.position.epoch)
        # The source words seen. Every epoch has as many.
        self._words = self.position.epoch * _words_in(plans) + _words_in(plans[: self.position.batch])

    def run(self, report: Report | None = None) -> Position:
        settings, position = self._settings, self.position
        if position.step and position.step == position.best_step:
            # A kill may have come between the checkpoint and the files that follow it.
            self._publish()
        loss, tokens, since = torch.zeros((), device=self._device), 0, time.perf_counter()
        while position.step < settings.max_steps and not position.stopped:
            step_loss, step_tokens = self._step()
            loss, tokens = loss + step_loss, tokens + step_tokens
            step = position.step
            validates = step % settings.valid_every == 0 or step == settings.max_steps
            saves = validates or (settings.save_every and step % settings.save_every == 0)
            if not (saves or step % _REPORT_EVERY == 0):
                continue
            # The only place where the host waits for the device.
            mean_loss = float(self._accelerator.reduce(loss, "sum")) / tokens
            if not math.isfinite(mean_loss):
                raise SynthlangError(
                    f"The loss is {mean_loss} at step {step}. Lower the learning rate, or set clip."
                )
            entry = {"step": step, "epoch": position.epoch + 1, "loss": mean_loss}
            if self._words:
                entry["words"] = self._words
            entry["tokens_per_second"] = tokens / (time.perf_counter() - since)
            if validates:
                entry |= self._validate()
            position.seconds += time.perf_counter() - since
            position.log.append(entry | {"seconds": position.seconds})
            if saves:
                self._save()
            if report and self._accelerator.is_main_process:
                report(position.log[-1] | {"max_steps": settings.max_steps})
            loss, tokens, since = torch.zeros_like(loss), 0, time.perf_counter()
        self._write_log()
        self._accelerator.wait_for_everyone()
        return position

    def _step(self) -> tuple[torch.Tensor, int]:
        settings, accelerator = self._settings, self._accelerator
        processes = accelerator.num_processes
        self.position.step += 1
        # Every process knows every plan, so the loss is weighted exactly with no message sent.
        plans = [self._next_plan() for _ in range(settings.accumulate * processes)]
        self._words += _words_in(plans)
        scale = processes / sum(plan.weight for plan in plans)
        total = torch.zeros((), device=self._device)
        self._shared_model.train()
        for number in range(accelerator.process_index, len(plans), processes):
            seed_torch(settings.seed, f"batch {number}", self.position.step)
            is_last = number + processes >= len(plans)
            with nullcontext() if is_last else accelerator.no_sync(self._shared_model):
                with reduced_precision(self._device):
                    loss = self._shared_model(self._task.batch(plans[number], self._device))
                (loss * scale).backward()
            total += loss.detach()
        if settings.clip:
            torch.nn.utils.clip_grad_norm_(
                self._parameters, settings.clip, foreach=self._device.type != "mps"
            )
        self._optimizer.param_groups[0]["lr"] = settings.rate(self.position.step)
        self._optimizer.step()
        self._optimizer.zero_grad()
        return total, sum(plan.tokens for plan in plans)

    def _next_plan(self) -> Plan:
        position = self.position
        if position.batch == len(self._plans):
            position.epoch, position.batch = position.epoch + 1, 0
            self._plans = self._task.epoch(position.epoch)
        position.batch += 1
        return self._plans[position.batch - 1]

    def _validate(self) -> dict[str, float]:
        position, patience = self.position, self._settings.patience
        self._task.model.eval()
        with torch.no_grad(), reduced_precision(self._device):
            result = self._task.validate(self._device)
        # Devices may round differently, and all must agree on when to stop.
        verdict = torch.tensor([result.score, result.is_perfect], device=self._device)
        score, is_perfect = self._accelerator.gather(verdict)[:2].tolist()
        if position.best_score is None or score > position.best_score:
            position.best_score, position.best_step, position.since_best = score, position.step, 0
        else:
            position.since_best += 1
        position.stopped = bool(is_perfect) or 0 < patience <= position.since_best
        return {f"valid_{name}": value for name, value in result.metrics.items()}

    def _save(self) -> None:
        if self._accelerator.is_main_process:
            path = self._folder / storage.CHECKPOINT
            storage.write_checkpoint(path, self._task.model, self._optimizer, asdict(self.position))
        if self.position.step == self.position.best_step:
            self._publish()
        self._write_log()

    def _publish(self) -> None:
        if self._accelerator.is_main_process:
            notes = {"step": self.position.step}
            storage.write_tensors(self._folder / storage.WEIGHTS, self._task.model.state_dict(), notes)

    def _write_log(self) -> None:
        if self._accelerator.is_main_process:
            lines = (json.dumps(entry) + "\n" for entry in self.position.log)
            write_text(self._folder / storage.METRICS, "".join(lines))
