"""The plain LSTM stack and the residual one, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from training.models.kernels import LayerState, drop, keep_mask, run_lstm

State = list[LayerState]


@dataclass(frozen=True)
class PlainConfig:
    vocabulary_size: int
    width: int  # of the embedding and of every layer
    layers: int
    kind: Literal["plain"] = "plain"


@dataclass(frozen=True)
class ResidualConfig:
    vocabulary_size: int
    width: int = 512
    hidden: int = 512
    feed_forward: int = 2048
    blocks: int = 4
    kind: Literal["residual"] = "residual"


Config = PlainConfig | ResidualConfig


def config_from_dict(fields: Mapping[str, Any]) -> Config:
    """The inverse of `dataclasses.asdict`."""
    return PlainConfig(**fields) if fields["kind"] == "plain" else ResidualConfig(**fields)


@dataclass(frozen=True)
class Dropout:
    """Rates that apply in training mode only."""

    words: float = 0.0  # whole rows of the embedding
    input: float = 0.0
    hidden: float = 0.0  # between layers, or around each residual branch
    output: float = 0.0
    recurrent_weights: float = 0.0
    variational: bool = False  # one mask for all the steps of a sequence

    def apply(self, x: Tensor, rate: float) -> Tensor:
        return drop(x, rate, x.shape[1:] if self.variational else None)


NO_DROPOUT = Dropout()


class Network(nn.Module, ABC):
    """A language model over time-major tokens. In eval mode it calls only its own modules."""

    config: Config

    def __init__(self, config: Config, dropout: Dropout) -> None:
        super().__init__()
        self.config = config
        self._dropout = dropout
        self.embed = nn.Embedding(config.vocabulary_size, config.width)
        self.bias = nn.Parameter(torch.zeros(config.vocabulary_size))

    @abstractmethod
    def forward(self, tokens: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """Features [time, batch, width] for tokens [time, batch]. No state means zeros."""

    @property
    @abstractmethod
    def softmax_weight(self) -> Tensor: ...

    def logits(self, features: Tensor) -> Tensor:
        return F.linear(features, self.softmax_weight, self.bias)

    @property
    def dropout(self) -> Dropout:
        return self._dropout if self.training else NO_DROPOUT

    def _drop_input(self, x: Tensor, tokens: Tensor) -> Tensor:
        if self.dropout.words:
            x = x * keep_mask((self.config.vocabulary_size, 1), self.dropout.words, x.device)[tokens]
        return self.dropout.apply(x, self.dropout.input)


def _recur(lstm: nn.LSTM, x: Tensor, state: LayerState | None, dropout: Dropout) -> tuple[Tensor, LayerState]:
    if lstm.training:
        return run_lstm(lstm, x, state, dropout.recurrent_weights)
    outputs, after = lstm(x, state)
    return outputs, after


class PlainLSTM(Network):
    """The stack of Zaremba et al. (2014), with an untied softmax."""

    def __init__(self, config: PlainConfig, dropout: Dropout = NO_DROPOUT) -> None:
        super().__init__(config, dropout)
        self.layers = nn.ModuleList(nn.LSTM(config.width, config.width) for _ in range(config.layers))
        self.softmax = nn.Parameter(torch.zeros(config.vocabulary_size, config.width))

    @property
    def softmax_weight(self) -> Tensor:
        return self.softmax

    @torch.no_grad()
    def initialise(self, bound: float, forget_bias: float) -> None:
        """As in TensorFlow, a layer learns one bias, from zero; torch's second holds the forget constant."""
        for name, parameter in self.named_parameters():
            if name.endswith("bias_ih_l0"):
                parameter.zero_()
            elif name.endswith("bias_hh_l0"):
                parameter.requires_grad_(False).zero_().view(4, -1)[1] = forget_bias
            else:
                parameter.uniform_(-bound, bound)

    def forward(self, tokens: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        x, dropout, after = self._drop_input(self.embed(tokens), tokens), self.dropout, []
        for index, layer in enumerate(self.layers):
            assert isinstance(layer, nn.LSTM)
            x, layer_state = _recur(layer, x, state[index] if state else None, dropout)
            x = dropout.apply(x, dropout.output if layer is self.layers[-1] else dropout.hidden)
            after.append(layer_state)
        return x, after


class Block(nn.Module):
    def __init__(self, config: ResidualConfig) -> None:
        super().__init__()
        self.norm1 = nn.LayerNorm(config.width)
        self.lstm = nn.LSTM(config.width, config.hidden)
        self.out = nn.Linear(config.hidden, config.width, bias=False)
        self.norm2 = nn.LayerNorm(config.width)
        self.up = nn.Linear(config.width, config.feed_forward, bias=False)
        self.down = nn.Linear(config.feed_forward, config.width, bias=False)
        self.compiled_mix: Callable[[Block, Tensor, Tensor, Dropout], Tensor] | None = None

    def forward(self, x: Tensor, state: LayerState | None, dropout: Dropout) -> tuple[Tensor, LayerState]:
        recurrent, after = _recur(self.lstm, self.norm1(x), state, dropout)
        mix = self.compiled_mix if self.training and self.compiled_mix else Block.mix
        return mix(self, x, recurrent, dropout), after

    def mix(self, x: Tensor, recurrent: Tensor, dropout: Dropout) -> Tensor:
        """All that follows the LSTM: the part that a compiler can fuse."""
        x = x + self.out(dropout.apply(recurrent, dropout.hidden))
        active = torch.relu(self.up(self.norm2(x)))
        mixed: Tensor = x + self.down(dropout.apply(active * active, dropout.hidden))
        return mixed


class ResidualLSTM(Network):
    """Pre-norm blocks of an LSTM and a squared-ReLU feed-forward layer, with a tied softmax."""

    def __init__(self, config: ResidualConfig, dropout: Dropout = NO_DROPOUT) -> None:
        super().__init__(config, dropout)
        self.norm_in = nn.LayerNorm(config.width)
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.blocks))
        self.norm_out = nn.LayerNorm(config.width)
        self.word_end = nn.Linear(config.width, 1)

    @property
    def softmax_weight(self) -> Tensor:
        return self.embed.weight

    @torch.no_grad()
    def initialise(self, token_counts: Tensor) -> None:
        """The bias starts at the unigram model, and every residual branch starts silent."""
        self.embed.weight.normal_(std=0.02)
        self.bias.copy_((token_counts + 1).log().log_softmax(0))
        for name, parameter in self.blocks.named_parameters():
            if name.endswith(("out.weight", "down.weight")):
                parameter.zero_()
        # Silent branches pass a token's embedding to the tied softmax, which would be sure that the token repeats.
        self.norm_out.weight[::2] = -1

    @torch.no_grad()
    def divide_logits(self, temperature: float) -> None:
        for parameter in (self.bias, *self.norm_out.parameters()):
            parameter.div_(temperature)

    def forward(self, tokens: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        x, dropout, after = self._drop_input(self.norm_in(self.embed(tokens)), tokens), self.dropout, []
        for index, block in enumerate(self.blocks):
            x, block_state = block(x, state[index] if state else None, dropout)
            after.append(block_state)
        return dropout.apply(self.norm_out(x), dropout.output), after


def build_network(config: Config, dropout: Dropout = NO_DROPOUT) -> Network:
    return PlainLSTM(config, dropout) if isinstance(config, PlainConfig) else ResidualLSTM(config, dropout)
