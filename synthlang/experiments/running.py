"""Run an experiment file of either kind."""

from collections.abc import Collection, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from synthlang.corpus.shards import Shard
from synthlang.errors import require_extra
from synthlang.experiments.cells import Training, chosen_cells
from synthlang.experiments.description import Experiment, open_experiment
from synthlang.experiments.translation import TranslationRunner
from synthlang.families.building import Stage
from synthlang.files import unrecorded
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike


def experiment(
    name: PathLike,
    directory: PathLike,
    *,
    data: PathLike | None = None,
    only: Mapping[str, Collection[object]] | None = None,
    settings: Mapping[str, object] | None = None,
    shard: str | None = None,
    device: str = "auto",
    model_dir: PathLike | None = None,
    stage: Stage | None = None,
    training: Training | None = None,
) -> list[dict[str, Any]]:
    """Run the cells that are not finished, write tables and plots, and give the rows of results.csv."""
    table, directory = open_experiment(name, data), Path(directory)
    training = training or (lambda title: nullcontext())
    runner: Any
    if "treebanks" in table.values:
        require_extra("train", "transformers", "scipy", "ufal")
        from synthlang.experiments.transfer import TransferRunner
        from synthlang.experiments.transfer_description import Transfer

        runner = TransferRunner(Transfer.from_table(table, settings or {}), directory, device, training)
    else:
        grid = Experiment.from_table(table, settings or {})
        runner = TranslationRunner(grid, directory, device, training, model_dir, stage)
    chosen = chosen_cells(runner.grid.cells, only or {}, Shard.parse(shard))
    # Shards share one build: the first makes it while the others wait.
    folder = OutputFolder(directory, "experiment", unrecorded.of_experiment, wait=True)
    with folder:
        folder.claim(runner.reports)
        runner.build(folder)
    for cell in chosen:
        if not runner.finished(cell):
            runner.run(cell)
    with folder:
        rows, reports = runner.report()
        folder.write(reports, outdated=runner.reports)
    return list(rows)
