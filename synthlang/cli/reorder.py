import json
from collections.abc import Callable, Iterable
from typing import Any

import click

from synthlang.cli import options
from synthlang.cli.progress import progress_bar, training_progress
from synthlang.errors import require_extra

_embeddings = options.group(
    click.option(
        "--embeddings",
        multiple=True,
        metavar="NAME|FILE.vec",
        help="mbert-static, mbert, or aligned .vec files; repeat it for several.  "
        "[default: the model's or teacher's own, else mbert-static]",
    ),
    click.option(
        "--vector-cache",
        metavar="DIR",
        help="Keep the vectors of --embeddings mbert here, for other runs too.",
    ),
)
_training = options.group(
    options.directory,
    click.option(
        "--preset", type=options.choice("paper", "cpu-small", "tiny"), default="cpu-small", show_default=True
    ),
    _embeddings,
    options.training,
    options.one_run,
    options.quiet,
)


class _ListsLanguages(click.Command):
    """Reads `--augment A B` as `--augment A --augment B`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for argument in args:
            continues = spread[-2:-1] == ["--augment"] and not argument.startswith("-")
            spread += ["--augment", argument] if continues else [argument]
        return super().parse_args(ctx, spread)


@click.group("reorder")
def command() -> None:
    """Train and run parsers and taggers that transfer across word orders."""


def _package() -> Any:
    require_extra("train", *options.REORDERING_MODULES)
    from synthlang import reorder

    return reorder


def _train(trainer: Callable[..., dict[str, Any]], given: dict[str, Any], **chosen: str | None) -> None:
    settings = options.settings_from(given) | {key: value for key, value in chosen.items() if value}
    quiet, folder = given["quiet"], given["output"]
    others = {
        key: value for key, value in given.items() if key not in ("quiet", "output", "max_steps", "seed")
    }
    with training_progress(quiet) as report:
        best = trainer(folder=folder, report=report, **others | {"settings": settings})
    if not quiet:
        scores = ", ".join(
            f"{key[6:]} {value:.2f}" for key, value in best.items() if key.startswith("valid_")
        )
        click.echo(f"Best at step {best['step']:,} of {best['steps']:,}: {scores}", err=True)


@command.command(epilog="Example: synthlang reorder teacher train.conllu --dev dev.conllu -o teacher")
@click.argument("files", metavar="TRAIN...", nargs=-1, required=True)
@click.option("--dev", metavar="FILE", help="Validation sentences.  [default: every 20th of TRAIN]")
@click.option(
    "--objective", type=options.choice("directed", "undirected", "assignment"), help="[default: directed]"
)
@_training
def teacher(objective: str | None, **given: Any) -> None:
    """Learn word order from CoNLL-U, or from text that is split into words."""
    _train(_package().train_teacher, given, objective=objective)


@command.command(
    cls=_ListsLanguages,
    epilog="Example: synthlang reorder train --model rel --train train.conllu --dev dev.conllu -o parser",
)
@click.option("--task", type=options.choice("dep", "upos", "morph"), default="dep", show_default=True)
@click.option(
    "--model",
    type=options.choice("rnn", "abs", "rel", "nop", "reord", "nodst", "distilled", "mbert"),
    default="rel",
    show_default=True,
)
@click.option("--train", "treebank", metavar="FILE", required=True, help="The source treebank.")
@click.option("--dev", metavar="FILE", required=True, help="The best weights on this are kept.")
@click.option("--teacher", metavar="DIR", help="For reord and distilled.")
@click.option(
    "--placement", type=options.choice("odd", "even", "bottom"), help="Of reordering blocks.  [default: odd]"
)
@click.option("--augment", multiple=True, metavar="LANGUAGE...", help="Also train on the treebank in these.")
@options.plugin
@click.option("--extra", multiple=True, metavar="FILE", help="Unlabelled sentences, for nodst.")
@_training
def train(placement: str | None, **given: Any) -> None:
    """Train a parser or tagger. If the run is interrupted, the same command resumes it exactly."""
    _train(_package().train, given, placement=placement)


def _write(blocks: Iterable[str], path: str, output: str, quiet: bool) -> None:
    from synthlang.files.writing import Outputs

    with Outputs([path]) as outputs, progress_bar(quiet) as progress:
        file = outputs.open(output)
        for block in blocks:
            file.write(block.encode())
            if progress:
                progress(1, None)


_applying = options.group(
    click.argument("path", metavar="[INPUT]", required=False),
    options.output,
    _embeddings,
    options.device,
    options.quiet,
)


@command.command()
@click.argument("folder", metavar="MODEL_DIR")
@_applying
def predict(folder: str, path: str | None, output: str, quiet: bool, **given: Any) -> None:
    """Parse or tag a file, as CoNLL-U. A parser needs UPOS tags in it."""
    path = options.input_or_stdin(path, "a CoNLL-U file", "synthlang reorder predict parser test.conllu")
    _write(_package().predict(folder, path, **given), path, output, quiet)


@command.command()
@click.argument("folder", metavar="TEACHER_DIR")
@_applying
@click.option(
    "--to", type=options.choice("text", "conllu"), help="[default: by the output's extension, else text]"
)
def restore(folder: str, path: str | None, output: str, to: str | None, quiet: bool, **given: Any) -> None:
    """Put each bag of words in the source language's order."""
    from synthlang.corpus.formats import format_for

    path = options.input_or_stdin(path, "CoNLL-U or text", "synthlang reorder restore teacher shuffled.txt")
    _write(_package().restore(folder, path, to=to or format_for(output), **given), path, output, quiet)


@command.command()
@click.argument("folder", metavar="MODEL_DIR")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--compare", metavar="MODEL_DIR", help="Test against a second model by paired bootstrap.")
@click.option("--teacher", metavar="DIR", help="Also give each file's order perplexity.")
@click.option("--seed", default=0, show_default=True, help="Decides the bootstrap samples.")
@_embeddings
@options.device
@options.as_json
def evaluate(folder: str, files: list[str], as_json: bool, **given: Any) -> None:
    """Score a parser, tagger or teacher on gold files."""
    from synthlang.analysis.terminal import evaluation_table

    report = _package().evaluate(folder, files, **given)
    click.echo(json.dumps(report, indent=1) if as_json else evaluation_table(report))
