import json
import math
from itertools import permutations, product
from statistics import mean

import pytest
from hypothesis import given, settings
from support import SAMPLE, conllu, run, trees

import synthlang
from synthlang import Language, order_distance, statistics
from synthlang.analysis.measures import dependency_lengths
from synthlang.trees.realization import linearize


def length(sentence, order):
    position = {word: at for at, word in enumerate(order)}
    return sum(abs(position[word.index] - position[word.parent.index]) for word in sentence if word.parent)


def measured(sentences, language):
    return statistics(out.to_conllu() for out in synthlang.transform(sentences, language))


@settings(max_examples=200)
@given(trees(max_size=8))
def test_baselines_match_brute_force(sentence):
    arrangements = product(*(map(list, permutations(family)) for family in sentence.families))
    lengths = [length(sentence, linearize(families)) for families in arrangements]
    assert length(sentence, Language.load("min-dependency-length").apply(sentence, 0).order) == min(lengths)
    actual = length(sentence, range(len(sentence)))
    assert dependency_lengths(sentence) == pytest.approx((actual, mean(lengths), min(lengths)))


def test_measures_of_two_sentences():
    found = statistics(
        [
            conllu("we/PRON/3/nsubj ,/PUNCT/3/punct saw/VERB/0/root it/PRON/3/obj"),
            conllu("we/PRON/3/nsubj it/PRON/3/obj saw/VERB/0/root"),
        ]
    )
    assert (found["tokens"], found["types"], found["order_entropy"]) == (6, 3, 1)
    assert found["orders"]["SVO"] == found["orders"]["SOV"] == 0.5
    assert found["head_direction"]["PRON VERB obj"] == {"before": 0.5, "count": 2}
    assert found["direction_entropy"] == 0.5
    assert found["dependency_length"] == pytest.approx({"actual": 5 / 4, "random": 4 / 3, "least": 1})


def test_case_resolves_what_free_order_leaves_ambiguous():
    sentences = [derivation.sentence() for derivation in synthlang.Grammar.load("toy").sample(600)]
    fixed, free = (measured(sentences, Language(order)) for order in ("SOV", "random"))
    marked = measured(sentences, Language("random", "overt"))
    assert (fixed["role_ambiguity"], free["role_ambiguity"], marked["role_ambiguity"]) == (0, 1, 0)
    assert free["order_entropy"] == pytest.approx(math.log2(6), abs=0.03)
    assert marked["types"] > free["types"]


def test_command(tmp_path):
    other = tmp_path / "$x$.conllu"
    run("transform", SAMPLE, "--order", "VOS", "-o", other)
    report = json.loads(run("stats", SAMPLE, other, "--json", "--plot", tmp_path / "plot.svg").stdout)
    assert report["distances"][str(SAMPLE)][str(SAMPLE)] == 0 < report["distances"][str(SAMPLE)][str(other)]
    assert "$x$.conllu" in (tmp_path / "plot.svg").read_text()
    assert "not CoNLL-U" in run("stats", "-", stdin="Just text.\n", fails=True).stderr
    assert "no dependencies" in run("fit", "-", stdin="", fails=True).stderr


def test_distances_rank_as_published(data):
    english = statistics(synthlang.read(data / "ewt/test.conllu.xz"))
    targets = (statistics(synthlang.read(data / f"ud/{code}.conllu.xz")) for code in ("fr", "de", "hi", "ja"))
    distances = [order_distance(english, target) for target in targets]
    assert distances == sorted(distances)


@pytest.mark.parametrize(
    ("code", "most"), [("ja", 0.25), ("hi", 0.25), ("ko", 0.25), ("ar", 0.5), ("fr", 0.5)]
)
def test_a_fitted_language_approaches_unseen_sentences(data, tmp_path, code, most):
    english, target = (
        list(synthlang.read(data / f"{name}.conllu.xz")) for name in ("ewt/test", f"ud/{code}")
    )
    half = len(target) // 2
    (tmp_path / "fitted.toml").write_text(synthlang.fit(target[:half]))
    before, held_out = statistics(english), statistics(target[half:])
    after = measured(english, Language.load(tmp_path / "fitted.toml"))
    assert (after["sentences"], after["tokens"]) == (before["sentences"], before["tokens"])
    assert order_distance(after, held_out) <= most * order_distance(before, held_out)
