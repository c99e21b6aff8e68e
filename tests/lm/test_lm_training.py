"""Training language models, and experiments with them."""

import csv
import json
import math
import shutil

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file
from support import ROOT, SAMPLE, lines, run

import synthlang
from synthlang import InputError, SynthlangError, lm
from synthlang.experiments.cells import Setup
from synthlang.experiments.language_model import LanguageModelGrid
from synthlang.experiments.running import experiment, open_experiment
from synthlang.lm.blocks import EqualTokens
from synthlang.lm.model import Gpt2
from synthlang.lm.settings import settings_for
from synthlang.lm.vocabulary import Vocabulary

STORED = ROOT / "tests/formats/language-model-1"
SHORT = {"max_steps": 6, "valid_every": 3, "batch_size": 4, "context": 8}
GRID = f"""
kind = "language-model"
source = "{SAMPLE.as_posix()}"
held_out = {{ valid = 2, test = 3 }}
seeds = [1, 2]
languages = ["shuffle-control", "shuffle-fresh", "reverse-none", "reverse-partial"]
controls = {{ reverse-partial = "reverse-none" }}
models.small = {{ preset = "tiny", max_steps = 4, valid_every = 2, batch_size = 4 }}
"""


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    folder = tmp_path_factory.mktemp("family")
    subwords = {"language": "kallini-reverse-partial", "tokenizer": str(STORED / "model")}
    languages = {"sov": "sov", "marked": "sov+overt", "subwords": subwords}
    keys = {"source": SAMPLE, "held_out": {"valid": 2, "test": 2}, "controlled": False}
    synthlang.build(keys | {"languages": languages}, folder)
    return {name: folder / name / "seed0/mono/all" for name in languages}


def test_an_epoch_predicts_every_token_once():
    corpus = [list(range(10 * size, 11 * size)) for size in (1, 2, 3, 5, 8)]
    blocks = EqualTokens(corpus, np.ones(5, int), 0, settings_for("tiny", {"context": 4, "batch_size": 2}))
    batches = [[blocks.ids(plan.examples) for plan in blocks.plans(n)] for n in (0, 1)]
    epochs = [[step for read, wanted in own for step in zip(read.flat, wanted)] for own in batches]
    assert epochs[0] != epochs[1]
    for steps in epochs:
        assert sorted(steps) == sorted(step for line in corpus for step in zip([0, *line], [*line, 0]))


@pytest.mark.parametrize("positions", [True, False])
def test_the_result_is_a_plain_gpt2(positions, family, tmp_path):
    settings = SHORT | {"positions": positions, "optimizer": "muon", "layers": 2, "scale_by_layer": True}
    best = lm.train(family["marked"], tmp_path, "tiny", settings=settings)
    model, loading = transformers.AutoModelForCausalLM.from_pretrained(tmp_path, output_loading_info=True)
    assert not any(loading.values())
    assert bool(model.transformer.wpe.weight.any()) == positions
    assert sum(name.endswith("/momentum") for name in load_file(tmp_path / "checkpoint.safetensors")) == 8

    ours = Gpt2(settings_for("tiny", settings), Vocabulary.load(str(tmp_path)), model.config.n_positions)
    ours.load_state_dict(load_file(tmp_path / "model.safetensors"))
    ids = torch.randint(250, (3, 8))
    assert ours((ids[:, :-1].contiguous(), ids[:, 1:].flatten())).item() / 21 == pytest.approx(
        model(ids, labels=ids).loss.item(), rel=1e-5
    )
    result = lm.score(tmp_path, family["marked"] / "valid.src")
    assert result["bits_per_word"] == pytest.approx(best["valid_bits_per_word"], rel=1e-5)
    assert "|words:manifest|" in result["signature"]
    copied = lm.score(tmp_path, shutil.copy(family["marked"] / "valid.src", tmp_path / "copy.src"))
    assert copied["bits"] == result["bits"] and copied["bits_per_word"] is None


def test_resuming_is_exact(family, tmp_path):
    def stop(entry):
        raise KeyboardInterrupt

    settings = SHORT | {"dropout": 0.1, "optimizer": "muon"}
    lm.train(family["sov"], tmp_path / "whole", "tiny", settings=settings)
    with pytest.raises(KeyboardInterrupt):
        lm.train(family["sov"], tmp_path / "broken", "tiny", settings=settings, report=stop)
    lm.train(family["sov"], tmp_path / "broken", "tiny", settings=settings)
    whole, broken = (load_file(tmp_path / name / "checkpoint.safetensors") for name in ("whole", "broken"))
    torch.testing.assert_close(whole, broken, rtol=0, atol=0)
    with pytest.raises(SynthlangError, match="holds a run with other data"):
        lm.train(family["marked"], tmp_path / "broken", "tiny", settings=settings)


