"""All that is learned from the known texts, and what it makes of others."""

from dataclasses import dataclass, fields

import numpy as np
import polars as pl
from scipy import special

from ...etl.text.passages import n_passages, passages
from ...progress import Progress
from ...settings.answers import ClassifierSettings
from ...training.data.texts import StyleModel, Texts
from ..style.patterns import Counts
from ..style.reasons import Reasons, reasons_for, shares_by
from ..style.views import Views, dot_products
from .classifier import Ridge, softmax_weights
from .known import Known
from .strangers import Profiles, StrangerDetector

PASSAGES_AT_ONCE = 1000
FEWEST_LONG_TEXTS = 10  # to learn how much surer a long text's answer is
SUREST = 0.99
DISGUISE_PRIOR = 0.05  # in a closed set, that the author did not write as usual. Set by judgement.


@dataclass(frozen=True)
class Reliability:
    """How the method does on known texts that it was not shown."""

    accuracy: float  # among the authors alone
    confidence: float  # the mean probability of its answers: near `accuracy` if they are calibrated
    chance: float
    held_out: pl.DataFrame  # doc_id, author, text, predicted, probability, fold
    open_set_accuracy: float | None  # when "none of them" may be answered too
    surest: float  # the highest probability that so many texts can bear


@dataclass(frozen=True)
class Evidence:
    """A row for each text. Its passages are not independent witnesses, so it has their mean."""

    scores: np.ndarray  # by author and view
    nearness: np.ndarray  # by author and measure
    n_passages: np.ndarray

    @classmethod
    def joined(cls, parts: list["Evidence"]) -> "Evidence":
        return cls(*(np.concatenate([getattr(one, f.name) for one in parts]) for f in fields(cls)))

    def by_owner(self, owners: np.ndarray) -> "Evidence":
        means = shares_by(np.unique(owners, return_inverse=True)[1])
        scores, nearness = (
            (means @ one.reshape(len(one), -1)).reshape(-1, *one.shape[1:])
            for one in (self.scores, self.nearness)
        )
        return Evidence(scores, nearness, means.sign() @ self.n_passages)


class Reader:
    """Has learned from some `rows` of the known passages."""

    def __init__(
        self, views: Views, kernels: list[np.ndarray], labels: np.ndarray, rows: np.ndarray
    ) -> None:
        self.ridges = [
            Ridge.fitted(kernel, vectors.shape[1], labels, rows)
            for kernel, vectors in zip(kernels, views.known, strict=True)
        ]
        self._profiles = Profiles(views.patterns.known, labels, rows)

    def evidence(self, counts: Counts, similarities: list[np.ndarray]) -> Evidence:
        scores = [ridge.scores(one) for ridge, one in zip(self.ridges, similarities, strict=True)]
        nearness = self._profiles.nearness(counts, similarities[0], scores[0])
        return Evidence(np.stack(scores, -1), nearness, np.ones(len(nearness)))


