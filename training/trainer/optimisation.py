"""One optimisation step, and all the state that the next one depends on."""

import math
from copy import deepcopy

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from training.data.batches import IGNORED, Batch
from training.models.kernels import softmax_loss
from training.models.network import Block, Network, ResidualLSTM, State
from training.models.sampled_softmax import Sample, sample_words
from training.trainer.hardware import Hardware, SharedError
from training.trainer.recipe import ADAM_BETAS, SGD
from training.trainer.spelling import SpellingAdam
from training.trainer.task import Task


class _Objective(nn.Module):
    """The network with its losses, as one module, because DDP must see every use of a weight."""

    def __init__(self, network: Network, word_end_weight: float, compiles: bool) -> None:
        super().__init__()
        self.network = network
        self.word_end_weight = word_end_weight
        self.softmax_loss = torch.compile(softmax_loss) if compiles else softmax_loss
        if isinstance(network, ResidualLSTM):
            network.word_end.requires_grad_(word_end_weight > 0)
        for block in network.modules():
            if compiles and isinstance(block, Block):
                block.compiled_mix = torch.compile(Block.mix)

    def forward(
        self,
        inputs: Tensor,
        targets: Tensor,
        word_ends: Tensor | None,
        state: State | None,
        sample: Sample | None = None,
    ) -> tuple[Tensor, Tensor, State]:
        """The loss to minimise, its next-token part alone, and the state."""
        network = self.network
        features, after = network(inputs, state)
        bias: Tensor = network.bias
        weight, targets = network.softmax_weight, targets.flatten()
        if sample:
            weight, bias = weight.index_select(0, sample.words), bias[sample.words] + sample.log_weights
            targets = sample.targets
        loss = next_token = self.softmax_loss(features.flatten(0, 1), weight, bias, targets)
        if word_ends is not None and self.word_end_weight and isinstance(network, ResidualLSTM):
            labelled = (word_ends != IGNORED).float()
            logits = network.word_end(features)[..., 0].float()
            summed = F.binary_cross_entropy_with_logits(logits, word_ends * labelled, labelled, reduction="sum")
            loss = loss + self.word_end_weight * summed / labelled.sum().clamp_min(1)
        return loss, next_token.detach(), after


