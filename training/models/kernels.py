"""Fast training forms of the LSTM and the softmax loss, with gradients by hand where that pays."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

LayerState = tuple[Tensor, Tensor]  # h and c, each [1, batch, hidden]

# On a CPU, oneDNN's fused LSTM wins while its weights fit the L2 cache; past that, plain matmuls do.
_WIDEST_FUSED_LSTM = 512
_LOGITS_AT_ONCE = 8_000_000  # few enough to stay in the last-level cache


def _matmul_dtype(like: Tensor) -> torch.dtype:
    device = like.device.type
    return torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else like.dtype


def drop(x: Tensor, rate: float, shape: tuple[int, ...] | None = None) -> Tensor:
    """Dropout with a mask of `shape`, broadcast over `x`."""
    return x * keep_mask(shape or x.shape, rate, x.device) if rate else x


def keep_mask(shape: tuple[int, ...], rate: float, device: torch.device) -> Tensor:
    # On a CPU, `rand` is several times faster than the `bernoulli_` inside torch's dropout.
    return torch.rand(shape, device=device).ge_(rate).div_(1 - rate)


def run_lstm(lstm: nn.LSTM, x: Tensor, state: LayerState | None, weight_drop: float) -> tuple[Tensor, LayerState]:
    """`lstm(x, state)` for one layer, with dropout on the recurrent weights and a detached state."""
    weights: list[Tensor] = list(lstm.parameters())
    weights[1] = drop(weights[1], weight_drop)
    h, c = state or torch.zeros(2, 1, x.shape[1], lstm.hidden_size, device=x.device).unbind()
    if x.is_cpu:
        dtype = _matmul_dtype(x)
        if lstm.hidden_size > _WIDEST_FUSED_LSTM:
            weight_ih, weight_hh, bias_ih, bias_hh = weights
            inputs = F.linear(x, weight_ih, bias_ih + bias_hh)
            outputs, c = _Recurrence.apply(inputs, weight_hh.to(dtype), h[0], c[0].float())  # type: ignore[no-untyped-call]
            return outputs, (outputs[-1:].detach(), c[None])
        x, h, c, *weights = (tensor.to(dtype) for tensor in (x, h, c, *weights))
    outputs, h, c = torch.lstm(
        x,
        (h, c),
        weights,
        has_biases=True,
        num_layers=1,
        dropout=0.0,
        train=True,
        bidirectional=False,
        batch_first=False,
    )
    return outputs, (h.detach(), c.detach())


class _Recurrence(torch.autograd.Function):
    """The part of an LSTM that must go step by step. The cell stays in fp32 whatever the matrices are."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, h: Tensor, c: Tensor) -> tuple[Tensor, Tensor]:
        steps, (batch, hidden) = len(inputs), h.shape
        gates = c.new_empty((steps, batch, 4, hidden))
        outputs = inputs.new_empty((steps + 1, batch, hidden))
        cells = c.new_empty((steps + 1, batch, hidden))
        squashed_cells = c.new_empty((steps, batch, hidden))
        outputs[0], cells[0] = h, c
        hs, cs, transposed = outputs.unbind(), cells.unbind(), weight.t()
        rows = zip(inputs, gates.flatten(2), squashed_cells, *gates.unbind(2), strict=True)
        for t, (x, gate, tanh_c, i, f, g, o) in enumerate(rows):
            gate.copy_(torch.addmm(x, hs[t], transposed))
            # tanh(x) = 2 sigmoid(2x) - 1, and torch's sigmoid is up to nine times faster than its tanh.
            g.mul_(2)
            gate.sigmoid_()
            g.mul_(2).sub_(1)
            torch.mul(f, cs[t], out=cs[t + 1]).addcmul_(i, g)
            torch.mul(cs[t + 1], 2, out=tanh_c).sigmoid_().mul_(2).sub_(1)
            hs[t + 1].copy_(o * tanh_c)
        ctx.save_for_backward(weight, gates, outputs, cells, squashed_cells)
        last_cell = cells[-1].clone()
        ctx.mark_non_differentiable(last_cell)
        return outputs[1:], last_cell

    @staticmethod
    def backward(ctx: Any, d_outputs: Tensor, _: Tensor) -> tuple[Tensor, Tensor, None, None]:
        weight, gates, outputs, cells, squashed_cells = ctx.saved_tensors
        through_sigmoid, through_tanh = torch.ops.aten.sigmoid_backward, torch.ops.aten.tanh_backward
        d_inputs = outputs.new_empty(gates.shape).flatten(2)
        d_gates, d_c = torch.empty_like(gates[0]), torch.zeros_like(cells[0])
        d_i, d_f, d_g, d_o = d_gates.unbind(1)
        rows = zip(d_inputs, d_outputs, cells[:-1], squashed_cells, *gates.unbind(2), strict=True)
        d_next = None
        for d_input, d_output, c, tanh_c, i, f, g, o in reversed(list(rows)):
            d_h = (d_output if d_next is None else torch.addmm(d_output, d_next, weight)).float()
            d_c += through_tanh(d_h * o, tanh_c)
            through_sigmoid.grad_input(d_h * tanh_c, o, grad_input=d_o)
            through_sigmoid.grad_input(d_c * g, i, grad_input=d_i)
            through_sigmoid.grad_input(d_c * c, f, grad_input=d_f)
            through_tanh.grad_input(d_c * i, g, grad_input=d_g)
            d_c *= f
            d_next = d_input.copy_(d_gates.flatten(1))
        return d_inputs, d_inputs.flatten(0, 1).t() @ outputs[:-1].flatten(0, 1), None, None


def softmax_loss(features: Tensor, weight: Tensor, bias: Tensor, targets: Tensor) -> Tensor:
    """The mean cross-entropy of `linear(features, weight, bias)`, for features [tokens, width]."""
    if features.is_cpu:
        loss: Tensor = _SoftmaxLoss.apply(features, weight, bias, targets)  # type: ignore[no-untyped-call]
        return loss
    return F.cross_entropy(F.linear(features, weight, bias), targets)


class _SoftmaxLoss(torch.autograd.Function):
    """One softmax gives the loss and its gradient, so the logits never exist whole or in fp32."""

    @staticmethod
    def forward(ctx: Any, features: Tensor, weight: Tensor, bias: Tensor, targets: Tensor) -> Tensor:
        dtype = _matmul_dtype(features)
        d_features, d_weight, d_bias = torch.empty_like(features), None, torch.zeros_like(bias)
        features, weight, bias = features.to(dtype), weight.to(dtype), bias.to(dtype)
        likelihoods = torch.empty(len(targets))
        parts = -(-len(targets) * len(weight) // _LOGITS_AT_ONCE)
        split = (tensor.chunk(parts) for tensor in (features, d_features, targets, likelihoods))
        for x, d_x, target, likelihood in zip(*split, strict=True):
            d_logits = torch.addmm(bias, x, weight.t()).softmax(1)
            chosen = torch.arange(len(x)), target
            likelihood.copy_(d_logits[chosen])
            d_logits[chosen] -= 1
            d_x.copy_(d_logits @ weight)
            d_part = d_logits.t() @ x
            d_weight = d_part.float() if d_weight is None else d_weight.add_(d_part)
            d_bias += d_logits.sum(0)
        ctx.gradients = d_features, d_weight, d_bias
        return -likelihoods.clamp_min(torch.finfo(dtype).tiny).log().mean()

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor | None, ...]:
        gradients = ctx.gradients
        del ctx.gradients  # with no other owner, autograd keeps each as `.grad` and makes no copy
        scale = d_loss / len(gradients[0])
        return *(gradient.mul_(scale) for gradient in gradients), None
