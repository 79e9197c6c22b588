"""How often a linear classifier on words and word pairs names a document's author."""

from itertools import chain

import numpy as np
import polars as pl
from scipy import sparse

from ..text.arrays import changes, runs
from .panel_words import PanelWords

# With these it is within 1.5 points of scikit-learn's LinearSVC on the Senate, news and blogs.
MOST_LEARNED, MOST_TRIED = 4000, 1500  # documents, shared evenly among the authors
RIDGE = 1.0
N_STEPS = 5


def classifier_accuracy(words: PanelWords, documents: pl.DataFrame) -> float | None:
    """Averaged over authors. `documents` has doc, author_id and is_learned.

    None unless two authors have something to learn from, and there is something to try.
    """
    most = pl.when("is_learned").then(MOST_LEARNED).otherwise(MOST_TRIED)
    own = "author_id", "is_learned"
    lengths = np.bincount(words.docs, minlength=documents["doc"].to_numpy().max(initial=0) + 1)
    drawn = (
        documents.filter(lengths[documents["doc"].to_numpy()] > 0)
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
    vectors = _tfidf(words, lengths, drawn["doc"].to_numpy(), n)
    weights, intercepts = _ridge(vectors[:n], np.eye(len(authors), dtype=np.float32)[learned])
    guesses = authors[(vectors[n:] @ weights + intercepts).argmax(axis=1)]
    tried = drawn[n:].with_columns(is_right=pl.col("author_id") == pl.Series(guesses))
    shares = tried.group_by("author_id").agg(pl.mean("is_right")).sort("author_id")
    return float(shares["is_right"].to_numpy().mean())


def _tfidf(
    words: PanelWords, lengths: np.ndarray, docs: np.ndarray, n_learned: int
) -> sparse.csc_array:
    """A row for each of `docs`, of which the first are learned. `lengths` are all documents'."""
    row_of = np.full(len(lengths), -1, np.int32)
    row_of[docs] = np.arange(len(docs))
    squares, blocks = np.zeros(len(docs)), []
    n_singles = 2 * lengths[docs] - 1.0  # of the words and pairs, those that are not counted below
    for held in chain(*words.held[:2]):
        held = held.where(row_of.take(held.docs) >= 0)
        rows, (starts, sizes) = row_of.take(held.docs), runs(changes(held.phrases))
        df = np.add.reduceat(rows < n_learned, starts, dtype=np.int32)
        values = (1 + np.log(held.tf, dtype=np.float32)) * _idf(df, n_learned).repeat(sizes)
        n_singles -= np.bincount(rows, held.tf, len(docs))
        squares += np.bincount(rows, values**2, len(docs))
        bounds = np.r_[starts, len(rows)].astype(np.int32)
        block = sparse.csc_array((values, rows, bounds), (len(docs), len(df)))
        blocks.append(block[:, (df > 0) & (sizes > 1)])
    # A phrase of one document links it to no other, and counts only for its length.
    squares[:n_learned] += n_singles[:n_learned] * _idf(np.ones(1), n_learned) ** 2
    matrix = sparse.hstack(blocks, format="csc")
    matrix.data /= np.sqrt(squares).clip(1e-9).astype(np.float32).take(matrix.indices)
    return matrix


def _idf(df: np.ndarray, n_learned: int) -> np.ndarray:
    return np.where(df, 1 + np.log((1 + n_learned) / (1 + df), dtype=np.float32), 0)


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
