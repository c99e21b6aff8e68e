from collections import Counter

import conllu as conllu_library
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ORDERS, conllu, subtrees, trees

import synthlang
from synthlang.trees.convert import as_sentence

tree_orders = st.sampled_from([*ORDERS, "random"])
all_orders = st.sampled_from([*ORDERS, "random", "original", "shuffle"])
cases = st.sampled_from(["overt", "implicit", "declension", "syncretic"])
CLAUSE = as_sentence(conllu("a/NN/2/nsubj b/VB/0/root c/NN/2/obj"))


@settings(max_examples=400)
@given(trees(punctuation=True), all_orders, cases)
def test_words_and_arcs_are_conserved(sentence, order, case):
    [tokens] = conllu_library.parse(synthlang.Language(order, case).apply(sentence, 3).to_conllu())
    ids = [0, *(int(token["misc"]["SourceId"]) for token in tokens)]
    arcs = sorted((ids[token["id"]], ids[token["head"]], token["deprel"]) for token in tokens)
    assert arcs == [(word.index + 1, sentence.parents[word.index] + 1, word.deprel) for word in sentence]


@settings(max_examples=300)
@given(trees(), tree_orders)
def test_subtrees_are_contiguous(sentence, order):
    position = {word: at for at, word in enumerate(synthlang.Language(order).apply(sentence, 0).order)}
    for words in subtrees(sentence):
        places = [position[word] for word in words]
        assert max(places) - min(places) + 1 == len(places)


@given(trees(punctuation=True), all_orders, cases, st.integers(0, 99))
def test_ordering_and_marking_commute(sentence, order, case, seed):
    language = synthlang.Language(order, case, seed=seed)
    both = language.apply(sentence, 5)
    marked = synthlang.Language("original", case, seed=seed).apply(sentence, 5)
    ordered = synthlang.Language(order, seed=seed).apply(sentence, 5)
    assert both.words == [marked.words[word] for word in ordered.order]
    *rules, casing = language.rules
    language.rules = (rules[0], *rules[:0:-1], casing)
    assert language.apply(sentence, 5).words == both.words


@pytest.mark.parametrize(
    ("order", "shares"), [("random", [1 / 6] * 6), ("VSO=0.6", [0.08, 0.08, 0.6, 0.08, 0.08, 0.08])]
)
def test_orders_are_drawn_in_their_shares(order, shares):
    language = synthlang.Language(order, seed=4)
    counts = Counter(language.apply(CLAUSE, index).drawn_order for index in range(30_000))
    assert [counts[name] / 30_000 for name in ORDERS] == pytest.approx(shares, abs=0.01)


def test_shuffle_is_uniform():
    language = synthlang.Language("shuffle")
    counts = Counter(language.apply(CLAUSE, index).text for index in range(30_000))
    assert [count / 30_000 for count in counts.values()] == pytest.approx([1 / 6] * 6, abs=0.01)


def test_declensions_are_60_30_10_and_belong_to_the_lemma():
    language = synthlang.Language(case="declension", seed=2)
    counts = Counter()
    for number in range(10_000):
        sentence = as_sentence(conllu(f"n{number}/NN/2/nsubj v/VB/0/root"))
        verb = language.apply(sentence, 0).words[1]
        assert verb == language.apply(sentence, number).words[1]
        counts[verb] += 1
    assert [counts[verb] / 10_000 for verb in ("vkar", "vpar", "vpa")] == pytest.approx(
        [0.6, 0.3, 0.1], abs=0.015
    )
