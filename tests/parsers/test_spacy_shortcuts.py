"""Work that is done once for each kind of word gives what spaCy's own pipeline gives."""

import random
import subprocess
import sys
from importlib.util import find_spec

import pytest

from synthlang.parsers.spacy_shortcuts import TabledPipeline, embed_each_word_once
from synthlang.trees.spacy_docs import columns_of

spacy = pytest.importorskip("spacy")
pytestmark = pytest.mark.xdist_group("spacy")
PHRASES = [
    *("there are nets", "let's go", "we're gonna win", "it ain't so", "y'all got it", "let them", "  \n"),
    *("she saw the saw", "her leaves fell", "he leaves her", "Geese were flying", "that is better", "?", ","),
]


def texts(count):
    draws = random.Random(25)
    return ["", *(" ".join(draws.choices(PHRASES, k=draws.randint(1, 3))) for _ in range(count))]


def parsed(pipeline, docs):
    batches = [docs[at : at + 7] for at in range(0, len(docs), 7)]
    return [list(map(list, columns)) for batch in batches for columns in pipeline.columns(batch)]


def test_parses_are_those_of_the_library(spacy_model):
    nlp, given = spacy.load(spacy_model, exclude=["ner", "senter"]), texts(60)
    expected = list(nlp.pipe(given))
    embed_each_word_once(nlp, max_words=30)
    pipeline, docs = TabledPipeline(nlp), list(map(nlp.make_doc, given))
    assert pipeline.tabled == ["attribute_ruler", "lemmatizer"]
    assert parsed(pipeline, docs) == list(map(columns_of, expected))
    assert docs[1].tensor == pytest.approx(expected[1].tensor, abs=1e-4)
    assert not nlp.get_pipe("lemmatizer").cache
    parsed(pipeline, [nlp.make_doc(str(number)) for number in range(100)])
    (once,) = [layer for layer in nlp.get_pipe("tok2vec").model.walk() if layer.name == "once"]
    assert 0 < len(once.attrs["known"]) <= 30 + 7
    assert not any(parsed(pipeline, [nlp.make_doc("")])[0])


@pytest.mark.parametrize(
    ("pattern", "attrs", "index", "is_tabled"),
    [
        ([{"lower": "her"}], {"POS": "PRON", "MORPH": "Case=Acc"}, 0, True),
        ([{"LOWER": "her"}, {"LOWER": "leaves"}], {"POS": "NOUN"}, 1, True),
        ([{"LOWER": "he", "OP": "?"}, {"LOWER": "leaves"}], {"LEMMA": "go"}, -1, True),
        ([{"LOWER": "the", "OP": "!"}, {"LOWER": "saw"}], {"LEMMA": "see"}, 1, True),
        ([{"IS_SENT_START": True}], {"TAG": "FIRST"}, 0, True),
        ([{"SPACY": False}], {"TAG": "JOINED"}, 0, True),
        ([{"LOWER": "saw"}], {"NORM": "see"}, 0, False),
    ],
)
def test_the_rules_of_any_pipeline_hold(pattern, attrs, index, is_tabled):
    nlp = spacy.blank("xx")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{"IS_ALPHA": True}]], {"POS": "X", "LEMMA": "any"})
    ruler.add([pattern], attrs, index)
    pipeline, given = TabledPipeline(nlp, max_words=10), texts(60)
    assert bool(pipeline.tabled) == is_tabled
    assert parsed(pipeline, list(map(nlp.make_doc, given))) == list(map(columns_of, nlp.pipe(given)))
    parsed(pipeline, [nlp.make_doc(str(number)) for number in range(100)])
    assert len(pipeline.table) <= 10 + 7


def test_rules_before_another_component_run_in_their_place():
    nlp = spacy.blank("xx")
    nlp.add_pipe("attribute_ruler")
    nlp.add_pipe("sentencizer")
    assert not TabledPipeline(nlp).tabled


@pytest.mark.skipif(bool(find_spec("curated_transformers")), reason="an extension may need PyTorch")
def test_torch_is_hidden_only_from_a_model_that_does_without_it(tmp_path):
    for name, layer in {"plain": "MaxoutWindowEncoder.v2", "lstm": "TorchBiLSTMEncoder.v1"}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "config.cfg").write_text(f'@architectures = "spacy.{layer}"')
    program = """
import sys, pathlib
from synthlang.machine.process import take_over_process
from synthlang.parsers.spacy_shortcuts import import_spacy
take_over_process()
for name in ("lstm", "plain"):
    import_spacy(pathlib.Path(sys.argv[1], name))
    print("spacy" in sys.modules, "torch" in sys.modules)
"""
    said = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True)
    # The first is left to an ordinary import. After the second, nothing stands in the way of one for PyTorch.
    assert said.splitlines() == ["False False", "True False"]


def test_torch_is_not_hidden_from_a_plugin(tmp_path):
    (tmp_path / "mine.py").write_text("")
    program = """
import sys, pathlib, synthlang
from synthlang.machine.process import take_over_process
from synthlang.parsers.spacy_shortcuts import import_spacy
take_over_process()
synthlang.load_plugin(pathlib.Path(sys.argv[1], "mine.py"))
import_spacy(pathlib.Path(sys.argv[1]))
print("spacy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True) == "False\n"
