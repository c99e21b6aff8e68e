"""A folder whose models an earlier release trained goes on in the same way, so that they stay comparable."""

import warnings
from dataclasses import replace
from typing import Any, TypeVar

from synthlang.errors import SynthlangWarning
from synthlang.experiments.cells import Cell
from synthlang.experiments.grid import Grid, model_settings
from synthlang.training.settings import TextSettings

S = TypeVar("S", bound=TextSettings)


def keep_earlier_training(grid: Grid[Any], settings: dict[Cell, S]) -> None:
    """Change the grid's `settings` for each such model, unless the user has given its `matched_by`."""
    for model in dict.fromkeys(cell.model for cell in grid.cells):
        wanted = {cell: own for cell, own in settings.items() if cell.model == model}
        given = {key.replace("-", "_") for key in grid.setup.settings}
        given.update(key for cell in wanted for key in model_settings(grid.setup, cell, grid.cells)[1])
        earlier = {c: replace(own, matched_by="tokens", marker_tokens=False) for c, own in wanted.items()}
        if "matched_by" in given or earlier == wanted:
            continue
        settings.update(earlier)
        stamps = {cell: grid.folder(cell) / "training-key" for cell in wanted}
        if not any(file.exists() and file.read_text() == grid.training_key(c) for c, file in stamps.items()):
            settings.update(wanted)
            continue
        remark = (
            f"The model `{model}` is trained as in 0.2.0, since this folder has runs of it that were. Its "
            "variants see equal tokens, so a marked one sees less text. For equal sentences, use a new "
            "folder, or pass `--set matched_by=sentences` to train them all again."
        )
        grid.preamble.append(remark)
        warnings.warn(remark, SynthlangWarning, stacklevel=1)
