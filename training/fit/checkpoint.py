"""A training in progress, in one safetensors file. Accelerate's own is not written whole."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.optim import Optimizer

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
    position = {"step": state.step, "epochs": state.epochs, "tally": asdict(state.tally)}
    with written_whole(path) as partial:
        save_file(tensors, partial, {"position": json.dumps(position)})


def load_checkpoint(path: Path, module: nn.Module, optimizer: Optimizer) -> State:
    with safe_open(path, "pt") as file:
        position = json.loads(file.metadata()["position"])
    groups: dict[str, dict[str, Tensor]] = {}
    for key, tensor in load_file(path).items():
        group, _, name = key.partition("/")
        groups.setdefault(group, {})[name] = tensor.clone()  # or it would keep the file mapped
    module.load_state_dict(groups.pop("now"), strict=False)
    best_weights = groups.pop("best", {})
    moments = {int(index): tensors for index, tensors in groups.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    return State(position["step"], position["epochs"], Tally(**position["tally"]), best_weights)
