"""A recipe together with the text that it is to learn."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

from training.data.batches import Batch, Batches
from training.models.network import Network
from training.trainer.recipe import Recipe


@dataclass(frozen=True)
class Task:
    recipe: Recipe
    vocabulary: list[str]
    token_counts: Tensor  # in the training text, by id
    new_network: Callable[[], Network]
    batches: Batches
    valid: list[Batch]
    seed: int
