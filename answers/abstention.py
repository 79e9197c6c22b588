"""Texts about which the calibration can say nothing."""

import numpy as np
import polars as pl

from .word_counts import word_counts

FEWEST_WORDS = 12
COMMON_WORDS = 100
LEAST_FAMILIARITY = 0.3  # of what is usual, in the share of a text's words that are common ones
ODDEST = 95  # a percentile of the calibration's texts
BLANK, SHORT = "a text is blank", f"a text has fewer than {FEWEST_WORDS} words"
FOREIGN = "a text is not in the language of those that it is measured against"
UNLIKE = "the texts are alike, but with no others of their kind to go by, genre may explain that"
CURES = {
    BLANK: "Give each pair two texts.",
    SHORT: "Give longer texts.",
    FOREIGN: "Give --calibrate-on texts in their language.",
    UNLIKE: "Give --calibrate-on texts of their kind, by a few dozen other authors.",
}


def faults_of(texts: pl.Series, crowd: pl.Series) -> pl.Series:
    """For each text, why it cannot be judged, or null."""
    own, usual = (
        word_counts(one.to_list()).filter(pl.col("word").str.contains(r"\pL"))
        for one in (texts, crowd)
    )
    spread = usual.group_by("word").len().filter(pl.col("len") > 1)
    common = spread.top_k(COMMON_WORDS, by=["len", "word"])["word"].implode()
    n_words = pl.col("count").sum()
    share = pl.col("count").filter(pl.col("word").is_in(common)).sum() / n_words
    least = LEAST_FAMILIARITY * (
        usual.group_by("row").agg(share=share).select(pl.median("share")).item() or 0
    )
    measured = own.group_by("row").agg(n_words=n_words, share=share)
    rows = (
        texts.to_frame("text")
        .with_row_index("row")
        .join(measured, "row", "left", maintain_order="left")
    )
    return rows.select(
        pl.when(pl.col("text") == "")
        .then(pl.lit(BLANK))
        .when(pl.col("n_words").fill_null(0) < FEWEST_WORDS)
        .then(pl.lit(SHORT))
        .when(pl.col("share") < least)
        .then(pl.lit(FOREIGN))
    ).to_series()


def are_unlike(
    texts: pl.Series, first: np.ndarray, second: np.ndarray, crowd: pl.Series
) -> np.ndarray:
    """Whether each pair uses the common words more oddly than nearly all of the crowd does."""
    usual = word_counts(crowd.to_list())
    totals = usual.group_by("word").agg(pl.sum("count")).top_k(COMMON_WORDS, by=["count", "word"])
    rates = totals.select("word", rate=pl.col("count") / usual["count"].sum())

    def oddness(counts: pl.DataFrame, n_texts: int) -> np.ndarray:
        """Chi-square for each word of a text, less what chance gives a text of its length."""
        sizes = counts.group_by("row").agg(size=pl.sum("count"))
        cells = sizes.join(rates, how="cross").join(counts, ["row", "word"], "left")
        seen, due = pl.col("count").fill_null(0), pl.col("size") * pl.col("rate")
        excess = ((seen - due) ** 2 - seen) / due / pl.col("size")
        by_text = cells.group_by("row").agg(oddness=excess.sum())
        return np.bincount(by_text["row"], by_text["oddness"], n_texts)

    most = np.percentile(oddness(usual, len(crowd)), ODDEST)
    own = oddness(word_counts(texts.to_list()), len(texts))
    return (own[first] + own[second]) / 2 > most
