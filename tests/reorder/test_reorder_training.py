import json
import re
import subprocess
from functools import cache

import pytest
import torch
from support import BIN, SAMPLE, assert_two_processes_equal_one, assert_valid, lines, run

import synthlang
from synthlang.files.reading import read_lines
from synthlang.reorder import evaluate, predict, restore, train, train_teacher
from synthlang.reorder.loading import load
from synthlang.reorder.network.objectives import OBJECTIVES
from synthlang.reorder.settings import MODELS, TASKS, TAUGHT_MODELS
from synthlang.reorder.tasks import Labelling
from synthlang.reorder.trainer import augmenting_language
from synthlang.training.storage import read_tensors

# The models are trained once, for all of these tests.
pytestmark = pytest.mark.xdist_group("reorder")
BLOCKS = [block + "\n\n" for block in SAMPLE.read_text().strip().split("\n\n")]


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    """Three sentences of one length, so that each step sees them all."""
    path = tmp_path_factory.mktemp("few") / "few.conllu"
    path.write_text(BLOCKS[1] + BLOCKS[2] + BLOCKS[5])
    return path


@pytest.fixture(scope="module")
def trained(few, small_bert):
    @cache
    def folder(name, task="dep"):
        path, settings = few.parent / f"{name}-{task}", {"bert": small_bert, "max_steps": 80}
        if name in OBJECTIVES:
            train_teacher(few, path, "tiny", settings=settings | {"objective": name, "max_steps": 150})
        else:
            teacher = folder("directed") if name in TAUGHT_MODELS else None
            train(few, few, path, "tiny", task=task, model=name, teacher=teacher, settings=settings)
        return path

    return folder


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("name", MODELS)
def test_every_model_and_task_overfits(trained, few, name, task):
    assert set(evaluate(trained(name, task), few)["mean"].values()) == {100}


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_the_teacher_restores_what_it_has_seen(trained, few, tmp_path, objective):
    wanted = [" ".join(sentence.forms) + "\n" for sentence in synthlang.read(few)]
    keep = ("--casing", "keep", "--agreement", "keep")
    for name in ("bag.conllu", "bag.txt"):
        run("transform", few, "--order", "shuffle", *keep, "-o", tmp_path / name)
        assert list(restore(trained(objective), tmp_path / name)) == wanted
    [row] = evaluate(trained(objective), few)["files"].values()
    assert row["exact"] == 100
    assert (
        1
        <= row["perplexity"]
        < 1.2
        < evaluate(trained(objective), SAMPLE)["files"][str(SAMPLE)]["perplexity"]
    )


@pytest.fixture(scope="module")
def shuffled(few):
    for order in ("original", "shuffle"):
        run("transform", SAMPLE, "--order", order, "-o", few.parent / f"{order}.conllu")
    return few.parent / "original.conllu", few.parent / "shuffle.conllu"


def analyses(blocks):
    """Each sentence's predictions, with words named by form and occurrence and not by place."""
    for block in blocks:
        rows = [row.split("\t") for row in block.split("\n") if row[:1].isdigit()]
        names = ["root", *((row[1], [r[1] for r in rows[:at]].count(row[1])) for at, row in enumerate(rows))]
        yield {name: (names[int(row[6])], row[7]) for name, row in zip(names[1:], rows)}


@pytest.mark.parametrize("name", ["nop", "nodst", "distilled", "reord", "rel"])
def test_predictions_permute_with_the_input(trained, shuffled, name):
    plain, permuted = (list(analyses(predict(trained(name), path))) for path in shuffled)
    assert (plain == permuted) == (name != "rel")


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_the_teacher_ignores_the_order_that_it_is_given(trained, shuffled, objective):
    plain, permuted = (list(restore(trained(objective), path)) for path in shuffled)
    assert plain == permuted


def test_the_pipeline_is_rel_behind_a_teacher(trained):
    assert (trained("reord") / "model.safetensors").read_bytes() == (
        trained("rel") / "model.safetensors"
    ).read_bytes()


