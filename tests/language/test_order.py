import pytest
from support import SAMPLE, conllu, say

import synthlang
from synthlang.language.rules.order.clause_order import order_weights


@pytest.mark.parametrize(
    ("number", "order", "expected"),
    [
        (0, "VSO", "say the woman often invited her sisters her for dinner ."),
        (2, "OVS", "the children two old maps give the teacher ."),
        (3, "SOV", "lisbon a hilly city is ."),
        (4, "VOS", "do not chase the fox the dogs ."),
        (5, "OVS", "bread sell the baker who the mill own ."),
        (6, "SOV", "which song she do like ?"),
        (7, "SOV", "they the roof of the barn to paint want ."),
        (8, "SOV", "the farmer the lamb picked up and him thanked ."),
        (9, "VSO", "know we that eat the birds seeds ."),
        (10, "SOV", 'the sailor the boat " home " call .'),
        (11, "VSO", "is the keys to the cellar rusty ."),
    ],
)
def test_blocks_move_whole(number, order, expected):
    sentence = list(synthlang.read(SAMPLE))[number]
    assert synthlang.Language(order, controlled=False).apply(sentence, 0).text == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("it/PRP/5/nsubj is/VBZ/5/cop not/RB/5/advmod very/RB/5/advmod big/JJ/0/root", "it very big is not"),
        ("he/PRP/3/nsubj is/VBZ/3/cop fond/JJ/0/root of/IN/5/case tea/NN/3/obl", "he fond of tea is"),
        ("it/PRP/3/nsubj is/VBZ/3/cop big/JJ/0/root and/CC/5/cc red/JJ/3/conj", "it big and red is"),
        ("what/WP/0/root is/VBZ/1/cop love/NN/1/nsubj ?/./1/punct", "what love is ?"),
        ("is/VBZ/3/cop he/PRP/3/nsubj tall/JJ/0/root ?/./3/punct", "he tall is ?"),
        (
            "luck/NN/5/nsubj:outer is/VBZ/5/cop that/IN/5/mark we/PRP/5/nsubj won/VBD/0/root it/PRP/5/obj",
            "luck that we it won is",
        ),
        ("not/RB/4/advmod if/IN/4/mark we/PRP/4/nsubj see/VBP/0/root it/PRP/4/obj", "not if we it see"),
        ("we/PRP/3/nsubj \"/``/3/punct saw/VBD/0/root \"/''/3/punct it/PRP/3/obj", 'we it " saw "'),
        ("we/PRP/2/nsubj saw/VBD/0/root (/-LRB-/2/punct it/PRP/2/obj )/-RRB-/2/punct", "we ( it ) saw"),
        ("we/PRP/2/nsubj saw/VBD/0/root it/PRP/2/obj ././3/punct", "we it saw ."),
        (
            "we/PRP/2/nsubj said/VBD/0/root \"/``/4/punct go/VB/2/ccomp !/./4/punct \"/''/4/punct",
            'we " go ! " said',
        ),
        (
            "we/PRP/2/nsubj said/VBD/0/root \"/``/4/punct go/VB/2/ccomp ././2/punct \"/''/2/punct",
            'we " go " said .',
        ),
    ],
)
def test_hard_clauses_in_sov(words, expected):
    assert say(words, "SOV") == expected


def test_words_between_two_objects_stay_put_under_svo():
    words = "we/PRP/2/nsubj gave/VBD/0/root him/PRP/2/iobj today/NN/2/obl tea/NN/2/obj"
    assert say(words, "SVO") == "we gave he today tea"


def test_original_keeps_crossing_arcs():
    words = "news/NN/2/nsubj came/VBD/0/root today/NN/2/obl of/IN/5/case war/NN/1/nmod"
    assert say(words) == "news came today of war"
    assert say(words, "SVO") == "news of war came today"


def test_left_over_weight_is_spread():
    assert order_weights("vso=0.6") == {
        "VSO": 0.6,
        **dict.fromkeys(["SVO", "SOV", "VOS", "OSV", "OVS"], 0.08),
    }
    assert order_weights("VOS=0.4, VSO=0.6") == {"VSO": 0.6, "VOS": 0.4}


@pytest.mark.parametrize(
    "order", ["SOW", "VSO=1.2", "VSO=0.7,VOS=0.7", "VSO=nan", "VSO=0,6", "VSO=.1,vso=.1", ""]
)
def test_bad_orders_are_refused(order):
    with pytest.raises(synthlang.SynthlangError):
        synthlang.Language(order)


def test_per_clause_draws_differ_within_a_sentence():
    sentence = next(synthlang.read(SAMPLE))
    drawn = [synthlang.Language("random", per_clause=True).apply(sentence, i).drawn_order for i in range(600)]
    assert len(set(map(tuple, drawn))) == 36


def test_draws_are_the_same_on_every_machine():
    sentence = conllu("a/NN/2/nsubj b/VB/0/root c/NN/2/obj")
    drawn = [synthlang.Language("random", seed=1).apply(sentence, i).drawn_order for i in range(6)]
    assert drawn == ["SOV", "OVS", "VSO", "SOV", "VSO", "OSV"]
    shuffled = synthlang.Language("shuffle", seed=1).apply(next(synthlang.read(SAMPLE)), 0)
    assert shuffled.source_ids == [8, 10, 9, 7, 5, 11, 1, 4, 6, 3, 2]
