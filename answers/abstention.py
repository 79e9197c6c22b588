"""Texts about which the calibration can say nothing."""

import numpy as np
import polars as pl

from ..etl.text.word_counts import word_counts, word_shares

# Set by judgement: no fitting is on record.
FEWEST_WORDS = 12
COMMON_WORDS = 100
LEAST_FAMILIARITY = 0.3  # of what is usual, in the share of a text's words that are common ones
ODDEST = 99.5  # a percentile of the calibration's pairs by one author
LEAST_SPREAD = 0.15  # of a word's rate, among texts
BLANK, SHORT = "a text is blank", f"a text has fewer than {FEWEST_WORDS} words"
FOREIGN = "a text is not in the language of those that it is measured against"
UNLIKE = "the texts are alike, but with no others of their kind to go by, genre may explain that"
_IS_WORD = pl.col("word").str.contains(r"\pL")
CURES = {
    BLANK: "Give each pair two texts.",
    SHORT: "Give longer texts.",
    FOREIGN: "Give --calibrate-on texts in their language.",
    UNLIKE: "Give --calibrate-on texts of their kind, by a few dozen other authors.",
}


class UsualWords:
    """How some texts use their commonest words, which others are measured against."""

    def __init__(self, texts: pl.Series) -> None:
        words = word_counts(texts).filter(_IS_WORD)
        spread = words.group_by("word").len().filter(pl.col("len") > 1)
        common = spread.top_k(COMMON_WORDS, by=["len", "word"])["word"].implode()
        self._share = pl.col("count").filter(pl.col("word").is_in(common)).sum() / pl.sum("count")
        usual = words.group_by("row").agg(share=self._share).select(pl.median("share")).item()
        self._least_share = LEAST_FAMILIARITY * (usual or 0)

    def faults_of(self, texts: pl.Series) -> pl.Series:
        """For each text, why it cannot be judged, or null."""
        words = word_counts(texts).filter(_IS_WORD)
        measured = words.group_by("row").agg(n_words=pl.sum("count"), share=self._share)
        rows = texts.to_frame("text").with_row_index("row")
        return (
            rows.join(measured, "row", "left", maintain_order="left")
            .select(
                pl.when(pl.col("text") == "")
                .then(pl.lit(BLANK))
                .when(pl.col("n_words").fill_null(0) < FEWEST_WORDS)
                .then(pl.lit(SHORT))
                .when(pl.col("share") < self._least_share)
                .then(pl.lit(FOREIGN))
            )
            .to_series()
        )


class Genre:
    """Two texts of another kind depart from the calibration's texts together, and in one direction.

    So do two texts by one author, but less far. `first` and `second` list such pairs.
    """

    def __init__(self, texts: pl.Series, first: np.ndarray, second: np.ndarray) -> None:
        totals = word_counts(texts).group_by("word").agg(pl.sum("count"))
        common = totals.top_k(COMMON_WORDS, by=["count", "word"]).sort("word")
        self._words = common["word"].to_list()
        self._rates = (common["count"] / totals["count"].sum()).to_numpy()
        rates, sizes = self._rates_in(texts)
        # Less what chance gives a text of its length.
        variances = ((rates - self._rates) ** 2 - rates / sizes).mean(0)
        self._variances = variances.clip(min=(LEAST_SPREAD * self._rates) ** 2)
        self._oddest = np.percentile(self._shared_oddness(texts, first, second), ODDEST)

    def are_unlike(self, texts: pl.Series, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self._shared_oddness(texts, first, second) > self._oddest

    def _shared_oddness(
        self, texts: pl.Series, first: np.ndarray, second: np.ndarray
    ) -> np.ndarray:
        rates, sizes = self._rates_in(texts)
        oddness = np.arcsinh((rates - self._rates) / np.sqrt(self._variances + self._rates / sizes))
        return (oddness[first] * oddness[second]).sum(1)

    def _rates_in(self, texts: pl.Series) -> tuple[np.ndarray, np.ndarray]:
        rates, sizes = word_shares(word_counts(texts), len(texts), self._words)
        return rates, sizes.clip(min=1)
