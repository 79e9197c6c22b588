"""How well vectors keep authors apart. `labels` number the authors from 0, without gaps."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.preprocessing import normalize as unit_length
from sklearn.svm import LinearSVC

from ..data.texts import Vectors

N_FOLDS = 5
RECALL_RANK = 8
SVM_COSTS = (1.0, 3.0, 0.3, 10.0, 0.1, 30.0)  # on a tie, the first wins
ROWS_AT_ONCE = 500
AUC_BINS = 1 << 20

Folds = list[tuple[np.ndarray, np.ndarray]]


def davies_bouldin(vectors: Vectors, labels: np.ndarray) -> float:
    """scikit-learn's score, which itself takes no sparse matrix."""
    scatters, centres = [], []
    for author in range(labels.max() + 1):
        own = _dense(vectors[labels == author]).astype(np.float64)
        centres.append(own.mean(0))
        scatters.append(np.linalg.norm(own - centres[-1], axis=1).mean())
    centre_matrix = np.array(centres)
    gaps = np.array([np.linalg.norm(centre_matrix - centre, axis=1) for centre in centres])
    gaps[gaps == 0] = np.inf
    return float((np.add.outer(scatters, scatters) / gaps).max(1).mean())


def simrank(vectors: Vectors, labels: np.ndarray) -> float:
    """The mean DCG of each document's ranking of all documents, from worst (0) to ideal (1)."""
    weights, ideal, worst = _dcg_bounds(labels)
    gains = [
        (labels[order] == labels[rows, None]) @ weights for rows, order, _ in _rankings(vectors)
    ]
    return float(np.mean((np.concatenate(gains) - worst) / (ideal - worst)))


def chance_simrank(labels: np.ndarray) -> float:
    """The expected score if each document finds itself, and then the rest in random order."""
    weights, ideal, worst = _dcg_bounds(labels)
    gain = weights[0] + (np.bincount(labels)[labels] - 1) * weights[1:].mean()
    return float(np.mean((gain - worst) / (ideal - worst)))


