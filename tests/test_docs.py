"""Runs every example in the README and docs/, each page in a folder of its own.

A `console` block holds commands and what they print, a `pycon` block is a doctest, and a block
with `title="NAME"` is saved under that name. `...` stands for any text.
"""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
import tempfile

import pytest
from support import ENVIRONMENT, ROOT, SAMPLE

import synthlang

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
LOADS_MODELS = re.compile(r"synthlang (lm|nmt|reorder|experiment|parse) |--model-dir|--parser spacy")


@pytest.fixture(scope="module")
def warm_command(toy_models):
    """Shell code that defines `synthlang` as the same command, with its libraries already loaded."""
    program = [sys.executable, str(ROOT / "tests" / "warm_command.py")]
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        environment = ENVIRONMENT | {"STANZA_RESOURCES_DIR": str(toy_models)}
        path = f"{folder}/socket"
        with subprocess.Popen([*program, "serve", path], env=environment, stdout=subprocess.PIPE) as server:
            assert server.stdout.readline() == b"ready\n"
            yield f'synthlang() {{ {shlex.join([*program, "call", path])} "$@"; }}; '
            server.terminate()


def name_of(page):
    return page.relative_to(ROOT).as_posix().removeprefix("docs/")


def check_commands(block, environment, request):
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, expected = step.replace("\\\n", "").partition("\n")
        if "--parser spacy" in command:
            request.getfixturevalue("spacy_model")
        setup = request.getfixturevalue("warm_command") if LOADS_MODELS.search(command) else ""
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", setup + command],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (result.returncode == 0) != expected.startswith("Error"), f"{command}\n{result.stdout}"
        if expected:
            assert doctest.OutputChecker().check_output(expected, result.stdout, FLAGS), (
                f"{command}\n{result.stdout}"
            )


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_examples_run(page, tmp_path, monkeypatch, toy_models, small_bert, request):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "stanza_models").symlink_to(toy_models)
    (tmp_path / "bert").symlink_to(small_bert)
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, title, block in BLOCK.findall(page.read_text()):
        if title:
            (tmp_path / title).write_text(block)
        elif kind == "console":
            check_commands(block, ENVIRONMENT | {"STANZA_RESOURCES_DIR": str(toy_models)}, request)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
            names = test.globs
        else:
            assert kind in ("sh", "text"), "only set-up commands and plain text may go unrun"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target


def test_the_readmes_table_of_languages_is_real_output():
    rows = re.findall(r"^\| `(\S+)` \| (.+ \.) \|$", (ROOT / "README.md").read_text(), re.MULTILINE)
    sentence = list(synthlang.read(SAMPLE))[4]
    assert len(rows) == 5
    assert rows == [(name, synthlang.Language.load(name).apply(sentence, 4).text) for name, _ in rows]
