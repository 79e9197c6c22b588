"""Delta: how far apart texts are in their use of the most frequent words."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sklearn.metrics.pairwise import cosine_distances, manhattan_distances

from ..errors import BlackgramError
from ..etl.text.word_counts import most_frequent, word_counts, word_shares
from ..settings.exploration import DeltaSettings, Distance


@dataclass(frozen=True)
class Delta:
    """The strings are counted as they come, so put them in one typography first."""

    words: list[str]  # the most frequent first
    shares: np.ndarray  # of each fitted text's words, a column for each of `words`
    distance: Distance

    @classmethod
    def fitted(cls, strings: Iterable[str], settings: DeltaSettings) -> "Delta":
        texts, culling = list(strings), settings["culling"]
        counts = word_counts(texts)
        if counts["row"].n_unique() < 2:
            raise BlackgramError("Delta takes at least two texts with words.\nGive it more texts.")
        words = most_frequent(counts, settings["mfw"], culling * len(texts) / 100)
        if len(words) < 2:
            raise BlackgramError(
                f"Fewer than two words are in {culling:g}% of the texts.\nLower --culling."
                if culling
                else "The texts have only one word.\nGive longer texts."
            )
        return cls(words, word_shares(counts, len(texts), words)[0], settings["distance"])

    def of_first(self, n_words: int) -> "Delta":
        """As if fitted with that `mfw`, without counting again."""
        return replace(self, words=self.words[:n_words], shares=self.shares[:, :n_words])

    @cached_property
    def scores(self) -> np.ndarray:
        """The fitted texts' z-scores."""
        return self._standardized(self.shares)

    @cached_property
    def among(self) -> np.ndarray:
        """The distances between the fitted texts."""
        above = np.triu(self._to_fitted(self.scores), 1)  # so that rounding leaves it symmetric
        return above + above.T

    def distances(self, strings: Iterable[str]) -> np.ndarray:
        """A row for each of these strings, and a column for each fitted text."""
        texts = list(strings)
        shares, _ = word_shares(word_counts(texts), len(texts), self.words)
        return self._to_fitted(self._standardized(shares))

    def _standardized(self, shares: np.ndarray) -> np.ndarray:
        """A word with the same share in every fitted text has no scale, and scores 0."""
        deviation = self.shares.std(0, ddof=1)
        return (shares - self.shares.mean(0)) / np.where(deviation > 1e-12, deviation, np.inf)

    def _to_fitted(self, scores: np.ndarray) -> np.ndarray:
        if self.distance == "cosine":
            return cosine_distances(scores, self.scores)
        n = len(self.words)
        # As in stylo, Burrows's Delta is a mean and Eder's a sum.
        weights = np.arange(n + 1, 1, -1) / n if self.distance == "eder" else 1 / n
        return manhattan_distances(scores * weights, self.scores * weights)
