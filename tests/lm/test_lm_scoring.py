"""Scores against a model's own forward pass, one line at a time."""

import io
import json
import math
import random
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import torch
import transformers
import yaml
from support import ROOT, SAMPLE, conllu, run

import synthlang
from synthlang import InputError, SynthlangError, lm
from synthlang.files.digests import file_digest
from synthlang.lm.engines.packed import ARCHITECTURES, packed_bits
from synthlang.lm.vocabulary import learn_vocabulary
from synthlang.lm.words import words_of_text

SIZE = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "max_position_embeddings": 12}
SIZE |= {"vocab_size": 310, "initializer_range": 0.5, "bos_token_id": 0, "eos_token_id": 0}
OTHER_SIZES = {"opt": {"ffn_dim": 16, "word_embed_proj_dim": 16, "init_std": 0.5}, "gpt2": {}}
TEXTS = [
    "The cat sleeps .",
    "",
    "The cat  saw naïve 猫 .",
    "The cat",
    "a <|endoftext|> b",
    "The cat sleeps .",
]


def save(folder, kind, maker=transformers.AutoModelForCausalLM):
    """Random weights, and a tokenizer of 300 pieces that leaves ten of their rows spare."""
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        kind, **SIZE, **OTHER_SIZES.get(kind, {"intermediate_size": 16})
    )
    model = maker.from_config(config).eval()
    model.save_pretrained(folder)
    for name, content in learn_vocabulary(((SAMPLE, file_digest(SAMPLE)),), 300).files().items():
        (folder / name).write_bytes(content)
    return model


