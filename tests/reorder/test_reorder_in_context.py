"""Vectors in context: their layer, their packing, their folder, and the runs that read them."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest
import torch
from support import SAMPLE, run
from transformers import AutoConfig, AutoModel

import synthlang
from synthlang.errors import SettingError, SynthlangError
from synthlang.experiments.running import experiment
from synthlang.experiments.transfer import grid
from synthlang.reorder import evaluate, restore, train, train_teacher
from synthlang.reorder.batches import Words
from synthlang.reorder.embeddings import in_context, vectors
from synthlang.reorder.embeddings.in_context import InContext
from synthlang.reorder.embeddings.vector_cache import VectorCache
from synthlang.reorder.loading import load
from synthlang.reorder.network.bert import WordsInContext, packed
from synthlang.reorder.network.model import Model
from synthlang.reorder.settings import settings_for
from synthlang.reorder.tasks import Labelling
from synthlang.reorder.trainer import augmenting_language
from synthlang.training.storage import read_tensors

CPU = torch.device("cpu")
SENTENCES = list(synthlang.read(SAMPLE))
FORMS = [sentence.forms for sentence in SENTENCES]
assert_same = partial(torch.testing.assert_close, atol=0, rtol=0)


def deeper(small_bert, folder, kind="bert", seed=0):
    shutil.copytree(small_bert, folder, dirs_exist_ok=True)
    size = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}
    size |= {"vocab_size": AutoConfig.from_pretrained(small_bert).vocab_size, "max_position_embeddings": 200}
    torch.manual_seed(seed)
    config = AutoConfig.for_model(kind, initializer_range=0.2, pad_token_id=0, **size)
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def bert(small_bert, tmp_path_factory):
    return deeper(small_bert, tmp_path_factory.mktemp("deeper"))


@pytest.fixture
def read(monkeypatch):
    """Every sentence that a BERT reads, in a process that remembers none and cuts small parts."""
    seen, words = [], WordsInContext.words
    monkeypatch.setattr(WordsInContext, "words", lambda self, batch: seen.extend(batch) or words(self, batch))
    monkeypatch.setattr(in_context, "_PART_WORDS", 50)
    vectors._bert_vectors.cache_clear()
    return seen


def test_packing_keeps_every_sequence_and_pads_little():
    lengths = [3 + (7 * number) % 41 for number in range(60)] + [120]
    rows = packed(lengths)
    assert sorted(at for row in rows for at in row) == list(range(61))
    assert len(rows) * max(sum(lengths[at] for at in row) for row in rows) < 1.05 * sum(lengths)


@pytest.mark.parametrize(("kind", "layer"), [("bert", 0), ("bert", 2), ("xlm-roberta", 1)])
def test_packed_sentences_get_the_layer_that_each_would_get_alone(small_bert, tmp_path, kind, layer):
    name = deeper(small_bert, tmp_path, kind)
    encoder, whole = WordsInContext(name, layer).eval(), AutoModel.from_pretrained(name)
    wanted, marks = [], encoder.pieces.tokenizer
    for forms in FORMS:
        ids = [marks.cls_token_id, *(encoder.pieces.of(form)[0] for form in forms), marks.sep_token_id]
        wanted.append(
            whole(torch.tensor([ids]), output_hidden_states=True).hidden_states[layer or 3][0, 1:-1]
        )
    torch.testing.assert_close(encoder.words(FORMS), torch.cat(wanted), atol=1e-4, rtol=0)
    with pytest.raises(SettingError, match=r"bert_layer is 4, but the last layer of .* is 3"):
        WordsInContext(name, 4)


def test_the_folder_is_keyed_by_weights_layer_and_words(bert, small_bert, tmp_path, read):
    def cost(name, layer, sentences=FORMS):
        read.clear()
        found = InContext(name, layer, CPU, tmp_path / "cache").ahead(sentences)
        count = len(read)
        assert_same(found, InContext(name, layer, CPU, None).ahead(sentences))
        assert found[0].dtype == torch.float16
        return count

    assert cost(bert, 0, FORMS[::-1]) == cost(bert, 0) == cost(bert, 2) == len(FORMS)
    assert cost(bert, 3) == cost(deeper(small_bert, tmp_path / "copy"), 0) == 0
    assert cost(deeper(small_bert, tmp_path / "copy", seed=1), 0) == len(FORMS)
    assert 0 < cost(bert, 0, [*FORMS, ["We"]]) < len(FORMS)


def test_two_runs_share_the_work(tmp_path):
    made, both_busy = [], threading.Barrier(2, timeout=20)

    def make(number):
        made.append(number)
        both_busy.wait()
        return torch.tensor([number])

    makers = {str(number): partial(make, number) for number in range(4)}
    with ThreadPoolExecutor(2) as pool:
        assert_same(*pool.map(lambda _: VectorCache(tmp_path).fetch(makers), "ab"))
    assert sorted(made) == [0, 1, 2, 3]
    assert len(json.loads((tmp_path / ".synthlang-vectors.json").read_text())["files"]) == 4


def test_the_folder_outlasts_a_stop_and_damage_and_spares_other_files(tmp_path):
    def stop():
        raise KeyboardInterrupt

    cache, one = VectorCache(tmp_path), partial(torch.ones, 1)
    with pytest.raises(KeyboardInterrupt):
        cache.fetch({"a": one, "b": one, "c": stop})
    (tmp_path / "b.safetensors").write_bytes(b"cut short")
    assert_same(cache.fetch({"a": stop, "b": one, "c": one}), dict.fromkeys("abc", one()))
    (tmp_path / "d.safetensors").write_text("mine")
    with pytest.raises(SynthlangError, match="no record of writing it"):
        cache.fetch({"d": one})
    with pytest.raises(SynthlangError, match="a file stands where a folder should be"):
        VectorCache(tmp_path / "d.safetensors").fetch({"a": one})
    assert (tmp_path / "d.safetensors").read_text() == "mine"


def labelling(bert, embeddings, languages, **changes):
    settings = replace(settings_for("tiny", {"original_share": 0}), **changes)
    model = Model(settings, vectors.load_vectors([embeddings], bert, CPU), ["root"])
    return Labelling(model, SENTENCES, [], [], list(map(augmenting_language, languages)), None)


def shown(task, epochs):
    return [example.words for number in epochs for plan in task.epoch(number) for example in plan.examples]


@pytest.mark.parametrize("embeddings", ["mbert-static", "mbert"])
def test_each_seed_has_its_own_draws_from_a_language(bert, embeddings):
    first, again, second = (
        sorted(words.forms for words in shown(labelling(bert, embeddings, ["shuffle"], seed=seed), [0]))
        for seed in (1, 1, 2)
    )
    assert first == again != second


def test_each_language_rewrites_once_and_bert_reads_the_new_order(bert, read):
    task = labelling(bert, "mbert", ["shuffle", "shuffle"], original_share=0.3)
    seen = shown(task, range(20))
    assert len(read) == 3 * len(FORMS)
    assert 2 * len(FORMS) < len({tuple(words.forms) for words in seen}) <= 3 * len(FORMS)
    for words in seen[:10]:
        torch.testing.assert_close(
            words.vectors, task.model.vectors.ahead([words.forms])[0], atol=0.01, rtol=0
        )


def test_a_resumed_run_equals_an_unbroken_one_whoever_filled_the_folder(bert, tmp_path, read):
    def interrupt(entry):
        raise KeyboardInterrupt

    settings = {"bert": bert, "bert_layer": 2, "max_steps": 16, "valid_every": 8, "dropout": 0.2}
    job = partial(
        train, SAMPLE, SAMPLE, preset="tiny", embeddings="mbert", augment="random", settings=settings
    )
    job(tmp_path / "whole")
    InContext(bert, 2, CPU, tmp_path / "cache").ahead(FORMS[3:])
    with pytest.raises(KeyboardInterrupt):
        job(tmp_path / "broken", vector_cache=tmp_path / "cache", report=interrupt)
    read.clear()
    job(tmp_path / "broken", vector_cache=tmp_path / "cache")
    for command in ("evaluate", "predict"):
        run("reorder", command, tmp_path / "broken", SAMPLE, "--vector-cache", tmp_path / "cache")
    assert not read
    assert_same(
        *(read_tensors(tmp_path / name / "checkpoint.safetensors")[0] for name in ("whole", "broken"))
    )


def reordering_scores(folder):
    return load(folder, "teacher", None, "cpu").teacher.scores([Words.of(SENTENCES[0], tagged=True)])


def test_a_model_reads_its_teachers_layer_which_was_once_always_the_last(bert, tmp_path):
    settings, config = {"bert": bert, "max_steps": 1}, tmp_path / "teacher/config.json"
    teach = partial(train_teacher, SAMPLE, config.parent, "tiny", embeddings="mbert", settings=settings)
    teach()
    saved = json.loads(config.read_text())
    scores = partial(reordering_scores, config.parent)
    before = scores()
    del saved["settings"]["bert_layer"]
    config.write_text(json.dumps(saved))
    assert torch.equal(scores(), before)
    job = partial(train, SAMPLE, SAMPLE, tmp_path / "model", "tiny", model="distilled", teacher=config.parent)
    with pytest.raises(SettingError, match="teacher's bert, bert_layer"):
        job(settings=settings | {"bert_layer": 1})
    job(settings=settings)
    teach()


@pytest.mark.filterwarnings("error::synthlang.SynthlangWarning")
def test_a_teacher_that_sees_order_serves_only_for_distilling(bert, tmp_path):
    settings, teacher, model = {"bert": bert, "max_steps": 1}, tmp_path / "teacher", tmp_path / "model"
    train_teacher(SAMPLE, teacher, "tiny", embeddings="mbert", settings=settings)
    student = partial(train, SAMPLE, SAMPLE, model, "tiny", teacher=teacher, settings=settings)
    student(model="distilled")
    uses = [
        lambda: list(restore(teacher, SAMPLE)),
        lambda: evaluate(teacher, SAMPLE),
        lambda: evaluate(model, SAMPLE, teacher=teacher),
        lambda: student(model="reord"),
    ]
    for use in uses:
        with pytest.raises(SettingError, match="only copies its input's order"):
            use()
    assert load(teacher, "teacher", None, "cpu").teacher.perplexity(SENTENCES) is None


def test_the_bundled_experiment_encodes_each_treebank_once(bert, tmp_path, read, monkeypatch):
    files = {"ewt/train": "SVO", "ewt/dev": "OVS", "ewt/test": "VSO", "ud/ja": "SOV"}
    for name, order in files.items():
        run("transform", SAMPLE, "--order", order, "-o", tmp_path / f"{name}.conllu.xz")
    settings = {"bert": bert, "bert_layer": 2, "max_steps": 1, "layers": 1, "width": 16}
    job = partial(experiment, "transfer-mbert", tmp_path / "out", data=tmp_path, settings=settings)
    job(only={"model": ["rel"]})
    assert len(read) == len(files) * len(FORMS)
    read.clear()
    job(only={"model": ["directed", "distilled"]})
    assert not read
    tables = "".join(path.read_text() for path in (tmp_path / "out").glob("*.md"))
    assert "distilled" in tables and "Exact order" not in tables
    assert {row["model"] for row in job()} == {
        "directed",
        "mbert",
        "distilled",
        "nop",
        "rel",
        "augmented",
        "nop-augmented",
    }

    # A stored result is known by the settings that 0.1.0 had, which include a `word_dropout` of 0.
    keyed, key_of = [], grid.key_of
    monkeypatch.setattr(grid, "key_of", lambda *parts: keyed.append(parts[0]) or key_of(*parts))
    job(only={"model": ["mbert"]}, settings=settings | {"bert_layer": 0})
    [tuned, *_] = [part for part in keyed if isinstance(part, dict) and part.get("model") == "mbert"]
    assert tuned["word_dropout"] == 0 and "bert_layer" not in tuned
