"""Each named construction, on a sentence that has it and on a near miss."""

import pytest

import synthlang
from synthlang.files.bundled import CONSTRUCTIONS

# The name, a sentence, its word X, and a sentence that lacks the construction.
CASES = [
    ("passive", "The letter was written by the boy.", "written", "The boy has written the letter."),
    ("passive", "He got fired yesterday.", "fired", "He got a broken chair."),
    ("passive", "I read a book written in Latin.", "written", "She has come and gone."),
    ("relative-clause", "The book I read was long.", "read", "I know that she left."),
    ("relative-clause", "I read a book written in Latin.", "written", "He has a plan to leave."),
    ("subject-relative", "The man who left was tall.", "left", "The man whom I saw was tall."),
    ("object-relative", "The man whom I saw was tall.", "saw", "The man who left was tall."),
    ("object-relative", "The book I read was long.", "read", "The house that he lives in is big."),
    ("pp-on-subject", "The keys to the cellar are rusty.", "cellar", "I lost the keys to the cellar."),
    ("double-object", "She gave the boy a book.", "boy", "She gave a book to the boy."),
    ("prepositional-dative", "She gave a book to the boy.", "boy", "She drove a car to the town."),
    ("polar-question", "Did she leave?", "leave", "What did she see?"),
    ("wh-question", "Which song does she like?", "Which", "Do you know who left?"),
    ("existential", "There is a cat in the garden.", "is", "The cat is there."),
    ("conditional", "If it rains, we stay.", "rains", "I wonder if it rains."),
    ("conditional", "Had I known, I would have left.", "known", "He acts as if he knew."),
    ("negation", "She didn't see it.", "n't", "No, she saw it."),
    ("reflexive", "She saw herself.", "herself", "She saw her."),
    ("coordination", "She sells bread and milk.", "milk", "And she sells bread."),
    ("aann", "We spent a beautiful five days in Rome.", "beautiful", "We spent five beautiful days in Rome."),
]


@pytest.fixture(scope="module")
def trees(spacy_model):
    texts = sorted({text for _, has, _, lacks in CASES for text in (has, lacks)})
    return dict(zip(texts, synthlang.parse(texts, parser="spacy", split_sentences=False), strict=True))


@pytest.mark.parametrize(("name", "has", "word", "lacks"), CASES)
def test_a_construction_is_told_from_a_near_miss(trees, name, has, word, lacks):
    (found,) = synthlang.find(name, [trees[has], trees[lacks]])
    assert found.text == has
    assert {match["X"].form for match in found.matches} == {word}


def test_every_construction_has_a_case():
    assert sorted({name for name, *_ in CASES}) == CONSTRUCTIONS.names()
