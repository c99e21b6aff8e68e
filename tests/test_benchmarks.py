"""Minimal pairs that cannot be won without context, and benchmarks carried into a language."""

import json
import re
import warnings
from collections import Counter
from itertools import islice

import pytest
from support import SAMPLE, conllu, lines, run

import synthlang
from synthlang.files.reading import read_lines
from synthlang.language.pairs.carrying import Carrier, for_benchmarks
from synthlang.trees.convert import as_sentence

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


def test_a_bad_sentence_takes_the_good_one_s_tree_only_if_words_were_substituted():
    good = as_sentence(conllu("dogs/NNS/2/nsubj chase/VBP/0/root cats/NNS/2/obj"))
    misparsed = as_sentence(conllu("dogs/NNS/3/compound chases/NNS/3/compound cats/NNS/0/root"))
    moved = as_sentence(conllu("chase/VB/0/root dogs/NNS/3/compound cats/NNS/1/obj"))
    carrier = Carrier([synthlang.Language("OVS", agreement="keep")])
    assert carrier({"UID": "a"}, good, misparsed, 0) == [
        {"UID": "a", "sentence_good": "cats chase dogs", "sentence_bad": "cats chases dogs"}
    ]
    assert carrier({}, good, moved, 0)[0]["sentence_bad"] == "dogs cats chase"


def test_carried_pairs_share_their_draws_and_survive_in_all_languages_or_none(tmp_path):
    texts = [("a b c d e", "a b x d e"), ("a b", "A b"), ("a b c", "a b")]
    stdin = "".join(
        json.dumps({"sentence_good": good, "n": 1, "sentence_bad": bad}) + "\n" for good, bad in texts
    )
    flags = ("--carry", "--parser", "none", "--language", "shuffle", "--language", "shuffle-control")
    assert (
        "1 pairs kept, 2 dropped (identical: 1; unequal length: 1)"
        in run("pairs", *flags, "-o", tmp_path, stdin=stdin).stderr
    )
    [shuffled], [control] = (
        map(json.loads, lines(tmp_path / f"{name}.jsonl")) for name in ("shuffle", "shuffle-control")
    )
    assert control == {"sentence_good": "a b c d e", "n": 1, "sentence_bad": "a b x d e"}
    assert control["sentence_good"] != shuffled["sentence_good"] == shuffled["sentence_bad"].replace("x", "c")
    assert (
        "line 1: 'sentence_bad'"
        in run("pairs", *flags[:5], stdin='{"sentence_good": "a"}', fails=True).stderr
    )


@pytest.mark.filterwarnings("ignore::synthlang.SynthlangWarning")
def test_most_of_blimp_survives_into_head_final(data, spacy_model):
    records = [json.loads(line) for line in islice(read_lines(data / "blimp/pairs.jsonl.xz"), 0, None, 25)]
    kept = list(synthlang.carry(records, "head-final", parser="spacy"))
    assert len(kept) >= 0.9 * len(records)
    assert all(pair["sentence_good"] != pair["sentence_bad"] and pair["UID"] for pair in kept)


def test_carrying_warns_where_the_language_would_have_removed_agreement():
    with pytest.warns(synthlang.SynthlangWarning, match="The pairs keep agreement"):
        assert for_benchmarks(synthlang.Language("SOV")).signature.startswith("order:SOV")
    with warnings.catch_warnings(action="error"):
        for agreement in ("keep", "remove"):
            language = synthlang.Language("SOV", agreement=agreement)
            assert for_benchmarks(language).signature == language.signature
        for_benchmarks(synthlang.Language.load("shuffle-fresh"))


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


def test_a_full_stop_that_is_shuffled_with_its_word_is_a_warning():
    def carried(end):
        pair = {"sentence_good": f"Dogs bark{end}", "sentence_bad": f"Dogs barks{end}"}
        return list(synthlang.carry([pair], "shuffle-local-3", parser="none"))

    with pytest.warns(synthlang.SynthlangWarning, match=r"'bark\.' is one word"):
        carried(".")
    with warnings.catch_warnings(action="error"):
        assert carried(" .")
