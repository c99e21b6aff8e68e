"""No output replaces a file that its run reads."""

import shutil
import sys
from pathlib import Path

import pytest
from support import ROOT, SAMPLE, run

import synthlang

FILES = {
    "a.txt": "a b c\n",
    "mine.py": "# a plugin\n",
    "markup.toml": "version = 1\nwhole = ['@x']\n",
    "language.toml": 'case = "declension"\nlexicon = "classes.tsv"\n',
    "classes.tsv": "cat\t2\n",
}
RAW = ("a.txt", "--parser", "none")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


def assert_refused(victim, *command):
    before = Path(victim).read_bytes()
    assert "also an input" in run(*command, victim, fails=True).stderr
    assert Path(victim).read_bytes() == before


@pytest.mark.parametrize(
    "command",
    [("transform", "-o"), ("transform", "--alignments"), ("parse", "-o"), ("show", "--html")],
    ids=" ".join,
)
@pytest.mark.parametrize(("option", "victim"), [("--plugin", "mine.py"), ("--markup", "markup.toml")])
def test_a_plugin_or_markup_file_is_not_replaced(command, option, victim):
    victim = Path(victim).absolute()
    assert_refused(victim, command[0], *RAW, option, victim, command[1])


@pytest.mark.parametrize("command", ["transform", "pairs"])
@pytest.mark.parametrize("victim", ["mine.py", "language.toml", "classes.tsv"])
def test_nor_a_file_that_another_names(command, victim):
    assert_refused(victim, command, SAMPLE, "--plugin", "mine", "--language", "language.toml", "-o")


def test_nor_a_file_that_a_plugin_reads_or_a_link_to_it():
    Path("mine.py").write_text("import pathlib\nWORDS = pathlib.Path('classes.tsv').read_text()\n")
    Path("link").symlink_to("classes.tsv")
    assert_refused("link", "transform", *RAW, "--plugin", "mine.py", "-o")


def test_nor_an_installed_plugin(monkeypatch):
    Path("lib").mkdir()
    Path("lib/installed_plugin.py").write_text("")
    monkeypatch.syspath_prepend("lib")
    for _ in range(2):
        assert_refused("lib/installed_plugin.py", "transform", *RAW, "--plugin", "installed_plugin", "-o")
    del sys.modules["installed_plugin"]


def test_nor_a_model_but_an_earlier_output_beside_it_is():
    config = next(
        path for path in (ROOT / "tests/formats/models-1").rglob("config.json") if "lstm" in str(path)
    )
    shutil.copytree(config.parent, "model")
    job = ("nmt", "translate", "model", "a.txt", "-q", "-o")
    for victim in list(Path("model").glob("*")):
        if victim.name not in ("metrics.jsonl", "checkpoint.safetensors"):
            assert_refused(victim, *job)
    Path("model/test.hyp").write_text("one\ntwo\n")
    run(*job, "model/test.hyp")
    assert Path("model/test.hyp").read_text().count("\n") == 1


def test_nor_a_parser_s_model(toy_models):
    shutil.copytree(toy_models, "models")
    assert_refused("models/resources.json", "parse", "a.txt", "--model-dir", "models", "-o")


def test_nor_from_python_however_often_the_markup_was_used():
    for _ in range(2):
        with pytest.raises(synthlang.SynthlangError, match="also an input"):
            synthlang.transform_file("a.txt", "markup.toml", "shuffle", parser="none", markup="markup.toml")


def test_what_an_earlier_run_read_may_be_replaced():
    run("transform", *RAW)
    run("transform", SAMPLE, "-o", "a.txt")
    assert Path("a.txt").read_text().count("\n") == 12


def test_a_folder_s_own_damaged_parse_is_made_again():
    Path("b.txt").write_bytes(b"\xff\n")
    job = ("parse", "b.txt", "--parser", "none", "-o", "out")
    run(job[0], "a.txt", *job[1:], fails=True)
    whole = Path("out/a.conllu").read_text()
    Path("out/a.conllu").write_text(whole[:20])
    run(job[0], "a.txt", *job[1:], "--on-error", "keep")
    assert Path("out/a.conllu").read_text() == whole
