"""The plain LSTM stack and the residual one, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import torch
import torch.nn.functional as F
from torch import Tensor, nn

LayerState = tuple[Tensor, Tensor]  # h and c, each [1, batch, hidden]
State = list[LayerState]


@dataclass(frozen=True)
class PlainConfig:
    vocabulary_size: int
    width: int
    hidden: int
    layers: int
    tied: bool = False  # the softmax reuses the embedding, so the last layer is `width` wide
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


class Network(nn.Module, ABC):
    """A language model over time-major tokens."""

    config: Config
    embed: nn.Embedding
    bias: nn.Parameter

    @abstractmethod
    def forward(self, tokens: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """Features [time, batch, width] for tokens [time, batch]. No state means zeros."""

    def logits(self, features: Tensor) -> Tensor:
        return F.linear(features, self.embed.weight, self.bias)


class Block(nn.Module):
    def __init__(self, config: ResidualConfig) -> None:
        super().__init__()
        self.norm1 = nn.LayerNorm(config.width)
        self.lstm = nn.LSTM(config.width, config.hidden)
        self.out = nn.Linear(config.hidden, config.width, bias=False)
        self.norm2 = nn.LayerNorm(config.width)
        self.up = nn.Linear(config.width, config.feed_forward, bias=False)
        self.down = nn.Linear(config.feed_forward, config.width, bias=False)

    def forward(self, x: Tensor, state: LayerState | None) -> tuple[Tensor, LayerState]:
        recurrent, after = self.lstm(self.norm1(x), state)
        x = x + self.out(recurrent)
        active = torch.relu(self.up(self.norm2(x)))
        return x + self.down(active * active), after


class ResidualLSTM(Network):
    """Pre-norm blocks of an LSTM and a squared-ReLU feed-forward layer, with a tied softmax."""

    def __init__(self, config: ResidualConfig) -> None:
        super().__init__()
        self.config = config
        self.embed = nn.Embedding(config.vocabulary_size, config.width)
        self.norm_in = nn.LayerNorm(config.width)
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.blocks))
        self.norm_out = nn.LayerNorm(config.width)
        self.bias = nn.Parameter(torch.zeros(config.vocabulary_size))
        self.word_end = nn.Linear(config.width, 1)

    def forward(self, tokens: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        x = self.norm_in(self.embed(tokens))
        after = []
        for index, block in enumerate(self.blocks):
            x, block_state = block(x, state[index] if state else None)
            after.append(block_state)
        return self.norm_out(x), after


def build_network(config: Config) -> Network:
    assert isinstance(config, ResidualConfig)
    return ResidualLSTM(config)