@pytest.fixture(scope="module")
def gpt2(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gpt2")
    return folder, save(folder, "gpt2")


@pytest.fixture(scope="module")
def scorer(gpt2):
    return lm.Scorer(gpt2[0])


@torch.no_grad()
def oracle(model, line, context=12):
    """Each token by itself, from the context that the docs promise it."""
    ids, bits = [0, *line], []
    for at in range(1, len(ids)):
        stop = min(len(line), context + max(0, math.ceil((at - context) / (context // 2))) * (context // 2))
        logits = model(torch.tensor([ids[max(0, stop - context) : at]])).logits[0, -1]
        bits.append(-float(logits.log_softmax(0)[ids[at]]) / math.log(2))
    return bits


def write(path, lines):
    path.write_text("".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines))
    return path


@pytest.mark.parametrize("kind", [*ARCHITECTURES, "opt"])
def test_bits_equal_the_models_own(kind, tmp_path):
    model, draws = save(tmp_path, kind), random.Random(0)
    lines = [
        draws.choices([5, 6, 7, 0], k=size) for size in [0, 1, 12, 13, 31, *draws.choices(range(9), k=80)]
    ]
    scorer = lm.Scorer(tmp_path)
    assert (scorer._engine.func is packed_bits) == (kind in ARCHITECTURES)
    found = list(scorer.lines(lines))
    assert [line["tokens"] for line in found] == list(map(len, lines))
    expected = [sum(oracle(model, line)) for line in lines[:20]]
    assert [line["bits"] for line in found[:20]] == pytest.approx(expected, abs=1e-3)


def test_text_with_its_end_and_a_shorter_context(gpt2, scorer, tmp_path):
    folder, model = gpt2
    flags = ("--json", "--words", "--end", "--context", 4)
    result = json.loads(run("lm", "score", folder, write(tmp_path / "a.txt", TEXTS), *flags).stdout)
    lines = [scorer.tokenizer.encode(text, split_special_tokens=True) for text in TEXTS]
    assert 0 not in lines[4]
    expected = [oracle(model, [*line, 0], 4) for line in lines]
    assert result["bits"] == pytest.approx(sum(map(sum, expected)), abs=1e-3)
    assert result["perplexity"] == pytest.approx(2 ** (result["bits"] / sum(map(len, expected))))
    assert result["bits_per_word"] is result["source_words"] is None
    assert "|start:0|end:0|context:4|stride:2|input:text|words:unknown|" in result["signature"]
    for text, line, bits in zip(TEXTS, result["by_line"], expected):
        assert [word["word"] for word in line["words"]] == [*text.split(), "<|endoftext|>"]
        assert sum(word["bits"] for word in line["words"]) == pytest.approx(line["bits"])
        first = len(scorer.tokenizer.encode(text.partition(" ")[0])) or 1
        assert line["words"][0]["bits"] == pytest.approx(sum(bits[:first]), abs=1e-3)


def test_ids_give_what_their_text_does(scorer, tmp_path):
    texts = TEXTS[:4]
    ids = write(tmp_path / "a", [" ".join(map(str, scorer.tokenizer.encode(text))) for text in texts])
    text = write(tmp_path / "b", texts)
    from_ids, from_text = (lm.score(scorer, path, words=True, source=text) for path in (ids, text))
    assert from_ids.pop("signature") == from_text.pop("signature").replace("input:text", "input:ids")
    assert from_ids == from_text
    assert lm.score(scorer, ids)["bits_per_word"] is None


def test_words_under_one_piece_are_listed_as_one():
    found = words_of_text("by the way out ", [0, 10, 14], [1.0, 2.0, 4.0])
    assert found == [{"word": "by the way", "bits": 1.0}, {"word": "out", "bits": 6.0}]


def test_pairs(gpt2, scorer, tmp_path):
    short, long = "The cat", "The cat sleeps ."
    ids = {"ids_good": scorer.tokenizer.encode(short), "ids_bad": scorer.tokenizer.encode(long)}
    pairs = [
        {"sentence_good": short, "sentence_bad": long, "UID": "a"},
        {"sentence_good": long, "sentence_bad": short, "UID": "a"},
        {"sentence_good": long, "sentence_bad": long, "UID": "b"},
        ids,
    ]
    result = lm.score(scorer, write(tmp_path / "pairs", pairs))
    assert (result["accuracy"], result["ties"]) == (50, 1)
    assert {uid: row["accuracy"] for uid, row in result["by_uid"].items()} == {"a": 50, "b": 0, "none": 100}
    shown = run("lm", "score", gpt2[0], "--lines", stdin=(tmp_path / "pairs").read_text())
    assert [row.split("\t")[2] for row in shown.stdout.splitlines()] == [
        "outcome",
        "right",
        "wrong",
        "tie",
        "right",
    ]
    assert shown.stderr.splitlines()[-2].split() == ["overall", "50.0", "4", "1"]
    assert lm.score(scorer, write(tmp_path / "pairs", [pairs[0] | ids]))["accuracy"] == 100
    with pytest.raises(InputError, match="do not spell"):
        lm.score(scorer, write(tmp_path / "pairs", [pairs[1] | ids]))


def test_a_table_of_pairs(gpt2, scorer, tmp_path):
    rows = ["sen\twrong_sen\tphenomenon", "The cat\tThe cat sleeps .\tSV-#", "The cat sleeps\tThe cat\tSV-P"]
    result = lm.score(scorer, write(tmp_path / "pair-table.tsv", rows))
    assert {uid: row["accuracy"] for uid, row in result["by_uid"].items()} == {"SV-#": 100, "SV-P": 0}
    assert json.loads(run("lm", "score", gpt2[0], "--json", stdin="\n".join(rows)).stdout) == result


def test_carried_pairs_are_scored_apart_and_only_where_enough_survive(gpt2, scorer, tmp_path):
    right = {"sentence_good": "The cat", "sentence_bad": "The cat sleeps .", "carried": True}
    wrong = {"sentence_good": "The cat sleeps .", "sentence_bad": "The cat", "carried": True}
    pairs = [right | {"UID": "whole"}] * 20 + [wrong | {"UID": "thin"}] * 19
    path = write(tmp_path / "pairs.jsonl", pairs + [wrong | {"UID": "whole", "own_parse": True}] * 21)
    result = lm.score(scorer, path)
    assert (result["accuracy"], result["pairs"], result["own_parse"]["accuracy"]) == (100, 20, 0)
    assert result["by_uid"]["thin"] == {"accuracy": None, "pairs": 19, "right": 0, "ties": 0}
    shown = run("lm", "score", gpt2[0], path, "--lines")
    rows = [" ".join(row.split()) for row in shown.stderr.splitlines()]
    assert rows[1:4] == ["whole 100.0 20 0", "thin too few 19 0", "overall 100.0 20 0"]
    assert rows[-2] == "overall 0.0 21 0" and shown.stdout.count("\tTrue\n") == 21
    assert lm.score(scorer, write(path, pairs[20:]))["accuracy"] is None


def test_a_field_of_records_is_scored_as_its_text_is(gpt2, scorer, tmp_path):
    texts = ["The cat sleeps .", "The cat , too"]
    text = write(tmp_path / "a.txt", texts)
    expected = lm.score(scorer, text, source=text, lines=True)
    pq.write_table(pa.table({"id": [1, 2], "text": texts}), tmp_path / "a.parquet")
    for path, options in (
        (write(tmp_path / "a.jsonl", [{"id": 1, "text": each} for each in texts]), {}),
        (write(tmp_path / "b.jsonl", [{"a": {"b": each}} for each in texts]), {"field": "a.b"}),
        (write(tmp_path / "a.csv", ["id,body", *(f'1,"{each}"' for each in texts)]), {"field": "body"}),
        (tmp_path / "a.parquet", {}),
    ):
        assert lm.score(scorer, path, source=path, lines=True, **options) == expected
    piped = run("lm", "score", gpt2[0], "--field", "a.b", stdin=(tmp_path / "b.jsonl").read_text()).stdout
    assert f"{expected['bits']:,.3f} bits in 2 lines" in piped and "bits per source word, over" not in piped


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        ("a.ids", ["1 2", "3 305"], "line 2: the id 305 is not in the vocabulary"),
        ("a.ids", ["1 -2"], "line 1: this is not a line of ids"),
        ("a", ["1 2", "3", "4 x"], "most lines are ids"),
        ("a", ["", " "], "it is empty"),
        ("a", SAMPLE.read_text().splitlines(), "it is CoNLL-U"),
        ("a", [{"body": "a"}], "there is no field 'text'"),
        ("a", [{"sentence_bad": "a"}], "'sentence_good' is missing"),
        ("a.tsv", ["id\tbody", "1\tThe cat"], "there is no field 'text'"),
        ("a", [{"sentence_good": "a", "sentence_bad": " "}], "'sentence_bad' is missing, blank"),
        ("a", [{"ids_good": [1], "ids_bad": [-1]}], "the id -1 is not"),
        ("a", [{"ids_good": [1], "sentence_good": "a", "sentence_bad": "b"}], "'ids_bad' must be a list"),
    ],
)
def test_input_that_would_give_a_wrong_score(name, lines, message, scorer, tmp_path):
    with pytest.raises(InputError, match=message):
        lm.score(scorer, write(tmp_path / name, lines))


def test_a_source_is_counted_in_words_and_the_signature_says_how(scorer, tmp_path):
    text = write(tmp_path / "text", ["the cat ."])
    trees = tmp_path / "trees.conllu"
    trees.write_text(conllu("the/DT/2/det cat/NN/0/root ././2/punct"))
    for source, count, method in ((write(tmp_path / "raw", ["the cat."]), 2, "spaced"), (trees, 3, "parsed")):
        result = lm.score(scorer, text, source=source)
        assert result["source_words"] == count and f"|words:source-{method}|" in result["signature"]
    with pytest.raises(InputError, match="the first is line 2"):
        lm.score(scorer, write(tmp_path / "lost", ["a", ""]), source=write(tmp_path / "whole", ["a", "b"]))


@pytest.mark.parametrize(
    "source, count", [("the cat.\n", 2), (conllu("the/DT/2/det cat/NN/0/root ././2/punct"), 3)]
)
def test_a_source_may_come_from_a_pipe(source, count, scorer, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(source.encode()))))
    assert lm.score(scorer, write(tmp_path / "text", ["the cat ."]), source="-")["source_words"] == count


