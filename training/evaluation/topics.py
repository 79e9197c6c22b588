"""Scores that a topic cannot win: an author must be recognised on another subject."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ..data.texts import Vectors
from . import metrics

MOST_FOLDS = 100  # further topics share the folds


@dataclass(frozen=True)
class Topics:
    """`documents` have label, group, topic and source, as numbers.

    A document with no topic is left out, and one with no source is no other author's match.
    """

    documents: pl.DataFrame

    def _column(self, name: str) -> np.ndarray:
        """Nulls become NaN, which equals nothing."""
        return self.documents[name].cast(pl.Float64).to_numpy()

    def pairs(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For these rows against all: one author on two topics; two of a source on one topic."""
        author, group, topic, source = (
            self._column(name)[rows, None] == self._column(name)
            for name in ("label", "group", "topic", "source")
        )
        has_topic = ~np.isnan(self._column("topic"))
        positives = author & ~topic & ~group & has_topic[rows, None] & has_topic
        return positives, ~author & topic & source

    @cached_property
    def has_pairs(self) -> bool:
        blocks = metrics.row_blocks(self.documents.height)
        kinds = [[one.any() for one in self.pairs(rows)] for rows in blocks]
        return bool(np.any(kinds, 0).all())

    def auc(self, vectors: Vectors) -> float:
        curve = metrics.Roc()
        for rows, cosines in metrics.cosine_blocks(vectors):
            positives, negatives = self.pairs(rows)
            curve.add(cosines[positives], cosines[negatives])
        return curve.auc

    @cached_property
    def folds(self) -> metrics.Folds:
        """A document is tested if its author can be learned from other topics and groups."""
        labels, groups = self._column("label"), self._column("group")
        fold_of = self._column("topic") % MOST_FOLDS
        has_topic, found = ~np.isnan(fold_of), []
        for fold in np.unique(fold_of[has_topic]):
            is_held = fold_of == fold
            training = np.flatnonzero(has_topic & ~np.isin(groups, groups[is_held]))
            test = np.flatnonzero(is_held & np.isin(labels, labels[training]))
            if len(test) and len(np.unique(labels[training])) > 1:
                found.append((training, test))
        return found

    def accuracy(self, vectors: Vectors, svm_c: float) -> float:
        labels = self.documents["label"].to_numpy()
        tested = np.concatenate([test for _, test in self.folds])
        predicted = metrics.predictions_by_fold(vectors, labels, self.folds, svm_c)
        return float(np.mean(np.concatenate(predicted) == labels[tested]))
