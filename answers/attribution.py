"""Who among the known authors wrote each unknown text, and how far to trust the answer."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy import special

from ..errors import BlackgramError
from ..etl.readers.columns import listed
from ..progress import Progress
from ..settings import LARGEST_COUNT
from ..settings.answers import AttributeSettings, ClassifierSettings
from ..training.data.texts import StyleModel, Texts
from ..training.models.baselines import Untrained
from .classifier import Classifier, StrangerDetector, has_other_groups
from .documents import (
    IS_BLANK,
    N_PASSAGES,
    PLAIN_TEXT,
    Sources,
    labelled_documents,
    lost_authors,
    passages,
    unknown_documents,
    without_repeats,
)
from .known import Known
from .shared_passages import set_aside, telltale_marks
from .similarities import Views

PASSAGES_AT_ONCE = 1000
FEW_TESTS = 30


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
class Attribution:
    rows: pl.DataFrame  # doc_id, rank, author (null for none of them), probability
    authors: list[str]
    reliability: Reliability
    warnings: list[str]


def attribute_sources(
    model: StyleModel,
    known: Sources,
    unknown: Sources,
    settings: AttributeSettings,
    progress: Progress,
) -> Attribution:
    notes: list[str] = []
    labelled = labelled_documents(known, settings, notes)
    asked = unknown_documents(unknown, settings, notes)
    found = attribute(model, labelled, asked, settings, settings["lang"], progress)
    rows = found.rows.filter(pl.col("rank") <= (settings["top"] or LARGEST_COUNT))
    return replace(found, rows=rows, warnings=notes + found.warnings)


def attribute(
    model: StyleModel,
    documents: pl.DataFrame,
    unknown: pl.DataFrame,
    settings: ClassifierSettings,
    lang: str | None,
    progress: Progress,
) -> Attribution:
    """`documents` are the known texts, from `labelled_documents`; `unknown` has doc_id and text."""
    notes: list[str] = []
    questions = unknown.filter(~IS_BLANK).with_columns(PLAIN_TEXT)
    if questions.is_empty():
        raise BlackgramError("Every unknown text is blank.\nCheck --text-column.")
    alike, questions = _without_shared_passages(documents, questions, settings, notes)
    # Texts that differed only in their formatting are repeats now.
    alike = without_repeats(alike, notes)
    notes += lost_authors(documents["author"], alike)
    known = Known.of(alike)
    if settings["open_set"] and len(known.authors) < 3:
        raise BlackgramError(
            "--open-set takes at least three known authors: each in turn plays the stranger.\n"
            "Add another author's texts, or use `blackgram verify`."
        )
    progress("Comparing the known texts", 0)
    is_alone = isinstance(model, Untrained) and not model.joins_ngrams
    with_ngrams = not is_alone if settings["ngrams"] is None else settings["ngrams"]
    views = Views(model, Texts(known.rows["text"], lang), with_ngrams)
    classifier = Classifier(views.among_known, known.labels, known.groups)
    detector = (
        StrangerDetector(classifier, settings["stranger_prior"]) if settings["open_set"] else None
    )
    held_out = _cross_validated(views, known, progress)
    scores = _mean_scores(views, classifier, questions, lang, progress)
    probabilities = detector.probabilities(scores) if detector else special.softmax(scores, 1)
    return Attribution(
        _ranked(questions["doc_id"], known.authors, probabilities),
        known.authors,
        _reliability(held_out, known, classifier, detector),
        notes
        + known.warnings
        + _about_the_known(model, documents, held_out)
        + _about_the_unknown(unknown, questions, alike),
    )


def _without_shared_passages(
    known: pl.DataFrame, unknown: pl.DataFrame, settings: ClassifierSettings, warnings: list[str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    sides = [
        known.select("text", writer="author", is_unknown=False),
        unknown.select("text", writer=pl.lit(None, pl.String), is_unknown=True),
    ]
    texts, notes = set_aside(pl.concat(sides).with_columns(case=0), settings)
    warnings += notes
    return known.with_columns(texts[: known.height], written="text"), unknown.with_columns(
        texts[known.height :]
    )


def _mean_scores(
    views: Views,
    classifier: Classifier,
    questions: pl.DataFrame,
    lang: str | None,
    progress: Progress,
) -> np.ndarray:
    rows = passages(questions.with_row_index("owner"), N_PASSAGES)
    scores = []
    for start in range(0, rows.height, PASSAGES_AT_ONCE):
        progress("Attributing", start, rows.height)
        texts = Texts(rows["text"].slice(start, PASSAGES_AT_ONCE), lang)
        scores.append(classifier.scores(views.to_known(texts)))
    return _mean_by_owner(np.concatenate(scores), rows["owner"])


def _mean_by_owner(scores: np.ndarray, owners: pl.Series) -> np.ndarray:
    """A text's passages are not independent witnesses, so their scores are averaged, not added."""
    _, starts, sizes = np.unique(owners.to_numpy(), return_index=True, return_counts=True)
    return np.add.reduceat(scores, starts) / sizes[:, None]


