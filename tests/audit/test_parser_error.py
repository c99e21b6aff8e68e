import json
from pathlib import Path

import pytest
from support import SAMPLE, conllu, run

import synthlang
from synthlang import Language
from synthlang.audit.parser_error import Reparsed, gold_agreement
from synthlang.trees.convert import as_sentence

RIGHT = "cats/NOUN/2/nsubj sent/VERB/0/root e-mail/NOUN/2/obj"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def agreement(gold, *parts, order="random"):
    pairs = [(as_sentence(conllu(gold)), [as_sentence(conllu(part)) for part in parts])] * 20
    compared, shares = gold_agreement(Reparsed("gold", "parser", pairs), {"own": Language(order)})
    return shares["own"], compared["split"], compared["retokenized"]


def test_other_words_or_sentences_count_only_if_the_text_differs():
    pieces = "cats/NOUN/2/nsubj sent/VERB/0/root e/NOUN/5/compound -/PUNCT/5/punct mail/NOUN/2/obj"
    assert agreement(RIGHT, pieces) == (1, 0, 20)
    assert agreement(
        f"{RIGHT} ./PUNCT/2/punct thanks/NOUN/2/parataxis", f"{RIGHT} ./PUNCT/2/punct", "thanks/NOUN/0/root"
    ) == (1, 20, 0)
    assert agreement(RIGHT, "cats/NOUN/2/nsubj sent/VERB/0/root", "e-mail/NOUN/0/root", order="SOV")[0] == 0


def test_a_parser_is_measured_against_a_treebank(spacy_model):
    (own,) = synthlang.parse(["The cat chased the dog."], parser="spacy", model=spacy_model)
    right = Language.load("unchanged")(own).to_conllu()
    Path("gold.conllu").write_text(right * 3 + right.replace("\tobj\t", "\tobl\t"))
    names, parser = ["original", "sov"], {"name": "spacy", "model": spacy_model}
    found = synthlang.check(synthlang.read(SAMPLE), names, gold="gold.conllu", parser=parser)
    assert [summary["gold_agreement"] for summary in found["languages"].values()] == [1, 0.75]
    assert found["gold"]["sentences"] == 4 and spacy_model in found["gold"]["parser"]
    flags = ("--gold", "gold.conllu", "--language", "original", "--language", "sov", "--parser", "spacy")
    assert json.loads(run("check", SAMPLE, *flags, "--model", spacy_model, "--json").stdout) == found
    Path("family.toml").write_text(
        f'source = {json.dumps(str(SAMPLE))}\nlanguages = ["original", "sov"]\n'
        f'parser = {{ name = "spacy", model = "{spacy_model}" }}'
    )
    printed = run("check", "family.toml", "--gold", "gold.conllu").stdout
    assert "| Same as from the gold tree | 100.0% | 75.0% |" in printed


@pytest.mark.parametrize(
    ("text", "parser", "message"),
    [("The cat slept.\n", "spacy", "not CoNLL-U"), (conllu(RIGHT), "none", "no trees")],
)
def test_gold_needs_trees_on_both_sides(text, parser, message):
    Path("gold").write_text(text)
    with pytest.raises(synthlang.SynthlangError, match=message):
        synthlang.check([], ["sov"], gold="gold", parser=parser)
