"""A trained model folder, and translating with it."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from synthlang.errors import InputError, SettingError
from synthlang.files.reading import PathLike
from synthlang.machine.devices import choose_device
from synthlang.machine.process import tune_for_models
from synthlang.nmt.data import Side, cuts_by_tokens
from synthlang.nmt.lstm import BiLSTM
from synthlang.nmt.model import Model
from synthlang.nmt.search import beam_search
from synthlang.nmt.settings import Settings
from synthlang.nmt.transformer import Transformer
from synthlang.nmt.vocabulary import Vocabulary, load_vocabularies
from synthlang.training import storage
from synthlang.training.hardware import reduced_precision
from synthlang.training.model_checks import check_finished

FORMAT = storage.Format("synthlang translation model", 2)
_POOL_LINES = 2000
_BATCH_TOKENS = 2000
_MAX_SOURCE_TOKENS = 2000


def new_model(settings: Settings, vocabularies: list[Vocabulary]) -> Model:
    return (BiLSTM if settings.model == "lstm" else Transformer)(settings, *map(len, vocabularies))


class Translator:
    """A translator holds the best weights of a trained translation model.

    Args:
        folder: The model folder that `nmt.train` wrote.
        device: Where the model runs, such as `cpu`, `cuda`, `cuda:1` or `mps`. `auto` takes a GPU if there is
            one.
        unfinished: Whether to take the model of a training run that has not ended.
    """

    def __init__(self, folder: PathLike, *, device: str = "auto", unfinished: bool = False) -> None:
        folder = Path(folder)
        config = storage.read_config(folder, FORMAT)
        settings = Settings().overridden(config.get("settings", {}))
        check_finished(folder, settings.max_steps, unfinished)
        has_markers = "markers" in config.get("data", ())
        self._source, self._target = vocabularies = load_vocabularies(folder, settings, has_markers)
        self._device = torch.device(choose_device(device))
        self._model = new_model(settings, vocabularies)
        storage.load_weights(self._model, folder / storage.WEIGHTS)
        self._model.to(self._device).eval()
        tune_for_models()

    def translate(
        self,
        lines: Iterable[str],
        *,
        beam: int = 5,
        length_penalty: float | None = None,
        name: str = "the input",
    ) -> Iterator[str]:
        """Translate lines lazily, one line out for each line in. A blank line gives a blank line.

        Args:
            lines: The sentences to translate.
            beam: The width of the beam. With 1, the search is greedy.
            length_penalty: A translation's score is divided by its length to this power. By default it is the
                model's own setting.
            name: What an error message calls the input.
        """
        if isinstance(lines, str):
            raise TypeError("translate takes an iterable of lines, not one string")
        if beam < 1:
            raise SettingError(f"The beam must be at least 1, not {beam}.")
        length_penalty = self._model.settings.length_penalty if length_penalty is None else length_penalty
        lines, done = iter(lines), 0
        while pool := list(islice(lines, _POOL_LINES)):
            side = Side(pool, self._source)
            if side.lengths.max() > _MAX_SOURCE_TOKENS:
                cause = f"it has more than the limit of {_MAX_SOURCE_TOKENS:,} tokens"
                raise InputError(
                    name, done + int(side.lengths.argmax()) + 1, cause, "Give one sentence a line."
                )
            yield from self._translate(side, beam, length_penalty)
            done += len(pool)

    def _translate(self, side: Side, beam: int, length_penalty: float) -> list[str]:
        translations = [""] * len(side.lengths)
        rows = side.lengths.argsort(kind="stable")
        rows = rows[side.lengths[rows] > 1]
        if not len(rows):
            return translations
        for batch in np.split(
            rows, cuts_by_tokens(side.lengths[rows].tolist(), _BATCH_TOKENS * 5 // max(5, beam))
        ):
            source, lengths = side.padded(batch).to(self._device), torch.from_numpy(side.lengths[batch])
            with torch.inference_mode(), reduced_precision(self._device):
                found = beam_search(
                    self._model,
                    source,
                    lengths,
                    2 * lengths + 10,
                    beam,
                    length_penalty,
                    self._model.settings.lookahead,
                )
            for row, (tokens, _) in zip(batch, found):
                translations[row] = self._target.decode(tokens)
        return translations
