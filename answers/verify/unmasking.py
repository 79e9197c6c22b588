"""Koppel and Schler's unmasking: two works by one author differ in only a few words.

A classifier tells two texts' chunks apart, and then loses its best words, round after round. Its
accuracy falls fast if one author wrote both.
"""

import numpy as np
import polars as pl
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.svm import LinearSVC

from ...etl.text.passages import passages
from ...settings import resolved
from ...settings.exploration import DeltaSettings
from ..delta import Delta

N_WORDS, ROUNDS, DROPPED = 250, 15, 3  # for each side, in each round
FEWEST_CHUNKS, MOST_CHUNKS, CHUNK_CHARS = 8, 20, 2500
SHORTEST_TEXT = FEWEST_CHUNKS * 1200
N_FOLDS, N_CONTROLS = 4, 5
CURVES = {
    "against": pl.String,
    "is_control": pl.Boolean,
    "n_dropped": pl.Int64,
    "accuracy": pl.Float64,
}


def unmasked(unknown: str, known: str, others: pl.DataFrame) -> pl.DataFrame:
    """A curve against the known texts, and against some `others`' authors; none for short texts."""
    joined = (
        others.group_by("author")
        .agg(pl.col("text").str.join(" "))
        .with_columns(size=pl.col("text").str.len_chars())
    )
    controls = joined.filter(pl.col("size") >= SHORTEST_TEXT).sort(
        "size", "author", descending=True
    )
    rivals = [
        ("the known texts", False, known),
        *((name, True, text) for name, text, _ in controls.head(N_CONTROLS).iter_rows()),
    ]
    if min(len(unknown), len(known)) < SHORTEST_TEXT:
        rivals = []
    # Every curve gets as many chunks, or they could not be compared.
    shortest = min([len(unknown), *(len(text) for *_, text in rivals)])
    n_chunks = int(np.clip(shortest // CHUNK_CHARS, FEWEST_CHUNKS, MOST_CHUNKS))
    size = min(shortest // n_chunks, CHUNK_CHARS)
    rows = [
        (name, is_control, 2 * DROPPED * done, accuracy)
        for name, is_control, text in rivals
        for done, accuracy in enumerate(_curve([unknown, text], n_chunks, size))
    ]
    return pl.DataFrame(rows, CURVES, orient="row")


def _curve(texts: list[str], n_chunks: int, size: int) -> list[float]:
    chunks = passages(pl.DataFrame({"text": texts}), pl.repeat(n_chunks, pl.len()))[
        "text"
    ].str.head(size)
    scores = Delta.fitted(chunks, resolved(DeltaSettings, {"mfw": N_WORDS})).scores
    sides, svm = np.arange(2).repeat(n_chunks), LinearSVC(random_state=0)
    curve: list[float] = []
    while len(curve) < ROUNDS and scores.shape[1] > 2 * DROPPED:
        curve.append(float(cross_val_score(svm, scores, sides, cv=StratifiedKFold(N_FOLDS)).mean()))
        scores = scores[:, np.argsort(svm.fit(scores, sides).coef_[0])[DROPPED:-DROPPED]]
    return curve
