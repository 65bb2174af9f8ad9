"""Perplexity of a fixed network, and of one that learns from the text as it reads."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from training.data.batches import IGNORED, Batch
from training.models.network import Network, State


def _summed_loss(network: Network, batch: Batch, state: State | None) -> tuple[Tensor, State]:
    device = network.bias.device
    features, after = network(batch.inputs.to(device), state if batch.continues else None)
    logits = network.logits(features).flatten(0, 1).float()
    return F.cross_entropy(logits, batch.targets.to(device).flatten(), reduction="sum"), after


def perplexity_of(mean_loss: float) -> float:
    return math.exp(min(mean_loss, 700))  # a diverging run must not overflow before it is reported


@torch.no_grad()
def perplexity(network: Network, batches: Iterable[Batch]) -> float:
    """exp of the mean negative log-probability of the targets. Leaves the network in eval mode."""
    network.eval()
    total, count, state = 0.0, 0, None
    for batch in batches:
        loss, state = _summed_loss(network, batch, state)
        total += loss.item()
        count += int((batch.targets != IGNORED).sum())
    return perplexity_of(total / count)


@dataclass(frozen=True)
class DynamicEvaluation:
    """After Krause et al. (2018): score a segment, then take a gradient step on it.

    Each weight's step is divided by the size that its gradient had on training text, and the
    weights decay towards the trained ones. The network must have no dropout.
    """

    network: Network
    step_sizes: list[Tensor]
    decay: float = 0.002  # a segment; more forgets the last topic sooner

    @classmethod
    def calibrate(cls, network: Network, training_batches: Iterable[Batch]) -> "DynamicEvaluation":
        network.train()  # cuDNN has no backward pass in eval mode
        squares, state = [torch.zeros_like(p) for p in network.parameters()], None
        for batch in training_batches:
            loss, state = _summed_loss(network, batch, state)
            for square, gradient in zip(squares, _gradients(network, loss), strict=True):
                square.addcmul_(gradient, gradient)
        sizes = [square.sqrt_() for square in squares]
        typical = sum(float(size.sum()) for size in sizes) / sum(size.numel() for size in sizes)
        # The added term bounds the step of a weight that the training text seldom moved.
        return cls(network, [typical / (size + 0.1 * typical) for size in sizes])

    def perplexity(self, segments: Iterable[Batch], rate: float) -> float:
        """No token is learnt from before it is scored. The network is left as it was found."""
        parameters = list(self.network.train().parameters())
        trained = [parameter.detach().clone() for parameter in parameters]
        total, count, state = 0.0, 0, None
        for segment in segments:
            loss, state = _summed_loss(self.network, segment, state)
            total += loss.item()
            count += segment.targets.numel()
            updates = zip(parameters, trained, _gradients(self.network, loss), self.step_sizes, strict=True)
            for parameter, start, gradient, step_size in updates:
                parameter.detach().lerp_(start, self.decay).addcmul_(gradient, step_size, value=-rate)
        for parameter, start in zip(parameters, trained, strict=True):
            parameter.detach().copy_(start)
        return perplexity_of(total / count)


def _gradients(network: Network, loss: Tensor) -> tuple[Tensor, ...]:
    return torch.autograd.grad(loss, list(network.parameters()), materialize_grads=True)
