import json
import random

import pytest
import torch
from support import assert_two_processes_equal_one, lines, run

import synthlang
from synthlang.nmt import Translator, train
from synthlang.training.storage import read_tensors

LSTM = {"model": "lstm", "schedule": "constant", "learning_rate": 0.02, "dropout": 0}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Verb-first to verb-second."""
    folder, rng = tmp_path_factory.mktemp("reordering"), random.Random(0)
    sentences = [(f"v{v}", f"n{s}", f"n{o}") for v in range(5) for s in range(9) for o in range(9)]
    rng.shuffle(sentences)
    for name, part in (("train", sentences[80:]), ("valid", sentences[:40]), ("test", sentences[40:80])):
        (folder / f"{name}.src").write_text("".join(f"{v} {s} {o}\n" for v, s, o in part))
        (folder / f"{name}.tgt").write_text("".join(f"{s} {v} {o}\n".upper() for v, s, o in part))
    return folder


@pytest.mark.parametrize(
    "changes", [{}, {"vocabulary": "bpe", "tied": True}, LSTM, LSTM | {"attention": "mlp"}], ids=str
)
def test_models_learn_to_reorder(corpus, tmp_path, changes):
    train(corpus, tmp_path, "tiny", settings={"max_steps": 400, "select_by": "accuracy", **changes})
    translations = list(Translator(tmp_path).translate(lines(corpus / "test.src")))
    assert synthlang.score(translations, lines(corpus / "test.tgt"))["exact"] >= 90
    output = run("nmt", "translate", tmp_path, "--beam", 1, stdin="\nv1 n2 n3\n \nunseen\n").stdout.split(
        "\n"
    )
    assert output[:3] == ["", "N2 V1 N3", ""]
    assert len(output) == 5


def history(folder):
    entries = map(json.loads, lines(folder / "metrics.jsonl"))
    return [(entry["step"], entry["loss"], entry.get("valid_loss")) for entry in entries]


@pytest.mark.parametrize("changes", [{}, LSTM | {"dropout": 0.2, "layers": 2, "optimizer": "sgd"}], ids=str)
def test_a_resumed_run_equals_an_unbroken_one(corpus, tmp_path, changes):
    settings = {"max_steps": 100, "valid_every": 35, **changes}
    train(corpus, tmp_path / "whole", "tiny", settings=settings)
    for fatal in (50, 75):

        def interrupt(entry, fatal=fatal):
            if entry["step"] == fatal:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            train(corpus, tmp_path / "broken", "tiny", settings=settings, report=interrupt)
    steps = []
    train(
        corpus,
        tmp_path / "broken",
        "tiny",
        settings=settings,
        report=lambda entry: steps.append(entry["step"]),
    )
    assert steps == [75, 100]
    assert history(tmp_path / "broken") == history(tmp_path / "whole")
    ours, theirs = (
        read_tensors(tmp_path / name / "checkpoint.safetensors")[0] for name in ("broken", "whole")
    )
    torch.testing.assert_close(ours, theirs, atol=0, rtol=0)
    assert (tmp_path / "broken/model.safetensors").read_bytes() == (
        tmp_path / "whole/model.safetensors"
    ).read_bytes()


def test_two_processes_equal_one_that_accumulates(corpus, tmp_path):
    job = ["nmt", "train", corpus, "--preset", "tiny", "--max-steps", "30"]
    assert_two_processes_equal_one([*job, "--set", "optimizer=sgd", "--set", "learning_rate=5"], tmp_path)


def test_early_stopping_keeps_the_best_weights(corpus, tmp_path):
    best = train(corpus, tmp_path, "tiny", settings={"learning_rate": 0, "valid_every": 5, "patience": 2})
    assert (best["step"], best["steps"]) == (5, 15)
    assert read_tensors(tmp_path / "model.safetensors")[1] == {"step": 5}


def test_refusals(corpus, tmp_path):
    job = ("nmt", "train", corpus, "--preset", "tiny", "--max-steps", 2, "-o", tmp_path / "model")
    run(*job)
    assert "other width" in run(*job, "--set", "width=16", fails=True).stderr
    run(*job, "--set", "width=16", "--restart")
    assert "Did you mean 'dropout'" in run(*job, "--set", "dropuot=0", fails=True).stderr
    assert "below 1" in run(*job, "--set", "dropout=1", fails=True).stderr
    assert (
        "line 2: "
        in run("nmt", "translate", tmp_path / "model", stdin="a\n" + "a " * 3000, fails=True).stderr
    )
    torch.save({}, tmp_path / "model/model.safetensors")
    assert "damaged" in run("nmt", "translate", tmp_path / "model", stdin="a\n", fails=True).stderr
    (tmp_path / "train.src").write_text("a\nb\n")
    (tmp_path / "train.tgt").write_text("a\n")
    assert "1 lines, but" in run("nmt", "train", tmp_path, "-o", tmp_path / "other", fails=True).stderr
