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
HEAD_RIDGE = (
    3  # of the mean variance. A head's widest directions among some texts are their topics.
)


@dataclass(frozen=True)
class Adapted:
    model: StyleModel
    centre: np.ndarray
    scales: np.ndarray
    whitening: np.ndarray  # of a pretrained model's head
    baseline: MaskedNgrams

    @classmethod
    def to(cls, texts: Texts, model: StyleModel, n_habits: int, gains: np.ndarray) -> Self:
        """The model's vectors start with that many habits. Beyond the `gains` is its head."""
        vectors = texts.embedded[id(model)] = model.embed(texts)
        deviations, scales = vectors[:, :n_habits].std(0), gains.astype(np.float32)
        evening = (deviations + LEAST_DEVIATION * deviations.mean() + 1e-12) ** -EVENNESS
        lengths = np.linalg.norm([deviations, deviations * evening], axis=1).clip(min=1e-12)
        scales[:n_habits] *= evening * lengths[0] / lengths[1]
        centre, baseline = vectors.mean(0), MaskedNgrams().fitted(model.as_read(texts))
        head = vectors[:, len(gains) :] - centre[len(gains) :]
        return cls(model, centre, scales, _whitening(head), baseline)

    def embed(self, texts: Texts) -> np.ndarray:
        vectors = texts.embedded.pop(id(self.model), None)
        vectors = self.model.embed(texts) if vectors is None else vectors
        centred = (vectors - self.centre) * vectors.any(1, keepdims=True)
        style, head = np.split(centred, [len(self.scales)], axis=1)
        own = np.c_[style * self.scales, head @ self.whitening]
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


def _whitening(centred: np.ndarray) -> np.ndarray:
    """It evens the variances out, and keeps their sum."""
    variances, directions = np.linalg.eigh(centred.T @ centred)
    if not variances.any():
        return directions
    weights = 1 / (variances + HEAD_RIDGE * variances.mean())
    weights *= variances.sum() / (variances @ weights)
    return directions * np.sqrt(weights) @ directions.T
