"""A style model among some texts, which it measures against each other as a baseline does."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.preprocessing import normalize as unit_length

from ..data.texts import Attention, Overlap, StyleModel, Texts
from .baselines import MaskedNgrams

FEWEST_TEXTS = 10
# From the validation sets, for models of a large and of a small corpus. The baseline knows the
# commonest words of these very texts.
BASELINE_SHARE = 0.2
EVENNESS = 0.5  # the power of its deviation that a habit is divided by
LEAST_DEVIATION = 0.1  # of the mean one


@dataclass(frozen=True)
class Adapted:
    model: StyleModel
    centre: np.ndarray
    scales: np.ndarray
    baseline: MaskedNgrams

    @classmethod
    def to(cls, texts: Texts, model: StyleModel, n_habits: int, gains: np.ndarray) -> Self:
        """The model's vectors start with that many habits, and `gains` multiply them."""
        vectors = texts.embedded[id(model)] = model.embed(texts)
        deviations, scales = vectors[:, :n_habits].std(0), gains.astype(np.float32)
        evening = (deviations + LEAST_DEVIATION * deviations.mean() + 1e-12) ** -EVENNESS
        lengths = np.linalg.norm([deviations, deviations * evening], axis=1).clip(min=1e-12)
        scales[:n_habits] *= evening * lengths[0] / lengths[1]
        return cls(model, vectors.mean(0), scales, MaskedNgrams().fitted(model.as_read(texts)))

    def embed(self, texts: Texts) -> np.ndarray:
        vectors = texts.embedded.pop(id(self.model), None)
        vectors = self.model.embed(texts) if vectors is None else vectors
        own = (vectors - self.centre) * self.scales * vectors.any(1, keepdims=True)
        theirs = self.baseline.embed(self.as_read(texts))
        return np.c_[
            (1 - BASELINE_SHARE) ** 0.5 * unit_length(own),
            BASELINE_SHARE**0.5 * unit_length(theirs),
        ]

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def description(self) -> str:
        return self.model.description

    def fitted(self, texts: Texts) -> StyleModel:
        return self.model.fitted(texts)

    def as_read(self, texts: Texts) -> Texts:
        return self.model.as_read(texts)

    def attention(self, texts: Texts) -> list[Attention] | None:
        return self.model.attention(texts)

    def overlap(self, authors: Iterable[str], strings: Sequence[str]) -> Overlap:
        return self.model.overlap(authors, strings)
