"""Where training runs: the device, and this process's place among those that torchrun started."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import distributed

from ...errors import BlackgramError


def pick_device(name: str) -> torch.device:
    """`auto` takes CUDA, then MPS, then the CPU."""
    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    if name == "auto":
        name = next(kind for kind, is_there in available.items() if is_there)
    if not re.fullmatch(r"cpu|mps|cuda(:\d{1,2})?", name):
        raise BlackgramError(
            f"--device {name} is unknown.\nChoose from: auto, cpu, cuda, cuda:N, mps."
        )
    device = torch.device(f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if name == "cuda" else name)
    is_beyond_the_last = device.type == "cuda" and device.index >= torch.cuda.device_count()
    if not available[device.type] or is_beyond_the_last:
        raise BlackgramError(f"PyTorch finds no {device} device here.\nUse --device auto or cpu.")
    return device


@dataclass(frozen=True)
class Worker:
    """One of `count` data-parallel processes. The first alone writes files."""

    device: torch.device
    rank: int = 0
    count: int = 1

    @property
    def is_first(self) -> bool:
        return self.rank == 0

    def summed(self, *values: float) -> list[float]:
        """Each value's total over all workers. Every worker must call it."""
        if self.count == 1:
            return list(values)
        totals = torch.tensor(values, dtype=torch.float64, device=self.device)
        distributed.all_reduce(totals)
        return totals.tolist()

    @property
    def half_precision(self) -> torch.dtype | None:
        if self.device.type != "cuda":
            return None
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if is_native else torch.float16

    def autocast(self) -> torch.autocast:
        return torch.autocast("cuda", self.half_precision, enabled=self.device.type == "cuda")


def is_under_torchrun() -> bool:
    return int(os.environ.get("WORLD_SIZE", 1)) > 1 and "LOCAL_RANK" in os.environ


@contextmanager
def worker_on(device_name: str) -> Iterator[Worker]:
    device = pick_device(device_name)
    if device.type == "cuda":
        torch.cuda.set_device(device)
    if not is_under_torchrun():
        yield Worker(device)
        return
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Worker(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
