"""The output layer and its smoothed cross-entropy in one step."""

from typing import Any

import torch
from torch import Tensor

_CHUNK_LOGITS = 1 << 20


def output_loss(hidden: Tensor, weight: Tensor, wanted: Tensor, smoothing: float) -> Tensor:
    """The summed loss. hidden: [tokens, width]; weight: [vocabulary, width]; wanted: [tokens]."""
    if hidden.device.type == "cpu" and torch.is_grad_enabled() and not torch.is_autocast_enabled("cpu"):
        loss: Tensor = _ChunkedLoss.apply(hidden, weight, wanted, smoothing)  # type: ignore[no-untyped-call]
        return loss
    logits = (hidden @ weight.T).float()
    return torch.nn.functional.cross_entropy(logits, wanted, reduction="sum", label_smoothing=smoothing)


class _ChunkedLoss(torch.autograd.Function):
    """Takes the gradient a few rows at a time, while their logits are still in the processor's cache."""

    @staticmethod
    def forward(ctx: Any, hidden: Tensor, weight: Tensor, wanted: Tensor, smoothing: float) -> Tensor:
        # The smoothed target's logit is linear in the weights, so it needs no pass over the logits.
        target = (1 - smoothing) * weight[wanted] + smoothing * weight.mean(0)
        loss = -(hidden * target).sum()
        hidden_gradient = -target
        weight_gradient = (-smoothing / len(weight) * hidden.sum(0)).repeat(len(weight), 1)
        weight_gradient.index_add_(0, wanted, hidden, alpha=smoothing - 1)
        size = max(128, _CHUNK_LOGITS // len(weight))
        for rows, gradient in zip(hidden.split(size), hidden_gradient.split(size)):  # type: ignore[no-untyped-call]
            logits = rows @ weight.T
            chances = logits.softmax(1)
            loss += (logits.amax(1) - chances.amax(1).log()).sum()
            gradient.addmm_(chances, weight)
            weight_gradient.addmm_(chances.T, rows)
        ctx.save_for_backward(hidden_gradient, weight_gradient)
        return loss

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor, Tensor, None, None]:
        hidden_gradient, weight_gradient = ctx.saved_tensors
        return scale * hidden_gradient, scale * weight_gradient, None, None