def test_reordering_blocks_learn_from_their_targets(trained):
    weights = {(trained(name) / "model.safetensors").read_bytes() for name in ("nodst", "distilled")}
    assert len(weights) == 2


@pytest.fixture(params=["sample", "real"])
def gold(request, tmp_path):
    if request.param == "sample":
        return SAMPLE
    blocks = "\n".join(read_lines(request.getfixturevalue("data") / "ewt/dev.conllu.xz"))
    (tmp_path / "gold.conllu").write_text("\n\n".join(blocks.split("\n\n")[:300]) + "\n\n")
    return tmp_path / "gold.conllu"


def test_trees_validate_and_scores_match_the_official_scorer(trained, gold, tmp_path):
    run("reorder", "predict", trained("rel"), gold, "-o", tmp_path / "out.conllu")
    assert_valid(tmp_path / "out.conllu")
    table = subprocess.check_output([BIN / "udeval", "-c", gold, tmp_path / "out.conllu"], text=True)
    [ours] = json.loads(run("reorder", "evaluate", trained("rel"), gold, "--json").stdout)["files"].values()
    for metric in ("UAS", "LAS"):
        right, total = map(int, re.search(rf"^{metric} *\| *(\d+) *\| *(\d+)", table, re.MULTILINE).groups())
        assert 0 < right < total
        assert ours[f"{metric.lower()}_with_punctuation"] == pytest.approx(100 * right / total)
    pairs = (zip(*both) for both in zip(synthlang.read(gold), synthlang.read(tmp_path / "out.conllu")))
    right = [
        (a.parent and a.parent.index, a.deprel.partition(":")[0]) == (b.parent and b.parent.index, b.deprel)
        for words in pairs
        for a, b in words
        if a.upos not in ("PUNCT", "SYM")
    ]
    assert ours["las"] == pytest.approx(100 * sum(right) / len(right))


def test_plain_text_is_tagged_and_then_parsed_line_for_line(trained):
    text = "\nThe teacher gives the children two old maps .\n\nHello\n"
    tagged = run("reorder", "predict", trained("rel", "upos"), stdin=text).stdout
    parsed = run("reorder", "predict", trained("rel"), stdin=tagged).stdout
    said = run("transform", "--order", "SOV", "--agreement", "keep", stdin=parsed).stdout
    assert said == "\nthe teacher the children two old maps gives .\n\nhello\n"
    assert run("reorder", "restore", trained("directed"), stdin="\nHello\n\n").stdout == "\nHello\n\n"
    assert "plain text" in run("reorder", "predict", trained("rel"), stdin=text, fails=True).stderr


def test_predict_reads_transforms_output_and_changes_only_its_columns(trained, tmp_path):
    run("transform", SAMPLE, "--language", "reverse-full", "--case", "overt", "-o", tmp_path / "in.conllu")
    after = run("reorder", "predict", trained("nop", "morph"), tmp_path / "in.conllu").stdout.split("\n")[:-1]
    for old, new in zip(lines(tmp_path / "in.conllu"), after, strict=True):
        assert old.split("\t")[:5] + old.split("\t")[6:] == new.split("\t")[:5] + new.split("\t")[6:]


def test_comparison_and_correlations(trained, few, tmp_path):
    files = [tmp_path / f"{name}.conllu" for name in ("original", "shuffle-local-3", "shuffle")]
    for path in files:
        run("transform", "--language", path.stem, "--casing", "keep", "-o", path, stdin=few.read_text() * 10)
    report = evaluate(trained("rnn"), files, compare=trained("nop"), teacher=trained("directed"))
    assert report["correlations"]["order_distance"] < -0.5 > report["correlations"]["perplexity"]
    comparison = report["files"][str(files[2])]["comparison"]
    assert comparison["difference"] < 0 and comparison["p"] < 0.01
    assert "(correlation)" in run("reorder", "evaluate", trained("rnn"), *files).stdout


