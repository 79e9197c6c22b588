"""A training in progress, in one file: Accelerate's own checkpoint is not written whole."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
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
        name: tensor.to("cpu", copy=True)
        for name, tensor in module.state_dict().items()
        if name not in frozen
    }


def save_checkpoint(path: Path, state: State, module: nn.Module, optimizer: Optimizer) -> None:
    saved = vars(state) | {"tally": asdict(state.tally)}
    with written_whole(path) as partial, partial.open("wb") as file:
        torch.save((saved, trained_weights(module), optimizer.state_dict()), file)


def load_checkpoint(path: Path, module: nn.Module, optimizer: Optimizer) -> State:
    saved, weights, moments = torch.load(path, "cpu", weights_only=True)
    module.load_state_dict(weights, strict=False)
    optimizer.load_state_dict(moments)
    return State(**saved | {"tally": Tally(**saved["tally"])})
