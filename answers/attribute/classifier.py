"""Scores for authors, from similarities to their texts.

Each view gets a ridge regression onto the authors. The scores of held-out texts set the views'
weights in a softmax, and so calibrate it.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize, special

RIDGE = 0.1  # of the texts' spread. It did best on the tuning sets, though little better than 0.3.
# Set by judgement: no fitting is on record.
MOST_DRAWS = 200
VIEW_SPREAD = 3.0  # how far, before any evidence, a view's weight may be from the others'
WEIGHT_SPREAD = 50.0
LEAST_WEIGHT = 1e-3  # so that authors are still ranked when the evidence is worthless


@dataclass(frozen=True)
class Ridge:
    """The mean of regressions on equally many texts by each author, so that more is no lead."""

    coefficients: np.ndarray  # a row for each known text, and a column for each author
    intercepts: np.ndarray

    @classmethod
    def fitted(
        cls, kernel: np.ndarray, width: int, labels: np.ndarray, rows: np.ndarray
    ) -> "Ridge":
        """On those `rows` of the products of vectors of that `width`. Every author has one."""
        random, n_authors = np.random.default_rng(0), labels.max() + 1
        shelves = [random.permutation(rows[labels[rows] == one]) for one in range(n_authors)]
        fewest, most = (extreme(map(len, shelves)) for extreme in (min, max))
        n_draws = min(-(-most // fewest), MOST_DRAWS)
        wanted = np.eye(n_authors).repeat(fewest, 0) - 1 / n_authors
        coefficients, intercepts = np.zeros((len(labels), n_authors)), np.zeros(n_authors)
        for turns in np.arange(n_draws * fewest).reshape(n_draws, fewest):
            drawn = np.concatenate([shelf.take(turns, mode="wrap") for shelf in shelves])
            matrix = kernel[np.ix_(drawn, drawn)].astype(np.float64)
            means = matrix.mean(0)
            matrix -= means + (means - means.mean())[:, None]
            # Narrow vectors fit many texts only by noise.
            ridge = max(RIDGE, len(drawn) / width) * max(matrix.diagonal().mean(), 1e-4)
            matrix[np.diag_indices_from(matrix)] += ridge
            solved = linalg.solve(matrix, wanted, overwrite_a=True, assume_a="pos")
            coefficients[drawn] += solved
            intercepts -= means @ solved
        return cls((coefficients / n_draws).astype(np.float32), intercepts / n_draws)

    def scores(self, similarities: np.ndarray) -> np.ndarray:
        return similarities @ self.coefficients + self.intercepts


def rank_within_author(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Numbers each author's groups from 0."""
    pairs, of_row = np.unique(np.c_[labels, groups], axis=0, return_inverse=True)
    return of_row - np.searchsorted(pairs[:, 0], labels)


def has_other_groups(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The rows whose author is still known once the row's group is held out."""
    return np.bincount(labels, rank_within_author(labels, groups))[labels] > 0


def softmax_weights(terms: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The weights under which held-out texts most likely have their authors, who count equally."""
    n_rows, n_authors, n_views = terms.shape
    # As in Platt's scaling: n right answers out of n support odds of n + 1 to 1, not certainty.
    targets = np.full((n_rows, n_authors), 1 / (n_rows + 2) / (n_authors - 1))
    targets[np.arange(n_rows), labels] = (n_rows + 1) / (n_rows + 2)
    shares = 1 / np.bincount(labels)[labels]
    shares *= shares.sum() / (shares @ shares)  # they sum to the effective number of texts
    apart = (np.eye(n_views) - 1 / n_views) / VIEW_SPREAD**2
    prior = apart + np.eye(n_views) / WEIGHT_SPREAD**2

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = special.log_softmax(terms @ weights, 1)
        errors = (np.exp(logs) - targets) * shares[:, None]
        value = weights @ prior @ weights / 2 - shares @ (targets * logs).sum(1)
        return value, prior @ weights + np.tensordot(errors, terms)

    bounds = [(LEAST_WEIGHT, None)] * n_views
    return optimize.minimize(loss, np.ones(n_views), jac=True, bounds=bounds).x