class Optimisation:
    def __init__(self, task: Task, hardware: Hardware) -> None:
        recipe = task.recipe
        if recipe.batch % hardware.processes:
            raise SharedError(
                f"a batch of {recipe.batch} does not divide among {hardware.processes} processes; set --batch"
            )
        self.network = network = task.new_network().to(hardware.device)
        self._recipe, self._token_counts, self._hardware = recipe, task.token_counts, hardware
        self._average = deepcopy(network).to(hardware.device) if recipe.average_from < 1 else network
        self._averaged_steps = 0
        self._state: State | None = None
        self._objective: nn.Module = _Objective(network, recipe.word_end_weight, hardware.compiles)
        if hardware.processes > 1:
            self._objective = DistributedDataParallel(self._objective)
        self._optimisers = recipe.optimiser.build(network, hardware.dtype)
        if recipe.spelling_rate:
            self._optimisers += [SpellingAdam(network.embed.weight, task.vocabulary, recipe.spelling_rate, ADAM_BETAS)]
        self._loss_multiple = recipe.length if isinstance(recipe.optimiser, SGD) else 1  # SGD sums over time
        loss_scale = 2**16 / self._loss_multiple  # more would overflow fp16, and waste the first steps
        self._scaler = torch.GradScaler(hardware.device.type, loss_scale, enabled=hardware.dtype == torch.float16)

    @property
    def result(self) -> Network:
        """The network that the run would end with now."""
        return self._average if self._averaged_steps else self.network

    def compile(self, batch: Batch) -> None:
        """Go forward and back once, which is when torch compiles, and learn nothing from it."""
        self._backpropagate(batch, progress=1.0)
        self.network.zero_grad()

    def step(self, batch: Batch, rate_factor: float, progress: float) -> Tensor:
        """Learn from this process's columns of `batch`. Nothing here waits for the GPU.

        Returns their next-token loss in nats, or infinity if training has diverged.
        """
        loss, self._state = self._backpropagate(batch, progress)
        diverged = self._descend(rate_factor)
        self.network.zero_grad()
        if progress >= self._recipe.average_from and self._average is not self.network:
            self._averaged_steps += 1
            for mean, parameter in zip(self._average.parameters(), self.network.parameters(), strict=True):
                mean.detach().lerp_(parameter.detach(), 1 / self._averaged_steps)
        return loss.masked_fill(diverged, math.inf)

    def _backpropagate(self, batch: Batch, progress: float) -> tuple[Tensor, State]:
        batch, sample = batch.map(self._own_columns), None
        # On a GPU the whole softmax is a small part of the step, and one size of it compiles once.
        if self._recipe.sampled_words and progress < self._recipe.sampled_until and not self._hardware.on_gpu:
            sample = sample_words(batch.targets.flatten(), self._token_counts, self._recipe.sampled_words)
        batch = batch.map(self._hardware.send)
        self._objective.train()
        with self._hardware.autocast():
            state = self._state if batch.continues else None
            loss, next_token, after = self._objective(batch.inputs, batch.targets, batch.word_ends, state, sample)
        self._scaler.scale(loss * self._loss_multiple).backward()
        return next_token, after

    def _descend(self, rate_factor: float) -> Tensor:
        """Returns whether the gradient is not finite, with no loss scale to blame."""
        for optimiser in self._optimisers:
            self._scaler.unscale_(optimiser)
        gradients = [p.grad for p in self.network.parameters() if p.grad is not None]
        norm, clip = nn.utils.get_total_norm(gradients, foreach=True), self._recipe.optimiser.clip
        if isinstance(self._recipe.optimiser, SGD) and norm.is_cpu and norm.isfinite():
            rate_factor *= clip / max(float(norm), clip)  # the same as clipping, less a pass over every gradient
        else:
            nn.utils.clip_grads_with_norm_(self.network.parameters(), clip, norm, foreach=True)
        if self._scaler.is_enabled():
            # If fp16 overflowed, clipping has left only zeros and NaNs. The step has no gradient, and the scale falls.
            for gradient in gradients:
                gradient.nan_to_num_()
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = optimiser.defaults["lr"] * rate_factor
            optimiser.step()
        diverged = ~norm.isfinite() & (self._scaler.scale(torch.ones_like(norm)) <= 1)
        self._scaler.update()
        return diverged

    def _own_columns(self, tensor: Tensor) -> Tensor:
        return tensor.chunk(self._hardware.processes, dim=1)[self._hardware.rank].contiguous()

    def snapshot(self) -> dict[str, Tensor]:
        """All but the network's weights, by name. Every process must call this together."""
        tensors = {"averaged_steps": torch.tensor(self._averaged_steps)}
        if self._averaged_steps:
            tensors |= {f"average/{name}": mean for name, mean in self._average.state_dict().items()}
        if self._scaler.is_enabled():
            tensors["loss_scale"] = torch.tensor(self._scaler.get_scale())
        for number, optimiser in enumerate(self._optimisers):
            for index, moments in optimiser.state_dict()["state"].items():
                tensors |= {f"optimiser{number}/{index}/{name}": moment for name, moment in moments.items()}
        for layer, (h, c) in enumerate(self._state or []):
            own = torch.cat((h.float(), c.float())).cpu()
            tensors[f"state/{layer}"] = torch.cat(self._hardware.gather(own), dim=1)
        return tensors

    def restore(self, weights: dict[str, Tensor], snapshot: dict[str, Tensor] | None = None) -> None:
        """Without a snapshot, the optimisers start afresh from these weights."""
        self.network.load_state_dict(weights)
        if snapshot:
            self._restore_snapshot(snapshot)

    def _restore_snapshot(self, tensors: dict[str, Tensor]) -> None:
        def under(prefix: str) -> dict[str, Tensor]:
            return {name.removeprefix(prefix): tensors[name] for name in tensors if name.startswith(prefix)}

        self._averaged_steps = int(tensors["averaged_steps"])
        if self._averaged_steps:
            self._average.load_state_dict(under("average/"))
        if "loss_scale" in tensors:
            self._scaler.load_state_dict(self._scaler.state_dict() | {"scale": float(tensors["loss_scale"])})
        for number, optimiser in enumerate(self._optimisers):
            saved = optimiser.state_dict()
            for key, moment in under(f"optimiser{number}/").items():
                index, name = key.split("/")
                saved["state"].setdefault(int(index), {})[name] = moment
            optimiser.load_state_dict(saved)
        layers = (tensors[f"state/{layer}"] for layer in range(len(under("state/"))))
        pairs = (self._own_columns(pair).to(self._hardware.device) for pair in layers)
        self._state = [(pair[:1], pair[1:]) for pair in pairs]