def _ranked(doc_ids: pl.Series, authors: list[str], probabilities: np.ndarray) -> pl.DataFrame:
    n_texts, n_answers = probabilities.shape
    order = np.argsort(-probabilities, 1, kind="stable")
    return pl.DataFrame(
        {
            "doc_id": doc_ids.gather(np.arange(n_texts).repeat(n_answers)),
            "rank": np.tile(np.arange(1, n_answers + 1), n_texts),
            "author": pl.Series([*authors, None]).gather(order.ravel()),
            "probability": np.take_along_axis(probabilities, order, 1).ravel(),
        }
    )


def _cross_validated(views: Views, known: Known, progress: Progress) -> pl.DataFrame:
    """Each fold learns its weights and its calibration anew."""
    folds, tested = known.folds(), []
    for fold, (training, test) in enumerate(folds):
        progress("Cross-validating", fold, len(folds))
        classifier = Classifier(
            [kernel[np.ix_(training, training)] for kernel in views.among_known],
            known.labels[training],
            known.groups[training],
        )
        scores = classifier.scores([kernel[np.ix_(test, training)] for kernel in views.among_known])
        scores = _mean_by_owner(scores, known.rows["owner"].gather(test))
        by_text = known.rows[test].group_by("owner", maintain_order=True)
        tested.append(
            by_text.agg(
                pl.first("doc_id", "author"),
                text=pl.coalesce(pl.first("written"), pl.col("text").str.join()),
            ).select(
                "doc_id",
                "author",
                "text",
                predicted=pl.Series(known.authors).gather(scores.argmax(1)),
                probability=special.softmax(scores, 1).max(1),
                fold=fold,
            )
        )
    return pl.concat(tested)


def _reliability(
    held_out: pl.DataFrame, known: Known, classifier: Classifier, detector: StrangerDetector | None
) -> Reliability:
    is_right = pl.col("predicted") == pl.col("author")
    accuracy, confidence = held_out.select(is_right, "probability").mean().row(0)
    n_authors, open_set_accuracy, rejected = len(known.authors), None, None
    if detector:
        labels = known.labels[has_other_groups(known.labels, known.groups)]
        of_insiders = detector.probabilities(classifier.held_out).argmax(1)
        of_strangers = detector.probabilities(classifier.as_strangers).argmax(1)
        open_set_accuracy = float(np.mean(of_insiders == labels))
        rejected = float(np.mean(of_strangers == n_authors))
    return Reliability(accuracy, confidence, 1 / n_authors, held_out, open_set_accuracy, rejected)


def _about_the_known(
    model: StyleModel, documents: pl.DataFrame, held_out: pl.DataFrame
) -> list[str]:
    warnings = []
    if overlap := model.overlap(documents["author"], documents["text"].to_list()):
        warnings.append(
            f"{model.name} was trained on {len(overlap.authors):,} of the known authors and "
            f"{len(overlap.texts):,} of their texts, which may flatter the accuracy and the "
            "probabilities.\nCompare with the baseline char-ngrams."
        )
    if held_out.height < FEW_TESTS:
        warnings.append(
            f"The accuracy and the probabilities rest on only {held_out.height} held-out texts.\n"
            "Add known texts."
        )
    return warnings


def _about_the_unknown(
    unknown: pl.DataFrame, questions: pl.DataFrame, documents: pl.DataFrame
) -> list[str]:
    warnings = telltale_marks(documents, questions)
    if blank := unknown.filter(IS_BLANK)["doc_id"].to_list():
        warnings.append(f"Blank texts get no answer: {listed(blank)}.")
    if copies := questions.join(documents, "text", "semi", maintain_order="left")[
        "doc_id"
    ].to_list():
        warnings.append(f"These unknown texts are among the known ones: {listed(copies)}.")
    length = pl.col("text").str.len_chars() // N_PASSAGES
    too_short = documents.select(length.quantile(0.05) / 2).item() or 0
    if short := questions.filter(length < too_short)["doc_id"].to_list():
        warnings.append(
            f"These texts are far shorter than the known ones: {listed(short)}.\n"
            "Neither the accuracy nor the calibration holds for them."
        )
    return warnings
