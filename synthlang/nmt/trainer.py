"""Train a translation model on a folder of parallel text."""

import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import torch

from synthlang.errors import InputError, SynthlangWarning
from synthlang.files.digests import file_digest, key_of
from synthlang.files.reading import PathLike, read_lines, require_parallel
from synthlang.nmt.data import Batch, Pairs, Side
from synthlang.nmt.settings import Settings, settings_for
from synthlang.nmt.skipping import skipped_in_family
from synthlang.nmt.translator import FORMAT, new_model
from synthlang.nmt.vocabulary import Vocabulary, learn_vocabularies, load_vocabularies, vocabulary_files
from synthlang.training.launcher import Launcher
from synthlang.training.loop import Plan, Validation
from synthlang.training.metrics import Metrics, Report
from synthlang.training.model_checks import origin_of


class _Translation:
    def __init__(
        self,
        files: dict[str, list[Path]],
        skipped: dict[str, list[int] | None],
        vocabularies: list[Vocabulary],
        settings: Settings,
    ) -> None:
        self._settings = settings
        self._train, self._valid = (
            _pairs(files[split], skipped[split], vocabularies, settings) for split in ("train", "valid")
        )
        self.model = new_model(settings, vocabularies)

    def epoch(self, number: int) -> Sequence[Plan]:
        return self._train.plans(number)

    def batch(self, plan: Plan, device: torch.device) -> Batch:
        return self._train.batch(plan.examples, device)

    def validate(self, device: torch.device) -> Validation:
        plans = self._valid.plans(0)
        sums = torch.zeros(2, device=device)
        for plan in plans:
            batch = self._valid.batch(plan.examples, device)
            logits = (self.model.hidden(batch) @ self.model.output_weight.T).float()
            # Greedy search gets a sentence right exactly when every next token is the likeliest.
            faults = torch.zeros(len(batch.source), device=device)
            faults.index_add_(
                0, batch.real // batch.previous.shape[1], (logits.argmax(1) != batch.wanted).float()
            )
            sums[0] += torch.nn.functional.cross_entropy(logits, batch.wanted, reduction="sum")
            sums[1] += (faults == 0).sum()
        loss, right = sums.tolist()
        metrics = {
            "loss": loss / sum(plan.tokens for plan in plans),
            "accuracy": 100 * right / len(self._valid.usable),
        }
        if self._settings.select_by == "accuracy":
            return Validation(metrics["accuracy"], metrics, is_perfect=metrics["accuracy"] == 100)
        return Validation(-metrics["loss"], metrics)


def _pairs(
    files: list[Path], skipped: list[int] | None, vocabularies: list[Vocabulary], settings: Settings
) -> Pairs:
    source, target = (Side(read_lines(file), vocabulary) for file, vocabulary in zip(files, vocabularies))
    pairs = Pairs(source, target, settings, skipped)
    unit = "tokens" if skipped is None else "words, in some variant of the family"
    fault = f"blank on a side or over max_length, {settings.max_length} {unit}"
    if not len(pairs.usable):
        raise InputError(str(files[0]), None, f"every pair is {fault}")
    if pairs.skipped:
        warnings.warn(
            f"{files[0]}: skipped {pairs.skipped:,} pairs that are {fault}.", SynthlangWarning, stacklevel=1
        )
    return pairs


def train(
    data: PathLike,
    folder: PathLike,
    preset: str = "cpu-small",
    *,
    settings: Mapping[str, object] | None = None,
    device: str = "auto",
    restart: bool = False,
    report: Report | None = None,
) -> Metrics:
    """Train a translation model, or resume its training.

    Args:
        data: A folder with `train.src`, `train.tgt`, `valid.src` and `valid.tgt`.
        folder: The model folder to write.
        preset: The named settings to start from. `synthlang nmt train --help` lists them.
        settings: Values that replace those of the preset, such as `{"max_steps": 100}`.
        device: Where to train, such as `cpu`, `cuda`, `cuda:1` or `mps`. `auto` takes a GPU if there is one.
        restart: Whether to replace a run that is already in the folder. Otherwise that run is resumed.
        report: A function that is given each line of the metrics, as a dict.

    Returns:
        The metrics of the best validation, with the `steps` and `seconds` of the whole run.
    """
    chosen = settings_for(preset, settings or {})
    files = {
        split: [Path(data, f"{split}.{side}") for side in ("src", "tgt")] for split in ("train", "valid")
    }
    sizes = {split: require_parallel(*sides) for split, sides in files.items()}
    for split, size in sizes.items():
        if not size:
            raise InputError(str(files[split][0]), None, "it is empty")
    launcher = Launcher(FORMAT, folder, chosen, device, restart)
    skipped = {split: skipped_in_family(data, split, chosen.max_length) for split in files}
    digests = {path.name: file_digest(path) for sides in files.values() for path in sides}
    digests |= {f"{split} skipped": key_of(lines) for split, lines in skipped.items() if lines}
    learnt = cache(lambda: learn_vocabularies(files["train"], sizes["train"], chosen))
    source, target = (path.name for path in vocabulary_files(launcher.folder, chosen))
    return launcher.train(
        lambda: _Translation(files, skipped, load_vocabularies(launcher.folder, chosen), chosen),
        {**origin_of(data, folder), "data": digests},
        report,
        {source: lambda: learnt()[0].serialized(), target: lambda: learnt()[1].serialized()},
    )
