"""Muon (Jordan et al. 2024): momentum, made nearly orthogonal, for the matrices inside a network."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor, nn

_MOMENTUM, _ROUNDS = 0.95, 5
_POLYNOMIAL = (3.4445, -4.7750, 2.0315)
# Gives an update the size of Adam's, so that one learning rate serves both (Liu et al. 2025).
_LIKE_ADAM = 0.2


class Muon(torch.optim.AdamW):
    """All but linear layers' weights go to Adam. PyTorch's own Muon needs bf16, which many CPUs lack."""

    def __init__(self, model: nn.Module, **adam: Any) -> None:
        super().__init__([parameter for parameter in model.parameters() if parameter.requires_grad], **adam)
        shared = {module.weight for module in model.modules() if isinstance(module, nn.Embedding)}
        self._by_shape: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for module in model.modules():
            if isinstance(module, nn.Linear) and module.weight.requires_grad and module.weight not in shared:
                self._by_shape[module.weight.shape].append(module.weight)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        rate, decay = (self.param_groups[0][key] for key in ("lr", "weight_decay"))
        for shape, weights in self._by_shape.items():
            if weights := [weight for weight in weights if weight.grad is not None]:
                updates = _orthogonalised(torch.stack(list(map(self._take_gradient, weights))))
                for weight, update in zip(weights, updates):
                    weight.mul_(1 - rate * decay).sub_(update, alpha=rate * _LIKE_ADAM * max(shape) ** 0.5)
        super().step()

    def _take_gradient(self, weight: Tensor) -> Tensor:
        """With Nesterov's momentum. Adam then finds no gradient, and leaves the weight alone."""
        gradient, weight.grad, state = weight.grad, None, self.state[weight]
        assert gradient is not None
        if not state:
            state.update(step=torch.zeros(()), momentum=torch.zeros_like(weight))
        return gradient.lerp(state["momentum"].lerp_(gradient, 1 - _MOMENTUM), _MOMENTUM)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """[count, rows, columns], by Newton and Schulz's iteration."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    a, b, c = _POLYNOMIAL
    matrices = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)
    for _ in range(_ROUNDS):
        square = matrices @ matrices.mT
        matrices = torch.baddbmm(
            matrices, torch.baddbmm(square, square, square, beta=b, alpha=c), matrices, beta=a
        )
    return matrices
