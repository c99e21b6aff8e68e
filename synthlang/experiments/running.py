"""Run an experiment file of any kind."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from synthlang import registry
from synthlang.corpus.shards import Shard
from synthlang.errors import SettingError, suggestion
from synthlang.experiments.cells import Row, Setup, Training
from synthlang.families.building import Stage
from synthlang.files.bundled import EXPERIMENTS
from synthlang.files.fields import blaming
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike
from synthlang.files.toml import Table

FORMAT_VERSION = 1


def open_experiment(name: PathLike, data: PathLike | None) -> Table:
    path = EXPERIMENTS.find(name)
    table = Table.load(path, FORMAT_VERSION)
    if data is not None or path.parent == EXPERIMENTS.path:
        table.base = Path(data or ".")
    return table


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
) -> list[Row]:
    """Run the cells that are not finished, write tables and plots, and give the rows of results.csv."""
    table = open_experiment(name, data)
    kind = table.get("kind", str, "transfer" if "treebanks" in table.values else "translation")
    with table.placing_errors(), blaming("kind"):
        start = registry.experiments[kind]
    shown = training or (lambda title: nullcontext())
    runner = start(Setup(table, Path(directory), settings or {}, device, model_dir, stage, shown))
    chosen = _chosen_cells(runner.cells, only or {}, Shard.parse(shard))

    # Shards share one build: the first makes it while the others wait.
    folder = OutputFolder(directory, "experiment", wait=True)
    with folder:
        folder.claim(runner.reports)
        runner.build(folder)
    for cell in chosen:
        if not runner.finished(cell):
            runner.run(cell)
    with folder:
        rows, reports = runner.report()
        folder.write(reports, outdated=runner.reports)
    return rows


def _chosen_cells(
    cells: Sequence[NamedTuple], only: Mapping[str, Collection[object]], shard: Shard
) -> Sequence[NamedTuple]:
    factors = [factor for factor, level in cells[0]._asdict().items() if level != ""]
    chosen = cells
    for factor, levels in only.items():
        if factor not in factors:
            raise SettingError(f"Cells have no {factor!r}. {suggestion(factor, factors)}")
        known = dict.fromkeys(str(getattr(cell, factor)) for cell in cells)
        wanted = list(map(str, levels))
        for level in wanted:
            if level not in known:
                raise SettingError(f"The experiment has no {factor} {level!r}. {suggestion(level, known)}")
        chosen = [cell for cell in chosen if str(getattr(cell, factor)) in wanted]
    return chosen[shard.number - 1 :: shard.of]
