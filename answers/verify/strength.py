"""The strength of evidence: a likelihood ratio, its words, and what its errors cost."""

import numpy as np

# The least ratio for each word, on the scale of Marquis and others (2016), as idiolect has it.
# Its steps from 1,000 up would take more texts than a calibration holds.
SCALE = ((100, "strong"), (10, "moderate"), (1.05, "weak"))


def in_words(ratio: float) -> str:
    side = "one author" if ratio > 1 else "different authors"
    times = round(max(ratio, 1 / ratio), 9)
    strength = next((words for least, words in SCALE if times >= least), None)
    return f"{strength} support for {side}" if strength else "no support either way"


def cllr(log_ratios: np.ndarray, same: np.ndarray) -> float:
    """0 is perfect, and 1 is the cost of a ratio of 1 for every pair. Logarithms are natural."""
    costs = np.logaddexp(0, np.where(same, -log_ratios, log_ratios)) / np.log(2)
    return float(costs[same].mean() + costs[~same].mean()) / 2
