"""Minimal pairs that cannot be won without context."""

import json
import re
from collections import Counter
from itertools import islice

import pytest
from support import SAMPLE, conllu, lines, run

import synthlang

SENTENCES = list(synthlang.read(SAMPLE))


@pytest.mark.parametrize("violation", ["case", "verb-marking"])
def test_preferring_the_commoner_marker_scores_chance(data, violation):
    sentences = list(synthlang.read(data / "ewt/test.conllu.xz"))

    def markers(text):
        return Counter(re.findall(r"\.(?:nsubj|dobj|iobj)\.(?:sg|pl)", text))

    frequency = markers(" ".join(out.text for out in synthlang.transform(sentences, "sov+overt")))
    wins = []
    for pair in synthlang.pairs(sentences, "sov+overt", violations=violation):
        good, bad = markers(pair["sentence_good"]), markers(pair["sentence_bad"])
        [was], [becomes] = good - bad, bad - good
        wins.append(frequency[was] > frequency[becomes])
    assert len(wins) > 500 and 0.47 <= sum(wins) / len(wins) <= 0.53


def test_a_hop_s_marker_is_misplaced_alike_in_the_language_and_its_control(tmp_path):
    flags = ("--language", "hop-4", "--language", "hop-0", "--violation", "marker-position")
    run("pairs", SAMPLE, *flags, "-o", tmp_path)
    hop, control = ([json.loads(line) for line in lines(tmp_path / f"hop-{n}.jsonl")] for n in (4, 0))
    assert hop and [pair["line"] for pair in hop] == [pair["line"] for pair in control]
    assert hop == list(synthlang.pairs(SENTENCES, "hop-4", violations="marker-position", match=["hop-0"]))
    for pair in hop + control:
        assert sorted(pair["sentence_good"].split()) == sorted(pair["sentence_bad"].split())
        assert pair["sentence_good"] != pair["sentence_bad"]
        assert (pair["field"], pair["linguistics_term"]) == ("syntax", "marker_position")


def test_no_pairs_come_with_a_reason():
    result = run("pairs", SAMPLE, "--language", "random+syncretic", "--violation", "case", "-q")
    assert not result.stdout and "markers that differ by role" in result.stderr


@pytest.mark.parametrize("name", ["kallini-hop-control", "kallini-shuffle-control"])
def test_order_pairs_over_subwords_have_the_same_pieces(data, name):
    sentences = islice(synthlang.read(data / "ewt/test.conllu.xz"), 150)
    found = list(synthlang.pairs(sentences, name, violations=["order"]))
    assert len(found) > 30
    assert all(sorted(pair["ids_good"]) == sorted(pair["ids_bad"]) for pair in found)


def test_no_order_pair_is_given_away_by_a_moved_capital():
    found = list(synthlang.pairs(SENTENCES, synthlang.Language("SOV", casing="keep"), violations=["order"]))
    assert len(found) > 5
    assert all(pair["sentence_good"].split()[0] == pair["sentence_bad"].split()[0] for pair in found)


def test_without_case_an_order_twin_is_never_a_mere_swap_of_subject_and_object():
    sentence = conllu("dogs/NNS/2/nsubj chase/VBP/0/root cats/NNS/2/obj")
    order = dict.fromkeys(["SVO", "SOV", "VSO", "OSV", "VOS"], 0.2)

    def twins(case):
        language = synthlang.Language(order, case, verb_marking="none")
        return list(synthlang.pairs([sentence] * 30, language, violations="order"))

    assert any(pair["sentence_good"].split()[1] == "chase" for pair in twins("overt"))
    assert all(pair["sentence_good"].split()[1] != "chase" for pair in twins("none"))


def test_a_second_run_with_other_languages_leaves_the_first_one_s_files_alone(tmp_path):
    def write(*names, fails=False):
        return run("pairs", SAMPLE, *(f"--language={name}" for name in names), "-o", tmp_path, fails=fails)

    write("sov", "vso")
    before = {path.name: path.read_bytes() for path in tmp_path.glob("*.jsonl")}
    assert "holds vso.jsonl from an earlier run" in write("sov", "vos", fails=True).stderr
    assert {path.name: path.read_bytes() for path in tmp_path.glob("*.jsonl")} == before
    write("sov", "vos", "vso")
