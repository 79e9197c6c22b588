"""An Accelerator for one training, which leaves the process as it found it."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs
from accelerate.state import AcceleratorState, GradientState, PartialState
from accelerate.utils import check_cuda_p2p_ib_support, patch_environment

from ...errors import BlackgramError
from ..models.devices import local_rank, pick_device

# Accelerate would take any of these for a sign of other processes, and wait for them.
LAUNCHER_VARIABLES = ("LOCAL_RANK", "WORLD_SIZE", "PMI_SIZE", "OMPI_COMM_WORLD", "MV2_COMM_WORLD")
_ONE_AT_A_TIME = threading.RLock()


def is_under_torchrun() -> bool:
    return int(os.environ.get("WORLD_SIZE") or 1) > 1 and "LOCAL_RANK" in os.environ


@contextmanager
def accelerator_on(device_name: str) -> Iterator[Accelerator]:
    device = _own_device(device_name) if is_under_torchrun() else pick_device(device_name)
    precision = "no"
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
            # Windows has CUDA but no NCCL.
            has_nccl = device.type == "cuda" and torch.distributed.is_nccl_available()
            handlers.append(InitProcessGroupKwargs("nccl" if has_nccl else "gloo"))
            if not torch.distributed.is_initialized():
                undo.callback(_leave_process_group)
        else:
            hidden += LAUNCHER_VARIABLES
        if device.type == "cuda" and not check_cuda_p2p_ib_support():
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


def _own_device(name: str) -> torch.device:
    """The device of one of torchrun's processes: a GPU to itself, or the CPU."""
    if name == "mps":
        raise BlackgramError(
            "Several processes cannot train together on MPS.\n"
            "Train without torchrun, or use --device cpu."
        )
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    n_here, n_gpus = int(os.environ.get("LOCAL_WORLD_SIZE") or 0), torch.cuda.device_count()
    if name.startswith("cuda") and n_here > n_gpus > 0:
        raise BlackgramError(
            f"Each of the {n_here} processes here needs a GPU, and PyTorch finds {n_gpus}.\n"
            f"Give torchrun --nproc-per-node {n_gpus}."
        )
    device = pick_device(name)
    if device.type == "cuda" and n_here != 1 and device.index != local_rank():
        raise BlackgramError(
            f"--device {name} would put all of this node's processes on one GPU.\n"
            "Use --device cuda, and choose the GPUs with CUDA_VISIBLE_DEVICES."
        )
    return device


def _leave_process_group() -> None:
    if torch.distributed.is_initialized():
        torch.distributed.destroy_process_group()


def summed(accelerator: Accelerator, *values: float) -> list[float]:
    """Each value's total over all processes. Every process must call it."""
    if accelerator.num_processes == 1:  # as always on MPS, which has no float64
        return list(values)
    totals = torch.tensor(values, dtype=torch.float64, device=accelerator.device)
    return accelerator.reduce(totals, "sum").tolist()
