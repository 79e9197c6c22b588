"""How well vectors keep authors apart. `labels` number the authors from 0, without gaps."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, cross_val_predict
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

    Some author must have two groups. AUC is over all such pairs, with cosines to six places.
    """
    first_hits = []
    same, different = np.zeros(AUC_BINS + 1), np.zeros(AUC_BINS + 1)
    for rows, order, cosines in _rankings(vectors):
        counted = groups[order] != groups[rows, None]
        hits = counted & (labels[order] == labels[rows, None])
        ranks = counted.cumsum(1)[np.arange(len(rows)), hits.argmax(1)]
        first_hits.append(ranks[hits.any(1)])
        bins = np.rint((cosines.clip(-1, 1) + 1) * (AUC_BINS / 2)).astype(np.int64)
        np.add.at(same, bins[hits], 1.0)
        np.add.at(different, bins[counted & ~hits], 1.0)
    ranks = np.concatenate(first_hits)
    auc = same @ (different.cumsum() - different / 2) / (same.sum() * different.sum())
    return Retrieval(float(np.mean(1 / ranks)), float(np.mean(ranks <= RECALL_RANK)), float(auc))


def _rankings(vectors: Vectors) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For some rows at a time: every document from the nearest on, and its cosine."""
    units = unit_length(vectors)
    n_documents = units.shape[0]
    # Ties fall in a random order, rather than in favour of the authors who come first.
    shuffled = np.random.default_rng(0).permutation(n_documents)
    columns = units[shuffled]
    for rows in np.array_split(np.arange(n_documents), -(-n_documents // ROWS_AT_ONCE)):
        cosines = np.ascontiguousarray((columns @ _dense(units[rows]).T).T)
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
    svm = LinearSVC(C=c, dual=True, tol=0.01, random_state=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        return cross_val_predict(svm, _narrowed(unit_length(vectors)), labels, cv=folds)


def _narrowed(units: Vectors) -> Vectors:
    """Rows with the same dot products, which are all that an SVM sees, in fewer numbers."""
    n_rows, width = units.shape
    if sparse.issparse(units) or n_rows > width:
        return units
    wide = units.astype(np.float64)
    return np.linalg.cholesky(wide @ wide.T + 1e-9 * np.eye(n_rows))  # half of it is zeros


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
