"""Train a translation model on a folder of parallel text."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch

from synthlang.files.reading import PathLike
from synthlang.nmt.corpus import Corpus
from synthlang.nmt.data import Batch
from synthlang.nmt.settings import Settings, settings_for
from synthlang.nmt.translator import FORMAT, new_model
from synthlang.nmt.vocabulary import Vocabulary, load_vocabularies
from synthlang.training.launcher import Launcher
from synthlang.training.loop import Plan, Validation
from synthlang.training.metrics import Metrics, Report
from synthlang.training.migrations import as_begun
from synthlang.training.model_checks import origin_of


class _Translation:
    def __init__(self, corpus: Corpus, vocabularies: list[Vocabulary], settings: Settings) -> None:
        self._settings = settings
        self._train, self._valid = (corpus.pairs(split, vocabularies) for split in ("train", "valid"))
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
    chosen = settings_for(preset, as_begun(Path(folder), FORMAT, settings or {}, restart))
    corpus = Corpus(Path(data), chosen)
    digests = corpus.digests()
    launcher = Launcher(FORMAT, folder, chosen, device, restart)
    return launcher.train(
        lambda: _Translation(
            corpus, load_vocabularies(launcher.folder, chosen, "markers" in digests), chosen
        ),
        {**origin_of(data, folder), "data": digests},
        report,
        corpus.vocabulary_files(),
    )
