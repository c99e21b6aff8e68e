from itertools import islice

import pytest
from support import ROOT, conllu, run

import synthlang
from synthlang import Language

CASE = ROOT / "tests/cases/language/other-clause.conllu.xz"
MAIN = "cats/NOUN/2/nsubj chased/VERB/0/root dogs/NOUN/2/obj"


def measured(sentences, language):
    report = synthlang.check(sentences, {"own": language})
    return report["languages"]["own"]["role_ambiguity"], report["confounds"]


def test_another_clause_tells_the_roles_until_each_draws_its_own_order():
    sentences = list(synthlang.read(CASE))
    ambiguity, [found] = measured(sentences, "random")
    assert ambiguity < 0.01 and (found["kind"], found["share"]) == ("other-clause", 1)
    assert "--per-clause" in found["setting"]
    assert measured(sentences, "random+overt")[1] == measured(sentences, "sov")[1] == []
    printed = run("check", CASE, "--language", "random", "--per-clause", "--fail").stdout
    assert "| Role ambiguity | 1.000 |" in printed


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        # One argument's side of the verb tells SVO from OVS, and nothing where the verb is first or last.
        ("it/PRON/5/nsubj rained/VERB/2/advcl", 2 / 3),
        ("to/PART/5/mark get/VERB/2/advcl food/NOUN/5/obj", 2 / 3),
        ("rats/NOUN/5/nsubj ate/VERB/2/advcl mice/NOUN/5/obj", 1),
        ("rats/NOUN/6/nsubj were/AUX/6/cop pests/NOUN/2/advcl", 1),
        ("rats/NOUN/7/nsubj were/AUX/7/cop in/ADP/7/case town/NOUN/2/advcl", 0),
        # Its pronouns tell its own roles, and so the order. It is half of the clauses, and is told nothing.
        ("he/PRON/5/nsubj fed/VERB/2/advcl him=he/PRON/5/obj", 1 / 2),
    ],
)
def test_a_clause_tells_only_what_a_reader_can_see_of_its_order(other, expected):
    orders = ("SVO", "SOV", "VSO", "VOS", "OSV", "OVS")
    sentence = conllu(f"{MAIN} {other}")
    texts = [Language(order, controlled=False)(sentence).to_conllu() for order in orders]
    by_cue = synthlang.statistics(texts * 10)["role_ambiguity_by_cue"]
    assert by_cue["other_clauses"] == pytest.approx(expected, abs=0.01)


def test_a_dose_of_one_fixed_order_is_closed_by_where():
    sentences, rule = list(islice(synthlang.read(CASE), 60)), {"rule": "clause-order", "order": "OVS"}
    _, [found] = measured(sentences, Language(rules=[rule | {"rate": 0.5}]))
    assert found["kind"] == "other-clause" and "`where`" in found["setting"]
    assert measured(sentences, Language(rules=[rule | {"rate": 0.5, "where": "X[upos=VERB]"}]))[1] == []


def test_how_far_a_language_is_what_it_says():
    sentences = [
        conllu(f"{MAIN} ./PUNCT/2/punct"),
        conllu(f"{MAIN} today/NOUN/2/obl"),
        conllu(f"{MAIN} and/CCONJ/5/cc slept/VERB/2/conj"),
        conllu("cats/NOUN/2/nsubj slept/VERB/0/root"),
    ]
    found = synthlang.check(sentences, ["sov", "original+overt"])["languages"]
    keys = ("transitive_clauses", "verb_final", "unchanged", "same_order")
    assert [found["sov"][key] for key in keys] == [3, 2 / 3, 1 / 4, 1 / 4]
    assert [found["original+overt"][key] for key in keys] == [3, 0, 0, 1]
    assert found["sov"]["orders"]["SOV"] == found["original+overt"]["orders"]["SVO"] == 1
    assert (
        "| Ending in their verb | 66.7% |"
        in run("check", "--language", "sov", stdin="".join(sentences)).stdout
    )
