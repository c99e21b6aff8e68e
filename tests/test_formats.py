"""Files as each format version wrote them. Add samples; never edit one."""

import json
import shutil

import pytest
from support import ROOT, SAMPLE, run

import synthlang
from synthlang import nmt, reorder
from synthlang.corpus.saved_parses import _Checkpoint
from synthlang.experiments.cells import Setup
from synthlang.experiments.run_folders import last_result
from synthlang.experiments.running import open_experiment
from synthlang.experiments.transfer.description import Transfer
from synthlang.experiments.translation import TranslationGrid
from synthlang.families.manifest import read_manifest

FORMATS = ROOT / "tests" / "formats"


def test_parse_version_1():
    assert [len(sentence) for sentence in synthlang.read(FORMATS / "parse-1.conllu")] == [0, 3, 2]
    output = run("transform", FORMATS / "parse-1.conllu", "--order", "SOV", "--on-error", "keep").stdout
    assert output == "\nwe it saw\nToo Long\n"


def test_parse_version_2():
    output = run("transform", FORMATS / "parse-2.conllu", "--agreement", "keep").stdout
    assert output == '{"id": 1, "text": "# Title\\nRT: ask @Ivo now. we &amp; they run."}\n'


def test_markup_version_1():
    flags = ("--markup", FORMATS / "markup-1.toml", "--parser", "none")
    assert run("transform", *flags, stdin="# A\nRT: Ask @Ivo\n").stdout == "# A\nRT: ask @Ivo\n"


def test_markup_version_2():
    flags = ("--markup", "none", "--markup", FORMATS / "markup-2.toml", "--parser", "none")
    made = run("transform", *flags, stdin="> A _B_ &amp; C || D #E\nF #G\n").stdout
    assert made == "> a _b_ &amp; c || d #E\nf #g\n"


def test_grammar_version_1():
    grammar = synthlang.Grammar.load(FORMATS / "grammar-1" / "sample.scfg")
    assert [(d.text("en", ["flip"]), d.text("fr")) for d in grammar.enumerate()] == [
        ("sees bear", "l' ours voit"),
        ("sees wolf", "le loup voit"),
        ("wolf sees bear", "l' ours voit loup"),
        ("bear sees wolf", "le loup voit ours"),
    ]


def test_language_version_1():
    output = run("transform", SAMPLE, "--language", FORMATS / "language-1.toml", "-q").stdout
    assert output.splitlines()[1:3] == [
        "The have big SG in . REV the house a-slept a-cat.arg.sg",
        "the old e-teacher.arg.sg e-give . child.arg.pl SG map.arg.pl REV The two",
    ]


def test_family_and_manifest_version_1(tmp_path):
    folder = shutil.copytree(FORMATS / "family-1", tmp_path / "family")
    assert synthlang.verify(folder / "built") == []
    stored = json.loads((folder / "built/manifest.json").read_text())["outputs"]
    rebuilt = synthlang.build(folder / "family.toml", folder / "built")["outputs"]
    assert {name: entry["sha256"] for name, entry in stored.items()} == {
        name: entry["sha256"] for name, entry in rebuilt.items() if name != "lines/train-all.words"
    }


def test_manifest_and_result_version_2(tmp_path):
    training = read_manifest(FORMATS / "manifest-2")["training"]
    assert (training["no-ccomp-1"]["dose"], training["no-ccomp-1"]["control"]) == (1, "no-ccomp-control")
    shutil.copy(FORMATS / "result-2.json", tmp_path / "result.json")
    assert list(last_result(tmp_path)["parts"]) == ["test-x-matching", "test-x-rest"]


def test_result_version_3(tmp_path):
    shutil.copy(FORMATS / "result-3.json", tmp_path / "result.json")
    assert list(last_result(tmp_path)["curve"][0]) == ["step", "words", "valid_bits_per_word"]


def test_challenge_version_1():
    references = ["le président remercie l' homme .", "les étudiants n' exploitent pas les enseignants ."]
    hypotheses = ["l' homme remercie le président .", references[1]]
    roles = synthlang.score(hypotheses, references, challenge=FORMATS / "challenge-1.jsonl")["roles"]["all"]
    assert (roles["right"], roles["swapped"]) == (50, 50)


def test_parse_checkpoint_version_1(tmp_path):
    folder = shutil.copytree(FORMATS / "checkpoint-1", tmp_path / "checkpoint")
    with (folder / "blocks.conllu").open("a+b") as blocks:
        settings = json.loads((folder / "checkpoint.json").read_text())["settings"]
        tally = _Checkpoint(folder, settings, blocks).tally
    assert (tally.sentences, tally.passed_through["blank line"]) == (3, 1)
    assert (folder / "blocks.conllu").read_bytes() == (FORMATS / "parse-1.conllu").read_bytes()


def test_experiment_version_1(tmp_path):
    grid = TranslationGrid(
        Setup(open_experiment(FORMATS / "experiment-1.toml", None), tmp_path, {}, "cpu", *[None] * 3)
    )
    assert [(cell.language, cell.seed, grid.settings[cell].max_steps) for cell in grid.cells] == [
        ("vso", 1, 5),
        ("vso", 2, 5),
    ]
    transfer = Transfer.from_table(open_experiment(FORMATS / "transfer-1.toml", None), {})
    assert (transfer.entries["tagger"].teacher, list(transfer.targets)) == ("order", ["ja"])
    shutil.copy(FORMATS / "result-1.json", tmp_path / "result.json")
    assert last_result(tmp_path)["row"]["steps"] == 300


@pytest.mark.parametrize("name", ["transformer", "lstm"])
def test_translation_model_version_1(name):
    assert list(nmt.Translator(FORMATS / "models-1" / name).translate(["a b", "b a"])) == ["B A", "A B"]


def test_translation_model_version_2():
    translator = nmt.Translator(FORMATS / "translation-model-2")
    assert list(translator.translate(["aga b", "a bga"])) == ["A B", "B A"]


def test_training_checkpoint_version_1(tmp_path):
    folder = shutil.copytree(FORMATS / "models-1/transformer", tmp_path / "model")
    for split in ("train", "valid"):
        (tmp_path / f"{split}.src").write_text("a b\nb a\n")
        (tmp_path / f"{split}.tgt").write_text("B A\nA B\n")
    settings, steps = json.loads((folder / "config.json").read_text())["settings"] | {"max_steps": 101}, []
    best = nmt.train(tmp_path, folder, settings=settings, report=lambda entry: steps.append(entry["step"]))
    assert (steps, best["valid_accuracy"]) == ([101], 100)


@pytest.mark.parametrize("name", ["parser", "parser/teacher", "tagger"])
def test_reordering_model_version_1(name, monkeypatch):
    monkeypatch.chdir(FORMATS / "models-1")
    assert set(reorder.evaluate(name, "one.conllu")["mean"].values()) == {100}
