"""The `synthlang` command. Each subcommand imports its machinery only when it runs."""

import io
import os
import signal
import sys
import warnings
from collections.abc import Mapping, Sequence
from importlib import import_module
from itertools import chain
from typing import Any

import click

from synthlang.cli.help_pages import Group
from synthlang.errors import SynthlangError, SynthlangWarning
from synthlang.machine.memory import is_out_of_memory
from synthlang.machine.process import take_over_process
from synthlang.reads import watching_reads
from synthlang.version import __version__

_FOLDERS = {
    **dict.fromkeys(("generate", "toy", "challenge"), "grammars."),
    **dict.fromkeys(("lm", "nmt", "reorder", "experiment", "score"), "models."),
}
_SECTIONS = {
    "Rewrite a corpus": ("transform", "parse", "find", "show", "languages", "fit"),
    "Build matched corpora": ("build", "verify", "export"),
    "Check and probe a language": ("check", "stats", "pairs", "describe"),
    "Generate from a grammar": ("generate", "challenge", "toy"),
    "Train and score models": ("nmt", "lm", "reorder", "score", "experiment"),
}
_EPILOG = """\b
Example: synthlang transform corpus.conllu --order SOV --case overt
For a command's options, run: synthlang COMMAND --help"""


class _Group(Group):
    def sections(self) -> Mapping[str, Sequence[str]]:
        return _SECTIONS

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with watching_reads():
                return super().invoke(ctx)
        except BrokenPipeError:
            # The reader has what it wanted. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except (SynthlangError, OSError) as error:
            raise click.ClickException(str(error)) from None
        except (MemoryError, RuntimeError) as error:
            if not is_out_of_memory(error):
                raise
            raise click.ClickException(_out_of_memory(error, ctx.invoked_subcommand)) from None


def _out_of_memory(error: Exception, command: str | None) -> str:
    # After three sentences, PyTorch goes on to the tuning of its allocator.
    cause = ". ".join(str(error).strip().partition("\n")[0].split(". ")[:3]).rstrip(".")
    advice = "Use fewer --workers, or a machine with more memory."
    if command in ("nmt", "lm", "reorder", "experiment"):
        advice = (
            "To train, lower batch_size and raise accumulate by the same factor, with --set. "
            "Otherwise choose a smaller model."
        )
    if "GPU" in cause or "CU" in cause:
        advice += "\nIf other programs fill the card, name a free one with --device, or pass --device cpu."
    return f"Out of memory ({cause or type(error).__name__}).\n{advice}"


@click.group(
    cls=_Group,
    epilog=_EPILOG,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="synthlang")
def cli() -> None:
    """Make synthetic languages for controlled NLP experiments."""


for _name in chain.from_iterable(_SECTIONS.values()):
    cli.add_command(import_module(f"synthlang.cli.{_FOLDERS.get(_name, '')}{_name}").command)


def main() -> None:
    take_over_process()
    # A scheduler's kill should clean up drafts just as Ctrl-C does.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # As on standard error, a letter that the terminal lacks is escaped. Data is written as bytes.
        sys.stdout.reconfigure(errors="backslashreplace")
    usual_format = warnings.formatwarning

    def plain_format(message: Warning | str, category: type[Warning], *place: Any, **line: Any) -> str:
        if issubclass(category, SynthlangWarning):
            return f"Warning: {message}\n"
        return usual_format(message, category, *place, **line)

    warnings.formatwarning = plain_format
    cli(prog_name="synthlang")
