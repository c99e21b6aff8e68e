"""What `--help` needs beyond click: whole summaries of commands, and help for arguments."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


class Group(click.Group):
    """Lists its commands in the order in which they were added, and wraps a summary that click would cut."""

    def sections(self) -> Mapping[str, Sequence[str]]:
        """The names of the commands, under their headings."""
        return {"Commands": list(self.commands)}

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, names in self.sections().items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary(self.commands[name])) for name in names])


def summary(command: click.Command) -> str:
    """The first paragraph of a command's help."""
    return " ".join(inspect.cleandoc(command.help or "").partition("\n\n")[0].split())


class Argument(click.Argument):
    """An argument with help. click has that only from 8.5 on, and before then lists it among the options."""

    def __init__(self, names: Sequence[str], *, help: str, **settings: Any) -> None:
        super().__init__(names, **settings)
        self.help = help

    def get_help_record(self, ctx: click.Context) -> tuple[str, str]:
        return self.make_metavar(ctx), self.help or ""


def argument(name: str, metavar: str, help: str, **settings: Any) -> Callable[[F], F]:
    return click.argument(name, cls=Argument, metavar=metavar, help=help, **settings)
