"""A logistic regression on pairs by known authors, which turns likeness into a likelihood ratio."""

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from ..abstention import Genre
from .crowd import Crowd
from .strength import cllr

TIPPETT_POINTS = 200


class Scale:
    """For pairs on one rung, since likeness says more of long texts than of short ones."""

    def __init__(self, known: Crowd, rung: int) -> None:
        rows = known.peers(rung)
        authors, groups = rows["author"].rank("dense").to_numpy(), rows["group"].to_numpy()
        first, second = np.nonzero(np.triu(groups[:, None] != groups))
        self._same = same = authors[first] == authors[second]
        every = np.arange(rows.height)
        likeness = np.transpose(
            [
                one.likeness(first, second, one.with_peers(every, rung)[first, second])
                for one in known.members(rung)
            ]
        )
        # Both kinds weigh the same, and as much as the texts do: pairs of them are no new evidence.
        weights = len(groups) / 2 / np.bincount(same)[same.astype(int)]
        self._blend = LogisticRegression().fit(likeness, same, weights)
        # Fitted apart from the blend, whose penalty would leave the ratios too timid.
        blend = self._blend.decision_function(likeness)[:, None]
        self._regression = LogisticRegression().fit(blend, same, weights)
        self._found = self.log_ratios(likeness)
        # So many pairs could be made with no text in two, and none of them shows a rarer event.
        self.largest = len(np.unique(groups)) / 2
        self.genre = Genre(rows["text"], first[same], second[same])

    def log_ratios(self, likeness: np.ndarray) -> np.ndarray:
        return self._regression.decision_function(self._blend.decision_function(likeness)[:, None])

    def _bounded(self) -> np.ndarray:
        return self._found.clip(-np.log(self.largest), np.log(self.largest))

    def figures(self) -> tuple[float, float, float]:
        """Its own pairs' AUC and Cllr, and the largest ratio."""
        auc = float(roc_auc_score(self._same, self._found))
        return auc, cllr(self._bounded(), self._same), self.largest

    def tippett(self) -> pl.DataFrame:
        """For each kind of its own pairs, the share whose ratio is at least so much."""
        found = self._bounded()
        steps = np.linspace(found.min(), found.max(), TIPPETT_POINTS)
        kinds = {kind: np.sort(found[self._same == kind]) for kind in (True, False)}
        return pl.concat(
            pl.DataFrame(
                {
                    "same": kind,
                    "likelihood_ratio": np.exp(steps),
                    "share_above": 1 - np.searchsorted(own, steps) / len(own),
                }
            )
            for kind, own in kinds.items()
        )
