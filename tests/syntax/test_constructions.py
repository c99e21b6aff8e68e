"""Constructions whose arguments, scope or spelling a tree does not show at a glance."""

import pytest
from support import ROOT, conllu, run, say

import synthlang

CASES = ROOT / "tests" / "cases" / "language"
SOUP = "soup/NOUN/0/root cooks=cook/NOUN/3/nsubj/Number=Plur"


def in_language(name, words):
    return synthlang.Language.load(name).apply(conllu(words), 0).text


@pytest.mark.parametrize(
    ("case", "options", "right"),
    [
        (
            "bare-relative.conllu",
            "--language ergative",
            "the soup.abs.sg the cook.erg.sg made.abs.sg.erg.sg boiled.abs.sg .",
        ),
        (
            "shared-subject.conllu",
            "--language sov+overt",
            "the miner.nsubj.pl sang.nsubj.pl and danced.nsubj.pl .",
        ),
        ("tensed-conjunct.conllu", "--language head-final-strict", "the judge sing did not but danced ."),
        ("to-be.conllu", "--language head-final-strict", "the nurse calm be to tried ."),
        ("adjective-clause.conllu", "--language head-final-strict", "the pilot leave to eager was ."),
        ("adjective-clause.conllu", "--language head-final", "the pilot leave to eager was ."),
        (
            "hyphen.txt",
            "--case overt --parser spacy",
            "the clerk.nsubj.sg greeted.dobj.sg.nsubj.sg the co - owner.dobj.sg .",
        ),
        ("elision.conllu", "--lang fr --order SVO", "marie invite il ."),
        ("elision.conllu", "--lang fr --order SVO --no-controlled", "marie invite l' ."),
        ("nominaliser.conllu", "--lang ja --order SVO --no-controlled", "読む の は 本 を 楽しい 。"),
    ],
)
def test_cases(case, options, right):
    assert run("transform", CASES / case, *options.split(), "-q").stdout == right + "\n"


@pytest.mark.parametrize(
    ("words", "right"),
    [
        (
            f"{SOUP} want/VERB/1/acl:relcl to/PART/5/mark make/VERB/3/xcomp",
            "soup cook.abs.pl want.abs.pl to make.abs.sg",
        ),
        (f"{SOUP} swam/VERB/1/acl:relcl in/ADP/3/obl", "soup cook.abs.pl swam.abs.pl in"),
        ("day/NOUN/0/root Ada/PROPN/3/nsubj left/VERB/1/acl:relcl", "day ada.abs.sg left.abs.sg"),
        (
            f"{SOUP} made/VERB/1/acl:relcl and/CCONJ/5/cc ate/VERB/3/conj",
            "soup cook.erg.pl made.abs.sg.erg.pl and ate.abs.sg.erg.pl",
        ),
        (
            "Ada/PROPN/2/nsubj sang/VERB/0/root and/CCONJ/4/cc ate/VERB/2/conj it/PRON/4/obj",
            "ada.abs.sg sang.abs.sg and ate.abs.sg.erg.sg it.abs.sg",
        ),
        (
            "Ada/PROPN/2/nsubj washed/VERB/0/root and/CCONJ/4/cc dried/VERB/2/conj it/PRON/2/obj",
            "ada.erg.sg washed.abs.sg.erg.sg and dried.abs.sg.erg.sg it.abs.sg",
        ),
        (
            "Ada/PROPN/2/nsubj ate/VERB/0/root it/PRON/2/obj and/CCONJ/6/cc was=be/AUX/6/cop ill/ADJ/2/conj",
            "ada.erg.sg ate.abs.sg.erg.sg it.abs.sg and was.abs.sg ill",
        ),
        (
            "it/PRON/2/nsubj rained/VERB/0/root so/ADV/4/advmod stay/VERB/2/conj/Mood=Imp|VerbForm=Fin",
            "it.abs.sg rained.abs.sg so stay",
        ),
    ],
)
def test_a_verb_repeats_its_understood_arguments(words, right):
    assert in_language("ergative", words) == right


def test_uncontrolled_verbs_repeat_only_their_own_dependents():
    words = "Ada/PROPN/2/nsubj sang/VERB/0/root and/CCONJ/4/cc danced/VERB/2/conj"
    assert say(words, case="overt", controlled=False) == "ada.nsubj.sg sang.nsubj.sg and danced"


@pytest.mark.parametrize(
    ("words", "right"),
    [
        (
            "Ada/PROPN/3/nsubj will/AUX/3/aux sing/VERB/0/root and/CCONJ/5/cc dance/VERB/3/conj",
            "ada sing and dance will",
        ),
        ("aim/NOUN/4/nsubj:outer is=be/AUX/4/cop to/PART/4/mark win/VERB/0/root", "aim win to is"),
        (
            "hoped/VERB/0/root to/PART/5/mark have/AUX/5/aux been/AUX/5/cop calm/ADJ/1/xcomp",
            "calm been have to hoped",
        ),
    ],
)
def test_a_function_word_goes_to_the_edge_of_its_own_scope(words, right):
    assert in_language("head-final", words) == right


@pytest.mark.parametrize(
    ("lang", "words", "right"),
    [
        ("fr", "L’/DET/2/det eau/NOUN/0/root/Gender=Fem d'/ADP/4/case ici/ADV/2/nmod", "la eau de ici"),
        ("fr", "s'/SCONJ/4/mark il/PRON/4/nsubj s'/PRON/4/expl endort/VERB/0/root", "si il se endort"),
        ("fr", "chante/VERB/0/root -t-il/PRON/1/nsubj", "chante il"),
        ("it", "un'/DET/2/det ora/NOUN/0/root d'/ADP/4/case aria/NOUN/2/nmod", "una ora di aria"),
    ],
)
def test_elided_words_are_written_in_full(lang, words, right):
    assert say(words, lang=lang) == right