def test_a_parse_of_documents_is_counted_by_the_line(scorer, tmp_path):
    raw, trees = write(tmp_path / "raw", ["It rains. We stay in.", "", "Fine."]), tmp_path / "trees.conllu"
    run("parse", raw, "--parser", "none", "--split-sentences", "-o", trees)
    assert len(list(synthlang.read(trees))) > 3
    assert lm.score(scorer, raw, source=trees)["source_words"] == 9


def test_ids_of_another_tokenizer_and_a_source_of_other_lines(scorer, tmp_path):
    ids = write(tmp_path / "a.ids", ["298 299"])
    with pytest.raises(InputError, match="it has 12 sentences, but 1 lines"):
        lm.score(scorer, ids, source=SAMPLE)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(ROOT / "tests/formats/language-model-1/model" / name, tmp_path)
    with pytest.raises(InputError, match="in the tokenizer beside it"):
        lm.score(scorer, ids)


def test_models_that_would_give_a_wrong_score(gpt2, small_bert, tmp_path):
    save(tmp_path / "masked", "bert", transformers.AutoModelForMaskedLM)
    save(tmp_path / "two-way", "bert")
    bare = shutil.copytree(gpt2[0], tmp_path / "bare", ignore=shutil.ignore_patterns("tokenizer*"))
    for folder, message in (
        (tmp_path / "masked", "sees the words to the right"),
        (tmp_path / "two-way", "sees the words to the right"),
        (small_bert, "it lacks weights"),
        (bare, "tokenizer"),
        (tmp_path / "absent", "not a folder"),
        (ROOT / "tests/formats/models-1/lstm", "not a synthlang language model"),
    ):
        with pytest.raises(SynthlangError, match=message):
            lm.Scorer(folder)
    with pytest.raises(SynthlangError, match="takes 1 to 12"):
        lm.Scorer(gpt2[0], context=13)


