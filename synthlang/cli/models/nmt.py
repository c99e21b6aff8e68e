from typing import Any

import click

from synthlang.cli import options
from synthlang.cli.help_pages import Group, argument
from synthlang.cli.models.shared import run_trainer, write_sentences
from synthlang.errors import require_extra
from synthlang.training.metrics import Metrics


@click.group("nmt", cls=Group)
def command() -> None:
    """Train and run translation models."""


@command.command(epilog="Example: synthlang nmt train toy-vso --preset toy-lstm -o model")
@argument("data", "DATA_DIR", "A folder with train.src, train.tgt, valid.src and valid.tgt.")
@options.directory
@click.option(
    "--preset",
    default="cpu-small",
    show_default=True,
    help="The settings to start from: toy-lstm, toy-transformer-small, toy-transformer-large, "
    "europarl-lstm, europarl-transformer, cpu-small, cpu-10k or tiny.",
)
@options.training
@options.one_run
@options.quiet
def train(**given: Any) -> None:
    """Train a translation model on parallel text.

    If the run is interrupted, the same command resumes it exactly.
    """
    require_extra("train", *options.TRAINING_MODULES)
    from synthlang.nmt.trainer import train as train_model

    run_trainer(train_model, _summary, [], **given)


def _summary(best: Metrics) -> str:
    return f"validation loss {best['valid_loss']:.3f}, sentence accuracy {best['valid_accuracy']:.1f}"


@command.command(epilog="Example: synthlang nmt translate model test.src -o test.hyp")
@argument("folder", "MODEL_DIR", "The folder that nmt train wrote.")
@argument(
    "path",
    "[INPUT]",
    "The text, with one sentence a line. Without it, standard input is read.",
    required=False,
)
@options.output
@click.option(
    "--beam",
    type=click.IntRange(min=1),
    default=5,
    show_default=True,
    help="The width of the beam. With 1, the search is greedy.",
)
@click.option(
    "--length-penalty", type=float, help="Scores are divided by length to this power.  [default: the model's]"
)
@click.option("--unfinished", is_flag=True, help="Take the model of a training run that has not ended.")
@options.device
@options.quiet
def translate(
    folder: str, path: str | None, output: str, device: str, unfinished: bool, quiet: bool, **search: Any
) -> None:
    """Translate text with a trained model."""
    path = options.input_or_stdin(path, "a text file", "synthlang nmt translate model test.src")
    require_extra("train", "torch", "safetensors", "sentencepiece")
    from synthlang.files.reading import TextFile, read_lines
    from synthlang.nmt.translator import Translator
    from synthlang.training.model_checks import require_same_build

    require_same_build(folder, path)
    translator = Translator(folder, device=device, unfinished=unfinished)
    lines = translator.translate(read_lines(path), name=TextFile(path).name, **search)
    write_sentences((f"{line}\n" for line in lines), path, output, quiet)
