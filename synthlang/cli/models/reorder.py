import json
from typing import Any

import click

from synthlang.cli import options
from synthlang.cli.help_pages import Group, argument
from synthlang.cli.models.shared import run_trainer, write_sentences
from synthlang.errors import require_extra
from synthlang.training.metrics import Metrics

_embeddings = options.group(
    click.option(
        "--embeddings",
        multiple=True,
        metavar="NAME|FILE.vec",
        help="The word vectors: mbert-static, mbert, or an aligned .vec file. Repeat it for several files.  "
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
        "--preset",
        type=options.choice("paper", "cpu-small", "tiny"),
        default="cpu-small",
        show_default=True,
        help="The settings to start from.",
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
        for word in args:
            continues = spread[-2:-1] == ["--augment"] and not word.startswith("-")
            spread += ["--augment", word] if continues else [word]
        return super().parse_args(ctx, spread)


@click.group("reorder", cls=Group)
def command() -> None:
    """Train and run cross-lingual parsers and taggers."""


def _package() -> Any:
    require_extra("train", *options.REORDERING_MODULES)
    from synthlang import reorder

    return reorder


def _summary(best: Metrics) -> str:
    valid = {key.removeprefix("valid_"): value for key, value in best.items() if key.startswith("valid_")}
    return ", ".join(f"{name} {value:.2f}" for name, value in valid.items())


@command.command(epilog="Example: synthlang reorder teacher train.conllu --dev dev.conllu -o teacher")
@argument(
    "files",
    "TRAIN...",
    "The files to learn from, as CoNLL-U or as text that is split into words.",
    nargs=-1,
    required=True,
)
@click.option("--dev", metavar="FILE", help="The sentences to validate on.  [default: every 20th of TRAIN]")
@click.option(
    "--objective",
    type=options.choice("directed", "undirected", "assignment"),
    help="What the teacher predicts: each word's next and previous word (directed), whether two words "
    "are adjacent (undirected), or each word's place (assignment).  [default: directed]",
)
@_training
def teacher(**given: Any) -> None:
    """Train a teacher, which learns the source language's word order."""
    run_trainer(_package().train_teacher, _summary, ["objective"], **given)


@command.command(
    cls=_ListsLanguages,
    epilog="Example: synthlang reorder train --model rel --train train.conllu --dev dev.conllu -o parser",
)
@click.option(
    "--task",
    type=options.choice("dep", "upos", "morph"),
    default="dep",
    show_default=True,
    help="What to predict: trees, parts of speech or morphological features.",
)
@click.option(
    "--model",
    type=options.choice("rnn", "abs", "rel", "nop", "reord", "nodst", "distilled", "mbert"),
    default="rel",
    show_default=True,
    help="The encoder. The models rnn, abs, rel and mbert see word order, and the others see a bag of words.",
)
@click.option("--train", "treebank", metavar="FILE", required=True, help="The CoNLL-U file to train on.")
@click.option(
    "--dev",
    metavar="FILE",
    required=True,
    help="The CoNLL-U file to validate on. The weights that do best on it are kept.",
)
@click.option(
    "--teacher", metavar="DIR", help="The teacher's folder, which the models reord and distilled need."
)
@click.option(
    "--placement",
    type=options.choice("odd", "even", "bottom"),
    help="Which layers of nodst and distilled are reordering blocks.  [default: odd]",
)
@click.option(
    "--augment",
    multiple=True,
    metavar="LANGUAGE...",
    help="Also train on the treebank as it is in these bundled languages or language files.",
)
@options.plugin
@click.option(
    "--extra",
    multiple=True,
    metavar="FILE",
    help="Unlabelled sentences, from which nodst also learns word order. Repeat it for several.",
)
@_training
def train(**given: Any) -> None:
    """Train a parser or tagger.

    If the run is interrupted, the same command resumes it exactly.
    """
    run_trainer(_package().train, _summary, ["placement"], **given)


_applying = options.group(
    argument(
        "path",
        "[INPUT]",
        "CoNLL-U, or text that is split into words. A parser needs CoNLL-U with UPOS tags. Without a "
        "file, standard input is read.",
        required=False,
    ),
    options.output,
    _embeddings,
    options.device,
    options.quiet,
)


@command.command(epilog="Example: synthlang reorder predict parser test.conllu -o parsed.conllu")
@argument("folder", "MODEL_DIR", "The folder that reorder train wrote.")
@_applying
def predict(folder: str, path: str | None, output: str, quiet: bool, **given: Any) -> None:
    """Parse or tag a file, and write it as CoNLL-U."""
    path = options.input_or_stdin(path, "a CoNLL-U file", "synthlang reorder predict parser test.conllu")
    write_sentences(_package().predict(folder, path, **given), path, output, quiet)


@command.command(epilog="Example: synthlang reorder restore teacher shuffled.txt")
@argument("folder", "TEACHER_DIR", "The folder that reorder teacher wrote.")
@_applying
@click.option(
    "--to",
    type=options.choice("text", "conllu"),
    help="The output format.  [default: by the output's extension, else text]",
)
def restore(folder: str, path: str | None, output: str, to: str | None, quiet: bool, **given: Any) -> None:
    """Put each bag of words in the source language's order."""
    from synthlang.corpus.formats import format_for

    path = options.input_or_stdin(path, "CoNLL-U or text", "synthlang reorder restore teacher shuffled.txt")
    write_sentences(
        _package().restore(folder, path, to=to or format_for(output), **given), path, output, quiet
    )


@command.command(epilog="Example: synthlang reorder evaluate parser hindi.conllu korean.conllu")
@argument("folder", "MODEL_DIR", "The folder of a parser, tagger or teacher.")
@argument("files", "FILE...", "The gold files to score it on.", nargs=-1, required=True)
@click.option("--compare", metavar="MODEL_DIR", help="Test against a second model by paired bootstrap.")
@click.option("--teacher", metavar="DIR", help="Also give each file's order perplexity under this teacher.")
@click.option("--seed", default=0, show_default=True, help="The seed of the bootstrap samples.")
@_embeddings
@options.device
@options.as_json
def evaluate(folder: str, files: list[str], as_json: bool, **given: Any) -> None:
    """Score a parser, tagger or teacher on gold files."""
    from synthlang.display.terminal import evaluation_table

    report = _package().evaluate(folder, files, **given)
    click.echo(json.dumps(report, indent=1) if as_json else evaluation_table(report))
