"""A repeated text is parsed once, and nothing in the output shows it."""

import random
import tracemalloc
from pathlib import Path

import pytest
from support import run

from synthlang.corpus.chunks import raw_chunks
from synthlang.corpus.records import Row
from synthlang.corpus.workers import Workers
from synthlang.parsers import ParserSettings, repeats
from synthlang.parsers.text.lines import Line, block_of
from synthlang.trees.sentence import Sentence

TEXTS = [
    "Yes.",
    "yes.",
    "She doesn't mend nets.",
    "She doesn’t mend nets.",
    "She <i>doesn't</i> mend nets.",
    "*MOT:\tYes.",
    "The keeper gave the goats some hay. Nora is in the shed.",
    "Nora is in the shed.",
    "Nora  is in the shed.",
    "",
]


@pytest.fixture(autouse=True)
def afresh(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(repeats, "store", repeats.Recent())


def blocks(settings, texts, first=0):
    return [[block_of(one) for one in line] for line in settings.sentences(list(map(Line, texts)), first)]


class Counting:
    def __init__(self):
        self.texts = []

    def __call__(self, texts):
        self.texts += texts
        return [[Sentence.without_tree(text.split(), "")] for text in texts]


@pytest.mark.xdist_group("spacy")
@pytest.mark.parametrize("max_bytes", [0, 3000, repeats.MAX_BYTES])
def test_a_line_gives_what_it_would_alone_whatever_is_remembered(spacy_model, monkeypatch, max_bytes):
    settings, draw = ParserSettings("spacy"), random.Random(max_bytes)
    batches = [draw.choices(TEXTS, k=draw.randint(1, 9)) for _ in range(8)]
    monkeypatch.setattr(repeats, "store", repeats.Recent(0))
    alone = [[blocks(settings, [text], at)[0] for at, text in enumerate(batch)] for batch in batches]
    monkeypatch.setattr(repeats, "store", repeats.Recent(max_bytes))
    assert [blocks(settings, batch) for batch in batches] == alone
    assert bool(repeats.store._entries) == bool(max_bytes)


@pytest.mark.xdist_group("spacy")
def test_each_occurrence_has_its_own_draws(spacy_model):
    Path("raw.txt").write_text("The keeper gave the goats some hay.\n" * 520)
    run("parse", "raw.txt", "--parser", "spacy", "--workers", 1, "-o", "parsed.conllu")
    shuffle = ["--order", "shuffle", "--workers", 1, "-q"]
    lines = run("transform", "raw.txt", "--parser", "spacy", *shuffle).stdout.splitlines()
    assert lines == run("transform", "parsed.conllu", *shuffle).stdout.splitlines()
    assert len(set(lines[:20])) > 10 and len(set(lines[500:])) > 10


@pytest.mark.xdist_group("spacy")
def test_a_network_that_feels_its_batch_is_not_remembered(spacy_model):
    import spacy

    from synthlang.parsers.spacy import _ignores_batch

    nlp = spacy.blank("en")
    nlp.add_pipe("tok2vec")
    nlp.initialize()
    assert _ignores_batch(nlp)
    # Without padding between them, a text sees the end of the one before it.
    for layer in nlp.get_pipe("tok2vec").model.walk():
        if layer.attrs.get("pad"):
            layer.attrs["pad"] = 0
    assert not _ignores_batch(nlp)


@pytest.mark.parametrize(("keys", "parsed"), [("kk", "abc"), ("kl", "abbc"), ([None, None], "abbc")])
def test_other_batches_count_only_under_the_same_key(keys, parsed):
    parse = Counting()
    for texts, key in zip(["aba", "bcc"], keys):
        found = [sentence for (sentence,) in repeats.each_once(list(texts), parse, key)]
        assert [sentence.forms[0] for sentence in found] == list(texts)
        assert len(set(map(id, found))) == len(texts)
    assert parse.texts == list(parsed)


@pytest.mark.parametrize("size", [1, 300, 30_000, 300_000])
def test_the_bound_holds_for_entries_of_any_size(size):
    tracemalloc.start()
    store = repeats.Recent(200_000)
    for number in range(3000):
        store.keep({number.to_bytes(16): bytes(size)})
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 200_000


def test_what_keeps_recurring_is_not_forgotten():
    store = repeats.Recent(1000)
    store.keep({b"often": b"x"})
    for number in range(20):
        store.keep({bytes([number]): b"x"})
        assert store.recall([b"often"])
    assert not store.recall([b"\0"])


def texts_parsed_for(chunk):
    parse = Counting()
    repeats.each_once([row.data.decode() for row in chunk.rows], parse, "key")
    return parse.texts


def test_a_change_to_one_occurrence_stays_in_it():
    lines = repeats.each_once(["a b"] * 3, Counting(), None)
    for [sentence] in lines:
        sentence.forms[0] += "s"
    assert [sentence.forms for [sentence] in lines] == [["as", "b"]] * 3


def test_workers_share_what_is_remembered():
    rows = [Row(number, b"%d" % number) for number in range(1000)]
    for expected in (1000, 0):
        chunks = raw_chunks("text", rows, ParserSettings("none"))
        assert sum(map(len, Workers(2).map(texts_parsed_for, chunks))) == expected


def test_a_users_parser_is_asked_about_every_line():
    Path("counter.py").write_text(
        "from synthlang import registry\n"
        "@registry.parsers.register('counter')\n"
        "class Counter:\n"
        "    reuse_key = 'inherited from a built-in'\n"
        "    def __init__(self, settings): self.own = iter('abc')\n"
        "    def fingerprint(self): return {}\n"
        "    def parse(self, texts):\n"
        "        return [[f'1\\t{t}\\t{next(self.own)}\\tX\\t_\\t_\\t0\\troot\\t_\\t_\\n'] for t in texts]\n"
    )
    parsed = run("parse", "--parser", "counter", "--plugin", "counter.py", "-q", stdin="Yes\n" * 3).stdout
    assert [row.split("\t")[2] for row in parsed.splitlines() if "\t" in row] == list("abc")


@pytest.mark.xdist_group("spacy")
def test_spacys_strings_are_freed_unless_the_model_has_changed(spacy_model, monkeypatch):
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("parser").add_label("nsubj")
    nlp.initialize()
    nlp.to_disk("model")
    monkeypatch.setattr("synthlang.parsers.spacy._NEW_STRINGS", 0)
    settings = ParserSettings("spacy", model="model")
    parser = settings.kind(settings)
    parser.parse(["zorbs"])
    parser.parse(["glimps"])
    assert "zorbs" not in parser._loaded[0].vocab.strings
    nlp.to_disk("model")
    parser.parse(["zorbs"])
    assert "glimps" in parser._loaded[0].vocab.strings
