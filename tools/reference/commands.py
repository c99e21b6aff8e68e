"""The page of commands, from the same declarations as `--help`."""

import inspect
import re
from collections.abc import Iterable, Iterator

import click

from synthlang.cli import cli
from synthlang.cli.help_pages import Argument, Group, summary

from .markdown import code, either, fenced, link, prose, table

INTRODUCTION = """# Commands

`synthlang COMMAND --help` prints the same text as this page, and `synthlang --version` prints the version.
The [glossary](../glossary.md) explains the terms."""
# Help is plain text, so flags and patterns of file names are found by their look.
_LITERAL = re.compile(r"(?<![\w-])--?[a-z][a-z-]*\b|\{\S+\}|#[SO]\b")
_DEFAULT = re.compile(r"\s*\[default: (.+)\]$")


def page() -> Iterator[str]:
    sections = {heading: dict(_leaves(cli, names)) for heading, names in cli.sections().items()}
    yield INTRODUCTION
    every = (pair for commands in sections.values() for pair in commands.items())
    yield table(["Command", "What it does"], ([link(name), _text(summary(each))] for name, each in every))
    for heading, commands in sections.items():
        yield f"## {heading}"
        for name, command in commands.items():
            yield from _entry(name, command)


def _leaves(group: Group, names: Iterable[str]) -> Iterator[tuple[str, click.Command]]:
    for name in names:
        command = group.commands[name]
        if isinstance(command, Group):
            yield from ((f"{name} {inner}", leaf) for inner, leaf in _leaves(command, command.commands))
        else:
            yield name, command


def _entry(name: str, command: click.Command) -> Iterator[str]:
    context = click.Context(command)
    yield f"### `{name}`"
    yield from map(_text, inspect.cleandoc(command.help or "").split("\n\n"))
    usage = " ".join(["Usage:   synthlang", name, *command.collect_usage_pieces(context)])
    yield fenced("\n".join(filter(None, [usage, command.epilog])))
    arguments = (each for each in command.params if isinstance(each, Argument))
    yield table(
        ["Argument", "Meaning"], ([code(each.metavar or ""), _text(each.help or "")] for each in arguments)
    )
    options = (each for each in command.params if isinstance(each, click.Option))
    yield table(["Option", "Meaning", "Default"], (_row(each) for each in options))


def _row(option: click.Option) -> list[str]:
    flags = ", ".join([*option.opts, *option.secondary_opts])
    meaning = _text(_DEFAULT.sub("", option.help or ""))
    if isinstance(option.type, click.Choice):
        flags += " CHOICE"
        meaning += f" Choose {either(map(code, option.type.choices))}."
    elif not option.is_flag:
        is_whole = isinstance(option.type, click.types.IntParamType)
        flags += f" {option.metavar or ('N' if is_whole else option.type.name.upper())}"
    if stated := _DEFAULT.search(option.help or ""):
        default = _text(stated[1])
    else:
        default = str(option.default) if option.show_default else "required" * option.required
    return [code(flags), meaning, default]


def _text(help: str) -> str:
    return prose(_LITERAL.sub(r"`\g<0>`", help))
