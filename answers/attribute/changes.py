"""Whether the hand changes along a text.

A text that is about as near to two authors wavers between them, at any length. So a change must
also show as a *contrast*: the two sides must differ nearly as much as those authors' own texts do.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

# These four are from the tuning halves of benchmarks/splices.py.
COST = 1.0  # of a change, in the log probability of windows that do not overlap
LEAST_CONTRAST = 0.8  # of that between two authors' held-out texts
AMPLE_WINDOWS = 3  # a side. Sides of fewer need more contrast.
STRANGER_SAY = 0.5  # of its probability, since single windows often look like a stranger's
STRANGER_CONTRAST = 4  # in log odds, between a candidate and a stranger. Set by judgement.
FALSE_CHANGES = 0.05  # the share of the known texts that may show one
LEAST_CHANCE = 0.01  # of a window's favourite's, so that one odd window cannot force a change


@dataclass(frozen=True)
class Windows:
    """A row for each, in the order of their texts, and a column for each answer."""

    logits: np.ndarray  # of the authors alone
    probabilities: np.ndarray
    texts: np.ndarray
    steps: int  # from one to the first that does not overlap it

    def by_text(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Logits and log probabilities."""
        chances = self.probabilities.copy()
        chances[:, self.logits.shape[1] :] *= STRANGER_SAY
        logs = np.log(np.maximum(chances, LEAST_CHANCE * chances.max(1, keepdims=True)))
        starts = np.flatnonzero(np.diff(self.texts)) + 1
        return list(zip(np.split(self.logits, starts), np.split(logs, starts), strict=True))


@dataclass(frozen=True)
class ChangeTest:
    least_contrast: float
    lead: float  # of a held-out passage's author over the others, in logits
    n_texts: int = 0  # known ones, by one hand each and of several windows
    n_false: int = 0  # of them, that show a change when they are held out

    @classmethod
    def on_known(cls, held_out: Windows, labels: np.ndarray) -> "ChangeTest":
        """It grows stricter until few enough of the known texts fail it."""
        logits, n_authors = held_out.logits, held_out.logits.shape[1]
        lead = (logits[np.arange(len(labels)), labels] - logits.mean(1)).mean()
        lead = max(float(lead) * n_authors / (n_authors - 1), 1e-9)
        failing = [one for one in held_out.by_text() if len(one[0]) > 1]
        test = cls(LEAST_CONTRAST, lead, len(failing))
        while True:
            failing = [one for one in failing if np.ptp(test._hands(*one, held_out.steps))]
            if len(failing) <= max(FALSE_CHANGES * test.n_texts, 1):
                return replace(test, n_false=len(failing))
            test = replace(test, least_contrast=1.1 * test.least_contrast)

    def hands(self, windows: Windows) -> np.ndarray:
        """Each window's answer, in the light of the rest of its text."""
        return np.concatenate([self._hands(*one, windows.steps) for one in windows.by_text()])

    def _hands(self, logits: np.ndarray, logs: np.ndarray, steps: int) -> np.ndarray:
        """The likeliest path, less its weakest changes, one by one."""
        hands = best_path(logs, steps * COST)
        # The windows across a seam are like neither author.
        for start, end in pairwise(np.flatnonzero(np.diff(hands)) + 1):
            if hands[start] == logits.shape[1] and end - start <= steps:
                middle = (start + end) // 2
                hands[start:middle], hands[middle:end] = hands[start - 1], hands[end]
        while np.ptp(hands):
            starts = np.r_[0, np.flatnonzero(np.diff(hands)) + 1, len(hands)]
            neighbours = list(pairwise(hands[starts[:-1]]))
            found = {
                two: self._contrast(logits, logs, hands, two, steps) for two in set(neighbours)
            }
            weakest = int(np.argmin([found[two] for two in neighbours]))
            if found[neighbours[weakest]] >= self.least_contrast:
                break
            joined = slice(starts[weakest], starts[weakest + 2])
            hands[joined] = logs[joined].sum(0).argmax()
        return hands

    def _contrast(
        self,
        logits: np.ndarray,
        logs: np.ndarray,
        hands: np.ndarray,
        two: tuple[int, int],
        steps: int,
    ) -> float:
        are_named = max(two) < logits.shape[1]
        scores, usual = (logits, 2 * self.lead) if are_named else (logs, STRANGER_CONTRAST)
        leads = [(scores[:, two[0]] - scores[:, two[1]])[hands == side] for side in two]
        n_windows = 2 / sum(steps / (len(side) + steps - 1) for side in leads)
        contrast = (leads[0].mean() - leads[1].mean()) / usual
        return float(contrast * min(n_windows / AMPLE_WINDOWS, 1) ** 0.5)


def best_path(logs: np.ndarray, cost: float) -> np.ndarray:
    """By Viterbi's method: a column for each row, where each change of column has that cost."""
    totals, steps = np.zeros(logs.shape[1]), []
    for row in logs:
        steps.append((totals >= totals.max() - cost, totals.argmax()))
        totals = np.maximum(totals, totals.max() - cost) + row
    path = [totals.argmax()]
    for stays, leader in steps[:0:-1]:
        path.append(path[-1] if stays[path[-1]] else leader)
    return np.array(path[::-1])
