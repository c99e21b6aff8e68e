"""The variants of one seed meet the same text at the same step, and a marker costs one token."""

import csv
import json
import re
import shutil

import pytest
import transformers
from support import ROOT, SAMPLE, lines

import synthlang
from synthlang import InputError, SynthlangWarning, lm, nmt
from synthlang.lm import trainer as lm_trainer
from synthlang.lm.blocks import EqualSentences
from synthlang.lm.data import Corpus
from synthlang.lm.settings import settings_for
from synthlang.nmt import data as nmt_data
from synthlang.nmt.settings import Settings
from synthlang.nmt.vocabulary import load_vocabularies
from synthlang.realization.marker_spans import spans_in
from synthlang.training.lineup import source_words
from synthlang.training.markers import Markers

ORDER = {"rule": "clause-order", "order": "SOV"}
LANGUAGES = {
    "none": {"order": "SOV"},
    "overt": {"order": "SOV", "case": "overt"},
    "declension": {"order": "SOV", "case": "declension"},
    "prefix": {"rules": [ORDER, {"rule": "case", "form": "prefix", "paradigm": "implicit"}]},
    "word": {"rules": [ORDER, {"rule": "case", "form": "word", "paradigm": "implicit"}]},
}
MARKED = list(LANGUAGES)[1:]
SMALL = {"batch_size": 2, "context": 16, "valid_every": 3}
BPE = {"vocabulary": "bpe", "vocabulary_size": 120, "tied": True, "batch_unit": "tokens", "batch_size": 60}
BPE |= {"marker_tokens": True}


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    folder = tmp_path_factory.mktemp("family")
    (folder / "fr").write_text("".join(f"phrase {n} {'et plus ' * (n % 2)}.\n" for n in range(12)))
    keys = {"source": SAMPLE, "targets": {"fr": folder / "fr"}, "held_out": {"valid": 1, "test": 2}}
    synthlang.build(keys | {"languages": LANGUAGES}, folder / "built")
    return {name: folder / "built" / name / "seed0/fr/all" for name in LANGUAGES}


def log(folder):
    return [(entry["step"], entry["words"]) for entry in map(json.loads, lines(folder / "metrics.jsonl"))]


@pytest.mark.parametrize(("matched_by", "is_same"), [("sentences", True), ("tokens", False)])
def test_language_models_meet_the_same_sentences(matched_by, is_same, family, tmp_path, monkeypatch):
    forward, batches, met = lm_trainer.Gpt2.forward, [], []
    monkeypatch.setattr(lm_trainer.Gpt2, "forward", lambda m, b: batches.append(b[1]) or forward(m, b))
    for name in ("none", "overt", "word"):
        settings = SMALL | {"epochs": 2, "matched_by": matched_by, "tokenizer": "family"}
        lm.train(family[name], tmp_path / name, "tiny", settings=settings)
        tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(tmp_path / name)
        numbers = {line: number for number, line in enumerate(lines(family[name] / "train.src"))}
        texts = [tokenizer.decode(batch).split(tokenizer.eos_token) for batch in batches]
        met.append([[numbers[line.strip()] for line in text if line.strip() in numbers] for text in texts])
        batches.clear()
    assert (met[0] == met[1] == met[2]) == is_same
    assert (log(tmp_path / "none") == log(tmp_path / "overt") == log(tmp_path / "word")) == is_same
    if is_same:
        assert sorted(sum(met[0], [])) == sorted([*numbers.values()] * 2)  # noqa: RUF017
        words = json.loads((family["none"].parents[3] / "manifest.json").read_text())["words"]["train-all"]
        assert log(tmp_path / "word")[-1][1] == 2 * words


@pytest.mark.parametrize(("matched_by", "is_same"), [("sentences", True), ("tokens", False)])
def test_translation_models_meet_the_same_sentences(matched_by, is_same, family, tmp_path, monkeypatch):
    batch, met = nmt_data.Pairs.batch, []

    def noted(pairs, rows, device):
        met[-1].append(rows.tolist())
        return batch(pairs, rows, device)

    monkeypatch.setattr(nmt_data.Pairs, "batch", noted)
    for name in ("none", "overt", "word"):
        met.append([])
        nmt.train(
            family[name], tmp_path / name, "tiny", settings=BPE | {"words": 150, "matched_by": matched_by}
        )
    assert (met[0] == met[1] == met[2]) == is_same
    assert 150 <= log(tmp_path / "word")[-1][1] < 220


def test_a_step_weighs_and_spans_the_same_text(family):
    settings = settings_for("tiny", SMALL | {"tokenizer": "family"})
    plain, marked = (c.blocks(c.vocabulary) for c in (Corpus(family[n], settings) for n in ("none", "word")))
    assert [plan[2:] for plan in plain.plans(1)] == [plan[2:] for plan in marked.plans(1)]
    assert plain.context == 16 < marked.context == round(16 * len(marked) / len(plain))


def test_a_line_longer_than_a_batch_is_taken_in_parts(tmp_path):
    (tmp_path / "train.src").write_text("a " * 40 + "\n\nb c\n")
    corpus = [list(range(1, 101)), [], [101, 102]]
    blocks = EqualSentences(corpus, source_words(tmp_path / "train.src"), 0, settings_for("tiny", SMALL))
    plans = blocks.plans(0)
    assert sum(plan.words for plan in plans) == 42 and max(plan.tokens for plan in plans) < 40
    steps = [step for plan in plans for r, w in [blocks.ids(plan.examples)] for step in zip(r.flat, w)]
    assert sorted(steps) == sorted(step for line in corpus[::2] for step in zip([0, *line], [*line, 0]))