def test_tokenizers(family, tmp_path):
    def tokenizer_of(name, tokenizer):
        flags = ("--preset", "tiny", "--max-steps", 1, "--restart", "--tokenizer", tokenizer)
        assert "bits per source word" in run("lm", "train", family[name], "-o", tmp_path, *flags).stderr
        return json.loads((tmp_path / "tokenizer.json").read_text())["model"]

    assert tokenizer_of("sov", "family") == tokenizer_of("marked", "family") != tokenizer_of("marked", "own")
    assert len(tokenizer_of("sov", STORED / "model")["vocab"]) == 260
    with pytest.raises(SynthlangError, match="not a corpus of a built family"):
        lm.train(STORED, tmp_path, "tiny", settings={"tokenizer": "family"})


def test_a_language_over_subwords(family, tmp_path):
    data = shutil.copytree(family["subwords"], tmp_path / "data", copy_function=shutil.copy)
    best = lm.train(data, tmp_path / "model", "tiny", settings=SHORT)
    scorer = lm.Scorer(tmp_path / "model")
    result = lm.score(scorer, data / "valid.ids", words=True)
    assert result["bits"] == pytest.approx(best["valid_bits"], rel=1e-5)
    assert scorer.pieces[260] in [word["word"] for word in result["by_line"][0]["words"]]
    with pytest.raises(InputError, match="Score the ids"):
        lm.score(scorer, data / "valid.src")
    assert lm.score(scorer, data / "valid.src", kind="text")["bits"] > 0
    (data / "train.ids").write_text("1 2\n261\n")
    with pytest.raises(InputError, match="line 2: the id 261 is not"):
        lm.train(data, tmp_path / "model", "tiny", restart=True)
    assert (tmp_path / "model/model.safetensors").exists()


def test_model_version_1(tmp_path):
    assert lm.score(STORED / "model", STORED / "valid.src")["bits"] == pytest.approx(4.0062, abs=1e-3)
    folder, steps = shutil.copytree(STORED / "model", tmp_path / "model"), []
    config = json.loads((folder / "config.json").read_text())
    settings = config["settings"] | {"max_steps": 101}
    lm.train(STORED, folder, settings=settings, report=lambda entry: steps.append(entry["step"]))
    assert steps == [101]
    (folder / "config.json").write_text(json.dumps(config | {"version": 3}))
    with pytest.raises(InputError, match="format version 3"):
        lm.Scorer(folder)


def test_experiment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "grid.toml").write_text(GRID)
    rows = {(row["language"], row["seed"]): row for row in experiment("grid.toml", ".", only={"seed": [1]})}
    assert len({row["source_words"] for row in rows.values()}) == 1
    assert rows["shuffle-fresh", 1]["tokens"] == rows["shuffle-control", 1]["tokens"]
    tests = list(csv.DictReader(lines(tmp_path / "significance.csv")))
    assert [(test["language"], test["control"]) for test in tests] == [
        ("shuffle-fresh", "shuffle-control"),
        ("reverse-partial", "reverse-none"),
    ]
    for test in tests:
        ours, theirs = (rows[test[key], 1]["bits_per_word"] for key in ("language", "control"))
        assert math.isclose(float(test["difference"]), ours - theirs, abs_tol=1e-3)
        assert not (test["low"] or test["p"])
    command = tests[0]["command"].split(" && ")[0].split()[1:]
    assert f"{rows['shuffle-fresh', 1]['bits_per_word']:.3f}" in run(*command).stdout
    points = list(csv.DictReader(lines(tmp_path / "curves.csv")))
    assert len(points) == 4 * 2 and all(int(point["words"]) > int(point["step"]) for point in points)

    again = experiment("grid.toml", ".", only={"language": ["shuffle-fresh"]})
    assert again[:4] == list(rows.values())
    report = (tmp_path / "results.md").read_text()
    # The second seed has no control yet, so the difference is of the first alone.
    assert "`shuffle-fresh` | `shuffle-control` | 1 |" in report and "5 of 8 runs" in report
    assert "Differences. Each is" in (tmp_path / "results.tex").read_text()


def test_experiment_files(tmp_path):
    (tmp_path / "stories").mkdir()
    (tmp_path / "stories/stories.jsonl.xz").touch()
    grid = LanguageModelGrid(Setup(open_experiment("stories", tmp_path), tmp_path, {}, "cpu", *[None] * 3))
    assert len(grid.cells) == 21
    assert [name for name, control in grid.controls.items() if control != "shuffle-control"] == [
        "reverse-none",
        "reverse-partial",
    ]
    mixed = GRID.replace("shuffle-fresh", "kallini-shuffle-even-odd").replace(
        "controls = {", 'controls = { kallini-shuffle-even-odd = "shuffle-control",'
    )
    (tmp_path / "grid.toml").write_text("controlled = false" + mixed)
    with pytest.raises(InputError, match="only one of them is a language over subwords"):
        experiment(tmp_path / "grid.toml", tmp_path)
