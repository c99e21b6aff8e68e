"""Beam search over a batch of sentences."""

import torch
from torch import Tensor

from synthlang.nmt.model import Model
from synthlang.nmt.vocabulary import BEGIN, END, PAD


def beam_search(
    model: Model,
    source: Tensor,
    lengths: Tensor,
    limits: Tensor,
    beam: int,
    length_penalty: float,
    lookahead: int = 0,
) -> list[tuple[list[int], float]]:
    """Each sentence's best translation, of at least one token and at most its limit, with its score.

    A score is the log probability over length ** `length_penalty`. A sentence is done once its best
    finished hypothesis beats every open one at its present length; with no penalty that loses nothing.
    With a `lookahead`, it must also beat them as if they had that many more tokens at no cost.
    """
    device = source.device
    state = model.encode(source, lengths)
    limits = limits.to(device)
    sentences = torch.arange(len(source), device=device)
    scores = torch.zeros(len(source), 1, device=device)  # [open sentences, hypotheses]
    tokens = torch.full((len(source), 1), BEGIN, device=device)  # [open sentences * hypotheses, steps]
    best = torch.full((len(source),), -torch.inf, device=device)
    best_tokens = torch.full((len(source), int(limits.max())), PAD, device=device)
    while True:
        written, (count, width) = tokens.shape[1] - 1, scores.shape
        divisor = (written + 1) ** length_penalty
        chances = (model.decode(tokens[:, -1:], state)[:, 0] @ model.output_weight.T).float().log_softmax(1)
        first_rows = torch.arange(count, device=device) * width
        if written:
            ended = (scores + chances[:, END].view(count, width)) / divisor
            if beam == 1:
                # Greedy search ends only where that is the likeliest choice.
                goes_on = (chances.argmax(1) != END) & (limits[sentences] > written)
                ended[goes_on] = -torch.inf
            ended, which = ended.max(1)
            improved = ended > best[sentences]
            best[sentences[improved]] = ended[improved]
            best_tokens[sentences[improved], :written] = tokens[(first_rows + which)[improved], 1:]

        chances[:, [PAD, BEGIN, END]] = -torch.inf
        chances, words = chances.topk(min(beam, chances.shape[1]), 1)
        totals = (scores.view(-1, 1) + chances).view(count, -1)
        scores, picks = totals.topk(min(beam, totals.shape[1]), 1)
        rows = first_rows[:, None] + picks // words.shape[1]
        words = words.view(count, -1).gather(1, picks)

        at_best = scores[:, 0] / (written + 1 + lookahead * (beam > 1)) ** length_penalty
        still_open = ((at_best > best[sentences]) & (limits[sentences] > written)).nonzero()[:, 0]
        if not len(still_open):
            break
        if len(still_open) < count:
            sentences, scores, rows, words = (
                tensor[still_open] for tensor in (sentences, scores, rows, words)
            )
        state.keep(rows.flatten(), still_open if len(still_open) < count else None)
        tokens = torch.cat([tokens[rows.flatten()], words.view(-1, 1)], 1)
    return [([t for t in row if t != PAD], score) for row, score in zip(best_tokens.tolist(), best.tolist())]
