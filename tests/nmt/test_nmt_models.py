import itertools

import pytest
import torch

import synthlang
from synthlang.nmt.search import beam_search
from synthlang.nmt.settings import PRESETS, settings_for
from synthlang.nmt.translator import new_model
from synthlang.nmt.vocabulary import BEGIN, END, PAD, UNKNOWN, Pieces, Words
from synthlang.training.layers import Dropout
from synthlang.training.loss import output_loss
from synthlang.training.muon import Muon

SOURCES = torch.tensor([[4, 5, END, PAD, PAD], [5, 5, 4, 5, END], [4, END, PAD, PAD, PAD]])
LENGTHS = torch.tensor([3, 5, 2])
KINDS = [{}, {"tied": True}, {"model": "lstm"}, {"model": "lstm", "attention": "mlp"}]


@pytest.fixture(params=KINDS, ids=str)
def model(request):
    torch.manual_seed(3)
    model = new_model(settings_for("tiny", {"layers": 2, **request.param}), [Words(["a", "b"])] * 2)
    # Large weights make every input matter, so that a leak would show.
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.4)
    with torch.no_grad():
        yield model.eval()


def log_chance(model, sentence, tokens):
    state = model.encode(
        SOURCES[sentence : sentence + 1, : LENGTHS[sentence]], LENGTHS[sentence : sentence + 1]
    )
    chances = (model.decode(torch.tensor([[BEGIN, *tokens]]), state)[0] @ model.output_weight.T).log_softmax(
        1
    )
    return float(chances[range(len(tokens) + 1), [*tokens, END]].sum())


def test_cached_and_uncached_decoding_agree(model):
    previous = torch.randint(1, 6, (3, 6))
    whole = model.decode(previous, model.encode(SOURCES, LENGTHS))
    state = model.encode(SOURCES, LENGTHS)
    steps = [model.decode(previous[:, at : at + 1], state) for at in range(6)]
    torch.testing.assert_close(torch.cat(steps, 1), whole, atol=1e-4, rtol=1e-4)


def test_padding_changes_no_score(model):
    for sentence, (tokens, score) in enumerate(beam_search(model, SOURCES, LENGTHS, LENGTHS + 3, 3, 1.0)):
        assert score == pytest.approx(log_chance(model, sentence, tokens) / (len(tokens) + 1), abs=1e-4)


def test_wide_beam_matches_exhaustive_search(model):
    candidates = [
        list(tokens) for size in range(1, 5) for tokens in itertools.product([UNKNOWN, 4, 5], repeat=size)
    ]
    for sentence, (tokens, _) in enumerate(
        beam_search(model, SOURCES, LENGTHS, torch.full((3,), 4), 81, 0.0)
    ):
        assert tokens == max(candidates, key=lambda candidate: log_chance(model, sentence, candidate))


def test_chunked_loss_is_pytorchs():
    torch.manual_seed(0)
    inputs = [torch.randn(size, 8, dtype=torch.double, requires_grad=True) for size in (300, 9000)]
    wanted = torch.randint(9000, (300,))
    ours = output_loss(*inputs, wanted, 0.1)
    theirs = torch.nn.functional.cross_entropy(
        inputs[0] @ inputs[1].T, wanted, reduction="sum", label_smoothing=0.1
    )
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(torch.autograd.grad(3 * ours, inputs), torch.autograd.grad(3 * theirs, inputs))


def test_dropout_has_its_rate_and_a_new_mask_each_time():
    torch.manual_seed(0)
    first, second = (Dropout(0.25)(torch.ones(100_000)) for _ in range(2))
    assert float(first.mean()) == pytest.approx(1, abs=0.01)
    assert float(((first == 0) & (second == 0)).float().mean()) == pytest.approx(0.25**2, abs=0.005)


def test_noam_schedule_peaks_at_the_end_of_warmup():
    settings = PRESETS["toy-transformer-small"].overridden({"learning_rate": 2})
    rates = [settings.rate(step) for step in (20, 40, 160)]
    assert rates == pytest.approx([factor * 2 / (512 * 40) ** 0.5 for factor in (0.5, 1, 0.5)])


def test_overt_case_costs_about_as_many_pieces_as_implicit(data):
    sentences = list(synthlang.read(data / "ewt/dev.conllu.xz"))

    def pieces(case):
        lines = [out.text for out in synthlang.transform(sentences, synthlang.Language("SOV", case))]
        vocabulary = Pieces.learn(lines, 2000)
        assert [vocabulary.decode(numbers) for numbers in vocabulary.encode(lines)] == lines
        return sum(map(len, vocabulary.encode(lines)))

    assert pieces("overt") <= 1.1 * pieces("implicit")


def test_pieces_do_not_fuse_with_the_punctuation_of_a_target():
    vocabulary = Pieces.learn(["cats.nsubj.pl", "Des chats, des chats."] * 50, 100)
    [marked, plain] = vocabulary.encode(["cats.nsubj.pl", "chats, chats."])
    assert (len(marked), [vocabulary.decode([piece]) for piece in plain]) == (1, ["chats", ",", "chats", "."])


def test_muon_takes_a_step_of_even_size_in_every_direction():
    torch.manual_seed(0)
    layer = torch.nn.Linear(8, 32)
    weight, bias = layer.weight.detach().clone(), layer.bias.detach().clone()
    layer.weight.grad, layer.bias.grad = torch.randn(32, 8) * torch.logspace(0, -1.5, 8), torch.ones(32)
    Muon(layer, lr=1.0, weight_decay=0).step()
    sizes = torch.linalg.svdvals(layer.weight.detach() - weight) / (0.2 * 32**0.5)
    assert 0.6 < sizes.min() <= sizes.max() < 1.25
    torch.testing.assert_close(layer.bias.detach(), bias - 1)
