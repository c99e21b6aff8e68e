"""What a comparison holds equal when its file says nothing."""

import os
import subprocess
from pathlib import Path

import pytest
from support import SAMPLE, lines, run

import synthlang
from synthlang import nmt
from synthlang.errors import SynthlangWarning
from synthlang.experiments.cells import Setup
from synthlang.experiments.transfer.grid import TransferGrid
from synthlang.families.controls import controls_of
from synthlang.families.named_languages import languages_in
from synthlang.files.bundled import LANGUAGES
from synthlang.files.folders import OutputFolder
from synthlang.files.toml import Table
from synthlang.language.file_format import open_language

BLOCKS = [f"{block}\n\n" for block in SAMPLE.read_text().strip().split("\n\n")]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def controls(languages, **keys):
    table = Table({"languages": languages, **keys}, Path("grid.toml"))
    return " ".join(controls_of(table, languages_in(table)).values())


@pytest.mark.parametrize(
    ("languages", "expected"),
    [
        ("shuffle-control reverse-partial reverse-none", "shuffle-control reverse-none reverse-none"),
        ("hop-4 hop-0", "hop-0 hop-0"),
        ("sov random random+overt", "sov sov random"),
        ("reverse-full reverse-partial", "reverse-full reverse-full"),
        ("reverse-full", "reverse-full"),
    ],
)
def test_bundled_languages_find_their_controls(languages, expected):
    assert controls(languages.split()) == expected


def test_controls_that_a_file_names():
    assert controls({"part": "reverse-partial", "none": "reverse-none"}) == "none none"
    assert controls({"mine": {}, "sov": "sov", "vso": {"order": "VSO"}}) == "mine mine mine"
    assert controls({"a": {}, "b": {"order": "SOV", "control": "c"}, "c": {"order": "VSO"}}) == "a c a"
    three = ["sov", "reverse-full", "reverse-none"]
    assert controls(three, control="sov") == "sov sov sov"
    assert (
        controls(three, control="sov", controls={"reverse-full": "reverse-none"})
        == "sov reverse-none reverse-none"
    )


@pytest.mark.parametrize(
    "languages",
    [
        ["shuffle-control", "reverse-partial"],
        ["original", "sov+overt"],
        {"a": {}, "b": {"control": "reverse-nome"}},
    ],
)
def test_a_missing_control_is_refused(languages):
    with pytest.raises(synthlang.SynthlangError, match=r"lacks (sov|reverse-no.e), which is the control"):
        controls(languages)


def test_every_bundled_language_names_a_bundled_control():
    named = {name: open_language(name).values.get("control") for name in LANGUAGES.names()}
    assert [name for name, control in named.items() if control not in named] == ["unchanged"]


def test_nmt_skips_the_same_pairs_in_every_variant():
    Path("fr.txt").write_text("a b\n" * 12)
    languages = ["random", "random+declension", "reverse-none"]
    family = {"source": SAMPLE, "targets": {"fr": "fr.txt"}, "held_out": {"valid": 4}, "languages": languages}
    synthlang.build(family, "out")
    longest = [len(line.split()) for line in lines(Path("out/reverse-none/seed0/fr/all/train.src"))]
    limit = sorted(longest)[4]
    settings = {"max_steps": 1, "max_length": limit, "vocabulary": "bpe", "vocabulary_size": 60}
    for name in languages:
        with pytest.warns(SynthlangWarning) as caught:
            nmt.train(f"out/{name}/seed0/fr/all", name, "tiny", settings=settings)
        assert f"train.src: skipped {sum(length > limit for length in longest)} pairs" in str(
            caught[0].message
        )


@pytest.mark.parametrize(("group", "command"), [("lm", "score"), ("nmt", "translate")])
def test_a_model_of_an_earlier_split_is_not_tested_on_the_new_one(group, command):
    Path("fr.txt").write_text("a b\n" * 12)
    family = {
        "source": SAMPLE,
        "targets": {"fr": "fr.txt"},
        "held_out": {"valid": 2, "test": 2},
        "languages": ["sov"],
    }
    synthlang.build(family, "out")
    run(group, "train", "out/sov/seed0/fr/all", "--preset", "tiny", "--max-steps", 1, "-o", "model")
    job = (group, command, "model", "out/sov/seed0/fr/all/test.src")
    run(*job)
    synthlang.build(family | {"split_seed": 1}, "out")
    assert "may have seen these lines" in run(*job, fails=True).stderr


@pytest.mark.parametrize("keys", [{}, {"languages": ["sov"]}])
def test_a_parser_is_not_trained_on_its_test_sentences(keys):
    for split, blocks in {"train": BLOCKS[:6], "dev": BLOCKS[4:8], "test": BLOCKS[7:] + BLOCKS[:1]}.items():
        Path(split).write_text("".join(blocks))
    treebanks = {split: split for split in ("train", "dev", "test")}
    table = Table({"treebanks": treebanks, "models": {"m": {"preset": "tiny"}}, **keys}, Path("grid.toml"))
    runner = TransferGrid(Setup(table, Path("out"), {}, "cpu", None, None, None))
    with OutputFolder("out", "experiment") as folder:
        runner.build(folder)
    found = {split: path.read_text() for split, path in runner.splits(runner.cells[0]).items()}
    assert [text.count("\n\n") for text in found.values()] == [3, 3, 6]
    assert keys or found["train"] == "".join(BLOCKS[1:4])
    assert len(lines(Path("out/data/dropped.tsv"))) == 4


def test_the_fairseq_script_resumes_and_needs_no_valid_set():
    """fairseq cannot be installed beside the other libraries. These do as its commands do with a folder."""
    Path("bin").mkdir()
    preprocess = 'for last; do :; done; [ ! -e "$last/dict" ] && mkdir -p "$last" && touch "$last/dict"'
    for name, body in {"preprocess": preprocess, "train": 'test -e "$1/dict" && echo "$@"'}.items():
        Path(f"bin/fairseq-{name}").write_text(f"#!/bin/sh\n{body}\n")
        Path(f"bin/fairseq-{name}").chmod(0o755)

    def script():
        command = ["sh", synthlang.export(".", "fairseq") / "train.sh"]
        path = f"{Path('bin').resolve()}{os.pathsep}{os.environ['PATH']}"
        return subprocess.run(command, env={"PATH": path}, capture_output=True, text=True)

    for side in ("src", "tgt"):
        Path(f"train.{side}").write_text("a b\n")
    for _ in range(2):
        assert "--disable-validation" in script().stdout
    for side in ("src", "tgt"):
        Path(f"valid.{side}").write_text("c d\n")
    assert "may be of other text" in script().stderr
    Path("export/fairseq/data-bin").rename("old")
    assert script().stdout.endswith("--save-dir model\n")
