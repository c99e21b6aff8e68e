"""What the commands of the three trainers do alike."""

from collections.abc import Callable, Iterable
from typing import Any

import click

from synthlang.cli import options
from synthlang.cli.progress import progress_bar, training_progress
from synthlang.training.metrics import Metrics


def run_trainer(
    trainer: Callable[..., Metrics], summary: Callable[[Metrics], str], flags: Iterable[str], **given: Any
) -> None:
    """Call a trainer with a command's options. Each of `flags` is an option that stands for a setting."""
    settings = options.settings_from(given.pop("settings"), given.pop("max_steps"), given.pop("seed"))
    for flag in flags:
        if value := given.pop(flag):
            settings[flag] = value
    quiet, folder = given.pop("quiet"), given.pop("output")
    with training_progress(quiet) as report:
        best = trainer(folder=folder, settings=settings, report=report, **given)
    if not quiet:
        click.echo(f"Best at step {best['step']:,} of {best['steps']:,}: {summary(best)}", err=True)


def write_sentences(texts: Iterable[str], path: str, output: str, quiet: bool) -> None:
    """Write what a model makes of each sentence of the file `path`. Each text has its own newline."""
    from synthlang.files.writing import Outputs

    with Outputs([path]) as outputs, progress_bar(quiet) as progress:
        file = outputs.open(output)
        for text in texts:
            file.write(text.encode())
            if progress:
                progress(1, None)
