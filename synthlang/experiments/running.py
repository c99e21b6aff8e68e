"""Run an experiment file of any kind.

`RUN` stands for `runs/MODEL/LANGUAGE/seedS`, followed by the target and the size or training set if the
experiment has them.

Files:
    results.csv: The scores of each run, with a column for each factor.
    results.md: The design, any cautions, the file's levels, models and corpus, the dropped lines, the
        confounds and the parser. Then come the scores, as the mean and sample deviation over seeds, and the
        differences, effects and interactions.
    results.tex: The same tables for LaTeX. They need the package `booktabs`.
    significance.csv: Each comparison's `difference`, `low`, `high`, `p` and `p_holm`, and its numbers of
        `seeds` and `items`. A row of the differences has a `command`, which gives the first seed's difference
        again from this folder. That command's own p-value covers only the choice of sentences.
    curves.csv: The points of the learning curves.
    check.json: The confounds that were found, each with an example and what closes it.
    data/*: The corpora, as a family. A toy or parsing experiment has only the splits, and in the latter
        `dropped.tsv` lists the repeated sentences.
    pairs/*: The minimal pairs, as `LANGUAGE/seedS/NAME.jsonl`. `sets.json` has their counts and digests.
    vectors/*: The cached vectors of a parsing experiment.
    RUN/model/*: The model's folder.
    RUN/result.json: The run's scores, its curve and what the tests need. A run whose file is missing or cut
        short is scored again.
    RUN/training-key: A digest of the data and settings that decide the model.
    RUN/*.hyp: The translations of each test set.
    RUN/earlier/*: Models that were replaced. One comes back if its data and settings do.
"""

from collections.abc import Mapping
from contextlib import nullcontext
from itertools import compress
from pathlib import Path

from synthlang import registry
from synthlang.corpus.shards import Shard
from synthlang.errors import SettingError, require_extra, suggestion
from synthlang.experiments.cells import Row, Setup
from synthlang.families.crossing import level_name, number_in
from synthlang.families.description import open_experiment
from synthlang.files.fields import blaming, converted
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike


def experiment(
    description: PathLike | Mapping[str, object],
    directory: PathLike,
    *,
    data: PathLike | None = None,
    only: Mapping[str, object] | None = None,
    settings: Mapping[str, object] | None = None,
    shard: str | None = None,
    device: str = "auto",
    model_dir: PathLike | None = None,
) -> list[Row]:
    """Build, train and score a grid of runs, and write its tables and plots. It needs the `train` extra.

    Finished runs are skipped, so the same call resumes an experiment.

    Args:
        description: The path of an experiment's file, a bundled name, or a dict with a file's keys.
        directory: The folder to write to.
        data: The folder in which its data paths start. By default that is the file's, or else the working
            directory.
        only: The runs to do, as a level or a list of levels for each factor, such as `{"seed": [1, 2]}`.
        settings: Training settings that replace those of every model, such as `{"max_steps": 100}`.
        shard: `"I/N"`, to do only every Nth run, starting with run I.
        device: Where to train.
        model_dir: A folder of Stanza models, in place of the one that the file names.

    Returns:
        The rows of `results.csv`, which `pandas.DataFrame` takes. There is one for each finished run,
        whichever call did it. A factor whose levels are all numbers has numbers.
    """
    require_extra("train", "torch", "accelerate", "safetensors", "sentencepiece", "matplotlib")
    table = open_experiment(description, data)
    setup = Setup(table, Path(directory), settings or {}, device, model_dir, None, lambda _: nullcontext())
    return run_experiment(setup, only or {}, shard)


def run_experiment(setup: Setup, only: Mapping[str, object], shard: str | None) -> list[Row]:
    table = setup.table
    kind = table.get("kind", str, "transfer" if "treebanks" in table.values else "translation")
    with table.placing_errors(), blaming("kind"):
        start = registry.experiments[kind]
    runner = start(setup)
    # A plugin's kind need not be a `Grid`.
    columns = list(map(getattr(runner, "columns_of", lambda cell: cell._asdict()), runner.cells))
    chosen, part = _chosen(columns, only), Shard.parse(shard)

    # Shards share one build: the first makes it while the others wait.
    folder = OutputFolder(setup.directory, "experiment", wait=True)
    with folder:
        folder.claim(runner.reports)
        runner.build(folder)
    for cell in list(compress(runner.cells, chosen))[part.number - 1 :: part.of]:
        if not runner.finished(cell):
            runner.run(cell)
    with folder:
        rows, reports = runner.report()
        folder.write(reports, outdated=runner.reports)
    return _with_numbers(rows, columns)


def _chosen(columns: list[Row], only: Mapping[str, object]) -> list[bool]:
    """Say of each cell whether it has one of the wanted levels of every factor. 0.50 is the level 0.5."""
    factors = [factor for factor, level in columns[0].items() if level != ""]
    chosen = [True] * len(columns)
    for factor, given in only.items():
        if factor not in factors:
            raise SettingError(f"Cells have no {factor!r}. {suggestion(factor, factors)}")
        known = dict.fromkeys(str(cell[factor]) for cell in columns if cell[factor] is not None)
        by_number = {number_in(level): level for level in known if number_in(level) is not None}
        wanted = set()
        for level in map(level_name, converted(given, list[object])):
            if level not in known and number_in(level) not in by_number:
                raise SettingError(f"The experiment has no {factor} {level!r}. {suggestion(level, known)}")
            wanted.add(level if level in known else by_number[number_in(level)])
        chosen = [so_far and str(cell[factor]) in wanted for so_far, cell in zip(chosen, columns)]
    return chosen


def _with_numbers(rows: list[Row], columns: list[Row]) -> list[Row]:
    """Levels are text until here, so that no table rounds one."""
    for factor in columns[0].keys() - {"model", "language", "target", "training"}:
        numbers = {level: number_in(level) for cell in columns if isinstance(level := cell[factor], str)}
        if None not in numbers.values():
            for row in rows:
                if isinstance(level := row.get(factor), str):
                    row[factor] = numbers.get(level, level)
    return rows
