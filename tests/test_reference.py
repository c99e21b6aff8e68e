"""The generated reference and `--help` say what the code does, and leave nothing out."""

import inspect
import re
import subprocess
import sys
from importlib import import_module
from typing import Literal, get_args, get_origin, get_type_hints

import click
import pytest
from click.testing import CliRunner
from support import ENVIRONMENT, ROOT

import synthlang
from synthlang.cli import cli
from synthlang.cli.help_pages import summary
from synthlang.files.bundled import EXPERIMENTS, GRAMMARS, LANGUAGES, MARKUPS
from synthlang.language.file_format import open_language

sys.path.append(str(ROOT))
from tools.reference import api, challenge_records, docstrings, markdown, rules, settings

PUBLIC = {name: members.split() for names in api.SECTIONS.values() for name, members in names.items()}
PAGES = [
    "api.md",
    "challenge-records.md",
    "commands.md",
    "languages.md",
    "rules.md",
    "settings.md",
    "study-files.md",
]


def commands(command=cli, path=()):
    yield path, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, (*path, name))


COMMANDS = dict(commands())


def is_sentence(text):
    return bool(re.fullmatch(r"[A-Z`].*\.", text or "", re.DOTALL))


def test_committed_pages_are_the_generated_ones(tmp_path):
    # In a process of its own, since other tests register plugins. It may load nothing heavy.
    code = "import runpy, sys; runpy.run_module('tools.reference', run_name='__main__'); print(*sys.modules)"
    environment = ENVIRONMENT | {"COLUMNS": "40", "HF_HUB_OFFLINE": "1"}
    loaded = subprocess.check_output(
        [sys.executable, "-c", code, tmp_path], cwd=ROOT, env=environment, text=True
    )
    assert not {"torch", "transformers"} & set(loaded.split())
    assert sorted(path.name for path in tmp_path.iterdir()) == PAGES
    for name in PAGES:
        committed = (ROOT / "docs" / "reference" / name).read_text(encoding="utf-8")
        assert committed == (tmp_path / name).read_text(encoding="utf-8"), "Run: make reference"


def test_api_page_lists_every_public_name():
    assert all(hasattr(synthlang, name) for name in synthlang.__all__)
    exported = set(synthlang.__all__) - {"__version__"}
    for package in ("nmt", "lm", "reorder"):
        exported |= {f"{package}.{name}" for name in api.package()[package].exports}
    assert set(PUBLIC) - set(api.UNEXPORTED) == exported


@pytest.mark.parametrize("name", PUBLIC)
def test_public_name_documents_exactly_its_parameters(name):
    members = [f"{name}.{member}" for member in PUBLIC[name] if member != "__init__"]
    called = f"{name}.__init__" if "__init__" in PUBLIC[name] else name
    for documented, function in [(name, called), *zip(members, members)]:
        doc = api.doc_of(documented)
        texts = [*doc.paragraphs, *doc.args.values(), *doc.attributes.values()]
        assert doc.paragraphs and all(map(is_sentence, texts)), documented
        takes = api.parameters(api.find(function)) if api.find(function).is_function else {}
        assert list(doc.args) == [key for key in takes if key != "*"], documented


def test_documented_attributes_exist():
    for name in PUBLIC:
        found = api.find(name)
        # Griffe does not see several attributes that one statement assigns.
        assigned = {*found.all_members, *re.findall(r"self\.(\w+)", found.source)}
        assert set(api.doc_of(name).attributes) <= assigned, name


def test_signatures_name_no_private_type():
    page = (ROOT / "docs" / "reference" / "api.md").read_text(encoding="utf-8")
    signatures = re.sub('".*?"', "", " ".join(re.findall(r"```text\n[\w.]+(\(.*?)```", page, re.DOTALL)))
    known = {"Any", "Path", "Tree", "T", "None", "True", "False", *dir(import_module("collections.abc"))}
    assert set(re.findall(r"\b[A-Z]\w*", signatures)) <= known | {name.split(".")[-1] for name in PUBLIC}


def test_rules_document_exactly_their_keys():
    for name, rule in rules.built_in().items():
        doc = docstrings.parsed(rule.__doc__)
        assert doc.paragraphs and all(map(is_sentence, [*doc.paragraphs, *doc.attributes.values()])), name
        assert set(doc.attributes) == set(inspect.signature(rule).parameters), name


@pytest.mark.parametrize("kind", [*settings.SECTIONS.values(), *challenge_records.SECTIONS.values()])
def test_settings_and_records_document_exactly_their_keys_and_choices(kind):
    doc, hints = docstrings.parsed(kind.__doc__), get_type_hints(kind)
    assert doc.paragraphs and all(map(is_sentence, [*doc.paragraphs, *doc.attributes.values()]))
    bases = [base for base in kind.__bases__ if base in settings.SECTIONS.values()]
    assert set(doc.attributes) == set(hints).difference(*map(get_type_hints, bases))
    for key, meaning in doc.attributes.items():
        choices = get_args(hints[key]) if get_origin(hints[key]) is Literal else ()
        assert all(f"`{choice}`" in meaning for choice in choices), key


def test_bundled_languages_are_described():
    for name in LANGUAGES.names():
        assert is_sentence(open_language(name).values["description"]), name


def test_every_command_option_and_argument_has_help():
    for path, command in COMMANDS.items():
        assert is_sentence(summary(command)), path
        for parameter in command.params:
            text = (getattr(parameter, "help", None) or "").partition("  [default: ")[0]
            assert text.endswith("."), (path, parameter.name)


@pytest.mark.parametrize(
    ("command", "name", "bundle"),
    [("experiment", "name", EXPERIMENTS), ("generate", "grammar", GRAMMARS), ("parse", "markup", MARKUPS)],
)
def test_help_lists_every_bundled_name(command, name, bundle):
    text = next(parameter.help for parameter in cli.commands[command].params if parameter.name == name)
    assert set(bundle.names()) <= set(re.findall(r"[\w-]+", text))


@pytest.mark.parametrize("width", [50, 78, 100])
def test_help_is_never_cut_off(width):
    for path, command in COMMANDS.items():
        output = CliRunner().invoke(cli, [*path, "--help"], terminal_width=width).output
        wanted = [summary(inner) for inner in getattr(command, "commands", {}).values()]
        wanted += [each.help for each in command.params if isinstance(each, click.Argument)]
        for text in wanted:
            assert "".join(text.split()) in "".join(output.split()), (path, text)


def test_help_groups_the_commands_and_fits_80_columns():
    code = "import sys; from synthlang.cli import cli; cli(standalone_mode=False); print(*sys.modules)"
    environment = ENVIRONMENT | {"COLUMNS": "80"}
    output = subprocess.check_output([sys.executable, "-c", code, "--help"], env=environment, text=True)
    *lines, loaded = output.splitlines()
    assert not {"torch", "stanza", "spacy", "nltk", "numpy", "sacrebleu"} & set(loaded.split())
    assert max(map(len, lines)) <= 80
    listed = [match for line in lines if (match := re.fullmatch(r"  (\w+)  +(.+)", line))]
    assert listed[0][1] == "transform"
    assert {match[1]: match[2] for match in listed} == {
        name: summary(command) for name, command in cli.commands.items()
    }
    assert {f"{heading}:" for heading in cli.sections()} <= set(lines)


def test_markdown_escapes_what_a_table_would_misread():
    assert markdown.prose("a <b> | *c* `*_` `x|y`") == r"a &lt;b&gt; &#124; \*c\* `*_` <code>x&#124;y</code>"
