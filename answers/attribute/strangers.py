"""The chance that none of the known authors wrote a text in their usual way.

A stranger or a disguise shows in two ways: no author is a clear favourite, and the text is further
from the favourite than authors are from their own held-out texts. A few candidates cannot teach
how to weigh these, so the weights are fixed.
"""

import numpy as np
from scipy import special

from ..style.patterns import Counts
from ..style.reasons import shares_by

# Of the signs, in the log odds from even ones. `benchmarks/candidates.py --fit` gives them.
WEIGHTS = np.array([1.87, -0.4, -0.83, -26.96, -1.02, -0.6, 0.66])
# These three are from the same problems. Beyond the first two, only a kind of text is recognised.
CLEAREST, NEAREST = 0.88, 0.08  # a favourite's probability, and a cosine
DOUBT = 0.7  # of the evidence for a stranger, since an author's new topic gives some too
N_COMMON = 500  # patterns
# Set by judgement.
OWN_SHARE = 0.6  # of a pattern's variance. The rest is the mean of all the patterns'.
PRIOR_TEXTS = 3  # an author's usual nearness starts from so many texts at everyone's


class Profiles:
    """How the authors write, going by some `rows` of the known passages."""

    def __init__(self, known: Counts, labels: np.ndarray, rows: np.ndarray) -> None:
        self._rows, self._labels = rows, labels[rows]
        means = shares_by(self._labels)
        self._roots = (means @ known.roots[rows]).astype(np.float32)
        self._common = np.argsort(-known.weighed.sum(0).A1, kind="stable")[:N_COMMON]
        counts, sizes = known.weighed[rows][:, self._common].toarray(), known.totals[rows, None]
        self._rates = (means.sign() @ counts + 0.3) / (means.sign() @ sizes).clip(min=1)
        errors = _root_error(counts, self._rates[self._labels] * sizes)
        variances = (errors**2).sum(0) / max(len(rows) - len(self._rates), 1)
        # Chance alone gives a variance of a quarter. What is beyond it grows with the length.
        excess = (variances - 1 / 4).clip(min=0) / sizes.mean()
        self._excess = OWN_SHARE * excess + (1 - OWN_SHARE) * excess.mean()

    def nearness(self, texts: Counts, similarities: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """By text, author and measure, given the `similarities` to the known passages."""
        counts, sizes = texts.weighed[:, self._common].toarray(), texts.totals[:, None]
        variances, own = 1 / 4 + self._excess * sizes, similarities[:, self._rows]
        nearest, misfit = np.zeros((2, *scores.shape))
        for author, rates in enumerate(self._rates.astype(np.float32)):
            is_own = self._labels == author
            nearest[:, author] = own[:, is_own].max(1)
            errors = _root_error(counts, rates * sizes) ** 2 / variances
            misfit[:, author] = np.log(errors.mean(1) / (1 + 1 / is_own.sum()) + 1e-3)
        return np.stack([nearest, scores, texts.roots @ self._roots.T, misfit], -1)


def _root_error(counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """On Anscombe's scale, where a count's variance does not depend on its size."""
    return np.sqrt(counts + 3 / 8) - np.sqrt(expected + 3 / 8)


class StrangerDetector:
    def __init__(self, held_out: np.ndarray, labels: np.ndarray) -> None:
        """From the nearness of held-out passages."""
        own, members = held_out[np.arange(len(labels)), labels], np.eye(held_out.shape[1])[labels]
        self._spread = own.std(0).clip(min=1e-4)
        self._usual = (members.T @ own + PRIOR_TEXTS * own.mean(0)) / (
            members.sum(0)[:, None] + PRIOR_TEXTS
        )

    def signs(self, among: np.ndarray, nearness: np.ndarray) -> np.ndarray:
        """`among` has each text's probabilities if one of the authors wrote it."""
        favourite = among.argmax(1)
        near = nearness[np.arange(len(among)), favourite]
        scores = np.arcsinh((near - self._usual[favourite]) / self._spread)
        return np.c_[
            np.ones(len(among)),
            special.logit(among.max(1).clip(max=CLEAREST)),
            np.full(len(among), np.log(among.shape[1])),
            near[:, 0].clip(max=NEAREST),
            scores[:, 1].clip(max=0),  # another genre can outdo an author at his or her own habits
            scores[:, 2:],
        ]

    def chances(self, signs: np.ndarray, prior: float) -> np.ndarray:
        evidence = signs @ WEIGHTS
        return special.expit(np.minimum(evidence, DOUBT * evidence) + special.logit(prior))
