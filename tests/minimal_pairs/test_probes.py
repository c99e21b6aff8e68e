"""`pairs`, `show` and `--arguments`."""

import json
import os
import random
import subprocess
from html.parser import HTMLParser

import pytest
from support import COMMAND, SAMPLE, conllu, run

import synthlang
from synthlang import Language
from synthlang.errors import SynthlangWarning
from synthlang.realization.arcs import _levels

SENTENCES = list(synthlang.read(SAMPLE))


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ({"order": "SOV", "case": "overt"}, {"case", "verb-marking", "order"}),
        ({"order": "SOV"}, {"order"}),
        ({"order": "random", "case": "declension"}, {"case", "verb-marking", "order"}),
        ({"order": "random", "case": "syncretic", "per_clause": True}, {"verb-marking"}),
        ({"order": "shuffle", "case": "overt", "verb_marking": "none"}, {"case"}),
        ({"order": "shuffle"}, set()),
    ],
)
def test_violations_need_something_to_violate(options, kinds):
    language = Language(**options)
    pairs = list(synthlang.pairs(SENTENCES, language))
    assert {pair["UID"] for pair in pairs} == kinds
    for pair in pairs:
        good, bad = pair["sentence_good"].split(), pair["sentence_bad"].split()
        assert good == language.apply(SENTENCES[pair["line"] - 1], pair["line"] - 1).words
        if pair["UID"] == "order":
            assert sorted(good) == sorted(bad) and good != bad
        else:
            assert sum(a != b for a, b in zip(good, bad, strict=True)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "order = { SOV = 0.9, OSV = 0.1 }\nper_clause = true",
        'order = "VSO"\nrules = [{ rule = "head-direction", relations = "nsubj", before = 0.3 }]',
        'order = "SOV"\nrules = [{ rule = "case", probability = 0.5, form = "phrase" }]',
        'order = "VOS"\nrules = [{ rule = "reverse", part = "rest" }]',
        'rules = [{ rule = "case", paradigm = { nsubj = "", dobj = "o", iobj = "o" }, probability = 0.5 }]',
    ],
)
def test_no_twin_is_a_sentence_of_the_language(tmp_path, text):
    (tmp_path / "l.toml").write_text(text)
    language = Language.load(tmp_path / "l.toml")
    pairs = list(synthlang.pairs(SENTENCES, language))
    assert pairs
    for pair in pairs:
        sayable = {language.apply(SENTENCES[pair["line"] - 1], index).text for index in range(200)}
        assert pair["sentence_bad"] not in sayable


def test_arguments_and_attractors():
    output = run("transform", SAMPLE, "--to", "jsonl", "--arguments", "-q").stdout
    record = json.loads(output.splitlines()[11])
    assert record["text"] == "the keys to the cellar is rusty ."
    subject = {"role": "nsubj", "position": 1, "number": "pl", "distance": 4, "attractors": [4]}
    assert record["verbs"] == [{"position": 5, "arguments": [subject]}]
    run("transform", SAMPLE, "--arguments", fails=True)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text.append(data)


def test_corpus_text_stays_text(tmp_path):
    corpus = conllu('<script>/NOUN/2/nsubj "onload/VERB/0/root \x1b[2J/NOUN/2/obj:<img>')
    run("show", "--order", "SOV", "--html", tmp_path / "page.html", stdin=corpus)
    page = Page((tmp_path / "page.html").read_text())
    assert {"script", "img", "link"}.isdisjoint(page.tags)
    assert {"onload", "src", "href"}.isdisjoint(page.attributes)
    assert page.text.count("<script>") == 2
    assert (page.tags.count("line"), page.tags.count("path")) == (3, 8)
    assert "\\x1b[2J" in run("show", stdin=corpus).stdout


def test_a_sentence_over_the_limit_gives_a_warning_and_no_pairs():
    def sentence(size):
        return conllu("dogs/NOUN/2/nsubj bark/VERB/0/root" + " on/ADV/2/advmod" * (size - 2))

    with pytest.warns(SynthlangWarning, match="Sentence 1 .* 501 words, and the limit is 500"):
        pairs = list(synthlang.pairs([sentence(501), sentence(500)], Language("SOV", "overt")))
    assert {pair["line"] for pair in pairs} == {2}


def test_an_arc_stands_one_above_the_shorter_arcs_that_it_overlaps():
    rng = random.Random(0)
    for _ in range(300):
        arcs = [(*sorted(rng.sample(range(12), 2)), name) for name in range(rng.randrange(12))]
        expected = {}
        for start, end, name in sorted(arcs, key=lambda arc: arc[1] - arc[0]):
            below = [expected.get(other, 0) for left, right, other in arcs if left < end and start < right]
            expected[name] = max(below) + 1
        assert _levels(arcs) == expected


@pytest.mark.parametrize("encoding", ["ascii", "latin-1", "cp1252"])
def test_any_text_can_be_printed_in_any_encoding(tmp_path, encoding):
    path = tmp_path / "猫.conllu"
    path.write_text(conllu("猫/NOUN/0/root"), encoding="utf-8")

    def printed(*job):
        environment = os.environ | {"PYTHONIOENCODING": encoding}
        return subprocess.run([*COMMAND, *job, path], env=environment, capture_output=True, check=True).stdout

    # Click takes an ASCII stream for a mistake, and writes UTF-8 to it.
    expected = "猫".encode() if encoding == "ascii" else rb"\u732b"
    assert expected in printed("show")
    assert expected in printed("stats")
    assert printed("transform") == "猫\n".encode()
