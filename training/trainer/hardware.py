"""Where a run computes: the device, its fast number format, and its place among torchrun's processes."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeVar

import torch
import torch.distributed as dist

T = TypeVar("T")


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

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)

    def gather(self, value: T) -> list[T]:
        """Every process's `value`, by rank. All of them must call this together."""
        values = [value] * self.processes
        if self.processes > 1:
            dist.all_gather_object(values, value)
        return values

    def describe(self) -> dict[str, Any]:
        on_gpu = self.device.type == "cuda"
        return {
            "device": torch.cuda.get_device_name(self.device) if on_gpu else f"{platform.machine()} CPU",
            "precision": str(self.dtype).removeprefix("torch."),
            "processes": self.processes,
            "threads": torch.get_num_threads(),
            "torch": torch.__version__,
        }


@contextmanager
def open_hardware(*, force_cpu: bool = False, force_fp32: bool = False) -> Iterator[Hardware]:
    on_gpu = torch.cuda.is_available() and not force_cpu
    if on_gpu:
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
        dtype = torch.float16  # cuDNN's LSTM has fp16 kernels on every GPU; the trainer scales the loss
    else:
        device = torch.device("cpu")
        # Emulated bf16 is slower than fp32, so ask for the instructions themselves.
        dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
        _keep_freed_memory()
    dtype = torch.float32 if force_fp32 else dtype
    compiles = on_gpu and find_spec("triton") is not None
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


def _keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel, and every step would fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4  # from malloc.h
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(trim_threshold, 2**31 - 1)
        mallopt(mmap_max, 0)
