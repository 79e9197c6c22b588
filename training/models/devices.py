"""The device that `--device` names."""

import os
import re

import torch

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
    if not re.fullmatch(r"cpu|mps|cuda(:[0-9]{1,2})?", name):
        raise BlackgramError(
            f"--device {name} is unknown.\nChoose from: auto, cpu, cuda, cuda:N, mps."
        )
    kind, _, index = name.partition(":")
    device = (
        torch.device(kind, int(index or local_rank())) if kind == "cuda" else torch.device(kind)
    )
    is_beyond_the_last = device.type == "cuda" and device.index >= torch.cuda.device_count()
    if not available[device.type] or is_beyond_the_last:
        raise BlackgramError(f"PyTorch finds no {device} device here.\nUse --device auto or cpu.")
    return device


def local_rank() -> int:
    """This process's number on its node. Some launchers give a lone process -1."""
    return max(0, int(os.environ.get("LOCAL_RANK") or 0))
