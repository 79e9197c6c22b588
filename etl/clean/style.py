"""How much style a cleaning leaves: how well function words and punctuation tell authors apart."""

import numpy as np
import polars as pl

from ..text.arrays import changes
from .panel_words import Held, PanelWords

STYLE_RIDGE = 300.0


def style_accuracy(texts: pl.DataFrame, words: PanelWords) -> float | None:
    """Averaged over authors."""
    held = Held.joined([one.where(~words.has_content(one.places, 1)) for one in words.held[0]])
    marks = texts.select("doc", word=pl.col("text").str.extract_all(r"[\p{P}--*#]")).explode("word")
    marks = (
        marks.drop_nulls().group_by("doc", "word").len().with_columns(pl.col("word").rank("dense"))
    )
    columns = changes(held.phrases).cumsum() - 1
    columns = np.r_[columns, marks["word"].to_numpy() + columns.max(initial=-1)]
    is_learned, authors = texts["is_learned"].to_numpy(), texts["author_id"].to_numpy()
    if not len(columns) or is_learned.all() or len(np.unique(authors[is_learned])) < 2:
        return None
    counts = np.zeros((texts.height, columns.max() + 1))
    rows = texts["doc"].to_numpy().searchsorted(np.r_[held.docs, marks["doc"].to_numpy()])
    counts[rows, columns] = np.r_[held.tf, marks["len"].to_numpy()]
    shares = np.sqrt(counts / counts.sum(axis=1, keepdims=True).clip(1))
    guesses = ridge_guesses(shares[is_learned], authors[is_learned], shares[~is_learned])
    tried = pl.DataFrame(
        {"author": authors[~is_learned], "is_right": guesses == authors[~is_learned]}
    )
    return float(tried.group_by("author").mean().sort("author")["is_right"].to_numpy().mean())


def ridge_guesses(learned: np.ndarray, authors: np.ndarray, tried: np.ndarray) -> np.ndarray:
    """As a balanced RidgeClassifier on z-scores. Importing scikit-learn is a tenth of `leaks`."""
    known, own, sizes = np.unique(authors, return_inverse=True, return_counts=True)
    weights = (len(own) / len(known) / sizes)[own]
    centre, variances = weights @ learned / len(own), learned.var(axis=0)
    weighted = (learned - centre) * np.sqrt(weights)[:, None]
    penalties = np.diag(STYLE_RIDGE * np.where(variances > 1e-20, variances, 1))
    targets = np.eye(len(known))[own] * np.sqrt(weights)[:, None]
    slopes = np.linalg.solve(weighted.T @ weighted + penalties, weighted.T @ targets)
    return known[((tried - centre) @ slopes).argmax(axis=1)]
