"""Where training runs: the device, and this process's place among those that torchrun started."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import distributed

from ..models.devices import pick_device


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
