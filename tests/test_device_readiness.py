"""What can be known of a GPU run without a GPU.

A tensor on PyTorch's `meta` device has no values, so a step fails there if the host reads one, or if it
mixes in a tensor that was left on the CPU. Autocast on a CPU mixes types much as it does on CUDA.
"""

import pytest
import torch
from support import SAMPLE

import synthlang
from synthlang.nmt import settings as translation
from synthlang.nmt.data import Pairs, Side
from synthlang.nmt.translator import new_model
from synthlang.nmt.vocabulary import learn_vocabularies
from synthlang.reorder.model import Model
from synthlang.reorder.objectives import OBJECTIVES
from synthlang.reorder.settings import MODELS, settings_for, teacher_settings
from synthlang.reorder.tasks import Labelling, Ordering
from synthlang.reorder.teacher import Teacher
from synthlang.reorder.vectors import STATIC, load_vectors

SENTENCES = list(synthlang.read(SAMPLE))


@pytest.fixture(params=["meta", "bf16"])
def device(request, monkeypatch):
    if request.param == "meta":
        yield torch.device("meta")
        return
    # oneDNN has a bf16 LSTM only for some processors.
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    with torch.autocast("cpu", torch.bfloat16):
        yield torch.device("cpu")


def assert_step_works(model, batch, device):
    loss = model(batch)
    loss.backward()
    assert loss.device == device
    assert loss.dtype == torch.float32
    # Several processes would wait for ever on a weight that gets no gradient.
    assert [name for name, weight in model.named_parameters() if weight.grad is None] == []
    assert loss.is_meta or loss.isfinite()


@pytest.mark.parametrize("changes", [{}, {"model": "lstm"}, {"model": "lstm", "attention": "mlp"}], ids=str)
def test_a_translation_step(device, tmp_path, changes):
    settings, lines = translation.settings_for("tiny", changes), ["a b c", "b a", "c"]
    (tmp_path / "text").write_text("\n".join(lines))
    vocabularies = learn_vocabularies([tmp_path / "text"] * 2, len(lines), settings)
    pairs = Pairs(*(Side(lines, vocabulary) for vocabulary in vocabularies), settings)
    assert_step_works(new_model(settings, vocabularies).to(device), pairs.batch(pairs.usable, device), device)


def teacher_on(device, bert, objective="directed"):
    vectors = load_vectors([STATIC], str(bert), device)
    return Teacher(teacher_settings("tiny", {"objective": objective}), vectors).to(device)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_a_teacher_step(device, small_bert, objective):
    task = Ordering(teacher_on(device, small_bert, objective), SENTENCES, SENTENCES)
    assert_step_works(task.model, task.batch(task.epoch(0)[0], device), device)


@pytest.mark.parametrize("task", ["dep", "upos"])
@pytest.mark.parametrize("name", MODELS)
def test_a_parser_or_tagger_step(device, small_bert, name, task):
    settings = settings_for("tiny", {"model": name, "task": task, "bert": small_bert})
    teacher = teacher_on(device, small_bert)
    model = Model(settings, None if name == "mbert" else teacher.vectors, ["root", "NOUN"]).to(device)
    job = Labelling(model, SENTENCES, SENTENCES, [], [], teacher if name == "distilled" else None)
    assert_step_works(model, job.batch(job.epoch(0)[0], device), device)
