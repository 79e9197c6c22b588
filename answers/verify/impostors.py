"""Koppel and Winter's General Impostors: does the pair stay closest, whatever is looked at?"""

import numpy as np
from scipy import sparse

from ...training.data.texts import Vectors
from .crowd import Placed

ROUNDS = 100
N_IMPOSTORS = 50  # the crowd's texts that are nearest to the one whose place they try to take
ITSELF = 0.99  # as a cosine: the crowd may hold copies of the pair's texts


def impostor_scores(placed: Placed, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The share of rounds that a pair wins, each with half of the features and the impostors."""
    random = np.random.default_rng(0)
    features = (random.random((placed.units.shape[1], ROUNDS)) < 0.5).astype(np.float32)
    places = random.permuted(np.tile(np.arange(N_IMPOSTORS)[:, None], ROUNDS), axis=0)
    units, rows = placed.units, np.unique([first, second])
    lengths = np.sqrt(_times(units, units) @ features).clip(min=1e-9)
    cosines = {rung: placed.with_peers(rows, rung) for rung in np.unique(placed.rungs[rows])}

    def wins(text: int, suspect: int) -> float:
        # Impostors are as long as the text whose place they try to take.
        rung, both = placed.rungs[suspect], [text, suspect]
        peers, near = np.flatnonzero(placed.is_peer[rung]), cosines[rung][rows.searchsorted(both)]
        is_other = (near.max(0) < ITSELF) & ~np.isin(placed.sources[peers], placed.sources[both])
        nearest = peers[is_other][np.argsort(-near[1, is_other], kind="stable")[:N_IMPOSTORS]]
        if not len(nearest):
            return np.nan
        own = units[[text]]
        rivals = _times(units[nearest], own) @ features / lengths[nearest]
        order = places[: len(nearest)]
        is_drawn = order <= np.median(order, 0)
        score = (_times(units[[suspect]], own) @ features)[0] / lengths[suspect]
        return float(np.mean(score > np.where(is_drawn, rivals, -np.inf).max(0)))

    return np.array([(wins(a, b) + wins(b, a)) / 2 for a, b in zip(first, second, strict=True)])


def _times(rows: Vectors, others: Vectors) -> Vectors:
    return rows.multiply(others).tocsr() if sparse.issparse(rows) else rows * others
