"""The scores that `evaluate` and `experiment` give a model on a corpus."""

from dataclasses import dataclass
from typing import Literal

# Pairs are two documents or groups by one author. The baselines have no attention.
Need = Literal["vectors", "pairs", "folds", "attention", "topic_pairs", "topic_folds"]


@dataclass(frozen=True)
class Metric:
    name: str  # also of its function in `training.evaluation.measures`
    title: str
    better: Literal["higher", "lower"] | None  # a yardstick has no direction, and is not compared
    needs: Need
    description: str
    table: str | None = None  # the table of `experiment` that prints it


_METRICS = (
    Metric(
        "davies_bouldin", "Davies-Bouldin", "lower", "vectors",
        "Spread within authors over distance between them.", "Clustering",
    ),
    Metric(
        "simrank", "SimRank", "higher", "vectors",
        "How early an author's documents come when all are ranked by cosine.", "Clustering",
    ),
    Metric(
        "accuracy", "accuracy", "higher", "folds",
        "Accuracy of a linear SVM over five folds.", "Attribution",
    ),
    Metric(
        "tfidf_focus", "TF-IDF focus", "lower", "attention",
        "How much attention falls on words of high TF-IDF, times 100.", "Attribution",
    ),
    Metric(
        "tfidf_focus_uniform", "if uniform", None, "attention",
        "The tfidf_focus of attention that is spread evenly.", "Attribution",
    ),
    Metric(
        "mrr", "MRR", "higher", "pairs",
        "Mean reciprocal rank of the nearest other document by the same author.",
    ),
    Metric(
        "recall_at_8", "recall@8", "higher", "pairs",
        "Share of documents with one by the same author among the nearest eight.",
    ),
    Metric(
        "verification_auc", "verification AUC", "higher", "pairs",
        "Area under the ROC curve of the cosine, over all pairs of documents.",
    ),
    Metric(
        "cross_topic_auc", "cross-topic AUC", "higher", "topic_pairs",
        "AUC of the cosine: one author on two topics, against two of one source on one topic.",
        "Across topics",
    ),
    Metric(
        "cross_topic_accuracy", "cross-topic accuracy", "higher", "topic_folds",
        "Accuracy of a linear SVM, with each topic held out in turn.", "Across topics",
    ),
)  # fmt: skip
METRICS = {metric.name: metric for metric in _METRICS}
# An experiment's verdict goes by the first of these that a corpus has.
DECIDING = ("cross_topic_auc", "accuracy", "simrank")


def metrics_needing(*needs: Need) -> list[str]:
    return [metric.name for metric in _METRICS if metric.needs in needs]
