"""Train GPT-2 from scratch on a corpus folder."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import torch

from synthlang.errors import InputError
from synthlang.files.reading import PathLike
from synthlang.lm.blocks import Blocks
from synthlang.lm.data import Corpus
from synthlang.lm.engines.packed import packed_bits
from synthlang.lm.engines.windows import token_bits
from synthlang.lm.inputs import words_in_manifest
from synthlang.lm.loading import FORMAT, VERSION, check_own_tokenizer, pieces_digest
from synthlang.lm.model import Gpt2, gpt2_config
from synthlang.lm.settings import Settings, settings_for
from synthlang.lm.vocabulary import FILES, Vocabulary
from synthlang.training.hardware import accelerator_for, to_device
from synthlang.training.loop import Loop, Plan, Report, Validation, seed_torch
from synthlang.training.origin import origin_of
from synthlang.training.resuming import training_in
from synthlang.training.storage import CHECKPOINT, read_config
from synthlang.version import __version__


class _Prediction:
    def __init__(self, corpus: Corpus, vocabulary: Vocabulary, settings: Settings) -> None:
        self._settings, self._vocabulary, self.width = settings, vocabulary, settings.width
        self._train = Blocks(corpus.lines("train", vocabulary), vocabulary.end, settings)
        self._valid = list(corpus.lines("valid", vocabulary))
        for split, lines in (("train", self._train), ("valid", self._valid)):
            if not len(lines):
                raise InputError(str(corpus.file(split)), None, "it is empty")
        self._words = words_in_manifest(corpus.file("valid"))
        with torch.random.fork_rng([]):
            seed_torch(settings.seed, "weights")
            self.model = Gpt2(settings, vocabulary)

    def epoch(self, number: int) -> Sequence[Plan]:
        return self._train.plans(number)

    def batch(self, plan: Plan, device: torch.device) -> torch.Tensor:
        return to_device(torch.from_numpy(self._train.ids(plan.examples)), device)

    def validate(self, device: torch.device) -> Validation:
        """Line by line and in full precision, so that the figure is the one that `lm score` gives."""
        engine = partial(packed_bits, self.model.transformer, self.model.output_weight)
        with torch.autocast("cuda" if device.type == "cuda" else "cpu", enabled=False):
            found = token_bits(engine, self._valid, self._vocabulary.end, self._settings.context)
        bits = math.fsum(map(math.fsum, found))
        metrics = {"bits": bits, "bits_per_token": bits / sum(map(len, found))}
        if self._words:
            metrics["bits_per_word"] = bits / self._words
        return Validation(-metrics["bits_per_token"], metrics)


def train(
    data: PathLike,
    folder: PathLike,
    preset: str = "cpu-small",
    *,
    settings: Mapping[str, object] | None = None,
    device: str = "auto",
    restart: bool = False,
    report: Report | None = None,
) -> dict[str, Any]:
    """Train a GPT-2 language model from scratch, or resume its training.

    Args:
        data: A folder with `train.src` and `valid.src`. If it has `train.ids`, the `.ids` files and the
            tokenizer beside them are used instead.
        folder: The model folder to write.
        preset: The named settings to start from. `synthlang lm train --help` lists them.
        settings: Values that replace those of the preset, such as `{"max_steps": 100}`.
        device: Where to train, such as `cpu`, `cuda`, `cuda:1` or `mps`. `auto` takes a GPU if there is one.
        restart: Whether to replace a run that is already in the folder. Otherwise that run is resumed.
        report: A function that is given each line of the metrics, as a dict.

    Returns:
        The metrics of the best validation, with the `steps` and `seconds` of the whole run.
    """
    chosen, folder = settings_for(preset, settings or {}), Path(folder)
    corpus = Corpus(Path(data), chosen)
    digests, accelerator = corpus.digests, accelerator_for(device)
    resumes = (folder / CHECKPOINT).exists() and not restart
    saved = read_config(folder, FORMAT, VERSION) if resumes else {}
    # A run that is resumed keeps its tokenizer. If the data has changed, the run is refused below.
    if resumes and corpus.learns_tokenizer:
        vocabulary = Vocabulary.load(str(folder))
        check_own_tokenizer(str(folder), saved, vocabulary.ids)
    else:
        vocabulary = corpus.vocabulary
    # The data is read first, so that a fault in it costs no model that the folder holds.
    task = _Prediction(corpus, vocabulary, chosen)
    config = {
        "format": FORMAT,
        "version": VERSION,
        "synthlang": __version__,
        "settings": asdict(chosen),
        "data": digests,
        **origin_of(data, folder),
        "pieces": pieces_digest(vocabulary.ids),
        **gpt2_config(chosen, vocabulary),
    }
    files = {name: partial(vocabulary.files().__getitem__, name) for name in FILES}
    with training_in(folder, config, restart, accelerator, files):
        return Loop(task, chosen, folder, accelerator).run(report).best()
