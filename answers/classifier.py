"""Probabilities of authors, from similarities to their texts.

Each view gets a ridge regression onto the authors. Unlike an SVM, it yields from one matrix inverse
the scores that any texts would get had they been left out. Those held-out scores set the views'
weights in a softmax, and so calibrate it. An author left out whole stands in for a stranger.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, optimize, special

# Set by judgement: no fitting is on record.
RIDGE = 0.3
N_BLOCKS = 25  # each has texts of every author, and is held out in turn
VIEW_SPREAD = 3.0  # how far, before any evidence, a view's weight may be from the others'
WEIGHT_SPREAD = 50.0
LEAST_WEIGHT = 1e-3  # so that authors are still ranked when the evidence is worthless


class Classifier:
    """`labels` number the authors without gaps. The rows of a group are held out together.

    Its scores are logits: a row for each text, and a column for each author.
    """

    def __init__(
        self,
        kernels: Sequence[np.ndarray],
        labels: np.ndarray,
        groups: np.ndarray,
        weights: np.ndarray | None = None,
    ) -> None:
        """`weights` serve if no author has two groups, so that none can be fitted."""
        n_texts = np.bincount(labels)
        members = np.eye(len(n_texts))[labels]
        blocks = rank_within_author(labels, groups) % N_BLOCKS
        self._log_sizes = np.log(n_texts) - np.log(n_texts).mean()
        self._coefficients, held_out, as_strangers = [], [], []
        for kernel in kernels:
            inverse = _ridge_inverse(kernel)
            self._coefficients.append(coefficients := inverse @ members)
            held_out.append(members - _held_out_errors(blocks, inverse, coefficients))
            as_strangers.append(members - _held_out_errors(labels, inverse, coefficients))
        testable = has_other_groups(labels, groups)
        self._tested = self._terms(held_out)[testable], labels[testable]
        self.weights = (
            softmax_weights(*self._tested) if weights is None or testable.any() else weights
        )
        self.held_out = self._tested[0] @ self.weights
        self.as_strangers = np.where(members, -np.inf, self._terms(as_strangers) @ self.weights)

    def scores(self, similarities: Sequence[np.ndarray]) -> np.ndarray:
        return self._terms_of(similarities) @ self.weights

    def scores_alone(self, similarities: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Those of each view, were it the only one."""
        terms, (tested, labels) = self._terms_of(similarities), self._tested
        owns = ([view, -1] for view in range(len(similarities)))
        return [terms[..., own] @ softmax_weights(tested[..., own], labels) for own in owns]

    def _terms_of(self, similarities: Sequence[np.ndarray]) -> np.ndarray:
        by_view = zip(similarities, self._coefficients, strict=True)
        return self._terms([(one + 1) @ own for one, own in by_view])

    def _terms(self, by_view: list[np.ndarray]) -> np.ndarray:
        """The last term lets the softmax undo the lead of authors who have more known texts."""
        return np.stack([*by_view, np.broadcast_to(self._log_sizes, by_view[0].shape)], -1)


def rank_within_author(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Numbers each author's groups from 0."""
    pairs, of_row = np.unique(np.c_[labels, groups], axis=0, return_inverse=True)
    return of_row - np.searchsorted(pairs[:, 0], labels)


def has_other_groups(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The rows whose author is still known once the row's group is held out."""
    return np.bincount(labels, rank_within_author(labels, groups))[labels] > 0


def _ridge_inverse(kernel: np.ndarray) -> np.ndarray:
    matrix = kernel.astype(np.float64) + 1  # the intercept
    matrix[np.diag_indices_from(matrix)] += RIDGE
    return linalg.inv(matrix, overwrite_a=True, check_finite=False, assume_a="pos")


def _held_out_errors(
    blocks: np.ndarray, inverse: np.ndarray, coefficients: np.ndarray
) -> np.ndarray:
    """Each row's residuals under the regression that lacks the row's block."""
    errors = np.empty_like(coefficients)
    for block in np.unique(blocks):
        rows = np.flatnonzero(blocks == block)
        errors[rows] = np.linalg.solve(inverse[np.ix_(rows, rows)], coefficients[rows])
    return errors


def softmax_weights(terms: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The weights under which held-out texts most likely have their authors, who count equally."""
    n_rows, n_authors, n_terms = terms.shape
    n_views = n_terms - 1
    equal = np.r_[np.ones(n_views), 0]
    if not n_rows:
        return equal
    # As in Platt's scaling: n right answers out of n support odds of n + 1 to 1, not certainty.
    targets = np.full((n_rows, n_authors), 1 / (n_rows + 2) / (n_authors - 1))
    targets[np.arange(n_rows), labels] = (n_rows + 1) / (n_rows + 2)
    shares = 1 / np.bincount(labels)[labels]
    shares *= shares.sum() / (shares @ shares)  # they sum to the effective number of texts
    apart = (np.eye(n_views) - 1 / n_views) / VIEW_SPREAD**2
    prior = linalg.block_diag(apart + np.eye(n_views) / WEIGHT_SPREAD**2, 1)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = special.log_softmax(terms @ weights, 1)
        errors = (np.exp(logs) - targets) * shares[:, None]
        value = weights @ prior @ weights / 2 - shares @ (targets * logs).sum(1)
        return value, prior @ weights + np.tensordot(errors, terms)

    bounds = [(LEAST_WEIGHT, None)] * n_views + [(None, None)]
    return optimize.minimize(loss, equal, jac=True, bounds=bounds).x
