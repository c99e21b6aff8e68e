"""The twin in which subject and object have exchanged roles."""

import random

import pytest

import synthlang
from synthlang import Language


def tree(words):
    """Each word is form, lemma, UPOS, XPOS, head and relation."""
    rows = (word.split("/") for word in words.split())
    return "".join(
        f"{n}\t{f}\t{m}\t{u}\t{x}\t_\t{h}\t{r}\t_\t_\n" for n, (f, m, u, x, h, r) in enumerate(rows, 1)
    )


def twins(tmp_path, text, language):
    (tmp_path / "in.conllu").write_text(text)
    made = synthlang.pairs(synthlang.read(tmp_path / "in.conllu"), language, violations="role-swap")
    return [(pair["sentence_good"], pair["sentence_bad"]) for pair in made]


FEEDS = tree(
    "She/she/PRON/PRP/2/nsubj feeds/feed/VERB/VBZ/0/root the/the/DET/DT/4/det owls/owl/NOUN/NNS/2/obj"
)
SEES = tree(
    "An/a/DET/DT/2/det owl/owl/NOUN/NN/4/nsubj is/be/AUX/VBZ/4/aux watching/watch/VERB/VBG/0/root "
    "me/I/PRON/PRP/4/obj"
)


@pytest.mark.parametrize(
    ("source", "language", "twin"),
    [
        (FEEDS, "unchanged", "The owls feed her"),
        (SEES, "unchanged", "I am watching an owl"),
        (FEEDS, "sov", "the owls she feed"),
        (FEEDS, "sov+overt", "the owl.nsubj.pl she.dobj.sg feed.dobj.sg.nsubj.pl"),
    ],
)
def test_case_agreement_and_capitals_fit_the_new_roles(tmp_path, source, language, twin):
    assert [bad for _, bad in twins(tmp_path, source, language)] == [twin]


@pytest.mark.parametrize(
    "words",
    [
        "Tom/Tom/PROPN/NNP/2/nsubj saw/see/VERB/VBD/0/root her/she/PRON/PRP/2/obj",
        "dogs/dog/NOUN/NNS/2/nsubj saw/see/VERB/VBD/0/root dogs/dog/NOUN/NNS/2/obj",
        "dogs/dog/NOUN/NNS/2/nsubj saw/see/VERB/VBD/0/root themselves/themselves/PRON/PRP/2/obj",
        "who/who/PRON/WP/2/nsubj saw/see/VERB/VBD/0/root dogs/dog/NOUN/NNS/2/obj",
        "I/I/PRON/PRP/3/nsubj 've/have/AUX/VBP/3/aux seen/see/VERB/VBN/0/root dogs/dog/NOUN/NNS/3/obj",
        "I/I/PRON/PRP/2/nsubj fed/feed/VERB/VBD/0/root up/up/ADP/RP/2/compound:prt dogs/dog/NOUN/NNS/2/obj",
    ],
)
def test_no_twin_is_ungrammatical_or_as_likely_as_the_sentence(tmp_path, words):
    assert not twins(tmp_path, tree(words), "unchanged")


def test_each_clause_keeps_its_order_though_its_words_are_renumbered(tmp_path):
    language = Language(order="random", per_clause=True)
    found = twins(tmp_path, f"{FEEDS}\n" * 12, language)
    assert len({good for good, _ in found}) > 3
    for good, bad in found:
        assert bad == good.replace("the owls", "X").replace("she", "the owls").replace("X", "she")


LOVES = tree("I/I/PRON/PRP/2/nsubj love/love/VERB/VBP/0/root it/it/PRON/PRP/2/obj")
HAVE = tree(
    "They/they/PRON/PRP/2/nsubj have/have/VERB/VBP/0/root a/a/DET/DT/5/det "
    "big/big/ADJ/JJ/5/amod owl/owl/NOUN/NN/2/obj"
)
CORPUS = "\n".join([FEEDS, SEES, LOVES, HAVE] * 5)


def marked(line):
    return sorted(word.partition(".")[0] for word in line.split() if "." in word)


@pytest.mark.parametrize("seed", range(12))
def test_each_word_keeps_its_dose_in_its_new_role(tmp_path, seed):
    chance = random.Random(seed)
    case = {"rule": "case", "verb_marking": "none", "rate": chance.uniform(0.3, 0.7)}
    case |= chance.choice([{}, {"where": "X [upos=NOUN|PRON]"}])
    order = {"rule": "clause-order", "order": chance.choice(["SOV", "random"]), "rate": chance.random()}
    found = twins(tmp_path, CORPUS, Language(rules=[order, case], seed=seed))
    assert len(found) == 20 and len({len(marked(good)) for good, _ in found}) > 1
    for good, bad in found:
        assert marked(good) == marked(bad)


def test_chance_gives_neither_member_more_markers(tmp_path):
    language = Language(rules=[{"rule": "case", "where": "V -[obj]-> X", "rate": 0.5}])
    found = twins(tmp_path, CORPUS, language)
    assert found and all(good.count(".") == bad.count(".") for good, bad in found)
