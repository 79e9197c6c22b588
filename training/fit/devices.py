"""An Accelerator for one training, which leaves the process as it found it."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs
from accelerate.state import AcceleratorState, GradientState, PartialState
from accelerate.utils import patch_environment

from ..models.devices import pick_device

# Accelerate would take any of these for a sign of other processes, and wait for them.
LAUNCHER_VARIABLES = ("LOCAL_RANK", "WORLD_SIZE", "PMI_SIZE", "OMPI_COMM_WORLD", "MV2_COMM_WORLD")
_ONE_AT_A_TIME = threading.RLock()


def is_under_torchrun() -> bool:
    return int(os.environ.get("WORLD_SIZE", 1)) > 1 and "LOCAL_RANK" in os.environ


@contextmanager
def accelerator_on(device_name: str) -> Iterator[Accelerator]:
    device, precision = pick_device(device_name), "no"
    if device.type == "cuda":
        torch.cuda.set_device(device)
        precision = "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    handlers = [DistributedDataParallelKwargs(find_unused_parameters=True)]
    variables = {
        "ACCELERATE_TORCH_DEVICE": device,
        "ACCELERATE_BYPASS_DEVICE_MAP": "true",  # or DDP would assume cuda:LOCAL_RANK
        "OMP_NUM_THREADS": torch.get_num_threads(),  # or it would overrule --threads
    }
    with _ONE_AT_A_TIME, ExitStack() as undo:
        hidden: tuple[str, ...] = ("ACCELERATE_",)
        if is_under_torchrun():
            handlers.append(InitProcessGroupKwargs("nccl" if device.type == "cuda" else "gloo"))
            if not torch.distributed.is_initialized():
                undo.callback(_leave_process_group)
        else:
            hidden += LAUNCHER_VARIABLES
            # It demands these beside an RTX 40 with an old driver, even of a lone process.
            variables |= {"NCCL_P2P_DISABLE": 1, "NCCL_IB_DISABLE": 1}
        for name in [name for name in os.environ if name.startswith(hidden)]:
            undo.callback(os.environ.update, {name: os.environ.pop(name)})
        # A process's first Accelerator fixes the device and the precision of all later ones.
        for singleton in (PartialState, AcceleratorState, GradientState):
            undo.callback(setattr, singleton, "_shared_state", singleton._shared_state)
            singleton._shared_state = {}
        undo.enter_context(patch_environment(**variables))
        yield Accelerator(
            cpu=device.type != "cuda", mixed_precision=precision, kwargs_handlers=handlers
        )


def _leave_process_group() -> None:
    if torch.distributed.is_initialized():
        torch.distributed.destroy_process_group()


def summed(accelerator: Accelerator, *values: float) -> list[float]:
    """Each value's total over all processes. Every process must call it."""
    if accelerator.num_processes == 1:  # MPS has no float64
        return list(values)
    totals = torch.tensor(values, dtype=torch.float64, device=accelerator.device)
    return accelerator.reduce(totals, "sum").tolist()
