"""Muon (Jordan et al. 2024): momentum, with each matrix's update made nearly orthogonal.

`torch.optim.Muon` always computes in bf16, which is some thirty times slower on a CPU that must emulate it.
"""

import math
from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.95
# Of the polynomial that each iteration applies to the singular values; it drives them to about 1.
_LINEAR, _CUBIC, _QUINTIC = 3.4445, -4.7750, 2.0315


class Muon(torch.optim.Optimizer):
    def __init__(
        self, matrices: Iterable[Tensor], rate: float, weight_decay: float, iterations: int, dtype: torch.dtype
    ) -> None:
        super().__init__(matrices, {"lr": rate})
        self._weight_decay, self._iterations, self._dtype = weight_decay, iterations, dtype

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]  # no closure
        (group,) = self.param_groups
        for matrix in group["params"]:
            if not (state := self.state[matrix]):
                state["momentum_buffer"] = torch.zeros_like(matrix)
            momentum = state["momentum_buffer"].lerp_(matrix.grad, 1 - _MOMENTUM)
            ahead = matrix.grad.lerp(momentum, _MOMENTUM)  # Nesterov's form
            update = _orthogonalise(ahead, self._iterations, self._dtype)
            outputs, inputs = matrix.shape
            matrix.mul_(1 - group["lr"] * self._weight_decay)
            matrix.add_(update, alpha=-group["lr"] * math.sqrt(max(1, outputs / inputs)))


def _orthogonalise(matrix: Tensor, iterations: int, dtype: torch.dtype) -> Tensor:
    """The same singular vectors with singular values near 1, by Newton-Schulz iteration in `dtype`."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalise(matrix.T, iterations, dtype).T  # so that the Gram matrix is the smaller one
    x: Tensor = (matrix / matrix.norm().clamp_min(1e-7)).to(dtype)
    for _ in range(iterations):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=_CUBIC, alpha=_QUINTIC), x, beta=_LINEAR)
    return x
