"""Decoders against brute force, networks against their symmetries, and word vectors."""

from itertools import pairwise, permutations, product

import numpy as np
import pytest
import torch

from synthlang import InputError
from synthlang.reorder.batches import Words, inputs_for
from synthlang.reorder.embeddings.vectors import load_vectors
from synthlang.reorder.network.bert import WordsInContext
from synthlang.reorder.network.decoding import best_assignments, best_paths, best_tree
from synthlang.reorder.network.encoders import adjacency
from synthlang.reorder.network.model import Model
from synthlang.reorder.network.objectives import OBJECTIVES
from synthlang.reorder.settings import settings_for, teacher_settings
from synthlang.reorder.teacher import Teacher
from synthlang.trees.sentence import word_in_cycle

CPU = torch.device("cpu")
WORDS = Words("we know that birds eat seeds".split(), [5, 6, 7, 8, 6, 8])
ORDER = [3, 0, 5, 1, 4, 2]
WITH_MARKS = [0, *(word + 1 for word in ORDER), 7]


@pytest.fixture(scope="module")
def vectors(small_bert):
    return load_vectors(["mbert-static"], str(small_bert), CPU)


@pytest.mark.parametrize("size", range(1, 6))
def test_spanning_trees_match_brute_force(size):
    every = product(range(size + 1), repeat=size)
    trees = [
        heads for heads in every if heads.count(0) == 1 and word_in_cycle([h - 1 for h in heads]) is None
    ]
    generator = np.random.default_rng(size)
    for root_bonus in (0, 5) * 15:
        scores = generator.normal(size=(size, size + 1))
        scores[:, 0] += root_bonus
        totals = scores[np.arange(size), np.array(trees)].sum(1)
        assert tuple(best_tree(scores)) == trees[totals.argmax()]


@pytest.mark.parametrize("size", range(1, 6))
def test_orders_match_brute_force(size):
    torch.manual_seed(size)
    links, orders = torch.randn(8, size + 1, size + 1), list(map(list, permutations(range(size))))
    found = zip(links.numpy(), best_paths(links, beam=len(orders)), best_assignments(links[:, 1:, 1:]))
    for scores, path, assignment in found:
        assert path == max(orders, key=lambda o: sum(scores[a + 1, b] for a, b in pairwise([-1, *o, size])))
        assert assignment == max(orders, key=lambda o: sum(scores[w + 1, at + 1] for at, w in enumerate(o)))


def randomised(network):
    torch.manual_seed(0)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.2)
    return network.eval()


@pytest.mark.parametrize("name", ["nop", "nodst", "distilled", "rel", "abs", "rnn"])
def test_only_bag_networks_are_blind_to_order(vectors, name):
    """Without the sorting that `predict` adds, which would hide a leak during training."""
    model = randomised(Model(settings_for("cpu-small", {"model": name}), vectors, ["dep", "root"]))
    states, _ = model.encoder(inputs_for([WORDS, WORDS.arranged(ORDER)], vectors, CPU))
    plain, shuffled = model.classifier.arc_scores(states)
    is_blind = torch.allclose(plain[ORDER][:, WITH_MARKS[:-1]], shuffled, atol=1e-3)
    assert is_blind == (name in ("nop", "nodst", "distilled"))


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_the_teachers_network_is_blind_to_order(vectors, objective):
    teacher = randomised(Teacher(teacher_settings("tiny", {"objective": objective}), vectors))
    plain, shuffled = teacher.objective.neighbours(teacher.scores([WORDS, WORDS.arranged(ORDER)]))
    torch.testing.assert_close(plain[WITH_MARKS][:, WITH_MARKS], shuffled, atol=1e-4, rtol=0)
    assert not torch.allclose(plain, shuffled, atol=1e-3)


def test_a_sure_teacher_gives_the_hard_targets():
    sure, wanted = torch.eye(5)[None].log(), adjacency(6, CPU)[None]
    scores = {
        "directed": torch.stack([sure, sure]),
        "assignment": sure[:, 1:, 1:],
        "undirected": (2 * wanted).logit(),
    }
    for name, objective in OBJECTIVES.items():
        torch.testing.assert_close(objective(4, 0).neighbours(scores[name]), wanted)


def test_the_bag_is_the_same_in_every_order():
    words = Words(["that", "is", "that", "that"], [5, 6, 7, 5])
    bags = {
        frozenset(zip(w.forms, w.tags, w.occurrences())) for w in map(words.arranged, permutations(range(4)))
    }
    assert [len(bag) for bag in bags] == [4]


@pytest.mark.parametrize(
    ("placement", "layers"), [("odd", [0, 2, 4, 6]), ("even", [1, 3, 5, 7]), ("bottom", [0, 1, 2, 3])]
)
def test_placement(vectors, placement, layers):
    model = Model(settings_for("paper", {"model": "distilled", "placement": placement}), vectors, ["root"])
    assert [number for number, block in enumerate(model.encoder.blocks) if block.heads == 1] == layers


def test_words_in_context_pool_pieces_and_outlast_berts_positions(small_bert):
    encoder = WordsInContext(str(small_bert)).eval()
    forms = ["We", "zap", "birds"]
    pieces = encoder.pieces.tokenizer(forms, is_split_into_words=True, return_tensors="pt")
    states = encoder.bert(**pieces).last_hidden_state[0]
    wanted = torch.stack([states[1], states[2:5].mean(0), states[5]])
    torch.testing.assert_close(encoder([forms, ["zigzag", "\u200b", "[SEP]"]])[0], wanted)
    assert encoder([forms * 30]).shape == (1, 90, 32)


def test_vec_files(tmp_path):
    (tmp_path / "en.vec").write_bytes("\ufeff3 2\r\ncat 1 2 \r\nCat 3 4 \r\na\xa0b -1e-1 0 \r\n".encode())
    (tmp_path / "fr.vec").write_text("chat 5 6\ncat 7 8\n")
    vectors = load_vectors([str(tmp_path / "en.vec"), str(tmp_path / "fr.vec")], "", CPU)
    found = vectors([["cat", "Cat", "CHAT", "a\xa0b", "dog"]])[0]
    torch.testing.assert_close(found, torch.tensor([[1, 2], [3, 4], [5, 6], [-0.1, 0], [0, 0]]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 2\na 1 2\nb 1\n", "line 3: 'b' has 1 numbers, not 2"),
        ("a 1 x\n", "line 1: 'a' has a value that is not a number"),
        ("a 1 nan\n", "not a number"),
        ("3 2\na 1 2\n", "declares 3 vectors, but holds 1"),
        ("", "no vectors"),
    ],
)
def test_bad_vec_files(tmp_path, text, message):
    (tmp_path / "x.vec").write_text(text)
    with pytest.raises(InputError, match=message):
        load_vectors([str(tmp_path / "x.vec")], "", CPU)


@pytest.mark.usefixtures("data")
def test_real_mbert_vectors_are_cross_lingual():
    vectors = load_vectors(["mbert-static"], settings_for("tiny", {}).bert, CPU)
    english, french = vectors([["water", "house", "three"], ["eau", "maison", "trois"]])
    assert torch.cosine_similarity(english[:, None], french, dim=2).argmax(1).tolist() == [0, 1, 2]
