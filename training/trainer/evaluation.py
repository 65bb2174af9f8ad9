"""Perplexity of a fixed network, and of one that learns from the text as it reads."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from training.data.batches import IGNORED, Batch
from training.models.network import Network, State

_TEMPERATURES = (1.0, 1.03, 1.06, 1.09, 1.12, 1.15)


def _predict(network: Network, batch: Batch, state: State | None) -> tuple[Tensor, Tensor, State]:
    """Logits [tokens, vocabulary], their targets, and the state."""
    inputs, targets = (tensor.to(network.bias.device, non_blocking=True) for tensor in (batch.inputs, batch.targets))
    features, after = network(inputs, state if batch.continues else None)
    return network.logits(features).flatten(0, 1).float(), targets.flatten(), after


def _summed_loss(network: Network, batch: Batch, state: State | None) -> tuple[Tensor, State]:
    logits, targets, after = _predict(network, batch, state)
    return F.cross_entropy(logits, targets, reduction="sum"), after


def perplexity_of(mean_loss: float) -> float:
    return math.exp(min(mean_loss, 700))  # a diverging run must not overflow before it is reported


@torch.no_grad()
def perplexity(network: Network, batches: Iterable[Batch]) -> float:
    """exp of the mean negative log-probability of the targets. Leaves the network in eval mode."""
    network.eval()
    losses, count, state = [], 0, None
    for batch in batches:
        loss, state = _summed_loss(network, batch, state)
        losses.append(loss)
        count += int((batch.targets != IGNORED).sum())
    return _perplexity_from_sums(losses, count)


@torch.no_grad()
def best_temperature(network: Network, batches: Iterable[Batch]) -> float:
    """What to divide the logits by. After many passes over one text, a network is too sure of itself on any other."""
    network.eval()
    totals, state = network.bias.new_zeros(len(_TEMPERATURES)), None
    for batch in batches:
        logits, targets, state = _predict(network, batch, state)
        totals += torch.stack([F.cross_entropy(logits / each, targets, reduction="sum") for each in _TEMPERATURES])
    return _TEMPERATURES[int(totals.argmin())]


def _perplexity_from_sums(losses: list[Tensor], tokens: int) -> float:
    """Read in one go, because each reading waits for the GPU."""
    return perplexity_of(sum(torch.stack(losses).tolist()) / tokens)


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
        losses, count, state = [], 0, None
        for segment in segments:
            loss, state = _summed_loss(self.network, segment, state)
            losses.append(loss.detach())
            count += segment.targets.numel()
            updates = zip(parameters, trained, _gradients(self.network, loss), self.step_sizes, strict=True)
            for parameter, start, gradient, step_size in updates:
                parameter.detach().lerp_(start, self.decay).addcmul_(gradient, step_size, value=-rate)
        for parameter, start in zip(parameters, trained, strict=True):
            parameter.detach().copy_(start)
        return _perplexity_from_sums(losses, count)


def _gradients(network: Network, loss: Tensor) -> tuple[Tensor, ...]:
    return torch.autograd.grad(loss, list(network.parameters()), materialize_grads=True)
