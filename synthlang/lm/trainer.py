"""Train GPT-2 from scratch on a corpus folder."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import torch

from synthlang.errors import InputError
from synthlang.files.reading import PathLike
from synthlang.lm.blocks import Blocks
from synthlang.lm.data import Corpus
from synthlang.lm.engines.packed import packed_bits
from synthlang.lm.engines.windows import token_bits
from synthlang.lm.inputs import words_in_manifest
from synthlang.lm.loading import FORMAT, check_own_tokenizer, pieces_digest
from synthlang.lm.model import Gpt2, gpt2_config
from synthlang.lm.settings import Settings, settings_for
from synthlang.lm.vocabulary import FILES, Vocabulary
from synthlang.lm.watched_pairs import WatchedPairs
from synthlang.training.hardware import to_device
from synthlang.training.launcher import Launcher
from synthlang.training.loop import Plan, Validation
from synthlang.training.metrics import Metrics, Report
from synthlang.training.migrations import as_begun
from synthlang.training.model_checks import origin_of
from synthlang.training.storage import read_config


class _Prediction:
    def __init__(
        self,
        train: Blocks,
        valid: list[list[int]],
        words: int | None,
        pairs: WatchedPairs,
        vocabulary: Vocabulary,
        settings: Settings,
    ) -> None:
        self._train, self._valid, self._words = train, valid, words
        self._pairs, self._vocabulary = pairs, vocabulary
        self.model = Gpt2(settings, vocabulary, train.context)

    def epoch(self, number: int) -> Sequence[Plan]:
        return self._train.plans(number)

    def batch(self, plan: Plan, device: torch.device) -> tuple[torch.Tensor, ...]:
        return tuple(to_device(torch.from_numpy(ids), device) for ids in self._train.ids(plan.examples))

    def validate(self, device: torch.device) -> Validation:
        """Line by line and in full precision, so that the figure is the one that `lm score` gives."""
        engine = partial(packed_bits, self.model.transformer, self.model.output_weight)

        def bits_of(lines: list[list[int]]) -> list[list[float]]:
            with torch.autocast("cuda" if device.type == "cuda" else "cpu", enabled=False):
                return token_bits(engine, lines, self._vocabulary.end, self._train.context)

        found = bits_of(self._valid)
        bits = math.fsum(map(math.fsum, found))
        metrics = {"bits": bits, "bits_per_token": bits / sum(map(len, found))}
        if self._words:
            metrics["bits_per_word"] = bits / self._words
        return Validation(-metrics["bits_per_token"], metrics | self._pairs.accuracies(bits_of))


def train(
    data: PathLike,
    folder: PathLike,
    preset: str = "cpu-small",
    *,
    settings: Mapping[str, object] | None = None,
    device: str = "auto",
    restart: bool = False,
    report: Report | None = None,
    pairs: Mapping[str, PathLike] | None = None,
) -> Metrics:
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
        pairs: Files of minimal pairs, by name. Each validation logs the percentage right as `valid_NAME`,
            with a tie as half. They have no say in which model is kept.

    Returns:
        The metrics of the best validation, with the `steps` and `seconds` of the whole run.
    """
    chosen = settings_for(preset, as_begun(Path(folder), FORMAT, settings or {}, restart))
    corpus = Corpus(Path(data), chosen)
    details = {"data": corpus.digests, **origin_of(data, folder)}
    launcher = Launcher(FORMAT, folder, chosen, device, restart)
    # A run that is resumed keeps its tokenizer. If the data has changed, the launcher refuses the run.
    if launcher.resumes and corpus.learns_tokenizer:
        saved = read_config(launcher.folder, FORMAT)
        vocabulary = Vocabulary.load(str(folder))
        check_own_tokenizer(str(folder), saved, vocabulary.ids)
    else:
        vocabulary = corpus.vocabulary
    # The data is read first, so that a fault in it costs no model that the folder holds.
    blocks = corpus.blocks(vocabulary)
    valid = list(filter(None, corpus.lines("valid", vocabulary)))
    for split, lines in (("train", blocks), ("valid", valid)):
        if not len(lines):
            raise InputError(str(corpus.file(split)), None, "it is empty")
    words, watched = words_in_manifest(corpus.file("valid")), WatchedPairs(pairs or {}, vocabulary)
    return launcher.train(
        partial(_Prediction, blocks, valid, words, watched, vocabulary, chosen),
        {
            **details,
            "pieces": pieces_digest(vocabulary.ids),
            **gpt2_config(chosen, vocabulary, blocks.context),
        },
        report,
        {name: partial(vocabulary.files().__getitem__, name) for name in FILES},
    )
