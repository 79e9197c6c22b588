"""What the trainer asks of an encoder."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor, nn

from ...progress import Progress
from ...settings.encoders import KINDS
from ...settings.implementations import implementation
from ...settings.training import FitSettings
from ..data.texts import Drawn, Sample, Texts

TOKENS_AT_ONCE = 8192  # outside training

Batch = dict[str, Tensor]


@dataclass(frozen=True)
class Recipe:
    """How an encoder likes to be trained. Lengths are in its own units, such as tokens."""

    CHARS_PER_TOKEN: ClassVar[float] = 4.5

    window: int
    batch_size: int
    learning_rate: float
    epochs: int = 10
    longest_epoch: int | None = None  # in steps; an epoch is otherwise about one pass
    decay: bool = False  # the learning rate warms up, then falls to zero at the last step
    # "first": each document's first window. "disjoint": all its windows, end to end.
    # "balanced": windows from anywhere, `per_author` at a time, every author equally often.
    # "rivals": the like, by `author_chances`; and then some authors who share a source.
    sampling: str = "disjoint"
    per_author: int = 1
    final_windows: int = 0  # for `finish`, for each step
    units_per_token: float = 1  # only to estimate a pass's steps, and tokens per second

    @staticmethod
    def parts(batch_size: int) -> tuple[int, int]:
        """How many of a "rivals" batch's windows are drawn in the one way and the other."""
        n_rivals = max(2, batch_size // 3)
        return max(2, batch_size - n_rivals), n_rivals

    @staticmethod
    def author_chances(n_documents: np.ndarray) -> np.ndarray:
        """A crawl's many authors of one article must not crowd out those who can be learned."""
        return np.minimum(n_documents, 100)

    @staticmethod
    def rival_chances(n_documents: np.ndarray) -> np.ndarray:
        return np.where(n_documents > 1, np.minimum(n_documents, 12), 1e-3)


class Encoder(nn.Module, ABC):
    """An author classifier with a style vector inside. `config` and the weights are all of it."""

    kind: ClassVar[str]
    reads_tokens: ClassVar[bool] = False  # else it reads the text
    attended_at_once: ClassVar[int] = TOKENS_AT_ONCE
    recipe: Recipe
    width: int  # of the style vector
    longest_window: int  # when embedding

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        self.config = config

    @classmethod
    def check(cls, settings: FitSettings) -> None:
        """Refuse, before any data is read, settings that `create` could not follow."""

    @classmethod
    @abstractmethod
    def create(cls, settings: FitSettings, sample: Sample) -> Self:
        """An encoder that is ready to train."""

    @abstractmethod
    def encode(self, texts: Texts) -> list[np.ndarray]:
        """Each text as an array of units."""

    @abstractmethod
    def collate(self, windows: list[np.ndarray]) -> Batch:
        """The tensors for some runs of units. Called from background threads."""

    def collate_training(self, windows: list[np.ndarray]) -> Batch:
        return self.collate(windows)

    @abstractmethod
    def vectors(self, batch: Batch) -> Tensor:
        """A style vector for each window."""

    @abstractmethod
    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The loss, and each window's score for each author.

        The batch also has each window's `authors`, `documents` and `sources`.
        """

    @abstractmethod
    def attention(self, tokens: list[list[str]]) -> list[np.ndarray]:
        """How much each token counts in its text's vector, on any scale. No list is empty."""

    def windows(self, units: np.ndarray) -> list[np.ndarray]:
        """The parts of a text whose vectors are averaged."""
        return np.array_split(units, -(-len(units) // self.longest_window))

    def finish(self, drawn: Drawn, deadline: float, progress: Progress) -> None:
        """Fit what takes no gradient, after the last step."""

    def adaptation(self) -> tuple[int, np.ndarray] | None:
        """For vectors that adapt to some texts: how many are habits, and the first ones' gains."""
        return None

    def parameter_groups(self, learning_rate: float) -> list[dict[str, Any]]:
        return [{"params": [one for one in self.parameters() if one.requires_grad]}]

    def placed(self, batch: Batch) -> Batch:
        device = next(self.parameters()).device
        # CUDA is done with a tensor's memory, or holds on to it. MPS may read it once it is freed.
        is_safe = device.type == "cuda"
        return {name: tensor.to(device, non_blocking=is_safe) for name, tensor in batch.items()}


def encoder_class(kind: str) -> type[Encoder]:
    return implementation(KINDS[kind])


def are_finite(tensors: Iterable[Tensor]) -> bool:
    """A sum is far quicker to check, and is finite only if all its terms are."""
    return all(
        tensor.sum().isfinite() or tensor.isfinite().all()
        for tensor in tensors
        if tensor.is_floating_point()
    )


def padded(windows: list[np.ndarray], padding: int) -> Batch:
    lengths = np.array([len(window) for window in windows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, padding, np.int64)
    ids[mask] = np.concatenate(windows)
    return {"ids": torch.from_numpy(ids), "mask": torch.from_numpy(mask)}
