"""Where a run computes: the device, its fast number format, and its place among torchrun's processes."""

import ctypes
import os
import platform
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any, TypeVar

import torch
import torch.distributed as dist

from imelm.errors import ImelmError

T = TypeVar("T")


class SharedError(ImelmError):
    """An error that every process raises at the same point, so that only the first need report it."""


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype  # of matrix products; the weights stay in fp32
    compiles: bool = False
    rank: int = 0
    processes: int = 1

    @property
    def leads(self) -> bool:
        """Only the first process prints and writes."""
        return self.rank == 0

    @property
    def on_gpu(self) -> bool:
        return self.device.type == "cuda"

    def send(self, tensor: torch.Tensor) -> torch.Tensor:
        """To the device, without waiting for the work that it has in hand."""
        return tensor.pin_memory().to(self.device, non_blocking=True) if self.on_gpu else tensor

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)

    def gather(self, value: T) -> list[T]:
        """Every process's `value`, by rank. All of them must call this together."""
        values = [value] * self.processes
        if self.processes > 1:
            dist.all_gather_object(values, value)
        return values

    @contextmanager
    def failing_together(self) -> Iterator[None]:
        """Waits for every process to end the block. If one met something that the user can put right, all raise."""
        failure = None
        try:
            yield
        except (ImelmError, OSError) as error:
            failure = error
        if messages := [message for message in self.gather(failure and str(failure)) if message]:
            raise SharedError(messages[0]) from failure

    def describe(self) -> dict[str, Any]:
        return {
            "device": torch.cuda.get_device_name(self.device) if self.on_gpu else f"{platform.machine()} CPU",
            "precision": str(self.dtype).removeprefix("torch."),
            "compiled": self.compiles,
            "processes": self.processes,
            "threads": torch.get_num_threads(),
            "torch": torch.__version__,
        }


@contextmanager
def open_hardware(*, force_cpu: bool = False, force_fp32: bool = False) -> Iterator[Hardware]:
    on_gpu = torch.cuda.is_available() and not force_cpu
    if on_gpu:
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        _start_gpu(device)
        dtype = torch.float16  # cuDNN's LSTM has fp16 kernels on every GPU; the trainer scales the loss
    else:
        device = torch.device("cpu")
        dtype = torch.bfloat16 if has_bf16_instructions() else torch.float32
        _keep_freed_memory()
    dtype = torch.float32 if force_fp32 else dtype
    compiles = on_gpu and can_compile(device)
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield Hardware(device, dtype, compiles)
        return
    # DDP would import this later, and its default arguments would then keep the group's threads alive
    # until Python exits, where they can abort the process.
    import_module("torch.distributed.nn")
    # With gloo beside NCCL, the processes can agree on small things without waiting for the GPU.
    dist.init_process_group("cpu:gloo,cuda:nccl" if on_gpu else "gloo")
    try:
        yield Hardware(device, dtype, compiles, dist.get_rank(), dist.get_world_size())
    finally:
        dist.destroy_process_group()


def has_bf16_instructions() -> bool:
    """Emulated bf16 is far slower than fp32. The capability is lower than the CPU's if ATEN_CPU_CAPABILITY says so."""
    return torch.cpu._is_avx512_bf16_supported() and torch.backends.cpu.get_cpu_capability() == "AVX512"


def _start_gpu(device: torch.device) -> None:
    """torch calls a card available even if this build has no kernels for it, so try one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            torch.cuda.set_device(device)
            torch.ones(1, device=device).add(1).item()
    except RuntimeError as error:
        raise ImelmError(
            f"torch {torch.__version__} cannot use this GPU ({_first_line(error)}); "
            "install a build that can, or add --cpu"
        ) from error


def can_compile(device: torch.device) -> bool:
    """It takes Triton, a card that Triton supports, a C compiler and Python.h. Trying is the only sure test."""
    try:
        torch.compile(lambda x: x.sin() + 1)(torch.ones(8, device=device))
    except Exception as error:  # each missing piece has its own kind
        cause = _first_line(getattr(error, "inner_exception", error))
        print(f"Training uncompiled, which is slower: torch.compile does not work here ({cause}).", file=sys.stderr)
        return False
    return True


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:200]


def _keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel, and every step would fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4  # from malloc.h
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(trim_threshold, 2**31 - 1)
        mallopt(mmap_max, 0)
