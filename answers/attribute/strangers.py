"""The chance that none of the known authors wrote a text.

A stranger shows in two ways: no author is a clear favourite, and the text is further from the
favourite than authors are from their own texts. The known texts cannot teach how to weigh these,
since a change of topic would then pass for a change of author. So the weights are fixed.
"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from ..classifier import has_other_groups

# Of the log odds from even ones, by the number of views. benchmarks/strangers.py fits them.
WEIGHTS = {
    4: np.array([0.69, -0.4, -0.22, -0.08, 0.18, -0.54, -0.18]),
    1: np.array([0.74, -0.42, -0.18, -0.23]),
}
SUREST = 1e-6
LEAST_SPREAD = 1e-3


class StrangerDetector:
    def __init__(
        self, kernels: Sequence[np.ndarray], labels: np.ndarray, groups: np.ndarray, prior: float
    ) -> None:
        self._prior_log_odds = special.logit(prior)
        self._members = members = np.eye(labels.max() + 1, dtype=np.float32)[labels]
        is_apart = groups[:, None] != groups
        sizes = (is_apart @ members).clip(min=1)
        means = np.stack([(kernel * is_apart) @ members / sizes for kernel in kernels], -1)
        own = means[np.arange(len(labels)), labels][has_other_groups(labels, groups)]
        self._usual, self._spread = own.mean(0), own.std(0).clip(min=LEAST_SPREAD)
        self.known_nearness = self._standardized(means)

    def nearness(self, similarities: Sequence[np.ndarray]) -> np.ndarray:
        """By text, author and view. 0 is as near as known texts are to their own author."""
        shares = self._members / self._members.sum(0)
        return self._standardized(np.stack([one @ shares for one in similarities], -1))

    def _standardized(self, means: np.ndarray) -> np.ndarray:
        return (means - self._usual) / self._spread

    def chances(self, among: np.ndarray, nearness: np.ndarray) -> np.ndarray:
        """`among` has each text's probabilities if one of the authors wrote it."""
        constant, *weights = WEIGHTS[nearness.shape[-1]]
        return special.expit(signs(among, nearness) @ weights + constant + self._prior_log_odds)


def signs(among: np.ndarray, nearness: np.ndarray) -> np.ndarray:
    """The favourite's log odds, the logarithm of the number of authors, and its nearnesses."""
    return np.c_[
        special.logit(among.max(1).clip(max=1 - SUREST)),
        np.full(len(among), np.log(among.shape[1])),
        nearness[np.arange(len(among)), among.argmax(1)],
    ]
