"""Which models `lm score` takes, how it loads them, and the token that it starts from."""

import json
import shutil

import pytest
import torch
import transformers
from support import ROOT, run
from test_lm_scoring import SIZE, TEXTS, oracle, save
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from synthlang import InputError, SynthlangError, lm
from synthlang.lm.engines import packed

FORMATS = ROOT / "tests/formats"
STORED = FORMATS / "language-model-1"
PIECES = ["<unk>", "<|endoftext|>", "<|im_start|>", "<|im_end|>", "<s>", "a", "b"]
CHAT = {"bos_token": "<|im_start|>", "eos_token": "<|im_end|>", "chat_template": "{{ messages }}"}


def save_tokenizer(folder, first=None, pieces=PIECES, **special):
    backend = Tokenizer(models.WordLevel({piece: n for n, piece in enumerate(pieces)}, "<unk>"))
    backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    backend.add_special_tokens(pieces[:5])
    if first:
        backend.post_processor = processors.TemplateProcessing(
            f"{first} $A", special_tokens=[(first, pieces.index(first))]
        )
    fast = transformers.PreTrainedTokenizerFast(tokenizer_object=backend, unk_token="<unk>", **special)
    fast.save_pretrained(folder)


@pytest.mark.parametrize(
    ("first", "special", "start", "end"),
    [
        (None, CHAT, 1, 1),
        ("<s>", CHAT, 4, 1),
        (None, {"bos_token": "<s>", "eos_token": "<|im_end|>"}, 3, 3),
    ],
)
def test_the_start_is_what_the_tokenizer_puts_first_or_its_separator(first, special, start, end, tmp_path):
    model = save(tmp_path, "llama")
    save_tokenizer(tmp_path, first, **special)
    scorer = lm.Scorer(tmp_path, end=True)
    assert f"|start:{start}|end:{end}|" in scorer.signature
    ids = torch.tensor([[start, 5, 6, end]])
    nats = 3 * model(ids, labels=ids).loss.item()
    assert next(scorer.lines(["a b"]))["bits"] == pytest.approx(nats * 1.442695, abs=1e-3)


def test_a_start_is_given_by_piece_or_id(tmp_path):
    save(tmp_path, "llama")
    save_tokenizer(tmp_path)
    assert "Name one with --start" in run("lm", "score", tmp_path, stdin="a b\n", fails=True).stderr
    for start in ("<|im_start|>", 2):
        assert "|start:2|" in run("lm", "score", tmp_path, "--start", start, stdin="a b\n").stdout
    with pytest.raises(SynthlangError, match="neither an id nor a piece"):
        lm.Scorer(tmp_path, start="<bos>")


def test_our_model_starts_as_in_training_with_a_borrowed_tokenizer(tmp_path):
    save_tokenizer(tmp_path / "borrowed", "<s>", **CHAT)
    for name in ("train.src", "valid.src"):
        (tmp_path / name).write_text("a b a\n" * 9)
    settings = {"max_steps": 1, "tokenizer": str(tmp_path / "borrowed")}
    best = lm.train(tmp_path, tmp_path / "model", "tiny", settings=settings)
    assert lm.score(tmp_path / "model", tmp_path / "valid.src")["bits"] == pytest.approx(best["valid_bits"])


def test_unknown_text_is_scored_only_on_request(tmp_path):
    save(tmp_path, "llama")
    save_tokenizer(tmp_path, **CHAT)
    assert "part of 'a c'" in run("lm", "score", tmp_path, stdin="a b\na c\n", fails=True).stderr
    assert "|unknown:allowed|" in run("lm", "score", tmp_path, "--allow-unknown", stdin="a c\n").stdout


def test_roberta_has_two_positions_fewer_than_its_table(tmp_path):
    save(tmp_path, "gpt2")
    config = transformers.RobertaConfig(**SIZE, intermediate_size=16, is_decoder=True)
    model = transformers.RobertaForCausalLM(config).eval()
    model.save_pretrained(tmp_path)
    scorer, line = lm.Scorer(tmp_path), [5, 6, 7] * 9
    assert scorer.context == 10
    assert next(scorer.lines([line]))["bits"] == pytest.approx(sum(oracle(model, line, 10)), abs=1e-2)


@pytest.mark.parametrize(("error", "is_packed"), [(0.002, True), (0.1, False)])
def test_the_fast_way_may_differ_by_rounding_and_no_more(error, is_packed, tmp_path, monkeypatch):
    exact = packed._bits
    monkeypatch.setattr(packed, "_bits", lambda *given: [bits + error for bits in exact(*given)])
    save(tmp_path, "llama")
    assert (lm.Scorer(tmp_path)._engine.func is packed.packed_bits) == is_packed


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("kind", [*packed.ARCHITECTURES, "opt"])
def test_16_bit_weights_take_half_the_memory_and_give_the_same_bits(kind, dtype, tmp_path):
    model = save(tmp_path / "narrow", kind).to(dtype)
    model.save_pretrained(tmp_path / "narrow")
    model.float().save_pretrained(shutil.copytree(tmp_path / "narrow", tmp_path / "wide"))
    narrow, wide = (lm.Scorer(tmp_path / name) for name in ("narrow", "wide"))
    sizes = [sum(weight.nbytes for weight in each._model.parameters()) for each in (narrow, wide)]
    assert 2 * sizes[0] == sizes[1] and narrow._engine.func is wide._engine.func
    found, expected = ([line["bits"] for line in each.lines(TEXTS)] for each in (narrow, wide))
    assert found == pytest.approx(expected, abs=1e-4)


def test_a_killed_runs_model_is_scored_only_on_request(tmp_path):
    def stop(entry):
        raise KeyboardInterrupt

    settings, job = {"max_steps": 4, "valid_every": 2}, ("lm", "score", tmp_path, STORED / "valid.src")
    with pytest.raises(KeyboardInterrupt):
        lm.train(STORED, tmp_path, "tiny", settings=settings, report=stop)
    assert "last saved at step 2 of 4" in run(*job, fails=True).stderr
    assert "|unfinished:2|" in run(*job, "--unfinished").stdout
    early = (tmp_path / "model.safetensors").read_bytes()
    lm.train(STORED, tmp_path, "tiny", settings=settings)
    assert "unfinished:" not in run(*job).stdout
    (tmp_path / "model.safetensors").write_bytes(early)
    assert "has not finished" in run(*job, fails=True).stderr


def test_another_models_tokenizer_is_refused(tmp_path):
    stored = FORMATS / "language-model-2/model"
    assert lm.score(stored, STORED / "valid.src")["tokens"] == 6
    same_size, old = (
        shutil.copytree(each, tmp_path / each.parent.name) for each in (stored, STORED / "model")
    )
    tokenizer = json.loads((stored / "tokenizer.json").read_text())
    ids = tokenizer["model"]["vocab"]
    ids["x"], ids["y"] = ids["y"], ids["x"]
    (same_size / "tokenizer.json").write_text(json.dumps(tokenizer))
    save_tokenizer(old, **CHAT)
    save(tmp_path / "theirs", "llama")
    save_tokenizer(tmp_path / "theirs", pieces=[*PIECES, *map(str, range(400))], **CHAT)
    for folder in (same_size, old, tmp_path / "theirs"):
        with pytest.raises(InputError, match="not the one that the model was trained with"):
            lm.Scorer(folder)
    with pytest.raises(InputError, match="not the one that the model was trained with"):
        lm.train(STORED, old, settings=json.loads((old / "config.json").read_text())["settings"])
