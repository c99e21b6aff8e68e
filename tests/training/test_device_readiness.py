"""What can be known of a GPU run without a GPU.

A tensor on PyTorch's `meta` device has no values, so a step fails there if the host reads one, or if it
mixes in a tensor that was left on the CPU. Autocast on a CPU mixes types much as it does on CUDA.
"""

import sys
import tempfile
from pathlib import Path

import pytest
import torch
from support import SAMPLE, run
from torch.distributed.utils import _recursive_to

import synthlang
from synthlang.corpus.chunks import Chunk
from synthlang.corpus.workers import cluster
from synthlang.machine.devices import choose_device, place_on_machine, usable_gpus
from synthlang.nmt import settings as translation
from synthlang.nmt.data import Pairs, Side
from synthlang.nmt.translator import new_model
from synthlang.nmt.vocabulary import learn_vocabularies
from synthlang.parsers import ParserSettings
from synthlang.reorder.embeddings.vectors import STATIC, load_vectors
from synthlang.reorder.network.model import Model
from synthlang.reorder.network.objectives import OBJECTIVES
from synthlang.reorder.settings import MODELS, settings_for, teacher_settings
from synthlang.reorder.tasks import Labelling, Ordering
from synthlang.reorder.teacher import Teacher
from synthlang.training import storage
from synthlang.training.hardware import accelerator_for, reduced_precision
from synthlang.training.layers import StackedBiLSTM
from synthlang.training.loop import Loop

SENTENCES = list(synthlang.read(SAMPLE))
needs_card = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")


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


def test_a_batch_survives_being_moved_as_ddp_moves_it(tmp_path):
    settings, lines = translation.settings_for("tiny", {"model": "lstm", "layers": 2}), ["a b c", "b a"]
    (tmp_path / "text").write_text("\n".join(lines))
    vocabularies = learn_vocabularies([tmp_path / "text"] * 2, len(lines), settings)
    pairs, meta = Pairs(*(Side(lines, words) for words in vocabularies), settings), torch.device("meta")
    [batch] = _recursive_to(pairs.batch(pairs.usable, torch.device("cpu")), meta, False)
    assert_step_works(new_model(settings, vocabularies).to(meta), batch, meta)


def test_an_lstm_runs_in_full_precision_with_no_dropout_of_its_own():
    stack, whole = (
        StackedBiLSTM(8, 2, 0.5).eval(),
        torch.nn.LSTM(8, 4, 2, batch_first=True, bidirectional=True),
    )
    stack.load_state_dict(whole.state_dict())
    assert stack.state_dict().keys() == whole.state_dict().keys()
    assert [layer.dropout for layer in stack] == [0, 0]
    packed = torch.nn.utils.rnn.pack_sequence([torch.randn(3, 8), torch.randn(2, 8)])
    with torch.autocast("cpu", torch.bfloat16):
        states, _ = stack(packed)
    torch.testing.assert_close(states.data, whole(packed)[0].data)
    assert not torch.allclose(stack.train()(packed)[0].data, states.data)


def test_cudnn_attention_is_off_during_a_step_only():
    with reduced_precision(torch.device("cpu")):
        assert not torch.backends.cuda.cudnn_sdp_enabled()
    assert torch.backends.cuda.cudnn_sdp_enabled()


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a PyTorch that cannot compute on CUDA")
def test_a_gpu_that_is_listed_but_cannot_compute_is_not_chosen(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    assert usable_gpus() == 0
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    with pytest.warns(synthlang.SynthlangWarning, match="cannot run on the GPU"):
        assert choose_device("auto") == "cpu"


@pytest.fixture
def probed(monkeypatch):
    """The devices that get tried, on a machine that claims two cards."""
    names = []
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr("synthlang.machine.devices._fault_of", names.append)
    return names


def test_workers_on_one_machine_take_different_cards(monkeypatch, tmp_path, probed):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(cluster, "may_have_gpus", lambda: True)
    devices, locks = [], []
    for _ in range(3):
        # As a new process would start, while the earlier ones live on.
        place_on_machine.cache_clear()
        devices.append(cluster.on_own_gpu(Chunk("", 0, parser=ParserSettings())).parser.device)
        locks.append(place_on_machine())
    assert devices == probed == ["cuda:0", "cuda:1", "cuda:0"]


@pytest.mark.parametrize("name", ["auto", "cuda"])
def test_a_launched_process_touches_only_its_own_card(monkeypatch, probed, name):
    monkeypatch.setenv("LOCAL_RANK", "3")
    monkeypatch.setattr(torch.cuda, "set_device", probed.append)
    assert choose_device(name) == "cuda"
    assert probed == ["cuda:1", "cuda:1"]


def test_one_card_cannot_be_named_for_several_processes(monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    with pytest.raises(synthlang.SynthlangError, match="CUDA_VISIBLE_DEVICES"):
        accelerator_for("cuda:1")


@pytest.mark.parametrize("where", ["cpu", pytest.param("cuda", marks=needs_card)])
def test_running_out_of_memory_is_a_message(monkeypatch, tmp_path, where):
    monkeypatch.setattr(Loop, "_step", lambda self: torch.empty(1 << 50, dtype=torch.uint8, device=where))
    run("toy", "--variant", "vso", "-o", data := tmp_path / "data")
    job = ["nmt", "train", data, "--preset", "tiny", "--device", where, "-o", tmp_path / "model"]
    message = run(*job, fails=True).stderr
    assert "Error: Out of memory (" in message
    assert "lower batch_size and raise accumulate" in message
    assert ("--device cpu" in message) == (where == "cuda")


@needs_card
def test_a_launched_process_computes_on_a_real_card(monkeypatch):
    monkeypatch.setenv("LOCAL_RANK", str(2 * torch.cuda.device_count() - 1))
    with torch.cuda.device(0):
        assert torch.ones(1, device=choose_device("auto")).device.index == torch.cuda.device_count() - 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_resumed_optimiser_lets_go_of_its_checkpoint(tmp_path):
    model, path = torch.nn.Linear(64, 64), tmp_path / "checkpoint.safetensors"
    optimizer = torch.optim.Adam(model.parameters())
    model(torch.ones(64)).sum().backward()
    optimizer.step()
    storage.write_checkpoint(path, model, optimizer, {})
    storage.read_checkpoint(path, model, optimizer)
    assert str(path) not in Path("/proc/self/maps").read_text()
