"""How alike two texts are, for texts of their kind.

A cosine means little alone: it grows with length, and with whatever the texts' genre shares. So it
is measured from the centre of a crowd of like texts, and against each text's cosines with it.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from ..training.data.texts import StyleModel, Texts, Vectors
from .abstention import UsualWords
from .similarities import Views, dot_products

NORMAL_IQR = 1.349
LEAST_SPREAD = 1e-3


@dataclass(frozen=True)
class Placed:
    """Texts as a crowd sees them, in one view."""

    units: Vectors
    towards_centre: np.ndarray
    centre_square: float
    cosines: np.ndarray  # with the crowd's texts
    usual: np.ndarray  # their median
    spread: np.ndarray

    @classmethod
    def among(cls, crowd: Vectors, units: Vectors) -> "Placed":
        centre = np.asarray(crowd.mean(0), np.float64).ravel()
        towards, square = units @ centre, float(centre @ centre)
        cosines = _centred(dot_products(units, crowd), towards[:, None], crowd @ centre, square)
        low, median, high = np.percentile(cosines, [25, 50, 75], axis=1)
        return cls(
            units,
            towards,
            square,
            cosines,
            median,
            ((high - low) / NORMAL_IQR).clip(min=LEAST_SPREAD),
        )

    def pair_cosines(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        dots = paired_dots(self.units[first], self.units[second])
        return _centred(
            dots, self.towards_centre[first], self.towards_centre[second], self.centre_square
        )

    def likeness(self, first: np.ndarray, second: np.ndarray, cosines: np.ndarray) -> np.ndarray:
        """How unusual each pair's cosine is for its two texts, with the long tail drawn in."""
        scores = [(cosines - self.usual[one]) / self.spread[one] for one in (first, second)]
        return np.arcsinh(np.mean(scores, 0))


class Crowd:
    def __init__(
        self, model: StyleModel, strings: pl.Series, lang: str | None, with_ngrams: bool
    ) -> None:
        self.strings, self.words, self._lang = strings, UsualWords(strings), lang
        self._views = Views(model, Texts(strings, lang), with_ngrams)
        self.units = self._views.known

    def members(self) -> list[Placed]:
        return [Placed.among(one, one) for one in self.units]

    def place(self, strings: pl.Series) -> list[Placed]:
        return list(map(Placed.among, self.units, self._views.vectors(Texts(strings, self._lang))))


def _centred(dots: np.ndarray, left: np.ndarray, right: np.ndarray, square: float) -> np.ndarray:
    """Cosines as seen from the centre, worked out so that sparse vectors stay sparse."""
    lengths = (1 - 2 * left + square) * (1 - 2 * right + square)
    return (dots - left - right + square) / np.sqrt(lengths.clip(min=1e-12))


def paired_dots(left: Vectors, right: Vectors) -> np.ndarray:
    products = left.multiply(right) if sparse.issparse(left) else left * right
    return np.asarray(products.sum(1)).ravel()
