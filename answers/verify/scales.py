"""What turns the likeness of two passages into a likelihood ratio, with an interval."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import special
from sklearn.metrics import roc_auc_score

from .crowd import Peers
from .strength import cllr

# Chosen on the tuning halves of benchmarks/suspects.py, and on all the essays and Reddit users.
# Of the pairs by two authors, and of those by one: the share that is hard, for being nearest in
# subject or furthest, and how much of their kind's weight goes to the hard ones alone.
HARD_PAIRS = {False: (0.1, 0.25), True: (0.5, 0.2)}
USUAL_OVERLAP = 99  # a percentile of the pairs by two authors
ODD, ODD_SPREAD = 0.25, 0.35  # the oddness at which half of the evidence is lost, and how fast
# With no authors to fit on: a slope that held on every set, and the likeness that says nothing.
FIXED_SLOPE, FIXED_MIDDLE, FIXED_LARGEST = 0.6, 0.6, 9.0
FIXED_SLOPES, FIXED_MIDDLES = (0.3, 2.0), (0.2, 1.2)  # their ranges over those sets

N_DRAWS, INTERVAL = 200, (5, 95)
MOST_PAIRS = 4000  # by two authors
NEWTON_STEPS = 10
TIPPETT_POINTS = 200


@dataclass(frozen=True)
class Scale:
    """For pairs on one rung, since likeness says more of long texts than of short ones."""

    lines: np.ndarray  # a slope and an intercept; then others that the calibration allows
    largest: float  # ratio
    usual_overlap: float
    likeness: np.ndarray  # of the pairs that it was fitted on
    same: np.ndarray

    @classmethod
    def fitted(cls, peers: Peers) -> "Scale":
        """A logistic regression, and others on authors who are drawn with replacement."""
        random, own = np.random.default_rng(0), peers.compared()
        authors, groups = (
            peers.rows[one].rank("dense").to_numpy() - 1 for one in ("author", "group")
        )
        first, second = np.nonzero(np.triu(groups[:, None] != groups))
        same = authors[first] == authors[second]
        is_drawn = same | (random.random(len(same)) * len(same) < MOST_PAIRS)
        first, second, same = first[is_drawn], second[is_drawn], same[is_drawn]
        likeness, overlap = own.likeness[first, second], own.overlap[first, second]
        n_authors, n_groups = authors.max() + 1, groups.max() + 1
        draws = random.multinomial(n_authors, np.full(n_authors, 1 / n_authors), N_DRAWS)
        draws = np.r_[np.ones((1, n_authors)), draws]
        weights = draws[:, authors[first]] * np.where(same, 1, draws[:, authors[second]])
        for kind, (share, stress) in HARD_PAIRS.items():
            hardness = overlap[same == kind] * (-1 if kind else 1)
            is_hard = hardness >= np.quantile(hardness, 1 - share)
            stressed = weights[:, same == kind] * (1 - stress + stress * is_hard / is_hard.mean())
            # Both kinds weigh the same, and as much as the texts do: pairs are no new evidence.
            weights[:, same == kind] = n_groups / 2 * stressed / stressed.sum(1)[:, None].clip(1e-9)
        usual = np.percentile(overlap[~same], USUAL_OVERLAP)
        # So few texts or pairs of authors cannot show a rarer event.
        largest = min(n_groups, math.comb(n_authors, 2)) / 2
        return cls(_regressions(likeness, same, weights), largest, usual, likeness, same)

    @classmethod
    def fixed(cls, peers: Peers) -> "Scale":
        """For peers whose authors are not known."""
        others = [(slope, middle) for slope in FIXED_SLOPES for middle in FIXED_MIDDLES]
        slopes, middles = np.transpose([(FIXED_SLOPE, FIXED_MIDDLE), *others])
        overlap = peers.compared().overlap[np.triu_indices(peers.rows.height, 1)]
        usual, none = np.percentile(overlap, USUAL_OVERLAP), np.zeros(0, bool)
        return cls(np.c_[slopes, -slopes * middles], FIXED_LARGEST, usual, none, none)

    def trust(self, overlap: np.ndarray, oddness: np.ndarray) -> np.ndarray:
        """The share of the evidence for one author that a subject or a genre cannot explain."""
        in_subject = (self.usual_overlap + 1e-9) / (overlap + 1e-9)
        return in_subject.clip(max=1) * special.expit((ODD - oddness) / ODD_SPREAD)

    def log_ratios(self, likeness: np.ndarray, trust: np.ndarray) -> dict[str, np.ndarray]:
        """What texts share only makes them more alike, so it cannot explain a difference."""
        found = self._bounded(likeness[:, None] * self.lines[:, 0] + self.lines[:, 1])
        found = np.minimum(found, trust[:, None] * found)
        low, high = np.percentile(found[:, 1:], INTERVAL, 1)
        best = found[:, 0]
        return {"log_ratio": best, "low": np.minimum(low, best), "high": np.maximum(high, best)}

    def _bounded(self, log_ratios: np.ndarray) -> np.ndarray:
        return log_ratios.clip(-np.log(self.largest), np.log(self.largest))

    def _own(self) -> np.ndarray:
        return self._bounded(np.polyval(self.lines[0], self.likeness))

    def figures(self) -> tuple[float, float]:
        """Its own pairs' AUC and Cllr."""
        if not len(self.same):
            return np.nan, np.nan
        return float(roc_auc_score(self.same, self.likeness)), cllr(self._own(), self.same)

    def tippett(self) -> pl.DataFrame:
        """For each kind of its own pairs, the share whose ratio is at least so much."""
        if not len(found := self._own()):
            return pl.DataFrame()
        steps = np.linspace(found.min(), found.max(), TIPPETT_POINTS)
        kinds = {kind: np.sort(found[self.same == kind]) for kind in (True, False)}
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


def _regressions(likeness: np.ndarray, same: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """With a standard normal prior, for all the rows of weights at once. No line may fall."""
    terms, lines = np.c_[likeness, np.ones(len(same))], np.zeros((len(weights), 2))
    squares = (terms[:, :, None] * terms[:, None]).reshape(-1, 4)
    for _ in range(NEWTON_STEPS):
        chances = special.expit(lines @ terms.T)
        curvature = ((weights * chances * (1 - chances)) @ squares).reshape(-1, 2, 2) + np.eye(2)
        slope = (weights * (same - chances)) @ terms - lines
        lines += np.linalg.solve(curvature, slope[..., None])[..., 0]
    return lines * (lines[:, :1] > 0)