@pytest.mark.parametrize("name", MARKED)
def test_a_marker_is_one_token_and_leaves_its_stem_alone(name, family, tmp_path):
    texts = lines(family[name] / "train.src")
    spans = list(map(spans_in, lines(family[name] / "train.markers")))
    bare = [
        " ".join("".join(c for at, c in enumerate(t) if not any(s.start <= at < s.stop for s in own)).split())
        for t, own in zip(texts, spans)
    ]
    vocabulary = Corpus(family[name], settings_for("tiny", {})).vocabulary
    for file, content in vocabulary.files().items():
        (tmp_path / file).write_bytes(content)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path)
    nmt.train(family[name], tmp_path / "nmt", "tiny", settings=BPE | {"max_steps": 1})
    pieces = load_vocabularies(tmp_path / "nmt", Settings(vocabulary="bpe"), has_markers=True)[0]
    assert sum(map(len, spans)) > 15
    for encode, decode in (
        (tokenizer.encode, tokenizer.decode),
        (lambda t: pieces.encode([t])[0], pieces.decode),
    ):
        for text, stems, own in zip(texts, bare, spans):
            ids, rest = encode(text), iter(encode(text))
            assert len(ids) == len(encode(stems)) + len(own) and all(n in rest for n in encode(stems))
            assert decode(ids).strip() == text


def test_a_stem_that_looks_marked_stays_whole():
    markers = Markers(["kar", "ker"], ["wa"], stems=["water", "worker"], depth=1)
    apart = markers.apart("worker workerkar catkerkar, water wawater kerb")
    assert re.sub("[\ufdd0\ufdd1]", "-", apart) == "worker worker -kar cat -ker -kar, water wa- water kerb"


def test_bits_of_stems_and_markers(family, tmp_path):
    lm.train(family["word"], tmp_path, "tiny", settings={"max_steps": 1})
    scorer = lm.Scorer(tmp_path)
    result = lm.score(scorer, family["word"] / "test.src", words=True)
    words = [word for line in result["by_line"] for word in line["words"]]
    of_markers = sum(word["bits"] for word in words if word["word"] in "kar kon kin ker kre kru".split())
    assert 0 < result["marker_bits"] == pytest.approx(of_markers)
    parts = result["stem_bits_per_word"] + result["marker_bits_per_word"]
    assert parts == pytest.approx(result["bits_per_word"])
    assert lm.score(scorer, family["none"] / "test.src")["marker_bits"] == 0
    assert "marker_bits" not in lm.score(scorer, shutil.copy(family["word"] / "test.src", tmp_path))


def test_the_last_budget_holds():
    assert settings_for("tiny", {"epochs": 2, "max-steps": 5}).epochs == 0
    assert settings_for("tiny", {"epochs": 2, "words": 5}).overridden({"width": 8}).words == 5


def test_changed_source_words_are_refused(family, tmp_path):
    root = shutil.copytree(family["none"].parents[3], tmp_path / "copy")
    (root / "lines/train-all.words").write_text("1\n")
    with pytest.raises(InputError, match="Build the family again"):
        lm.train(root / "none/seed0/fr/all", tmp_path / "model", "tiny")


def test_an_earlier_run_ends_as_it_began_and_says_so(tmp_path):
    stored = ROOT / "tests/formats/language-model-1"
    folder = shutil.copytree(stored / "model", tmp_path / "model")
    settings = json.loads((folder / "config.json").read_text())["settings"]
    for steps in (101, 102):
        with pytest.warns(SynthlangWarning, match="begun by an earlier release"):
            lm.train(stored, folder, settings=settings | {"max_steps": steps})
    assert json.loads((folder / "config.json").read_text())["settings"]["matched_by"] == "tokens"


@pytest.mark.parametrize(
    ("settings", "is_same"), [({"words": 100}, True), ({"words": 100, "matched_by": "tokens"}, False)]
)
def test_an_experiment_is_fair_and_gives_stem_bits(settings, is_same, tmp_path):
    (tmp_path / "e.toml").write_text(f"""
        kind = "language-model"
        source = {json.dumps(str(SAMPLE))}
        held_out = {{ valid = 1, test = 2 }}
        languages = {{ none = {{ order = "SOV" }}, overt = {{ order = "SOV", case = "overt" }} }}
        models.m = {{ preset = "tiny", words = 9, max_steps = 1, batch_size = 2, context = 16 }}
    """)
    synthlang.experiment(tmp_path / "e.toml", tmp_path / "out", settings=settings | {"valid_every": 2})
    logs = [log(tmp_path / "out/runs/m" / name / "seed0/all/model") for name in ("none", "overt")]
    assert (logs[0] == logs[1]) == is_same and min(own[-1][1] for own in logs) >= 100
    none, overt = (
        [float(row[f"{part}bits_per_word"]) for part in ("", "stem_", "marker_")]
        for row in csv.DictReader(lines(tmp_path / "out/results.csv"))
    )
    assert none[2] == 0 < overt[2] and overt[0] == pytest.approx(sum(overt[1:]), abs=0.01)
    assert "Stem bits" in (tmp_path / "out/results.md").read_text()