def test_a_models_own_code_is_not_run(tmp_path):
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    write(tmp_path / "config.json", [{"model_type": "own", "auto_map": classes}])
    write(tmp_path / "own.py", [f"open({str(tmp_path / 'ran')!r}, 'w')"])
    assert "never run" in run("lm", "score", tmp_path, stdin="y\n", fails=True).stderr
    assert not (tmp_path / "ran").exists()


def test_export_to_the_harness(tmp_path):
    pairs = [{"sentence_good": "a", "sentence_bad": "b", "UID": uid} for uid in ("A/b", "a b", "A/b")]
    path, home = write(tmp_path / "blimp.jsonl", pairs), tmp_path / "task"
    assert synthlang.export(path, "lm-eval", home) == home
    group = yaml.safe_load((home / "synthlang_blimp.yaml").read_text())
    tasks = [yaml.safe_load((home / f"{name}.yaml").read_text()) for name in group["task"]]
    assert [(task["task_alias"], task["target_delimiter"]) for task in tasks] == [("A/b", ""), ("a b", "")]
    with open(tasks[0]["dataset_kwargs"]["data_files"]["test"]) as file:
        assert list(map(json.loads, file)) == [{"sentence_good": "a", "sentence_bad": "b"}] * 2
    write(path, [pairs[0] | {"ids_good": [1], "ids_bad": [2]}])
    assert "takes only text" in run("export", path, "--to", "lm-eval", "-o", home, fails=True).stderr