def _dcg_bounds(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    weights = 1 / np.log2(np.arange(1, len(labels) + 1).clip(min=2))
    last = np.bincount(labels)[labels] - 1
    return weights, weights.cumsum()[last], weights[::-1].cumsum()[last]


@dataclass(frozen=True)
class Retrieval:
    mrr: float
    recall_at_8: float
    verification_auc: float


def retrieval(vectors: Vectors, labels: np.ndarray, groups: np.ndarray) -> Retrieval:
    """Each document looks for its author among the documents outside its group.

    Some author must have two groups. AUC is over all such pairs.
    """
    first_hits = []
    curve = Roc()
    for rows, order, cosines in _rankings(vectors):
        counted = groups[order] != groups[rows, None]
        hits = counted & (labels[order] == labels[rows, None])
        ranks = counted.cumsum(1)[np.arange(len(rows)), hits.argmax(1)]
        first_hits.append(ranks[hits.any(1)])
        curve.add(cosines[hits], cosines[counted & ~hits])
    ranks = np.concatenate(first_hits)
    return Retrieval(float(np.mean(1 / ranks)), float(np.mean(ranks <= RECALL_RANK)), curve.auc)


class Roc:
    """The cosines of more pairs than memory holds, counted to six places."""

    def __init__(self) -> None:
        self._counts = np.zeros((2, AUC_BINS + 1))

    def add(self, positives: np.ndarray, negatives: np.ndarray) -> None:
        for counts, cosines in zip(self._counts, (positives, negatives), strict=True):
            bins = np.rint((cosines.clip(-1, 1) + 1) * (AUC_BINS / 2)).astype(np.int64)
            np.add.at(counts, bins, 1.0)

    @property
    def auc(self) -> float:
        same, different = self._counts
        return float(same @ (different.cumsum() - different / 2) / (same.sum() * different.sum()))


def row_blocks(n_rows: int) -> list[np.ndarray]:
    return np.array_split(np.arange(n_rows), -(-n_rows // ROWS_AT_ONCE))


def cosine_blocks(
    vectors: Vectors, order: np.ndarray | slice = slice(None)
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For some rows at a time: their cosines with every document, in that order."""
    units = unit_length(vectors)
    columns = units[order]
    for rows in row_blocks(units.shape[0]):
        yield rows, np.ascontiguousarray((columns @ _dense(units[rows]).T).T)


def _rankings(vectors: Vectors) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For some rows at a time: every document from the nearest on, and its cosine."""
    # Ties fall in a random order, rather than in favour of the authors who come first.
    shuffled = np.random.default_rng(0).permutation(vectors.shape[0])
    for rows, cosines in cosine_blocks(vectors, shuffled):
        order = np.argsort(-cosines, axis=1)
        yield rows, shuffled[order], np.take_along_axis(cosines, order, 1)


def folds(labels: np.ndarray, groups: np.ndarray | None = None) -> Folds:
    """Five stratified folds, each as its training and its test rows. A group stays in one fold."""
    kind = StratifiedKFold if groups is None else StratifiedGroupKFold
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class|The number of unique classes")
        splits = kind(N_FOLDS, shuffle=True, random_state=0).split(labels, labels, groups)
        return [(training, test) for training, test in splits if len(test)]


def svm_predictions(vectors: Vectors, labels: np.ndarray, folds: Folds, c: float = 1) -> np.ndarray:
    """Each document's author, as a linear SVM trained on the other folds sees it."""
    predicted = np.empty_like(labels)
    tested = np.concatenate([test for _, test in folds])
    predicted[tested] = np.concatenate(predictions_by_fold(vectors, labels, folds, c))
    return predicted


def predictions_by_fold(
    vectors: Vectors, labels: np.ndarray, folds: Folds, c: float
) -> list[np.ndarray]:
    svm, units = LinearSVC(C=c, dual=True, tol=0.01, random_state=0), unit_length(vectors)
    # Narrowing sparse vectors pays only over many folds.
    if not sparse.issparse(units) or len(folds) > N_FOLDS:
        units = _narrowed(units)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        return [
            svm.fit(units[training], labels[training]).predict(units[test])
            for training, test in folds
        ]


def _narrowed(units: Vectors) -> Vectors:
    """Rows with the same dot products, which are all that an SVM sees, in fewer numbers."""
    n_rows = units.shape[0]
    if n_rows**2 > units.size:  # which counts only the stored numbers of a sparse matrix
        return units
    wide = units.astype(np.float64)
    return np.linalg.cholesky(_dense(wide @ wide.T) + 1e-9 * np.eye(n_rows))  # half is zeros


def accuracy(labels: np.ndarray, predicted: np.ndarray, folds: Folds) -> float:
    return float(np.mean([np.mean(predicted[test] == labels[test]) for _, test in folds]))


def best_svm_cost(vectors: Vectors, labels: np.ndarray, folds: Folds) -> float:
    return max(
        SVM_COSTS, key=lambda c: accuracy(labels, svm_predictions(vectors, labels, folds, c), folds)
    )


def tfidf_focus(attention: Sequence[np.ndarray], tokens: Any) -> tuple[float, float]:
    """How much attention falls on words of high TF-IDF, and what uniform attention would score.

    `tokens` has a list for each whole document, and `attention` covers the start of each.
    """
    term = pl.col("term")
    idf = ((1 + len(attention)) / (1 + pl.len().over("term"))).log() + 1
    words = (
        pl.DataFrame({"term": tokens})
        .with_row_index("document")
        .filter(term.list.len() > 0)
        .explode("term")
        .with_columns(term.str.to_lowercase())
    )
    tfidf = (
        words.group_by("document", "term").len().with_columns(tfidf=(1 + pl.col("len").log()) * idf)
    )
    per_position = words.join(tfidf, on=["document", "term"], maintain_order="left")
    weights = np.split(
        per_position["tfidf"].to_numpy(), pl.Series(tokens).list.len().cum_sum().to_list()[:-1]
    )
    focus = [
        looked @ weight[: len(looked)] / weight[: len(looked)].sum()
        for looked, weight in zip(attention, weights, strict=True)
        if len(looked)
    ]
    uniform = [1 / len(looked) for looked in attention if len(looked)]
    return 100 * float(np.mean(focus)), 100 * float(np.mean(uniform))


def _dense(vectors: Vectors) -> np.ndarray:
    return vectors.toarray() if sparse.issparse(vectors) else vectors
