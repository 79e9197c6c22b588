"""All that is learned from the known texts, and what it makes of others."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import special

from ...etl.text.passages import n_passages, passages
from ...progress import Progress
from ...settings.answers import ClassifierSettings
from ...training.data.texts import StyleModel, Texts
from ...training.models.baselines import Untrained
from ..classifier import Classifier, has_other_groups, softmax_weights
from ..similarities import Views
from .known import Known
from .strangers import StrangerDetector

PASSAGES_AT_ONCE = 1000
FEWEST_LONG_TEXTS = 10  # to learn how much surer a long text's answer is


@dataclass(frozen=True)
class Reliability:
    """How the method does on known texts that it was not shown."""

    accuracy: float
    confidence: float  # the mean probability of its answers: near `accuracy` if they are calibrated
    chance: float
    held_out: pl.DataFrame  # doc_id, author, text, predicted, probability, fold
    open_set_accuracy: float | None  # when "none of them" may be answered too
    strangers_rejected: float | None  # the share of texts that get it once their author is left out


@dataclass(frozen=True)
class Votes:
    """Probabilities: a row for each text, and a column for each answer."""

    joint: np.ndarray
    by_fold: list[np.ndarray]  # each without some of the known texts
    by_method: dict[str, np.ndarray]  # among the authors alone

    def changed(self, change: Callable[[np.ndarray], np.ndarray]) -> "Votes":
        by_method = {name: change(one) for name, one in self.by_method.items()}
        return Votes(change(self.joint), list(map(change, self.by_fold)), by_method)


class Jury:
    def __init__(
        self,
        model: StyleModel,
        known: Known,
        settings: ClassifierSettings,
        lang: str | None,
        progress: Progress,
    ) -> None:
        self.known, self._lang, self._progress = known, lang, progress
        progress("Comparing the known texts", 0)
        is_alone = isinstance(model, Untrained) and not model.joins_ngrams
        with_ngrams = not is_alone if settings["ngrams"] is None else settings["ngrams"]
        self._views = Views(model, Texts(known.rows["text"], lang), with_ngrams)
        self.methods = self._views.names
        kernels, labels, groups = self._views.among_known, known.labels, known.groups
        self._classifier = Classifier(kernels, labels, groups)
        self._detector = None
        if settings["open_set"]:
            self._detector = StrangerDetector(kernels, labels, groups, settings["stranger_prior"])
        self._long_gain = self._gain_of_long_texts()
        self._folds: list[tuple[np.ndarray, np.ndarray, Classifier]] = []
        folds = known.folds()
        for training, test in folds:
            progress("Cross-validating", len(self._folds), len(folds))
            own = [kernel[np.ix_(training, training)] for kernel in kernels]
            fitted = Classifier(own, labels[training], groups[training], self._classifier.weights)
            self._folds.append((training, test, fitted))

    def _gain_of_long_texts(self) -> tuple[float, float]:
        """The mean of many passages' scores is surer than one: by what factor, and at how many."""
        known = self.known
        tested = has_other_groups(known.labels, known.groups)
        owners = known.rows["owner"].filter(tested)
        scores, sizes = by_owner(self._classifier.held_out, owners)
        if (is_long := sizes > 1).sum() < FEWEST_LONG_TEXTS:
            return 1, 2
        labels = known.labels[tested][np.unique(owners, return_index=True)[1]]
        terms = np.stack([scores, np.zeros_like(scores)], -1)
        return softmax_weights(terms[is_long], labels[is_long])[0], sizes[is_long].mean()

    def _among_authors(self, scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        gain, usual = self._long_gain
        nearness = ((1 - 1 / sizes) / (1 - 1 / usual)).clip(max=1)
        return special.softmax(scores * gain ** nearness[:, None], 1)

    def _probabilities(
        self, scores: np.ndarray, sizes: np.ndarray | None, nearness: np.ndarray
    ) -> np.ndarray:
        among = self._among_authors(scores, np.ones(len(scores)) if sizes is None else sizes)
        if self._detector is None:
            return among
        of_none = self._detector.chances(among, nearness)[:, None]
        return np.c_[among * (1 - of_none), of_none]

    def votes(self, questions: pl.DataFrame) -> Votes:
        rows = passages(questions.with_row_index("owner"), n_passages(self.known.passage_chars))
        parts = []
        for start in range(0, rows.height, PASSAGES_AT_ONCE):
            self._progress("Attributing", start, rows.height)
            kernels = self._views.to_known(
                Texts(rows["text"].slice(start, PASSAGES_AT_ONCE), self._lang)
            )
            by_fold = (
                fitted.scores([one[:, training] for one in kernels])
                for training, _, fitted in self._folds
            )
            parts.append(
                [
                    self._detector.nearness(kernels) if self._detector else kernels[0][:, :0],
                    self._classifier.scores(kernels),
                    *by_fold,
                    *self._classifier.scores_alone(kernels),
                ]
            )
        (nearness, _), joint, *others = (
            by_owner(np.concatenate(one), rows["owner"]) for one in zip(*parts, strict=True)
        )
        alone = zip(self.methods, others[len(self._folds) :], strict=True)
        return Votes(
            self._probabilities(*joint, nearness),
            [self._probabilities(*one, nearness) for one in others[: len(self._folds)]],
            {name: self._among_authors(*one) for name, one in alone},
        )

    def reliability(self) -> Reliability:
        known, classifier, held_out = self.known, self._classifier, self._cross_validated()
        is_right = pl.col("predicted") == pl.col("author")
        accuracy, confidence = held_out.select(is_right, "probability").mean().row(0)
        n_authors, open_set_accuracy, rejected = len(known.authors), None, None
        if self._detector:
            tested = has_other_groups(known.labels, known.groups)
            nearness = self._detector.known_nearness
            as_known = self._probabilities(classifier.held_out, None, nearness[tested])
            as_strangers = self._probabilities(classifier.as_strangers, None, nearness)
            open_set_accuracy = float(np.mean(as_known.argmax(1) == known.labels[tested]))
            rejected = float(np.mean(as_strangers.argmax(1) == n_authors))
        return Reliability(
            accuracy, confidence, 1 / n_authors, held_out, open_set_accuracy, rejected
        )

    def _cross_validated(self) -> pl.DataFrame:
        known, tested = self.known, []
        text = pl.coalesce(pl.first("written"), pl.col("text").str.join())
        for fold, (training, test, fitted) in enumerate(self._folds):
            scores = fitted.scores([one[np.ix_(test, training)] for one in self._views.among_known])
            chances = self._among_authors(*by_owner(scores, known.rows["owner"].gather(test)))
            by_text = known.rows[test].group_by("owner", maintain_order=True)
            tested.append(
                by_text.agg(pl.first("doc_id", "author"), text=text).select(
                    "doc_id",
                    "author",
                    "text",
                    predicted=pl.Series(known.authors).gather(chances.argmax(1)),
                    probability=chances.max(1),
                    fold=fold,
                )
            )
        return pl.concat(tested)


def by_owner(scores: np.ndarray, owners: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """A text's passages are not independent witnesses, so their scores are averaged, not added."""
    _, starts, sizes = np.unique(owners.to_numpy(), return_index=True, return_counts=True)
    return (np.add.reduceat(scores, starts).T / sizes).T, sizes
