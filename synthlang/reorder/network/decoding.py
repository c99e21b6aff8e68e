"""From scores to a tree or to an order."""

import numpy as np
import torch
from torch import Tensor
from ufal.chu_liu_edmonds import chu_liu_edmonds

_BEAM = 16
_BALANCING_ROUNDS = 10


def best_tree(scores: np.ndarray) -> list[int]:
    """Each word's head in the best tree with one root. scores: [words, the root and words]."""
    square = np.vstack([np.zeros(scores.shape[1]), scores.astype(np.float64)])
    # Every tree pays this once, and no gain elsewhere is worth paying it twice.
    square[1:, 0] -= 1 + len(scores) * np.ptp(square[1:])
    np.fill_diagonal(square, np.nan)
    heads: list[int] = chu_liu_edmonds(square)[0][1:]
    return heads


def best_paths(links: Tensor, beam: int = _BEAM) -> list[list[int]]:
    """For each sentence, a good order of its words by beam search. The best is a travelling-salesman problem.

    links: [sentences, words + 1, words + 1], from B and each word to each word and E.
    """
    # A path uses each row and column once, so this changes no ranking of whole paths. It does stop
    # a partial path from looking good merely because it has put off the awkward words.
    for _ in range(_BALANCING_ROUNDS):
        links = links.log_softmax(1).log_softmax(2)
    count, size = len(links), links.shape[1] - 1
    rows = torch.arange(count, device=links.device)[:, None]
    paths = torch.zeros(count, 1, 1, dtype=torch.long, device=links.device)
    totals = links.new_zeros(count, 1)
    for _ in range(size):
        options = (totals[..., None] + links[rows, paths[..., -1], :size]).scatter(
            2, paths[..., 1:] - 1, -torch.inf
        )
        totals, chosen = options.flatten(1).topk(min(beam, options[0].numel()))
        paths = torch.cat([paths[rows, chosen // size], chosen[..., None] % size + 1], 2)
    best = (totals + links[rows, paths[..., -1], size]).argmax(1)
    return (paths[rows[:, 0], best, 1:] - 1).tolist()


def best_assignments(scores: Tensor) -> list[list[int]]:
    """scores: [sentences, words, places]. Exact."""
    from scipy.optimize import linear_sum_assignment

    return [linear_sum_assignment(matrix.T, maximize=True)[1].tolist() for matrix in scores.cpu().numpy()]
