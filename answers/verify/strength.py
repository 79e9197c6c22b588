"""The strength of evidence: a likelihood ratio, its words, and what its errors cost."""

import numpy as np

# The least ratio for each phrase, on the scale that forensic scientists use.
SCALE = ((1000, "strong"), (100, "moderately strong"), (10, "moderate"), (2, "weak"))


def in_words(ratio: float) -> str:
    side = "one author" if ratio > 1 else "different authors"
    strength = next((words for least, words in SCALE if max(ratio, 1 / ratio) >= least), None)
    return f"{strength} support for {side}" if strength else "no support either way"


def cllr(log_ratios: np.ndarray, same: np.ndarray) -> float:
    """0 is perfect, and 1 is the cost of a ratio of 1 for every pair. Logarithms are natural."""
    costs = np.logaddexp(0, np.where(same, -log_ratios, log_ratios)) / np.log(2)
    return float(costs[same].mean() + costs[~same].mean()) / 2
