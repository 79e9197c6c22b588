"""How often a linear classifier on words and word pairs names a document's author."""

import numpy as np
import polars as pl
from scipy import sparse

from ..text.phrases import phrase_keys

# With these it is within 1.5 points of scikit-learn's LinearSVC on the Senate, news and blogs.
MOST_LEARNED, MOST_TRIED = 4000, 1500  # documents, shared evenly among the authors
RIDGE = 1.0
N_STEPS = 5


def classifier_accuracy(words: pl.DataFrame, documents: pl.DataFrame) -> float | None:
    """Averaged over authors. `words` has doc and key, and `documents` doc, author_id, is_learned.

    None unless two authors have something to learn from, and there is something to try.
    """
    most = pl.when("is_learned").then(MOST_LEARNED).otherwise(MOST_TRIED)
    own = "author_id", "is_learned"
    drawn = (
        documents.filter(pl.col("doc").is_in(words["doc"].unique().implode()))
        # Ids often follow the calendar, so the draw is spread over them, by the golden ratio.
        .sort(pl.col("doc") * 0.6180339887 % 1)
        .sort(pl.int_range(pl.len()).over(own), maintain_order=True)
        .filter(pl.int_range(pl.len()).over("is_learned") < most)
        .sort("is_learned", descending=True, maintain_order=True)
    )
    n = int(drawn["is_learned"].sum())
    authors, learned = np.unique(drawn["author_id"][:n].to_numpy(), return_inverse=True)
    if len(authors) < 2 or n == drawn.height:
        return None
    vectors = _tfidf(words, drawn["doc"], n)
    weights, intercepts = _ridge(vectors[:n], np.eye(len(authors), dtype=np.float32)[learned])
    guesses = authors[(vectors[n:] @ weights + intercepts).argmax(axis=1)]
    tried = drawn[n:].with_columns(is_right=pl.col("author_id") == pl.Series(guesses))
    shares = tried.group_by("author_id").agg(pl.mean("is_right")).sort("author_id")
    return float(shares["is_right"].to_numpy().mean())


def _tfidf(words: pl.DataFrame, docs: pl.Series, n_learned: int) -> sparse.csc_array:
    """A row for each of `docs`, of which the first are learned."""
    rows = docs.to_frame().with_row_index("row")
    kept = words.select("doc", "key").join(rows, on="doc", maintain_order="left")
    # With the row in a key's low bits, one sort counts the uses and groups them by phrase.
    bits, row = np.uint64(len(docs).bit_length()), kept["row"].to_numpy()
    uses = [
        (key.to_numpy() >> bits << bits | row)[fits.to_numpy()]
        for _, key, fits in phrase_keys(kept, 2)
    ]
    cells, counts = np.unique(np.concatenate(uses), return_counts=True)
    keys = cells >> bits
    row = (cells - (keys << bits)).astype(np.int32)
    starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1], True]).astype(np.int32)
    df = np.add.reduceat(row < n_learned, starts[:-1], dtype=np.int32)
    idf = np.where(df, 1 + np.log((1 + n_learned) / (1 + df), dtype=np.float32), 0)
    values = (1 + np.log(counts, dtype=np.float32)) * np.repeat(idf, np.diff(starts))
    values /= np.sqrt(np.bincount(row, values**2)).clip(1e-9).astype(np.float32)[row]
    matrix = sparse.csc_array((values, row, starts), (len(docs), len(df)))
    # A phrase of one document links it to no other, and most phrases are such.
    return matrix[:, (df > 0) & (np.diff(starts) > 1)]


def _ridge(vectors: sparse.csc_array, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights and intercepts, by conjugate gradients on the dual, for all authors at once."""
    residual = step = targets - targets.mean(axis=0)
    duals, size = np.zeros_like(targets), (residual**2).sum(axis=0)
    for _ in range(N_STEPS):
        image = vectors @ (vectors.T @ step) + RIDGE * step
        image -= image.mean(axis=0)
        length = size / (step * image).sum(axis=0).clip(1e-20)
        duals, residual = duals + length * step, residual - length * image
        before, size = size, (residual**2).sum(axis=0)
        step = residual + size / before.clip(1e-20) * step
    weights = vectors.T @ duals
    return weights, (targets - vectors @ weights).mean(axis=0)
