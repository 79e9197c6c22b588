"""Texts about which the calibration can say nothing."""

import polars as pl

from ..etl.text.word_counts import word_counts

# Set by judgement: no fitting is on record.
FEWEST_WORDS = 12
COMMON_WORDS = 100
LEAST_FAMILIARITY = 0.3  # of what is usual, in the share of a text's words that are common ones
MOSTLY = 0.8  # of the words, that start with a capital
BLANK, SHORT = "a text is blank", f"a text has fewer than {FEWEST_WORDS} words of its own"
FOREIGN = "a text is not in the language of those that it is measured against"
CAPITALS = "a text is in capitals, which hides its names and its habits"
UNLIKE = "the texts are of another kind than the others, beside which any two would seem alike"
ALONE = "there are no texts by others, to show how alike two authors' texts of this kind are"
_IS_WORD = pl.col("word").str.contains(r"\pL")
_CAPITALS = pl.col("text").str.count_matches(r"\b\p{Lu}") / pl.col("text").str.count_matches(
    r"\b\pL"
).clip(1)
CURES = {
    BLANK: "Give each pair two texts.",
    SHORT: "Give longer texts. What they share word for word does not count.",
    CAPITALS: "Give it in ordinary case, or give all the texts in one case.",
    FOREIGN: "Give --calibrate-on texts in their language.",
    UNLIKE: "Give --calibrate-on texts of their kind, by a few dozen other authors.",
    ALONE: "Give --calibrate-on texts of their kind, by a few dozen other authors.",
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
        self._has_capitals = texts.to_frame("text").select(_CAPITALS.median() > MOSTLY / 2).item()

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
                .when(_CAPITALS > MOSTLY, pl.lit(not self._has_capitals))
                .then(pl.lit(CAPITALS))
            )
            .to_series()
        )