def test_augmentation_is_fresh_each_epoch_and_keeps_the_trees(trained):
    model, sentences = load(trained("rel"), None, None, "cpu").model, list(synthlang.read(SAMPLE)) * 20
    task = Labelling(model, sentences, [], [], [augmenting_language("shuffle")], None)
    first, again, second = ([e for plan in task.epoch(n) for e in plan.examples] for n in (0, 0, 1))
    assert first == again
    assert sorted(first) != sorted(second)
    originals = [sentence.forms for sentence in sentences]
    assert 90 < sum(example.words.forms in originals for example in first) < 150
    arcs = sorted((word.form, word.parent.form if word.parent else "") for s in sentences for word in s)
    assert sorted((f, ["", *e.words.forms][h]) for e in first for f, h in zip(e.words.forms, e.heads)) == arcs


def test_a_resumed_run_equals_an_unbroken_one(trained, tmp_path):
    options = {"model": "distilled", "teacher": trained("directed"), "augment": ["random", "head-final"]}
    options["settings"] = {"max_steps": 40, "valid_every": 15, "dropout": 0.2, "word_dropout": 0.2}

    def interrupt(entry):
        if entry["step"] == 25:
            raise KeyboardInterrupt

    train(SAMPLE, SAMPLE, tmp_path / "whole", "tiny", **options)
    with pytest.raises(KeyboardInterrupt):
        train(SAMPLE, SAMPLE, tmp_path / "broken", "tiny", report=interrupt, **options)
    train(SAMPLE, SAMPLE, tmp_path / "broken", "tiny", **options)
    whole, broken = (
        read_tensors(tmp_path / name / "checkpoint.safetensors")[0] for name in ("whole", "broken")
    )
    torch.testing.assert_close(whole, broken, atol=0, rtol=0)


def test_command_options_and_refusals(trained, few, small_bert, tmp_path):
    job = ("reorder", "train", "--train", few, "--dev", few, "--preset", "tiny", "--max-steps", 3)
    job += ("--set", f"bert={small_bert}", "-o", tmp_path / "model")
    (tmp_path / "extra.txt").write_text("We know birds .\n")
    run(
        *job,
        "--augment",
        "sov",
        "vso",
        "--model",
        "nodst",
        "--extra",
        tmp_path / "extra.txt",
        "--embeddings",
        "mbert",
    )
    assert len(json.loads((tmp_path / "model/config.json").read_text())["data"]["augment"]) == 2
    run("reorder", "evaluate", tmp_path / "model", few)
    for arguments, message in [
        ((*job, "--model", "nop"), "holds a run with other model"),
        ((*job, "--model", "distilled"), "needs --teacher"),
        ((*job, "--teacher", trained("directed")), "no use for a teacher"),
        ((*job, "--model", "reord", "--teacher", trained("rel")), "holds a model, not a teacher"),
        ((*job, "--model", "reord", "--teacher", trained("directed"), "--embeddings", "mbert"), "teacher's"),
        ((*job, "--embeddings", "mbert-statik"), "Did you mean 'mbert-static'"),
        ((*job, "--extra", few), "Only 'nodst'"),
        (("reorder", "restore", trained("rel"), few), "not a teacher"),
        (("reorder", "predict", trained("rel"), few, "-o", few), "also an input"),
        (
            ("reorder", "predict", trained("rel"), few, "--embeddings", "mbert"),
            "Only a model trained on .vec",
        ),
        (("reorder", "evaluate", trained("rel"), few, "--compare", trained("rel", "upos")), "Cannot compare"),
    ]:
        assert message in run(*arguments, fails=True).stderr


def test_two_processes_equal_one_that_accumulates(few, small_bert, tmp_path):
    (tmp_path / "extra.txt").write_text("We know birds .\n")
    job = ["reorder", "train", "--train", SAMPLE, "--dev", few, "--model", "nodst"]
    job += ["--extra", tmp_path / "extra.txt"]
    job += ["--preset", "tiny", "--max-steps", "12", "--set", f"bert={small_bert}", "--set", "optimizer=sgd"]
    assert_two_processes_equal_one(job, tmp_path)
