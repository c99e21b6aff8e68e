import json
from collections.abc import Iterator
from typing import Any

import click

from synthlang.cli import options
from synthlang.cli.help_pages import Group, argument
from synthlang.cli.models.shared import run_trainer
from synthlang.cli.progress import progress_bar
from synthlang.errors import require_extra
from synthlang.training.metrics import Metrics

_MODULES = (*options.TRAINING_MODULES, "transformers", "tokenizers")


@click.group("lm", cls=Group)
def command() -> None:
    """Train and score language models."""


@command.command(epilog="Example: synthlang lm train family/sov/seed0/mono/all -o model")
@argument(
    "data", "DATA_DIR", "A folder with train.src and valid.src. If it has .ids files, those are used instead."
)
@options.directory
@click.option(
    "--preset",
    default="cpu-small",
    show_default=True,
    help="The settings to start from: kallini, kallini-no-positions, cpu-small or tiny.",
)
@click.option(
    "--tokenizer",
    metavar="own|family|NAME|DIR",
    help="The tokenizer for text. With own it is learnt from this corpus, and with family from every "
    "language of its family. Or name a Hugging Face tokenizer or a folder.  [default: the "
    "preset's]",
)
@options.training
@options.one_run
@options.quiet
def train(**given: Any) -> None:
    """Train a GPT-2 language model from scratch.

    If the run is interrupted, the same command resumes it exactly.
    """
    require_extra("train", *_MODULES)
    from synthlang.lm.trainer import train as train_model

    run_trainer(train_model, _summary, ["tokenizer"], **given)


def _summary(best: Metrics) -> str:
    if "valid_bits_per_word" in best:
        return f"{best['valid_bits_per_word']:.3f} bits per source word in validation"
    return f"{best['valid_bits_per_token']:.3f} bits per token in validation"


@command.command(epilog="Example: synthlang lm score distilbert/distilgpt2 pairs.jsonl")
@argument("model", "MODEL", "The name of a Hugging Face model, or a model folder.")
@argument(
    "path",
    "[INPUT]",
    "The text, token ids, records or minimal pairs to score. Without it, standard input is read.",
    required=False,
)
@click.option(
    "--from",
    "kind",
    type=options.InputKinds("text", "ids", "pairs"),
    help="The input format.  [default: by name and content]",
)
@click.option(
    "--field",
    metavar="NAME|N",
    help="In a file of records, the field to score, or its column from 1.  [default: text]",
)
@click.option("--header", is_flag=True, help="The table has a header, though --field is a number.")
@click.option(
    "--delimiter", metavar="CHAR|tab", help="What parts the cells of a CSV file.  [default: by content]"
)
@click.option(
    "--source", metavar="FILE", help="The untransformed corpus, whose words the bits are divided by."
)
@click.option(
    "--start",
    metavar="TOKEN",
    help="The token, or its id, after which each line is scored.  [default: the one that the tokenizer puts "
    "first, or else its document separator]",
)
@click.option("--end", is_flag=True, help="Also score the document separator after each line.")
@click.option("--unfinished", is_flag=True, help="Take the model of a training run that has not ended.")
@click.option(
    "--allow-unknown", is_flag=True, help="Score text that the tokenizer lacks as its unknown token."
)
@click.option(
    "--context", type=click.IntRange(min=1), help="The number of tokens in a window.  [default: the model's]"
)
@click.option("--lines", is_flag=True, help="Give the bits of each line or pair.")
@click.option("--words", is_flag=True, help="Give the surprisal of each word.")
@options.as_json
@options.device
@options.quiet
def score(model: str, path: str | None, as_json: bool, quiet: bool, **given: Any) -> None:
    """Score text, ids or minimal pairs with a causal language model."""
    path = options.input_or_stdin(path, "a file of text, ids or pairs", "synthlang lm score model test.src")
    require_extra("train", *_MODULES)
    from synthlang.lm.scoring import score as score_file

    with progress_bar(quiet, "lines") as progress:
        result = score_file(model, path, progress=progress, **given)
    if as_json:
        click.echo(json.dumps(result, indent=1))
        return
    has_table = "by_line" in result
    if has_table:
        for row in _table(result["by_line"], given["words"]):
            click.echo("\t".join(f"{cell:.4f}" if isinstance(cell, float) else str(cell) for cell in row))
    if not (has_table and quiet):
        summary = _of_pairs(result) if "accuracy" in result else _of_lines(result)
        click.echo("\n".join([*summary, result["signature"]]), err=has_table)


def _table(lines: list[dict[str, Any]], by_word: bool) -> Iterator[tuple[object, ...]]:
    if "outcome" not in lines[0]:
        yield ("line", "word" if by_word else "tokens", "bits")
        for line in lines:
            if by_word:
                yield from ((line["line"], word["word"], word["bits"]) for word in line["words"])
            else:
                yield line["line"], line["tokens"], line["bits"]
    elif by_word:
        yield "line", "member", "word", "bits"
        for line, member in ((line, member) for line in lines for member in ("good", "bad")):
            yield from ((line["line"], member, word["word"], word["bits"]) for word in line[member]["words"])
    else:
        marks = ["own_parse"] if any("own_parse" in line for line in lines) else []
        yield "line", "UID", "outcome", "bits_good", "bits_bad", *marks
        for line in lines:
            bits = line["good"]["bits"], line["bad"]["bits"]
            yield line["line"], line["UID"], line["outcome"], *bits, *(line.get(key, False) for key in marks)


def _of_lines(result: dict[str, Any]) -> Iterator[str]:
    yield f"{result['bits']:,.3f} bits in {result['lines']:,} lines"
    if result["bits_per_word"] is None:
        yield "For bits per source word, pass --source."
    else:
        words = "words between spaces" if "|words:source-spaced|" in result["signature"] else "parsed words"
        yield f"{result['bits_per_word']:.3f} bits per source word, over {result['source_words']:,} {words}"
    if result.get("marker_bits_per_word"):
        stems, markers = result["stem_bits_per_word"], result["marker_bits_per_word"]
        yield f"Of those, {stems:.3f} are for stems and {markers:.3f} for added markers."
    if result["perplexity"]:
        yield (
            f"{result['perplexity']:,.2f} perplexity per token, over {result['tokens']:,} tokens. "
            "It does not compare variants."
        )


def _of_pairs(result: dict[str, Any]) -> Iterator[str]:
    if result["by_uid"]:
        yield from _accuracies(result)
    if "own_parse" in result:
        yield "\nScored apart, since the bad member needed a parse of its own:"
        yield from _accuracies(result["own_parse"])


def _accuracies(result: dict[str, Any]) -> Iterator[str]:
    rows = [*result["by_uid"].items(), ("overall", result)]
    width = max(len(uid) for uid, _ in rows)
    yield f"{'UID':{width}}  accuracy   pairs    ties"
    for uid, row in rows:
        accuracy = "too few" if row["accuracy"] is None else f"{row['accuracy']:.1f}"
        yield f"{uid:{width}}  {accuracy:>8}  {row['pairs']:6,}  {row['ties']:6,}"
