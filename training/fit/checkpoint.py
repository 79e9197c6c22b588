"""A training in progress, in one safetensors file. Accelerate's own is not written whole."""

import json
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.optim import Optimizer

from ...errors import BlackgramError, first_line
from ...files import written_whole


@dataclass
class Tally:
    """The totals of the epoch under way."""

    steps: int = 0
    loss: float = 0
    tokens: float = 0
    seconds: float = 0
    waited: float = 0

    def means(self) -> dict[str, float]:
        return {
            "loss": self.loss / self.steps,
            "tokens_per_second": self.tokens / self.seconds,
            "data_wait": self.waited / self.seconds,
            "seconds": self.seconds,
        }


@dataclass
class State:
    step: int = 0
    epochs: list[dict[str, Any]] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    @property
    def best_epoch(self) -> int:
        best = max(self.epochs, key=lambda epoch: (epoch["accuracy"], -epoch["validation_loss"]))
        return best["epoch"]


def trained_weights(module: nn.Module) -> dict[str, Tensor]:
    """A copy of all that training can change."""
    frozen = {name for name, one in module.named_parameters() if not one.requires_grad}
    return {
        name: tensor.to("cpu", copy=True).contiguous()
        for name, tensor in module.state_dict().items()
        if name not in frozen
    }


def save_checkpoint(path: Path, state: State, module: nn.Module, optimizer: Optimizer) -> None:
    tensors = {f"now/{name}": tensor for name, tensor in trained_weights(module).items()}
    tensors |= {f"best/{name}": tensor for name, tensor in state.best_weights.items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": tensor.cpu() for name, tensor in moments.items()}
    position = json.dumps(
        {"step": state.step, "epochs": state.epochs, "tally": asdict(state.tally)}
    )
    with written_whole(path) as partial:
        save_file(
            tensors, partial, {"position": position, "checksum": _checksum(position, tensors)}
        )


def load_checkpoint(path: Path, module: nn.Module, optimizer: Optimizer) -> State:
    try:
        return _restored(*_read(path), module, optimizer)
    except torch.OutOfMemoryError:
        raise
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise BlackgramError(
            f"The checkpoint {path} cannot be resumed: {first_line(error)}\n"
            "Delete it, and the training starts again from its first step."
        ) from error


def _read(path: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
    with safe_open(path, "pt") as file:
        metadata = file.metadata()
    position, tensors = metadata["position"], load_file(path)
    if metadata["checksum"] != _checksum(position, tensors):
        raise ValueError("it does not match its checksum.")
    return json.loads(position), tensors


def _checksum(position: str, tensors: dict[str, Tensor]) -> str:
    """A CRC, which is quick: time spent here makes checkpoints rarer."""
    checksum = zlib.crc32(position.encode())
    for name, tensor in sorted(tensors.items()):
        checksum = zlib.crc32(f"{name} {tensor.dtype} {list(tensor.shape)}".encode(), checksum)
        checksum = zlib.crc32(tensor.numpy().ravel().data, checksum)
    return f"{checksum:08x}"


def _restored(
    position: dict[str, Any], tensors: dict[str, Tensor], module: nn.Module, optimizer: Optimizer
) -> State:
    groups: dict[str, dict[str, Tensor]] = {}
    for key, tensor in tensors.items():
        group, _, name = key.partition("/")
        groups.setdefault(group, {})[name] = tensor.clone()  # or it would keep the file mapped
    module.load_state_dict(groups.pop("now"), strict=False)
    best_weights = groups.pop("best", {})
    moments = {int(index): group for index, group in groups.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    return State(position["step"], position["epochs"], Tally(**position["tally"]), best_weights)
