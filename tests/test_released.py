"""Every flag and public name that a release had. Add to released.json; never take from it."""

import inspect
import json
from functools import reduce

import click
import pytest
from support import ROOT

import synthlang
from synthlang import nmt, reorder
from synthlang.cli import cli
from synthlang.files.bundled import EXPERIMENTS, LANGUAGES

RELEASED = json.loads((ROOT / "tests" / "released.json").read_text())


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_flags_and_their_choices(name):
    command = reduce(lambda group, word: group.commands[word], name.split(), cli)
    options = {flag: option for option in command.params for flag in option.opts}
    for flag, _, choices in (entry.partition("=") for entry in RELEASED["commands"][name].split()):
        assert flag in options
        if isinstance(options[flag].type, click.Choice):
            assert set(choices.split("|")) <= set(options[flag].type.choices)


@pytest.mark.parametrize("name", RELEASED["names"])
def test_names_and_their_arguments(name):
    assert (synthlang.nmt, synthlang.reorder) == (nmt, reorder)
    found = reduce(getattr, name.split("."), synthlang)
    if arguments := RELEASED["names"][name]:
        positional, _, named = (part.split() for part in arguments.partition("*"))
        parameters = [key for key in inspect.signature(found).parameters if key != "self"]
        assert parameters[: len(positional)] == positional
        assert set(named) <= set(parameters)


def test_bundled_names():
    assert set(RELEASED["languages"].split()) <= set(LANGUAGES.names())
    assert set(RELEASED["experiments"].split()) <= set(EXPERIMENTS.names())
