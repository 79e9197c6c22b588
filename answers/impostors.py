"""Koppel and Winter's General Impostors: does the pair stay closest, whatever is looked at?"""

import numpy as np
from scipy import sparse

from ..training.data.texts import Vectors
from .crowd import Crowd, Placed

ROUNDS = 100
N_IMPOSTORS = 50  # the crowd's texts that are nearest to the one whose place they try to take
ITSELF = 0.99  # as a cosine: the crowd may hold the pair's own texts


def impostor_scores(
    crowd: Crowd, placed: Placed, first: np.ndarray, second: np.ndarray
) -> np.ndarray:
    """The share of rounds that a pair wins, each with half of the features and the impostors."""
    random = np.random.default_rng(0)
    features = (random.random((placed.units.shape[1], ROUNDS)) < 0.5).astype(np.float32)
    places = random.permuted(np.tile(np.arange(N_IMPOSTORS)[:, None], ROUNDS), axis=0)
    others = crowd.units[0]
    lengths, crowd_lengths = (
        np.sqrt(_times(one, one) @ features).clip(min=1e-9) for one in (placed.units, others)
    )

    def wins(text: int, suspect: int) -> float:
        nearest = np.argsort(-placed.cosines[suspect], kind="stable")
        nearest = nearest[placed.cosines[[text, suspect]].max(0)[nearest] < ITSELF][:N_IMPOSTORS]
        if not len(nearest):
            return np.nan
        own = placed.units[[text]]
        rivals = _times(others[nearest], own) @ features / crowd_lengths[nearest]
        order = places[: len(nearest)]
        is_drawn = order <= np.median(order, 0)
        score = (_times(placed.units[[suspect]], own) @ features)[0] / lengths[suspect]
        return float(np.mean(score > np.where(is_drawn, rivals, -np.inf).max(0)))

    return np.array([(wins(a, b) + wins(b, a)) / 2 for a, b in zip(first, second, strict=True)])


def _times(rows: Vectors, others: Vectors) -> Vectors:
    return rows.multiply(others).tocsr() if sparse.issparse(rows) else rows * others