class Jury:
    def __init__(
        self,
        model: StyleModel,
        known: Known,
        settings: ClassifierSettings,
        lang: str | None,
        progress: Progress,
    ) -> None:
        self.known, self._settings, self._lang, self._progress = known, settings, lang, progress
        progress("Comparing the known texts", 0)
        self.views = views = Views(model, Texts(known.rows["text"], lang), settings["ngrams"])
        kernels, labels = [dot_products(one, one) for one in views.known], known.labels
        self._readers = [Reader(views, kernels, labels, np.arange(len(labels)))]
        folds, held_out = known.folds(), list[Evidence]()
        for training, test in folds:
            progress("Cross-validating", len(held_out), len(folds))
            self._readers.append(reader := Reader(views, kernels, labels, training))
            own = views.patterns.known.of_rows(test)
            held_out.append(reader.evidence(own, [kernel[test] for kernel in kernels]))
        self.held_out = Evidence.joined(held_out)
        self.tested = pl.concat(
            known.rows[test].with_columns(fold=fold) for fold, (_, test) in enumerate(folds)
        )
        self._labels = self.tested["label"].to_numpy()
        self._weights = self._weights_of(views.voters)
        self._long_gain = self._gain_of_long_texts()
        self._detector = StrangerDetector(self.held_out.nearness, self._labels)
        # By Laplace's rule of succession, were every work to get its author.
        n_works = known.rows["work"].n_unique()
        self.surest = min((n_works + 1) / (n_works + 2), SUREST)

    def _weights_of(self, voters: list[int]) -> np.ndarray:
        weights = np.zeros(len(self.views.names))
        weights[voters] = softmax_weights(self.held_out.scores[..., voters], self._labels)
        return weights

    def _gain_of_long_texts(self) -> tuple[float, float]:
        """The mean of many passages' scores is surer than one: by what factor, and at how many."""
        owners = self.tested["owner"].to_numpy()
        texts = self.held_out.by_owner(owners)
        if (is_long := texts.n_passages > 1).sum() < FEWEST_LONG_TEXTS:
            return 1, 2
        labels = self._labels[np.unique(owners, return_index=True)[1]]
        logits = (texts.scores @ self._weights)[is_long, :, None]
        return softmax_weights(logits, labels[is_long])[0], texts.n_passages[is_long].mean()

    def evidence(self, questions: pl.DataFrame) -> list[Evidence]:
        """From all the known texts, and then without each fold of them."""
        rows = passages(questions.with_row_index("owner"), n_passages(self.known.passage_chars))
        parts = []
        for start in range(0, rows.height, PASSAGES_AT_ONCE):
            self._progress("Attributing", start, rows.height)
            texts = Texts(rows["text"].slice(start, PASSAGES_AT_ONCE), self._lang)
            counts = self.views.patterns.counts(texts.strings)
            vectors = self.views.vectors(texts, counts)
            similarities = list(map(dot_products, vectors, self.views.known))
            parts.append([reader.evidence(counts, similarities) for reader in self._readers])
        owners = rows["owner"].to_numpy()
        return [Evidence.joined(list(one)).by_owner(owners) for one in zip(*parts, strict=True)]

    def logits(self, evidence: Evidence) -> np.ndarray:
        return evidence.scores @ self._weights

    def among_authors(self, evidence: Evidence, view: int | None = None) -> np.ndarray:
        """The probabilities if one of the authors wrote each text as usual, or one view's."""
        gain, usual = self._long_gain
        longness = ((1 - 1 / evidence.n_passages) / (1 - 1 / usual)).clip(max=1)
        weights = self._weights if view is None else self._weights_of([view])
        return special.softmax(evidence.scores @ weights * gain ** longness[:, None], 1)

    def probabilities(self, evidence: Evidence) -> np.ndarray:
        """A column for each author, and in an open set one more for none of them."""
        among, is_open = self.among_authors(evidence), self._settings["open_set"]
        signs = self._detector.signs(among, evidence.nearness)
        prior = self._settings["stranger_prior"] if is_open else DISGUISE_PRIOR
        strange = self._detector.chances(signs, prior)[:, None]
        usual = among * (1 - strange)
        return self.bounded(np.c_[usual, strange] if is_open else usual + strange / among.shape[1])

    @property
    def prior(self) -> np.ndarray:
        n_authors, stranger = len(self.known.authors), self._settings["stranger_prior"]
        even = np.full(n_authors, 1 / n_authors)
        return np.r_[even * (1 - stranger), stranger] if self._settings["open_set"] else even

    def bounded(self, chances: np.ndarray) -> np.ndarray:
        """What the favourite has beyond `surest` goes to the others."""
        excess = (chances - self.surest).clip(min=0)
        return chances - excess + (excess == 0) * excess.sum(1)[:, None] / (chances.shape[1] - 1)

    def reasons(self, questions: pl.DataFrame, among: np.ndarray) -> Reasons:
        """For each text's likeliest author, against the next."""
        views, authors = self.views, pl.Series(self.known.authors)
        first, second = np.argsort(-among, 1, kind="stable").T[:2]
        weight = self._weights[0] or self._weights_of([0])[0]
        towards = weight * self._readers[0].ridges[0].coefficients.T @ views.known[0]
        # The regression sees each text from the middle of the authors' means.
        middle = (shares_by(self.known.labels) @ views.known[0]).mean(0)
        return reasons_for(
            views.patterns,
            self.known.rows,
            views.patterns.known,
            questions.with_columns(author=authors.gather(first), rival=authors.gather(second)),
            self.known.passage_chars,
            lambda vectors, rows: (
                (vectors - middle) * (towards[first[rows]] - towards[second[rows]])
            ),
        )

    def reliability(self) -> Reliability:
        texts = self.held_out.by_owner(self.tested["owner"].to_numpy())
        among, authors = self.bounded(self.among_authors(texts)), pl.Series(self.known.authors)
        text = pl.coalesce(pl.first("written"), pl.col("text").str.join())
        rows = self.tested.group_by("owner").agg(
            pl.first("doc_id", "author", "label", "fold"), text=text
        )
        rows = rows.sort("owner").with_columns(
            predicted=authors.gather(among.argmax(1)), probability=among.max(1)
        )
        accuracy, open_set_accuracy = (
            float(np.mean(one.argmax(1) == rows["label"].to_numpy()))
            for one in (among, self.probabilities(texts))
        )
        return Reliability(
            accuracy,
            float(among.max(1).mean()),
            1 / len(authors),
            rows.select("doc_id", "author", "text", "predicted", "probability", "fold"),
            open_set_accuracy if self._settings["open_set"] else None,
            self.surest,
        )
