"""Verb second, and the choices of `clause-order` about question words and adjuncts."""

import pytest
from support import say

FIN = "VerbForm=Fin"
TODAY = f"today/ADV/4/advmod Ada/PROPN/4/nsubj has/AUX/4/aux/{FIN} sold/VERB/0/root nets/NOUN/4/obj"
WHAT = (
    f"what/PRON/4/obj/PronType=Int will/AUX/4/aux/{FIN} Ada/PROPN/4/nsubj give/VERB/0/root Ivo/PROPN/4/iobj"
)
WHO = "who/PRON/2/nsubj/PronType=Int sold/VERB/0/root nets/NOUN/2/obj"
STRANDED = "who/PRON/4/obl/PronType=Int will/AUX/4/aux Ada/PROPN/4/nsubj talk/VERB/0/root to/ADP/1/case"
RELATIVE = "nets/NOUN/0/root which/PRON/4/obj/PronType=Rel Ada/PROPN/4/nsubj sold/VERB/1/acl:relcl"
WHEN = "when/ADV/3/advmod/PronType=Int Ada/PROPN/3/nsubj left/VERB/5/advcl we/PRON/5/nsubj slept/VERB/0/root"
PICKED = (
    "Ada/PROPN/2/nsubj picked/VERB/0/root up/ADP/2/compound:prt nets/NOUN/2/obj today/ADV/2/advmod "
    "to/PART/7/mark fish/VERB/2/advcl there/ADV/7/advmod"
)


@pytest.mark.parametrize(
    ("order", "words", "wanted"),
    [
        ("SOV", TODAY, "today has ada nets sold"),
        ("original", TODAY, "today has ada sold nets"),
        ("SOV", WHAT, "what will ada ivo give"),
        ("VSO", f"Ada/PROPN/3/nsubj had/AUX/3/aux/{FIN} left/VERB/0/root", "ada had left"),
        ("SOV", f"had/AUX/3/aux/{FIN} Ada/PROPN/3/nsubj left/VERB/0/root", "ada had left"),
        ("SOV", f"Ada/PROPN/2/vocative sell/VERB/0/root/{FIN} nets/NOUN/2/obj", "ada sell nets"),
        (
            "OSV",
            f"Lisbon/PROPN/5/nsubj is/AUX/5/cop/{FIN} a/DET/5/det big/ADJ/5/amod city/NOUN/0/root",
            "a big city is lisbon",
        ),
        (
            "SOV",
            f"we/PRON/2/nsubj left/VERB/0/root/{FIN} and/CCONJ/4/cc sold/VERB/2/conj/{FIN} nets/NOUN/4/obj "
            f"but/CCONJ/9/cc then/ADV/9/advmod Ada/PROPN/9/nsubj slept/VERB/2/conj/{FIN}",
            "we left and sold nets but then slept ada",
        ),
        (
            "SOV",
            f"if/SCONJ/3/mark we/PRON/3/nsubj sold/VERB/7/advcl/{FIN} nets/NOUN/3/obj ,/PUNCT/3/punct "
            f"Ada/PROPN/7/nsubj slept/VERB/0/root/{FIN}",
            "if we nets sold , slept ada",
        ),
        (
            "SOV",
            f"because/SCONJ/3/mark we/PRON/3/nsubj sold/VERB/0/root/{FIN} nets/NOUN/3/obj",
            "because we nets sold",
        ),
        (
            "SOV",
            f'Ada/PROPN/2/nsubj said/VERB/0/root/{FIN} "/PUNCT/5/punct we/PRON/5/nsubj '
            f'sold/VERB/2/ccomp/{FIN} nets/NOUN/5/obj "/PUNCT/5/punct',
            'ada said " we sold nets "',
        ),
        (
            "SOV",
            f"we/PRON/4/nsubj did/AUX/4/aux/{FIN} not/PART/4/advmod sell/VERB/0/root nets/NOUN/4/obj",
            "we did not nets sell",
        ),
        ("SOV", "we/PRON/2/nsubj sold/VERB/0/root nets/NOUN/2/obj", "we sold nets"),
    ],
)
def test_the_finite_verb_is_second(order, words, wanted):
    assert say(words, order, rules=["verb-second"], agreement="keep") == wanted


def test_a_particle_goes_with_the_verb():
    particle = {"rule": "insert", "where": "X [upos=AUX]", "form": "ne", "place": "before"}
    assert say(TODAY, "SOV", rules=[particle, "verb-second"]) == "today ne have ada nets sold"


@pytest.mark.parametrize(
    ("order", "words", "wanted"),
    [
        ("SVO", WHAT, "ada will give ivo what"),
        ("SOV", WHAT, "ada ivo what will give"),
        ("VOS", WHO, "sold nets who"),
        ("SVO", STRANDED, "ada will talk to who"),
        ("SVO", "where/ADV/0/root/PronType=Int is/AUX/1/cop Ada/PROPN/1/nsubj", "ada is where"),
        ("SVO", RELATIVE, "nets which ada sold"),
        ("SVO", WHEN, "when ada left we slept"),
    ],
)
def test_question_words_stay_in_place_under_later_rules_too(order, words, wanted):
    rule = {"rule": "clause-order", "order": order, "question_words": "in place"}
    later = {"rule": "head-direction", "relations": ["aux", "cop"], "side": "before", "upos": ["AUX"]}
    assert say(words, rules=[rule]) == say(words, rules=[rule, later]) == wanted


@pytest.mark.parametrize(
    ("order", "words", "wanted"),
    [
        ("SOV", PICKED, "ada today there to fish nets up picked"),
        ("SOV", STRANDED, "who to ada will talk"),
        ("VSO", TODAY, "have sold ada nets today"),
    ],
)
def test_adjuncts_join_the_objects(order, words, wanted):
    assert say(words, rules=[{"rule": "clause-order", "order": order, "adjuncts": "with objects"}]) == wanted
