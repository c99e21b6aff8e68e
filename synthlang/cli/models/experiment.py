from functools import partial
from pathlib import Path
from typing import Any

import click

from synthlang.cli import options
from synthlang.cli.help_pages import argument
from synthlang.cli.progress import stages, training_progress
from synthlang.errors import require_extra


@click.command("experiment", epilog="Example: synthlang experiment toy --only seed=1 -o toy-results")
@argument(
    "name",
    "FILE.toml",
    "An experiment file, or a bundled name: toy, multi30k, europarl, europarl-10k, transfer, "
    "transfer-mbert, transfer-paper, parsing-variants, stories, stories-roles or rearing.",
)
@options.directory
@options.data
@click.option(
    "--only",
    multiple=True,
    metavar="KEY=A,B",
    help="Do only the runs with these levels of a factor, or of model, language, target, size, "
    "training or seed. Repeat it for several keys.",
)
@options.shard
@click.option(
    "--model-dir", metavar="DIR", help="A folder of Stanza models, in place of the one that the file names."
)
@options.training
@options.plugin
@options.quiet
def command(name: str, output: str, only: list[str], quiet: bool, **given: Any) -> None:
    """Build, train and score a grid of runs.

    Finished runs are skipped, so the same command resumes an experiment.
    """
    require_extra("train", *options.TRAINING_MODULES, "matplotlib")
    from synthlang.experiments.cells import Setup
    from synthlang.experiments.running import run_experiment
    from synthlang.families.description import open_experiment

    wanted: dict[str, list[str]] = {}
    for key, values in options.assignments(only):
        wanted.setdefault(key, []).extend(values.split(","))
    setup = Setup(
        open_experiment(name, given["data"]),
        Path(output),
        options.settings_from(given["settings"], given["max_steps"], None),
        given["device"],
        given["model_dir"],
        stages(quiet),
        partial(training_progress, quiet),
    )
    rows = run_experiment(setup, wanted, given["shard"])
    if rows and not quiet:
        click.echo(Path(output, "results.md").read_text(encoding="utf-8"), nl=False)
