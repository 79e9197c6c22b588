"""A function for each metric of `settings.metrics`, of the same name."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.texts import StyleModel, Vectors
from . import metrics
from .unseen import UnseenSet


@dataclass(frozen=True)
class Trial:
    """A model on an unseen set. What several metrics share is worked out once."""

    model: StyleModel
    unseen: UnseenSet
    svm_c: float = 1.0

    @cached_property
    def vectors(self) -> Vectors:
        return self.model.fitted(self.unseen.texts).embed(self.unseen.texts)

    @property
    def attributable(self) -> tuple[Vectors, np.ndarray, metrics.Folds]:
        rows = self.unseen.attributable
        return self.vectors[rows], self.unseen.labels[rows], self.unseen.folds

    @cached_property
    def predicted(self) -> np.ndarray:
        return metrics.svm_predictions(*self.attributable, self.svm_c)

    @cached_property
    def retrieval(self) -> metrics.Retrieval:
        return metrics.retrieval(self.vectors, self.unseen.labels, self.unseen.groups)

    @cached_property
    def focus(self) -> tuple[float, float]:
        weights = [one.weights for one in self.model.attention(self.unseen.texts) or []]
        return metrics.tfidf_focus(weights, self.model.as_read(self.unseen.texts).tokens)


def davies_bouldin(trial: Trial) -> float:
    return metrics.davies_bouldin(trial.vectors, trial.unseen.labels)


def simrank(trial: Trial) -> float:
    return metrics.simrank(trial.vectors, trial.unseen.labels)


def accuracy(trial: Trial) -> float:
    unseen = trial.unseen
    return metrics.accuracy(unseen.labels[unseen.attributable], trial.predicted, unseen.folds)


def tfidf_focus(trial: Trial) -> float:
    return trial.focus[0]


def tfidf_focus_uniform(trial: Trial) -> float:
    return trial.focus[1]


def mrr(trial: Trial) -> float:
    return trial.retrieval.mrr


def recall_at_8(trial: Trial) -> float:
    return trial.retrieval.recall_at_8


def verification_auc(trial: Trial) -> float:
    return trial.retrieval.verification_auc


def cross_topic_auc(trial: Trial) -> float:
    return trial.unseen.topics.auc(trial.vectors)


def cross_topic_accuracy(trial: Trial) -> float:
    return trial.unseen.topics.accuracy(trial.vectors, trial.svm_c)
