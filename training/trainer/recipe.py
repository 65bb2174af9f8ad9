"""Everything that decides what a run learns, as plain values."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import torch
from torch import Tensor

from training.models.network import NO_DROPOUT, Config, Dropout, Network, PlainConfig, PlainLSTM, ResidualLSTM
from training.trainer.muon import Muon

ADAM_BETAS = (0.9, 0.98)
# What the runs of 0.1.0 did, which had no such fields.
_ADDED_FIELDS = {
    "muon_iterations": 5,
    "sampled_words": 0,
    "sampled_until": 0.9,
    "spelling_rate": 0.0,
    "fits_temperature": False,
}


@dataclass(frozen=True)
class Budget:
    amount: float
    unit: Literal["epochs", "minutes"] = "epochs"

    def __str__(self) -> str:
        return f"{self.amount:g} {self.unit}"


@dataclass(frozen=True)
class EpochDecay:
    """The full rate for `flat_epochs`, then divided by `divisor` at each new epoch."""

    flat_epochs: int = 0
    divisor: float = 1.0

    def factor(self, step: int, epoch: int, progress: float) -> float:
        return self.divisor ** -max(0, epoch + 1 - self.flat_epochs)


@dataclass(frozen=True)
class LinearDecay:
    """A warm-up, the full rate until `flat_until` of the budget, then a straight line to `floor`."""

    warm_up_steps: int = 60
    flat_until: float = 0.3
    floor: float = 0.01

    def factor(self, step: int, epoch: int, progress: float) -> float:
        decayed = max(0.0, (progress - self.flat_until) / (1 - self.flat_until))
        warmed = max((step + 1) / self.warm_up_steps, 10 * progress)  # a short run warms up in its first tenth
        return min(1.0, warmed) * (1 - decayed * (1 - self.floor))


@dataclass(frozen=True)
class SGD:
    """Plain SGD on the loss summed over steps and averaged over the batch, as in Zaremba et al."""

    rate: float = 1.0
    clip: float = 5.0

    def build(self, network: Network, dtype: torch.dtype) -> list[torch.optim.Optimizer]:
        return [torch.optim.SGD([p for p in network.parameters() if p.requires_grad], self.rate, fused=True)]


@dataclass(frozen=True)
class MuonAdamW:
    """Muon for the blocks' matrices and AdamW for the rest, or for everything if `muon_rate` is None."""

    muon_rate: float | None
    adam_rate: float
    weight_decay: float = 0.0  # on the matrices and the embedding
    clip: float = 1.0
    muon_iterations: int = 5  # fewer are cheaper, and leave the faintest directions of an update small

    def build(self, network: Network, dtype: torch.dtype) -> list[torch.optim.Optimizer]:
        matrices: list[Tensor] = []
        decayed: list[Tensor] = []
        vectors: list[Tensor] = []
        for name, parameter in network.named_parameters():
            if parameter.ndim == 1:
                vectors.append(parameter)
            else:
                (matrices if self.muon_rate and name.startswith("blocks.") else decayed).append(parameter)
        groups = [
            {"params": decayed, "weight_decay": self.weight_decay},
            {"params": vectors, "weight_decay": 0},
        ]
        adam = torch.optim.AdamW(groups, self.adam_rate, ADAM_BETAS, fused=True)
        if not self.muon_rate:
            return [adam]
        return [adam, Muon(matrices, self.muon_rate, self.weight_decay, self.muon_iterations, dtype)]


@dataclass(frozen=True)
class Recipe:
    config: Config
    batch: int  # sequences a step, over all processes together
    length: int  # tokens a sequence
    optimiser: SGD | MuonAdamW
    schedule: EpochDecay | LinearDecay
    budget: Budget
    dropout: Dropout = NO_DROPOUT
    initial_bound: float = 0.05  # the plain stack's weights start uniform within this
    forget_bias: float = 0.0  # the plain stack adds this constant to its forget gates
    shifts_text: bool = False  # cut a continuous text at other places in each epoch
    average_from: float = 1.0  # the result is the mean of the weights from this part of the budget on
    sampled_words: int = 0  # the softmax sees each batch's targets and this many other words; 0 is all of them
    sampled_until: float = 0.9  # of the budget; the whole softmax then undoes the bias that sampling leaves
    spelling_rate: float = 0.0  # Adam's, for what words that are spelt alike share
    fits_temperature: bool = False  # on valid, once training has ended
    word_end_weight: float = 0.0
    rehearsal: float = 0.0  # the part of each batch that the starting model writes itself
    validations: int | None = None  # points on the learning curve; None is one an epoch

    def settings(self) -> dict[str, Any]:
        """As `asdict`, less the added fields that are not in use, so that an older run is still known as the same."""
        return asdict(
            self, dict_factory=lambda pairs: dict(pair for pair in pairs if pair not in _ADDED_FIELDS.items())
        )

    def for_vocabulary(self, size: int) -> "Recipe":
        return replace(self, config=replace(self.config, vocabulary_size=size))

    def new_network(self, token_counts: Tensor) -> Network:
        if isinstance(self.config, PlainConfig):
            plain = PlainLSTM(self.config, self.dropout)
            plain.initialise(self.initial_bound, self.forget_bias)
            return plain
        residual = ResidualLSTM(self.config, self.dropout)
        residual.initialise(token_counts)
        return residual
