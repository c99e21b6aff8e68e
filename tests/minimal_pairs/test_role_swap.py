"""The twin in which subject and object have exchanged roles."""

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
